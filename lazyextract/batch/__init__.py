"""Extracts many pages in one run. Start reading at run.py."""
