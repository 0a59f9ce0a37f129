"""A synthetic corpus with planted changes, and the real pipeline run on it."""
