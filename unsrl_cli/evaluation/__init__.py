"""Scoring against gold roles."""
