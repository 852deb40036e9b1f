"""Notes that several people or machines change: `review`, `merge` and `sync`."""
