"""One module per command. Their imports are lazy, so that --help is fast."""
