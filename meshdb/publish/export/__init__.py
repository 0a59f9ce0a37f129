"""A folder of Parquet or CSV files with a manifest, for people who have no meshdb."""
