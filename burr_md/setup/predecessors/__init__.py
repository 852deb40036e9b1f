"""Taking over from Burrow and burr-memory: their notes, their instructions to agents, and their ignore rule."""
