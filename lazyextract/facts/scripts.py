"""What a shop's scripts say of its product, mostly for the sake of statistics."""

import re
from collections.abc import Iterator

from ..page.page import Page
from ..page.tree import Element


def script_values(page: Page, keys: str) -> Iterator[tuple[str, Element]]:
    """The numbers and codes under keys that end like the pattern, as in `itemPrice: "9.99"`."""
    entry = re.compile(
        rf"""(?i)(?:{keys})["']? ?[:=] ?\[?["']?((?=[a-z]{{0,9}}\d)[\w.-]{{2,40}})"""
    )
    for script in page.elements("script"):
        yield from ((found[1], script) for found in entry.finditer(script.text or ""))
