"""Links between files: where each leads (`resolve`), and how it is written again when a file moves (`rewrite`)."""
