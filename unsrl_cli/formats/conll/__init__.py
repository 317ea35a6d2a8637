"""The CoNLL family of column formats."""
