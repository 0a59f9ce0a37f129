"""Sentences as offsets, and their vectors in FAISS files. Knows no database."""
