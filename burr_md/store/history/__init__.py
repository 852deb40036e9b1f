"""burr's own git history of a store: recording changes, reading them, and going back."""
