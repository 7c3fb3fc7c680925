"""The selected content as text, Markdown and HTML, and notebook displays."""
