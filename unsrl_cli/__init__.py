"""Semantic role labelling without labelled data."""

__version__ = "0.2.0"
