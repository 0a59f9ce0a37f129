"""Results as files for other people."""
