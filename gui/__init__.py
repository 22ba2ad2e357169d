"""The window. Widgets show state and send commands."""
