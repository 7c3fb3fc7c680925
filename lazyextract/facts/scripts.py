"""What a shop's scripts say of its product, mostly for the sake of statistics."""

import re
from collections.abc import Iterator

from ..page.page import Page
from ..source.tree import Element

_VALUE = r"""["']? ?[:=] ?\[?["']?((?=[a-z]{0,9}\d)[\w.-]{2,40}+)(?![\w.-])"""


def script_values(page: Page, keys: str) -> Iterator[tuple[str, Element]]:
    """The numbers and codes under keys that end like the pattern, as in `itemPrice: "9.99"`."""
    entry = re.compile(f"(?i)(?:{keys}){_VALUE}")
    for script in page.elements("script"):
        if "ld+json" not in script.get("type", ""):  # whose items are told apart elsewhere
            yield from ((found[1], script) for found in entry.finditer(script.text or ""))
