"""A scheme-independent analysis of a predicate's clause."""
