"""A store: its notes, how they nest, the catalog, the transaction and the history."""
