"""Role classification: features, scorers and decoder."""
