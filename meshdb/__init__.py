"""MEDLINE and MeSH in a DuckDB warehouse."""
