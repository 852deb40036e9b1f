"""A file for each command, or for a pair that mirror each other. `cli.app` lists them."""
