"""The stage protocol and the default system."""
