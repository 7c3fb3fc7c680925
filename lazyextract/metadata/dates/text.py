"""A page's text as one string that maps back to its nodes, and the context of a date in it."""

import re
import weakref
from bisect import bisect_left, bisect_right
from functools import cache, lru_cache
from itertools import accumulate
from math import inf
from typing import Literal

from ...lazy import lazy
from ...page import regions
from ...page import vocabulary as kind
from ...page.blocks import TextBlock, shown_lines, shown_text
from ...page.headline import headline
from ...page.languages import any_of, pattern
from ...page.page import Page
from ...page.roles import BOX
from ...source.nodes import Nodes
from ...source.tree import tidy
from .parse import PART_OF_DATE, Stamp, parse_value

Role = Literal["published", "modified", ""]

YEAR = re.compile(r"\d{4}")
TWO_DIGITS = re.compile(r"\d\d")
LABEL_REACH = 36  # A label stands within this many characters before its date.
BYLINE = kind.AUTHOR | kind.META | kind.INFO
DATED = kind.DATE | kind.PUBLISHED | kind.MODIFIED
_UNREAD_TAGS = frozenset(
    "button nav option picture pre script select style svg template title".split()
)
_DATE_ATTRIBUTES = frozenset(
    """datetime content title data-date data-datetime data-time data-timestamp data-utime
    data-published data-published-at data-publish-date data-pubdate created-timestamp""".split()
)
_NEVER_DATED_TAGS = frozenset("a br img input li link p source td tr ul".split())
_SUBHEADINGS = frozenset(regions.SUBHEADINGS)
_LONGEST_ATTRIBUTE = 50
MOST_DATES = 300  # A page with more dates is a listing, and reading on would only cost time.
# The boxes within this many elements of a date are read, since one may hold the date's label.
_MARGIN = 5
# The headline's surroundings are this many elements before it, for a kicker, and this many after
# it, for a summary and a byline.
_BEFORE_HEADLINE, _AFTER_HEADLINE = 10, 60
_LINE_REACH = 160  # This many characters are read on each side of a date.
# `_ELEMENT_REACH` elements around a date are looked at. Only the names of the innermost
# `_NAME_REACH` of them describe the date.
_ELEMENT_REACH, _NAME_REACH = 5, 3


