"""Which parts of the page a node stands in, such as a sidebar, the comments or another story."""

import re
from functools import cache, lru_cache, reduce
from operator import or_
from typing import NamedTuple

from . import vocabulary as kind
from .blocks import shown_text
from .headline import headline
from .languages import any_of, phrases
from .page import Page, once_per_page
from .scan import Scan

# These kinds come from a node's position, not from its names. They take the bits above those of
# vocabulary.py, so that one int can hold both.
IN_STORY, IN_MAIN, OTHER_STORY, UNDER_HEADING, IN_ASIDE, HIDDEN = (
    1 << len(kind.KINDS) + place for place in range(6)
)
DISCUSSION = kind.COMMENT | kind.COMMENTS | kind.REPLY | kind.REVIEW
SUBHEADINGS = ("h2", "h3", "h4")

_NAMES = {
    kind.UNSEEN: "not shown",
    DISCUSSION: "in a comment",
    kind.CODE: "in code",
    kind.MENU | kind.BREADCRUMB: "in a menu",
    kind.SIDEBAR | kind.ASIDE: "in a sidebar",
    kind.RELATED: "among related stories",
    kind.TEASER | kind.CAROUSEL | kind.AD: "in a teaser",
    OTHER_STORY: "in another story",
    UNDER_HEADING: "under a heading such as “Comments” or “Most read”",
    kind.CAPTION: "in a caption",
    kind.TAG_CLOUD: "in a tag cloud",
    kind.QUOTE: "in a quotation",
    kind.DIALOG | kind.CONSENT | kind.APPEAL: "in a dialog",
}
ELSEWHERE = reduce(or_, _NAMES)
_OF_WRAPPER = {"article": IN_STORY | IN_MAIN, "main": IN_MAIN}
# A heading applies to only this many siblings after it, since the story may resume further down.
_HEADING_REACH = 10
_LONGEST_HEADING = 300  # characters
_COUNT_MARKS = " \xa0()（）[]:：0123456789"
_QUOTATION = re.compile(r' ?[“"„«»”‘「].*')


class Region(NamedTuple):
    """Where a node stands in relation to the headline."""

    kinds: int
    """What the names of the node and its ancestors mean, as bits of vocabulary.py. Elements that
    also hold the headline are left out, because a wrapper of the story is not a sidebar, whatever
    it is called. The node's position adds these bits: `IN_STORY` in the headline's `<article>`,
    `OTHER_STORY` in another `<article>`, `IN_MAIN` in any `<article>` or `<main>`, `UNDER_HEADING`
    after a heading of comments or other stories, `IN_ASIDE` in an aside that a tag or a role
    declares (a class is not enough), and `HIDDEN` in a hidden element."""
    climb: int
    """The number of steps up from the headline to the first element that also holds the node."""


def region(page: Page, node: int) -> Region:
    return _regions(page).of(node)


@once_per_page
def main_part(page: Page) -> int:
    """The `<main>` around the headline, or else the root. Searching only there avoids the menus."""
    around = page.nodes.ancestors(max(headline(page), 0))
    return min((node for node in around if page.nodes.tags[node] == "main"), default=0)


def region_name(kinds: int) -> str:
    """Describe a region for `explain`, as in "in a sidebar". Return "" if `kinds` is 0."""
    if not kinds:
        return ""
    named = (name for mask, name in _NAMES.items() if kinds & mask)
    others = (f"in the {name}" for name, bit in kind.KINDS.items() if kinds & bit)
    return next(named, "") or next(others, "")


@lru_cache(maxsize=1024)
def heading_kind(text: str) -> int:
    """What a heading introduces.

    The result is `COMMENTS` for "3 replies to “Gates”", `RELATED` for "Most read", and 0 for an
    ordinary heading.
    """
    text = text[:_LONGEST_HEADING].lower()
    bare = text.strip(_COUNT_MARKS)
    if bare in phrases("comments"):
        return kind.COMMENTS
    if bare.rstrip(".…!") in phrases("other stories"):
        return kind.RELATED
    opening = _QUOTATION.sub("", text)
    is_counted = text[:1].isdigit() or text.rstrip(")）")[-1:].isdigit() or opening != text
    if is_counted or text.partition(" ")[0] in phrases("one"):
        return kind.COMMENTS if _counted_comments().fullmatch(opening.strip(_COUNT_MARKS)) else 0
    return 0


@cache
def _counted_comments() -> re.Pattern[str]:
    return re.compile(rf"(?:{any_of('one')} )?{any_of('comments', 'replies')}(?: \w{{1,4}})?")


class _Regions:
    """The region of each node. It is worked out on demand, and each ancestor is read only once."""

    def __init__(self, scan: Scan, start: int) -> None:
        self.scan, self.nodes, kinds = scan, scan.nodes, 0
        self.column: list[Region | None] = [None] * len(self.nodes.tags)
        for climb, node in reversed(list(enumerate([start, *self.nodes.ancestors(start)]))):
            kinds |= _OF_WRAPPER.get(self.nodes.tags[node], 0)
            self.column[node] = Region(kinds, climb)
        self.has_story = bool(kinds & IN_STORY)
        self.headings: dict[int, bool] = {}

    def of(self, node: int) -> Region:
        unknown = []
        while (found := self.column[node]) is None:
            unknown.append(node)
            node = self.nodes.parents[node]
        for node in reversed(unknown):
            if (kinds := self._kinds(node, found.kinds)) != found.kinds:
                found = Region(kinds, found.climb)
            self.column[node] = found
        return found

    def _kinds(self, node: int, outer: int) -> int:
        tag = self.nodes.tags[node]
        if tag in ("html", "body"):
            return outer
        if tag == "main":
            return outer | IN_MAIN
        kinds = outer | self.scan.meaning(node)
        if tag == "article":
            kinds |= (OTHER_STORY if self.has_story else 0) | (0 if outer & kind.ASIDE else IN_MAIN)
        is_aside = tag == "aside" or self.nodes.get(node, "role") == "complementary"
        if is_aside and kinds & kind.ASIDE:
            kinds |= IN_ASIDE
        if tag != "footer" and tag not in SUBHEADINGS and self._follows_other_heading(node):
            kinds |= UNDER_HEADING
        return kinds | HIDDEN if self.scan.hides(node) else kinds

    def _follows_other_heading(self, node: int) -> bool:
        """Whether the nearest heading among the earlier siblings opens comments or teasers."""
        for _ in range(_HEADING_REACH):
            if (node := self.nodes.previous(node)) < 0:
                break
            if self.nodes.tags[node] in SUBHEADINGS:
                if node not in self.headings:
                    self.headings[node] = bool(heading_kind(shown_text(self.scan, node)))
                return self.headings[node]
        return False


@once_per_page
def _regions(page: Page) -> _Regions:
    return _Regions(page.scan, max(headline(page), 0))
