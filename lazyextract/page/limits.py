"""Defences against markup on which libxml2 gives up or takes quadratic time."""

import re
from itertools import islice

from lxml import etree

from ..errors import InputError
from .tree import Element, without_invisible

MAX_DEPTH = 1000  # of a page that nests past libxml2's own limit of 2,048
MAX_ATTRIBUTES = 200  # of one tag, on a page that needs the capped builder
MAX_STRAY_END_TAGS = 250_000  # each one is compared with every open element
_WINDOW = 16_384  # a tag shorter than two of these has too few attributes to be slow
_CROWDED_TAG = re.compile(
    rb"""<[a-zA-Z][^\s<>]*+(?:\s*+[^\s<>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+){2000}+"""
)
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")


def refuse_stray_end_tags(data: bytes) -> None:
    if len(data) < len(b"</a>") * MAX_STRAY_END_TAGS:
        return
    # Counting single bytes is fast, and spares nearly every page the second count.
    if (tags := data.count(b"<")) > MAX_STRAY_END_TAGS:
        surplus = 2 * data.count(b"</") - tags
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
        self._depth = 0  # in the markup, which may be far deeper than the tree
        self._open = [("html", self._depth)]

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "html":
            return
        if len(self._open) == MAX_DEPTH:
            # Closing many at once leaves room for what follows to keep its own structure.
            self._close_down_to(MAX_DEPTH // 2)
        self._depth += 1
        tag = tag if _NAME.fullmatch(tag) else "span"
        self._open.append((tag, self._depth))
        kept = islice(attributes.items(), MAX_ATTRIBUTES)
        self._builder.start(
            tag, {name: without_invisible(value) for name, value in kept if _NAME.fullmatch(name)}
        )

    def end(self, tag: str) -> None:
        if tag == "html":
            return
        if self._open[-1][1] == self._depth:
            self._close_down_to(max(1, len(self._open) - 1))
        self._depth -= 1

    def data(self, text: str) -> None:
        self._builder.data(without_invisible(text))

    def close(self) -> Element:
        self._close_down_to(0)
        return self._builder.close()

    def _close_down_to(self, count: int) -> None:
        while len(self._open) > count:
            self._builder.end(self._open.pop()[0])
