"""Encoders and classifiers. Imports without duckdb, polars or faiss, which GPU workers often lack."""
