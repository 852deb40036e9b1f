"""Plain text, with no knowledge of stores: encodings, Markdown, dates and wording."""
