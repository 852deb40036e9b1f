"""Where a store and its files lie, what they are called, and how a file is safely read and replaced."""
