"""Defences against markup on which libxml2 gives up or takes quadratic time."""

import re
from itertools import islice

from lxml import etree

from ..errors import InputError
from .tree import Element, without_invisible

MAX_DEPTH = 1000  # deeper elements become siblings
MAX_ATTRIBUTES = 200  # of one tag, on a page that needs the capped builder
MAX_STRAY_END_TAGS = 100_000  # each one is compared with every open element
_WINDOW = 16_384  # a tag shorter than two of these has too few attributes to be slow
_CROWDED_TAG = re.compile(
    rb"""<[a-zA-Z][^\s<>]*+(?:\s*+[^\s<>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+){2000}+"""
)
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")


def refuse_stray_end_tags(data: bytes) -> None:
    if len(data) > 4 * MAX_STRAY_END_TAGS:
        surplus = 2 * data.count(b"</") - data.count(b"<")
        if surplus > MAX_STRAY_END_TAGS:
            raise InputError(f"the page has {surplus:,} end tags that close nothing")


def has_crowded_tag(data: bytes) -> bool:
    """Whether some tag has thousands of attributes. Only very long tags are looked at."""
    position = 0
    while position + _WINDOW < len(data):
        following = data.find(b"<", position)
        following = len(data) if following < 0 else following
        if following - position > _WINDOW and _CROWDED_TAG.match(
            data, max(0, data.rfind(b"<", 0, position))
        ):
            return True
        position = following + _WINDOW
    return False


class CappedBuilder:
    """A parser target that builds the tree with its depth and attribute counts capped."""

    def __init__(self) -> None:
        self._builder = etree.TreeBuilder()
        self._builder.start("html", {})
        self._open = ["html"]
        self._depth = 1

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "html":
            return
        self._depth += 1
        if len(self._open) == MAX_DEPTH:
            self._builder.end(self._open.pop())
        self._open.append(tag if _NAME.fullmatch(tag) else "span")
        kept = islice(attributes.items(), MAX_ATTRIBUTES)
        self._builder.start(
            self._open[-1],
            {name: without_invisible(value) for name, value in kept if _NAME.fullmatch(name)},
        )

    def end(self, tag: str) -> None:
        if tag == "html":
            return
        if len(self._open) == min(self._depth, MAX_DEPTH):
            self._builder.end(self._open.pop())
        self._depth -= 1

    def data(self, text: str) -> None:
        self._builder.data(without_invisible(text))

    def close(self) -> Element:
        while self._open:
            self._builder.end(self._open.pop())
        return self._builder.close()
