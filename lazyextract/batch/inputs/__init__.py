"""Finds the pages of a batch in folders, lists, archives, feeds and sitemaps."""
