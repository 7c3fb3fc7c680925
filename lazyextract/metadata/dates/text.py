"""A page's text as one string that remembers its nodes, and the context of a date in it."""

import re
import weakref
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from math import inf
from typing import Literal

from ...lazy import lazy
from ...page import regions
from ...page import vocabulary as kind
from ...page.blocks import TextBlock, shown_lines
from ...page.headline import headline
from ...page.languages import any_of, pattern
from ...page.page import Page
from ...source.nodes import Nodes
from ...source.tree import tidy
from .parse import Stamp

Role = Literal["published", "modified", ""]

YEAR = re.compile(r"\d{4}")
TWO_DIGITS = re.compile(r"\d\d")
LABEL_REACH = 36  # A label stands within this many characters before its date.
BYLINE = kind.AUTHOR | kind.META | kind.INFO
DATED = kind.DATE | kind.PUBLISHED | kind.MODIFIED
_UNREAD_TAGS = ("button", "nav", "option", "picture", "pre")
# The headline's surroundings are this many elements: a kicker above, a summary and a byline below.
_BEFORE_HEADLINE, _AFTER_HEADLINE = 10, 60
_LINE_REACH = 160  # This many characters are read on each side of a date.
# This many elements around a date are looked at, and the names of the innermost ones describe it.
_ELEMENT_REACH, _NAME_REACH = 5, 3


class PageText:
    """The text of the whole page, or only around its headline, with a line for each block."""

    def __init__(self, page: Page, *, whole: bool) -> None:
        self.page: Page = weakref.proxy(page)  # A cycle would keep the tree in memory for longer.
        self.headline, nodes = headline(page), page.nodes
        self.has_headline = self.headline >= 0
        first = 0 if whole else _a_little_before(nodes, max(self.headline, 0))
        end = len(nodes.tags) if whole else self.headline + _AFTER_HEADLINE * self.has_headline
        self.span = range(first, min(end, len(nodes.tags)))
        lists = [node for node in nodes.find(("ul",)) if node in self.span]
        menus = [node for node in lists if page.scan.meaning(node) & kind.MENU]
        self._unread = {*nodes.find(_UNREAD_TAGS), *menus}
        self._unread.difference_update(nodes.ancestors(max(self.headline, 0)))
        skip = self._unread.__contains__
        self._lines = shown_lines(page.scan, first, skip, True, True, len(self.span))
        texts = [
            " ".join(text for text, _ in _parts(line)) if _may_hold_date(line) else line.text
            for line in self._lines
        ]
        self.text = "\n".join(texts)
        self._starts = list(accumulate([len(text) + 1 for text in texts], initial=0))
        self._known_places: dict[int, list[tuple[int, int]]] = {}

    @lazy
    def headline_position(self) -> int:
        return self.position(self.headline) if self.has_headline else 0

    @lazy
    def headline_kinds(self) -> int:
        return regions.region(self.page, self.headline).kinds if self.has_headline else 0

    @lazy
    def story_end(self) -> float:
        """Where the heading of the comments or of other stories begins."""
        for line, start in zip(
            self._lines if self.has_headline else (), self._starts, strict=False
        ):
            is_below = line.box.tag in regions.SUBHEADINGS and line.box.node > self.headline
            if is_below and regions.heading_kind(line.text):
                return start
        return inf

    def is_read(self, node: int) -> bool:
        """Whether the node stands outside the menus, templates and other parts without text."""
        around = self.page.nodes.ancestors(node, 20)
        is_unseen = any(kind.tag_meaning(self.page.nodes.tags[n]) & kind.UNSEEN for n in around)
        return not is_unseen and self._unread.isdisjoint((node, *around))

    def holder(self, position: int) -> int:
        """The node whose own text holds this position, which must be in a date."""
        index = bisect_right(self._starts, position) - 1
        places = self._places(index)
        return places[max(bisect_right(places, (position, inf)) - 1, 0)][1]

    def position(self, node: int) -> int:
        """Where the node's text begins, or else the next text."""
        index = bisect_left(self._lines, node + 1, key=self._first_node) - 1
        if index < 0:
            return 0
        later = (start for start, holder in self._places(index) if holder >= node)
        return next(later, self._starts[index + 1])

    def _first_node(self, line: TextBlock) -> int:
        return line.after if line.after == line.box.node else self.page.nodes.ends[line.after]

    def _places(self, index: int) -> list[tuple[int, int]]:
        """Where each string of a line begins, and the node that holds it."""
        if index not in self._known_places:
            parts = list(_parts(self._lines[index]))
            starts = accumulate((len(text) + 1 for text, _ in parts), initial=self._starts[index])
            self._known_places[index] = list(zip(starts, (node for _, node in parts), strict=False))
        return self._known_places[index]


