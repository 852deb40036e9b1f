"""Reading a folder that is shared with other tools: only its notes, and the attachments that they link to."""
