"""Known answers from a project: its own labels and its glossaries."""
