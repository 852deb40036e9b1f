"""One note file: its name, its frontmatter, what it says of itself, and edits in place."""
