"""A regular package, or the `tests` that pubmed_parser installs would hide this one from the benchmarks."""
