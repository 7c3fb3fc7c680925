"""The text of a formula."""

from .tree import Element, tidy


def formula_text(element: Element) -> str:
    """The formula's TeX where the page has it, else its visible characters."""
    annotation = next(element.iter("annotation"), element)
    return tidy("".join(annotation.itertext()))