class PageText:
    """The text of the whole page, or only around its headline, with a line for each block.

    Boxes that are far from anything like a date are left out, and only their length is counted.
    """

    def __init__(self, page: Page, lang: str, whole: bool) -> None:
        self.page: Page = weakref.proxy(page)  # A cycle would keep the tree in memory for longer.
        self.nodes, self.scan, self.headline = page.nodes, page.scan, headline(page)
        self.has_headline = self.headline >= 0
        self.in_attributes: list[tuple[Stamp, int, str]] = []
        """The dates in attributes, each with its node and the attribute's name."""
        self._marks: list[int] = []  # These nodes stand where a date may be.
        self._headings: list[int] = []
        # This is the length of all the text before each node.
        self._lengths = [0] * (len(self.nodes.tags) + 1)
        # These are the boxes that were left out, and the running total of their lengths.
        self._gaps, self._gap_lengths = [-1], [0]
        self._known_places: dict[int, list[tuple[int, int]]] = {}
        first, most = 0, len(self.nodes.tags)
        if not whole:
            first = _a_little_before(self.nodes, max(self.headline, 0))
            most = self.headline + _AFTER_HEADLINE - first if self.has_headline else 0
        self._end = self._mark_dates(first, most, lang)
        self._lines: list[TextBlock] = []
        if self._marks:
            self._marks = sorted([*self._marks, self.headline])
            if whole and self.has_headline:
                first = _a_little_before(self.nodes, self._marks[0])
            self._end = min(self._end, self._marks[-1] + _BEFORE_HEADLINE)
            most = self._end - first
            self._lines = shown_lines(self.scan, first, self._is_left_out, True, True, most)
        texts = [_spaced(line) for line in self._lines]
        self.text = "\n".join(texts)
        self._starts = list(accumulate([len(text) + 1 for text in texts], initial=0))

    def _mark_dates(self, node: int, most: int, lang: str) -> int:
        """Search `most` elements for parts of dates, and return the first node not searched."""
        nodes, length = self.nodes, 0
        while most and node < len(nodes.tags):
            most -= 1
            tag, end = nodes.tags[node], nodes.ends[node]
            is_unread = self._is_unread(node, tag)
            if tail := nodes.tail_or_space(node).strip():
                length += len(tail) + 1
                if _may_hold_date(tail):
                    self._marks.append(end - 1)
            if not is_unread:
                text = nodes.text_or_space(node).strip()
                length += len(text) + 1 if text else 0
                is_dated = tag not in _NEVER_DATED_TAGS and self._read_attributes(node, lang)
                if is_dated or _may_hold_date(text):
                    self._marks.append(node)
                if 0 <= self.headline < node and tag in _SUBHEADINGS:
                    self._headings.append(node)
            node = end if is_unread else node + 1
            self._lengths[node] = length
        return node

    def _is_unread(self, node: int, tag: str) -> bool:
        is_unread = tag in _UNREAD_TAGS or (tag == "ul" and self.scan.meaning(node) & kind.MENU > 0)
        return is_unread and not self.nodes.holds(node, self.headline)

    def _read_attributes(self, node: int, lang: str) -> bool:
        """Note the first date in the node's attributes, and tell whether there is one."""
        nodes = self.nodes
        for key in nodes.keys(node):
            if key not in _DATE_ATTRIBUTES or len(self.in_attributes) == MOST_DATES:
                continue
            if key == "content":
                name = nodes.get(node, "itemprop") or nodes.get(node, "property")
                if "date" not in name.lower() or nodes.tags[nodes.parents[node]] == "head":
                    continue
            value = nodes.get(node, key)
            if len(value) <= _LONGEST_ATTRIBUTE and TWO_DIGITS.search(value):
                stamp = parse_value(value, lang)
                if stamp and (key != "title" or stamp.form != "epoch"):
                    self.in_attributes.append((stamp, node, key))
                    return True
        return False

    def _is_left_out(self, node: int) -> bool:
        if node >= self._end or self._is_unread(node, self.nodes.tags[node]):
            return True
        end, place = self.nodes.ends[node], bisect_left(self._marks, node - _MARGIN)
        is_near = place < len(self._marks) and self._marks[place] < end + _MARGIN
        if is_near or self.scan.role(node) != BOX:
            return False
        length = self._lengths[min(end, self._end)] - self._lengths[node]
        self._gaps.append(node)
        self._gap_lengths.append(self._gap_lengths[-1] + length)
        return True

    def distance(self, position: int) -> int:
        """The number of characters from the headline, or from the top if the page has none."""
        return self._depth(position) - self._headline_depth

    @lazy
    def _headline_depth(self) -> int:
        return self._depth(self.position(self.headline)) if self.has_headline else 0

    def _depth(self, position: int) -> int:
        """What the position would be if no box had been left out."""
        return position + self._gap_lengths[bisect_left(self._gaps, self._line_node(position)) - 1]

    @lazy
    def headline_kinds(self) -> int:
        return regions.region(self.page, self.headline).kinds if self.has_headline else 0

    def is_after_story(self, position: int) -> bool:
        """Whether a heading of the comments or of other stories stands above this position."""
        return self._line_node(position) >= self._story_end

    @lazy
    def _story_end(self) -> float:
        for node in self._headings:
            if node < self._marks[-1] and regions.heading_kind(shown_text(self.scan, node)):
                return node
        return inf

    def _line_node(self, position: int) -> int:
        """The node at which the line that holds this position begins."""
        index = bisect_right(self._starts, position) - 1
        return self._first_node(self._lines[index]) if index < len(self._lines) else self._end

    def holder(self, position: int) -> int:
        """The node whose own text holds this position, which must be in a date."""
        index = bisect_right(self._starts, position) - 1
        places = self._places(index)
        return places[max(bisect_right(places, (position, inf)) - 1, 0)][1]

    def position(self, node: int) -> int:
        """The position at which the node's text begins, or the next text if the node has none."""
        index = bisect_left(self._lines, node + 1, key=self._first_node) - 1
        if index < 0:
            return 0
        later = (start for start, holder in self._places(index) if holder >= node)
        return next(later, self._starts[index + 1])

    def _first_node(self, line: TextBlock) -> int:
        return line.after if line.after == line.box.node else self.nodes.ends[line.after]

    def _places(self, index: int) -> list[tuple[int, int]]:
        """Where each string of a line begins, and the node that holds it."""
        if index not in self._known_places:
            parts = _parts(self._lines[index])
            starts = accumulate((len(text) + 1 for text, _ in parts), initial=self._starts[index])
            self._known_places[index] = list(zip(starts, (node for _, node in parts), strict=False))
        return self._known_places[index]


