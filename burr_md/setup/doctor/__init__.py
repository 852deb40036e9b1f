"""Finding what is wrong with a store, and mending what can be mended without a guess."""
