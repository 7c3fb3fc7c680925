"""Writes the selected content as text, Markdown, HTML, sections and chunks."""
