"""The Segmenter page."""
