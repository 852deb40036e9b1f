"""`burr lsp`: a language server for the notes. `server.py` lists the requests, and each other file answers some."""
