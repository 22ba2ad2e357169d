"""Readers of parallel text, lexicons and segmented text. Text files are streamed."""
