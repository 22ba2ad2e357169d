"""The project store: its schema, and one function for each user action."""
