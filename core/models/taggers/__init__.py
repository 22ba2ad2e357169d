"""The paper's five systems."""
