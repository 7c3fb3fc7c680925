"""What a page is about: its product, its recipe, or the entries that it lists."""
