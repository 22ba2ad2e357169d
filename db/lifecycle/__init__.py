"""A project as a whole: creating, opening, upgrading, copying and checking it."""
