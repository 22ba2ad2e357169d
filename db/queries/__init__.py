"""Read-only questions: Browse, patterns and activity."""
