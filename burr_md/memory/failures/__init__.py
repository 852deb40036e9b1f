"""Reading tool output: which line is the failure, and whether two failures are the same. No known errors are listed."""
