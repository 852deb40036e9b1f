"""Whether links survive when burr reorganises a collection of notes."""
