"""`burr sync`: the home store through a git remote."""
