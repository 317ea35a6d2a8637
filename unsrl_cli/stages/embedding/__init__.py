"""Argument embeddings."""
