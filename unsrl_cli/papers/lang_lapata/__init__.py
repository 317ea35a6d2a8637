"""Lang and Lapata (2011)."""
