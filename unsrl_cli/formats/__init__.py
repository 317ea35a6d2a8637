"""File formats: the only code that knows columns and cell syntax."""
