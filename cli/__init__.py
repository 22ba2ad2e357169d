"""Commands: thin wrappers over the calls that the window makes."""
