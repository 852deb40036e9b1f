"""Setting a store up and keeping it well: init, doctor and the demo."""
