"""The commands that work on history: log, diff, undo, redo, restore and purge."""
