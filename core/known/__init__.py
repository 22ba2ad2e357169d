"""Known answers: abbreviations that a named source states. They are neither labels nor candidates."""
