"""Argument identification."""
