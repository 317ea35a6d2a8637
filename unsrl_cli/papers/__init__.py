"""Replications of published methods."""
