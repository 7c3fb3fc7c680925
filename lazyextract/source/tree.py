"""Small helpers for reading elements."""

import re
from typing import TypeAlias

from lxml import etree

from ..lazy import lazy_pattern

Element: TypeAlias = etree._Element

# This matches control characters, soft hyphens and zero-width spaces. It leaves out the zero-width
# joiner and non-joiner, which change how a text is read.
_INVISIBLE = lazy_pattern("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff]")
LONGEST_TEXT = 5000  # characters
_TAG = lazy_pattern(r"</?(?:a|b|br|div|em|h\d|i|li|p|span|strong|su[bp]|ul)(?:\s[^<>]{0,500}+)?/?>")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,8});")


def without_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def tidy(text: str) -> str:
    """The text on one line, with single spaces and no invisible characters."""
    if "\n" in text:  # Splitting into lines is much quicker than splitting into words.
        text = " ".join(filter(None, map(str.strip, text.split("\n"))))
    if text.isprintable() and "  " not in text:
        return text.strip()
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(without_invisible(text).split())


def plain(raw: str) -> str:
    """A metadata value without the HTML tags and double escaping that templates leave in it."""
    text = raw[:LONGEST_TEXT]
    for _ in range(2):
        if "&" in text:
            text = _ENTITY.sub(_unescaped, text)
    # Tags are removed only if the text closes one, so that "How to use <div>" keeps its "<div>".
    if "</" in text or "/>" in text:
        text = _TAG.sub(lambda tag: " " if tag[0][1:3] in ("br", "/p", "/d", "/l") else "", text)
    return tidy(text)


def _unescaped(entity: re.Match[str]) -> str:
    from html import unescape  # The table of entities is slow to load, and seldom needed.

    return unescape(entity[0])
