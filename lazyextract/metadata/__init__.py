"""Metadata fields, each a table of sources that yield candidates."""
