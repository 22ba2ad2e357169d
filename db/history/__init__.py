"""Judgements over time: undo, the state derived from them, and reading terms."""
