"""What every kind of model shares: batches, character features and the tag lattice."""
