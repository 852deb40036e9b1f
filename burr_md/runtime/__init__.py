"""What burr does with a coding agent's tool calls, whichever host reports them."""
