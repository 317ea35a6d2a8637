"""Plain data types, with no I/O."""
