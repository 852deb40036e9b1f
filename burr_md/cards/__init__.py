"""Cards: the ordered tree of tasks, decisions and standing instructions."""
