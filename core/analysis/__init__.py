"""Counts and measures over labels and predictions, and charts of them as plain data."""
