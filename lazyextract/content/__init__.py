"""The main content: which blocks of the page belong to it."""
