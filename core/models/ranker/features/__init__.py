"""The ranker's features. Each source of evidence is one module, with one line in `standard`."""
