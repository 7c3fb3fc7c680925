"""Code, formulas, tables, pictures and footnotes: how each is recognised and read."""
