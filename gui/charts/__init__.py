"""Showing and saving charts."""
