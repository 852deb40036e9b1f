"""From the files to a snapshot: `reader` compares a `scan` with the `catalog`, and `tree` nests the notes."""
