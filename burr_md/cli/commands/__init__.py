"""A file for each command, or for a pair that mirror each other. `cli.table` lists them."""
