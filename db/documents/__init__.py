"""A project's documents, the pairs that they define, and example sentences."""
