"""The text of a code block."""

from .tree import Element, without_invisible


def code_text(element: Element) -> str:
    """The code with its own whitespace, and without blank lines around it."""
    return without_invisible("".join(element.itertext())).rstrip().lstrip("\n")
