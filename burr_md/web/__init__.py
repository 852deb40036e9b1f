"""The dashboard: a read-only view, served on this machine alone."""
