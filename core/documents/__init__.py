"""Documents as evidence: reading them, finding what they define, and counting what they use."""
