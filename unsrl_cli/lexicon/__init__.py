"""PropBank's frame files: reading them, and analysing their examples without a parser."""
