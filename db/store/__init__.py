"""The database itself: connections, tables, settings and SQL helpers."""
