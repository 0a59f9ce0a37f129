"""Weak labels for new descriptors. Knows no database."""
