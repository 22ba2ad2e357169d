"""The bundled word lists and character vectors."""
