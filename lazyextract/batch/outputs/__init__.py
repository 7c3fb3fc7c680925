"""Writes the records of a batch as JSON lines, CSV, Parquet or a folder of files."""
