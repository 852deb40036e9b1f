"""One note's text: its frontmatter, its body, what it says of itself, and edits in place."""
