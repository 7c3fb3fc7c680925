"""What a page is about: its product or its recipe."""
