"""Reads who wrote each post, when, and where it can be linked to, from the post's frame.

Each value has several candidates in a post. Comparing the posts tells them apart: a text that is
the same in most posts is a label, and a date that stays with its author is a joining date.
"""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...lazy import lazy
from ...metadata.byline_words import label_end
from ...metadata.dates import parse_date
from ...metadata.people import commenter
from ...page import vocabulary as kind
from ...page.blocks import Box, TextBlock, page_layout, shown_text
from ...page.languages import pattern
from ...page.page import Page
from ...page.roles import HEADINGS
from ...source.tree import tidy
from ..repeats import template_name
from .messages import PostBlocks, is_edit_note
from .parts import (
    CONTROLS,
    LONGEST_BYLINE,
    PROFILE_LINK,
    WHEN,
    WRITER,
    around,
    box_kinds,
    has_date,
    is_byline,
    is_signed_line,
    kinds,
    line_kinds,
)

_MOST_LINES = 30  # of a frame, on either side of the message
_MOST_NODES = 300  # of a post that are searched for its address
_CARD_LINES = 5  # of the box that says who wrote or edited a post
_LEVELS = 4  # elements around a text whose names may describe it
_NAME_TAGS = ("a", "b", "strong", "cite", *HEADINGS)
_NOT_NAMES = (CONTROLS | WHEN | kind.BIO | kind.LABEL) & ~(kind.HEADER | kind.FOOTER)
_ENOUGH = 1.0  # A text with a lower score is not taken for a name.
_MARKED, _DECLARED = 3.0, 9.0  # the scores of a name with the class "author", and in microdata
_LABEL = 2.5  # A text loses this much if most of the posts have it.
_OTHER_DATES = kind.JOINED | kind.MODIFIED
_DATE_ATTRIBUTES = ("datetime", "title", "content")
_LONGEST_LABEL = 20  # characters of a line such as "Joined", whose date is on the next line
_SHORT_NUMBER = 3  # A number with more digits identifies a post, and is not just its place.
_CLOCK = re.compile(r"\d[:h]\d\d")
_NUMBER = re.compile(r"\d++")
_ORDINAL = re.compile(r"#\s?\d++")


class _Text(NamedTuple):
    """A candidate for a post's author or date."""

    text: str
    score: float
    place: str = ""
    """Its markup, which is the same for the same part of every post."""


