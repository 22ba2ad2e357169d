"""Work packages and merging."""
