"""A synthetic corpus with planted changes, and how the findings on it compare."""
