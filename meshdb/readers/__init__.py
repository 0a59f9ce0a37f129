"""Files to Arrow batches, one module per format. Knows no database."""
