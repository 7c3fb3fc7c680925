"""Small helpers for reading elements."""

import re
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

# Control characters, soft hyphens and zero-width spaces; joiners carry meaning and stay.
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff]")


def without_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def tidy(text: str) -> str:
    """The text on one line, with single spaces and no invisible characters."""
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(without_invisible(text).split())


def describe(element: Element) -> str:
    """A short CSS-like name, such as `div#main.story`."""
    tag, identifier = str(element.tag), element.get("id", "").strip()
    classes = element.get("class", "").split()[:3]
    return ".".join([f"{tag}#{identifier}" if identifier else tag, *classes])
