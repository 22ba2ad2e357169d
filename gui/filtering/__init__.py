"""Choosing some of the terms, for Browse, Patterns and the Dashboard."""
