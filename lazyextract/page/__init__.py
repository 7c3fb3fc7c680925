"""From bytes to a read-only tree, its declared data and its text blocks."""
