"""Outliers, significance tests and attribution. Knows no database."""
