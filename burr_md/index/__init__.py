"""The full-text index. The only importer of Whoosh; it knows notes, and nothing of what they are for."""
