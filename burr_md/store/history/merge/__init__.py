"""The three-way merge, as pure functions: of `lines`, of one file (`files`), and of whole `stores`."""
