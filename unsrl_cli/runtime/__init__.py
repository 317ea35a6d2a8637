"""Parallel maps, atomic writes and progress reporting."""
