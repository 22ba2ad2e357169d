"""Terms into and out of files."""
