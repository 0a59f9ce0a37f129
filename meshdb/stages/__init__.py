"""The steps that read by SQL, compute, and write a table."""
