"""Training, saving and applying a model over a corpus."""