def _may_hold_date(text: str) -> bool:
    # When compiled, this loop rules out a text without digits much faster than the pattern does.
    for letter in text:
        if "0" <= letter <= "9" or (letter > "\u065f" and letter.isdecimal()):
            return PART_OF_DATE.search(text) is not None
    return False


def _spaced(line: TextBlock) -> str:
    """The line's text, with spaces between its strings if it may hold a date.

    On the page, CSS often separates those strings.
    """
    if len(line.pieces) > 2 and TWO_DIGITS.search(line.text):
        return " ".join([text for text, _ in _parts(line)])
    return line.text


def _parts(line: TextBlock) -> list[tuple[str, int]]:
    return [(tidy(text), holder) for text, holder in line.parts]


def _a_little_before(nodes: Nodes, node: int) -> int:
    """A node shortly before this one that is not inside an unread element, such as a `<nav>`."""
    first = max(node - _BEFORE_HEADLINE, 0)
    for outer in (first, *nodes.ancestors(first, 20)):
        if nodes.tags[outer] in _UNREAD_TAGS:
            first = min(nodes.ends[outer], node)
    return first


class Context:
    """What surrounds a date. For a date in an attribute, the element's text counts as `after`."""

    def __init__(self, text: PageText, stamp: Stamp, node: int, attribute: str | None) -> None:
        self.text, self.stamp, self.node, self.attribute = text, stamp, node, attribute
        self.page, nodes, start, end = text.page, text.page.nodes, stamp.start, stamp.end
        earlier, _, self.before = text.text[max(0, start - _LINE_REACH) : start].rpartition("\n")
        self.after = text.text[end : end + _LINE_REACH].partition("\n")[0]
        above = earlier.rpartition("\n")[2]
        self.above = above if len(above) <= LABEL_REACH and not YEAR.search(above) else ""
        """The line above, if it could be a label or a byline."""
        self.label: str = _label(self.before[-LABEL_REACH:] or self.above)
        self.lead: str = (
            self.before[-LABEL_REACH:] + (self.after[:10] if attribute else "")
        ).lower()
        """The words just before the date, in lower case."""
        self.has_headline = text.has_headline
        self.around = [node]
        """The node and its nearest ancestors, except those that hold the whole story."""
        for outer in nodes.ancestors(node, _ELEMENT_REACH - 1):
            if outer and nodes.tags[outer] != "body" and not nodes.holds(outer, text.headline):
                self.around.append(outer)
        self.tags = [nodes.tags[one] for one in self.around[:_NAME_REACH]]
        self.meanings = list(map(self.page.scan.meaning, self.around[:_NAME_REACH]))
        self.named: int = kind.DATE if self.tags[0] == "time" else 0
        """What the names of the first `_NAME_REACH` elements of `around` mean, taken together."""
        for meaning in self.meanings:
            self.named |= meaning
        self.role: Role = self._role()

    def locate(self) -> None:
        """Find the date's region and its distance from the headline. Only scoring needs these."""
        self.kinds, self.climb = regions.region(self.page, self.node)
        self.distance = self.text.distance(self.stamp.start)
        self.is_outside_story = bool(self.text.headline_kinds & ~self.kinds & regions.IN_STORY)

    def _role(self) -> Role:
        """Whether the date is "published" or "modified".

        Its label decides, or else the nearest element whose name says either.
        """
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
    """The kind of the text's last known label: "published", "updated", "date", "other" or ""."""
    if not before:
        return ""
    kinds = [found.lastgroup or "" for found in _labels().finditer(before.lower())]
    # In "date updated" and "updated date" alike, the word "date" says less than the other.
    return next((kind for kind in reversed(kinds) if kind != "date"), "date" if kinds else "")


@cache
def _labels() -> re.Pattern[str]:
    own = (f"(?P<{name}>{any_of(name)})" for name in ("updated", "published", "date"))
    return re.compile(f"(?P<other>{any_of('other date', 'joined', 'sku')})|{'|'.join(own)}")
