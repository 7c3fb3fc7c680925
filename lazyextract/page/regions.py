"""Which parts of the page an element stands in: a sidebar, the comments, another story."""

import re
from functools import cache, lru_cache, reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

from ..source.tree import Element
from . import vocabulary as kind
from .headline import headline
from .languages import any_of, phrases
from .page import Page, once_per_page
from .shown import is_hidden, shown_text

# Kinds that come from an element's position, not its names. Their bits follow the vocabulary's.
IN_STORY, IN_MAIN, OTHER_STORY, UNDER_HEADING, HIDDEN = (
    1 << len(kind.KINDS) + place for place in range(5)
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
    UNDER_HEADING: "under the heading of comments or other stories",
    kind.CAPTION: "in a caption",
    kind.TAG_CLOUD: "in a tag cloud",
    kind.QUOTE: "in a quotation",
    kind.DIALOG | kind.CONSENT | kind.APPEAL: "in a dialog",
}
ELSEWHERE = reduce(or_, _NAMES)
_HEADING_REACH = 10  # siblings; the story may go on after a list of others
_LONGEST_HEADING = 300  # characters
_COUNT_MARKS = " \xa0()（）[]:：0123456789"
_QUOTATION = re.compile(r' ?[“"„«»”‘「].*')


class Region(NamedTuple):
    """Where an element stands, seen from the headline."""

    kinds: int
    """The meanings of the element and its ancestors, but for those that also hold the headline:
    a wrapper of the story is no sidebar, whatever it is called. And, from its position:
    `IN_STORY` (the headline's `<article>`), `IN_MAIN` (any `<article>` or `<main>`),
    `OTHER_STORY`, `UNDER_HEADING` (of the comments or other stories) and `HIDDEN`."""
    climb: int
    """The steps up from the headline to the first element that holds both."""


def region(page: Page, element: Element) -> Region:
    """Each ancestor is read once for the page, and only when an element in it is asked about."""
    known, has_story = _known(page)
    path = []
    step: Element | None = element
    while step is not None and step not in known:
        path.append(step)
        step = step.getparent()
    found = Region(0, 0) if step is None else known[step]
    for step in reversed(path):
        found = known[step] = Region(_kinds(step, found.kinds, has_story), found.climb)
    return found


def elsewhere(page: Page, element: Element, kinds: int = ELSEWHERE) -> str:
    """Why the element does not speak of the page's own story, such as "in a sidebar"; else ""."""
    return region_name(region(page, element).kinds & kinds)


def main_part(page: Page) -> Element:
    """The `<main>` around the headline, else the whole page. A scan of it passes over the menus."""
    start = headline(page)
    return [page.tree, *(() if start is None else start.iterancestors("main"))][-1]


def region_name(kinds: int) -> str:
    """For explanations, such as "in a sidebar"; empty for no kind at all."""
    if not kinds:
        return ""
    named = (name for mask, name in _NAMES.items() if kinds & mask)
    others = (f"in the {name}" for name, bit in kind.KINDS.items() if kinds & bit)
    return next(named, "") or next(others, "")


@lru_cache(maxsize=1024)
def heading_kind(text: str) -> int:
    """`COMMENTS` for "3 replies to “Gates”", `RELATED` for "Most read", else 0."""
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


@once_per_page
def _known(page: Page) -> tuple[dict[Element, Region], bool]:
    """The regions so far, seeded with the headline's ancestors; and if one is an `<article>`."""
    start = headline(page)
    around = [] if start is None else [start, *start.iterancestors()]
    known, kinds = {}, 0
    for climb, element in reversed(list(enumerate(around))):
        kinds |= {"article": IN_STORY | IN_MAIN, "main": IN_MAIN}.get(str(element.tag), 0)
        known[element] = Region(kinds, climb)
    return known, bool(kinds & IN_STORY)


def _kinds(element: Element, outer: int, has_story: bool) -> int:
    tag = element.tag
    if tag in ("html", "body"):
        return outer
    if tag == "main":
        return outer | IN_MAIN
    kinds = outer | kind.meaning_of(element)
    if tag == "article":
        kinds |= (OTHER_STORY if has_story else 0) | (0 if outer & kind.ASIDE else IN_MAIN)
    if not kinds & UNDER_HEADING and _follows_other_heading(element):
        kinds |= UNDER_HEADING
    return kinds | HIDDEN if is_hidden(element) else kinds


def _follows_other_heading(element: Element) -> bool:
    """Whether the last heading among its siblings opens the comments or other stories."""
    if element.tag in ("footer", *SUBHEADINGS):
        return False
    for sibling in islice(element.itersiblings(preceding=True), _HEADING_REACH):
        if sibling.tag in SUBHEADINGS:
            return bool(heading_kind(shown_text(sibling)))
    return False