class Bylines:
    """The authors, dates and addresses of these posts, each as a list in the posts' order."""

    def __init__(self, page: Page, posts: list[PostBlocks]) -> None:
        self.page, self.posts, self.nodes = page, posts, page.nodes
        self.blocks = page_layout(page).blocks
        self.frames = [self._frame(post) for post in posts]

    @lazy
    def authors(self) -> list[str | None]:
        found = [list(self._names(*pair)) for pair in zip(self.posts, self.frames, strict=True)]
        counts = Counter(text for names in found for text in {name.text for name in names})
        usual = max(3, 0.7 * len(found))

        def rank(name: _Text) -> float:
            return name.score - _LABEL * (counts[name.text] >= usual)

        likely = ([name for name in names if name.score >= _ENOUGH] for names in found)
        return [max(names, key=rank).text if names else None for names in likely]

    @lazy
    def dates(self) -> list[dt.date | None]:
        found = [list(self._dates(frame)) for frame in self.frames]
        days = {one.text: parse_date(one.text, self.page) for texts in found for one in texts}
        by_place: dict[str, dict[int, dt.date]] = {}
        for number, texts in enumerate(found):
            for one in texts:
                if day := days[one.text]:
                    by_place.setdefault(one.place, {}).setdefault(number, day)
        joined = {place for place, dated in by_place.items() if self._stays_with_author(dated)}
        chosen = []
        for texts in found:
            own = [one for one in texts if one.place not in joined] or texts
            ranked = sorted(own, key=lambda one: -one.score)
            chosen.append(next(filter(None, (days[one.text] for one in ranked)), None))
        return chosen

    @lazy
    def urls(self) -> list[str | None]:
        spans = [self._node_span(post) for post in self.posts]
        anchors = [self._anchors(span) for span in spans]
        counts = Counter(number for found in anchors for number in set(found.values()))
        own = ({name: n for name, n in found.items() if counts[n] == 1} for found in anchors)
        return list(map(self._url, spans, own))

    def leading_name(self, post: PostBlocks) -> str:
        """What the message opens with, if that is marked as a name, or is bold and set apart."""
        block = self.blocks[post.body[0]]
        name = tidy(block.parts[0][0])
        if kinds(block.inline_classes) & WRITER:
            return name
        ends = (name.rstrip(":") + ":", name.rstrip("：") + "：", name + "\n")
        is_set_off = block.inline_tag in ("a", "b", "strong") and post.start == post.body[0]
        return name if is_set_off and block.text.startswith(ends) else ""

    def _frame(self, post: PostBlocks) -> list[TextBlock]:
        """The short lines before and after the message that speak of this post."""
        blocks, first, last = self.blocks, post.body[0], post.body[-1]
        if post.end - post.start == 1 and is_signed_line(blocks[first].box):
            return [blocks[first]]
        lines = blocks[post.start : first][:_MOST_LINES] + blocks[last + 1 : post.end][:_MOST_LINES]
        short = (line for line in lines if len(line.text) <= 2 * LONGEST_BYLINE)
        return [
            one for one in short if not any(self._is_anothers(b, post) for b in around(one.box))
        ]

    def _is_anothers(self, box: Box, post: PostBlocks) -> bool:
        """Whether a box is a quotation, the remarks under the post or an editor's card."""
        if box.start <= post.body[0] < box.end:
            return False
        found = box_kinds(box) | kind.tag_meaning(box.tag)
        is_remarks = found & kind.COMMENTS and box.start > post.body[-1]
        is_card = box.end - box.start <= _CARD_LINES and is_edit_note(self.blocks[box.start])
        return bool(found & kind.QUOTE or is_remarks or is_card)

    def _around(self, node: int) -> list[int]:
        return [node, *self.nodes.ancestors(node, _LEVELS - 1)]

    def _kinds(self, node: int) -> int:
        return kinds(self.page.scan.classes(node)) | kinds(self.nodes.get(node, "itemprop"))

    def _place(self, node: int) -> str:
        tags, classes = self.nodes.tags, self.page.scan.classes
        return " ".join(f"{tags[n]}.{template_name(classes(n))}" for n in self._around(node))

    def _names(self, post: PostBlocks, frame: list[TextBlock]) -> Iterator[_Text]:
        """The texts that could be the writer's name. An earlier one scores a little higher."""
        nodes, seen = self.nodes, 0
        is_signed = any(map(is_byline, frame))
        for line in frame:
            for text, node in line.parts[:_MOST_LINES]:
                link = next((n for n in self._around(node) if nodes.tags[n] == "a"), -1)
                text = shown_text(self.page.scan, link) if link > line.box.node else tidy(text)
                if (name := commenter(text)) and not has_date(name):
                    score = self._name_score(node, link) + (is_signed and not seen)
                    if end := label_end(line.text):  # The line says "By" or "Author:".
                        score += 2 * line.text[end:].lstrip().startswith(name)
                    elif text.endswith((":", "：")) and not line_kinds(line) & kind.AUTHOR:
                        score -= 3
                    yield _Text(name, score - min(seen, 10) / 10)
                    seen += 1
        for node in self._node_span(post):
            if nodes.tags[node] == "meta" and nodes.get(node, "itemprop") == "name":
                owners = [nodes.get(outer, "itemprop") for outer in nodes.ancestors(node, 2)]
                if "author" in owners and (name := commenter(nodes.get(node, "content"))):
                    yield _Text(name, _DECLARED)
        if name := commenter(self.leading_name(post)):
            yield _Text(name, _MARKED)

    def _name_score(self, node: int, link: int) -> float:
        """How clearly the markup around a text says that it is a name."""
        nodes, outer = self.nodes, self._around(node)
        found = [self._kinds(one) for one in outer]
        score = max(
            (_MARKED if one & kind.AUTHOR else 2 if one & WRITER else 0) - level / 2
            for level, one in enumerate(found)
        )
        score += 2 * bool(link >= 0 and PROFILE_LINK.search(nodes.get(link, "href")[:200]))
        score += any(nodes.tags[one] in _NAME_TAGS for one in outer[:2])
        return score - 2 * any(one & _NOT_NAMES and not one & kind.AUTHOR for one in found[:2])

    def _dates(self, frame: list[TextBlock]) -> Iterator[_Text]:
        """The texts and attributes that could be the post's date."""
        nodes, other, above = self.nodes, pattern("joined", "updated"), ""
        for line in frame:
            outer = (one for _, node in line.parts[:_MOST_LINES] for one in self._around(node))
            holders = sorted({one for one in outer if one >= nodes.parents[line.box.node]})
            own = [node for node in holders if not self._kinds(node) & _OTHER_DATES]
            score = float(any(self._kinds(node) & WHEN for node in own))
            values = [nodes.get(node, key) for node in own for key in _DATE_ATTRIBUTES]
            for number, row in enumerate(line.text.lower().split("\n")):
                text = other.split(row)[0]
                is_other = (text != row and not _NUMBER.search(text)) or other.match(above)
                above = row if len(row) < _LONGEST_LABEL and not _NUMBER.search(row) else ""
                if is_other:
                    continue
                place = f"{self._place(line.box.node)} {number}"
                for value in values:
                    if has_date(value[:LONGEST_BYLINE]):
                        yield _Text(value[:LONGEST_BYLINE], score + 2, place)
                if score or has_date(text):
                    extra = bool(_CLOCK.search(text)) - 2 * (len(own) < len(holders))
                    yield _Text(line.text.split("\n")[number][: len(text)], score + extra, place)

    def _stays_with_author(self, days: dict[int, dt.date]) -> bool:
        """Whether these dates, by their posts' numbers, are in no order and one for each author."""
        steps = {(a < b) for a, b in pairwise(days.values()) if a != b}
        by_author: dict[str | None, set[dt.date]] = {}
        for number, day in days.items():
            by_author.setdefault(self.authors[number], set()).add(day)
        return len(steps) > 1 and all(len(own) == 1 for name, own in by_author.items() if name)

    def _node_span(self, post: PostBlocks) -> range:
        """The post's nodes, with the boxes that it opens and the empty anchors in front of it."""
        first, last = self.blocks[post.start].box, self.blocks[post.end - 1].box
        while first.parent and first.parent.start == post.start and first.parent.end <= post.end:
            first = first.parent
        while last.parent and last.parent.end == post.end and last.parent.start >= post.start:
            last = last.parent
        nodes, start = self.nodes, first.node
        while start > max(0, first.node - _LEVELS) and (
            nodes.holds(start - 1, first.node)
            or (nodes.tags[start - 1] == "a" and not nodes.get(start - 1, "href"))
        ):
            start -= 1
        return range(start, min(nodes.ends[last.node], start + _MOST_NODES))

    def _anchors(self, span: range) -> dict[str, str]:
        """The ids and anchors' names that hold a number, each with its longest number."""
        nodes = self.nodes
        names = (
            nodes.get(node, "id") or (nodes.get(node, "name") if nodes.tags[node] == "a" else "")
            for node in span
        )
        return {n: max(found, key=len) for n in names if (found := _NUMBER.findall(n[:200]))}

    def _url(self, span: range, anchors: dict[str, str]) -> str | None:
        """A link to the post itself, or else the page's address with the post's anchor."""
        nodes, page = self.nodes, self.page
        numbers = Counter(anchors.values())
        number = max(numbers, key=lambda one: (len(one) > _SHORT_NUMBER, numbers[one]), default="")
        scores = {
            link: self._link_score(link, anchors, number)
            for link in span
            if nodes.tags[link] == "a" and nodes.get(link, "href").strip("#")
        }
        best = (
            nodes.get(link, "href")
            for link in sorted(scores, key=lambda a: -scores[a])
            if scores[link] > 1
        )
        own = (f"#{name}" for name, one in anchors.items() if one == number)
        return next(filter(None, map(page.absolute, (*best, *own))), None)

    def _link_score(self, link: int, anchors: dict[str, str], number: str) -> int:
        """Two signs make a permalink. The buttons to quote or report a post have its number too."""
        nodes, address = self.nodes, self.nodes.get(link, "href")
        text = shown_text(self.page.scan, link)[:LONGEST_BYLINE]
        is_shown = _ORDINAL.fullmatch(text) or has_date(text) or nodes.first(("time",), link) >= 0
        is_named = "permalink" in nodes.get(link, "class") or nodes.get(link, "rel") == "bookmark"
        has_number = number in _NUMBER.findall(address)
        is_labelled = bool(is_shown or is_named) and (has_number or len(number) <= _SHORT_NUMBER)
        return 2 * is_labelled + has_number + (address.partition("#")[2] in anchors)
