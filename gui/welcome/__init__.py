"""What shows before a project is open."""
