"""Putting burr among the hosts' files and taking it out again, with no harm to what is the user's."""