def _may_hold_date(line: TextBlock) -> bool:
    """A line with a date gets spaces between its strings, where a style sheet often adds gaps."""
    return len(line.pieces) > 2 and TWO_DIGITS.search(line.text) is not None


def _parts(line: TextBlock) -> Iterator[tuple[str, int]]:
    return ((tidy(text), holder) for text, holder in line.parts)


def _a_little_before(nodes: Nodes, node: int) -> int:
    """A node shortly before this one, but not within a menu or a drawing."""
    first = max(node - _BEFORE_HEADLINE, 0)
    for outer in (first, *nodes.ancestors(first, 20)):
        if nodes.tags[outer] in (*_UNREAD_TAGS, "head", "script", "select", "style", "svg"):
            first = min(nodes.ends[outer], node)
    return first


class Context:
    """What surrounds a date. One in an attribute has no width: its element's text comes `after`."""

    def __init__(self, text: PageText, stamp: Stamp, node: int, attribute: str | None) -> None:
        self.text, self.stamp, self.node, self.attribute = text, stamp, node, attribute
        self.page, nodes, start, end = text.page, text.page.nodes, stamp.start, stamp.end
        earlier, _, self.before = text.text[max(0, start - _LINE_REACH) : start].rpartition("\n")
        self.after = text.text[end : end + _LINE_REACH].partition("\n")[0]
        above = earlier.rpartition("\n")[2]
        self.above = above if len(above) <= LABEL_REACH and not YEAR.search(above) else ""
        """The line above, if it could be a label or a byline."""
        self.label = _label(self.before[-LABEL_REACH:] or self.above)
        self.lead = (self.before[-LABEL_REACH:] + (self.after[:10] if attribute else "")).lower()
        """The words just before the date, in lower case."""
        self.kinds, self.climb = regions.region(text.page, node)
        self.has_headline = text.has_headline
        self.distance = start - text.headline_position
        """The number of characters below the headline, or without one below the page's top."""
        self.is_outside_story = bool(text.headline_kinds & ~self.kinds & regions.IN_STORY)
        self.around = [node]
        """The node and its nearest ancestors, except those that hold the whole story."""
        for outer in nodes.ancestors(node, _ELEMENT_REACH - 1):
            if outer and nodes.tags[outer] != "body" and not nodes.holds(outer, text.headline):
                self.around.append(outer)
        self.tags = [nodes.tags[one] for one in self.around[:_NAME_REACH]]
        self.meanings = list(map(self.page.scan.meaning, self.around[:_NAME_REACH]))
        self.named = kind.DATE if self.tags[0] == "time" else 0
        """All the kinds that the names of these elements give."""
        for meaning in self.meanings:
            self.named |= meaning
        self.role = self._role()

    def _role(self) -> Role:
        """The label decides, and else the nearest name that says "published" or "modified"."""
        labelled = {"published": kind.PUBLISHED, "updated": kind.MODIFIED}.get(self.label, 0)
        for meaning in (labelled, *self.meanings):
            if meaning & (kind.PUBLISHED | kind.MODIFIED):
                return "published" if meaning & kind.PUBLISHED else "modified"
        return ""

    @lazy
    def has_byline(self) -> bool:
        words = f"{self.above} {self.before[-60:]} {self.after[:LABEL_REACH]}".lower()
        return bool(pattern("by", "author", "authors", "reading time").search(words))


@lru_cache(maxsize=1024)
def _label(before: str) -> str:
    """The kind of the last known phrase: "published", "updated", "date", "other" or none."""
    kinds = (
        [found.lastgroup or "" for found in _labels().finditer(before.lower())] if before else []
    )
    # In "date updated" and "updated date" alike, the word "date" says less than the other.
    return next((kind for kind in reversed(kinds) if kind != "date"), "date" if kinds else "")


@cache
def _labels() -> re.Pattern[str]:
    own = (f"(?P<{name}>{any_of(name)})" for name in ("updated", "published", "date"))
    return re.compile(f"(?P<other>{any_of('other date', 'joined')})|{'|'.join(own)}")
