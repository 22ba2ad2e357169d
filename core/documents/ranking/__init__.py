"""Judging from its uses whether a string is a term's abbreviation."""
