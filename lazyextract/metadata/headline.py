"""The element that shows the page's headline: the heading that the declared titles confirm."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ..page.page import Page, once_per_page
from ..page.shown import is_unseen, shown_text
from ..page.tree import Element
from .choice import Found
from .site import is_site_name, letters, split_title
from .sources import meta, plain

SURE = 0.9  # a heading with this weight ends the search
_MOST_HEADINGS = 12, 60  # of the first rank, and of lower ranks
_LONGEST_HEADLINE = 300  # characters
_WORD = re.compile(r"[\u3041-\u9fff]|\w+")
_NOT_THE_TEXT = re.compile(
    r"headerlink|anchor|sr-only|visually-?hidden|screen-reader|editsection|badge|tooltip"
)
_MASTHEAD = re.compile(r"logo|(?:site|blog)[-_]?(?:title|name)|brand", re.IGNORECASE)
_NOTICE = re.compile(
    r"cookie|modal|consent|popup|dialog|widget-?title|newsletter|footer", re.IGNORECASE
)
_sharing_titles = meta("og:title", "twitter:title")


class Heading(NamedTuple):
    element: Element
    text: str
    weight: float
    note: str


@once_per_page
def headline(page: Page) -> Element | None:
    best = max(headings(page), key=lambda heading: heading.weight, default=None)
    return best.element if best and best.weight else None


@once_per_page
def declared_titles(page: Page) -> list[Found]:
    """The titles for sharing, then the `<title>`."""
    found = list(islice(_sharing_titles(page), 4))
    for element in islice(page.tree.iter("title"), 20):
        if next(element.iterancestors("svg"), None) is None and (element.text or "").strip():
            found.append(Found(element.text or "", "title"))
            break
    return [Found(plain(str(one.raw)[: 2 * _LONGEST_HEADLINE]), one.source) for one in found]


@once_per_page
def headings(page: Page) -> list[Heading]:
    """The headings that could be the headline, each with its weight from 0 to 1."""
    titles = list(dict.fromkeys(str(found.raw) for found in declared_titles(page)))
    found = []
    for element in islice(page.tree.iter("h1"), _MOST_HEADINGS[0]):
        found.append(_weighed(page, element, titles))
        if found[-1].weight >= SURE:
            return found
    if max((heading.weight for heading in found), default=0) < 0.7:
        found += _lower_headings(page, titles)
    return found


def _lower_headings(page: Page, titles: list[str]) -> Iterable[Heading]:
    keys = [letters(title) for title in titles]
    for element in islice(page.tree.iter("h2", "h3"), _MOST_HEADINGS[1]):
        key = letters(_text(element))
        if key and any(key in title and 3 * len(key) > len(title) for title in keys):
            heading = _weighed(page, element, titles)
            if heading.weight >= SURE:
                yield heading._replace(weight=0.65)
                return


def _weighed(page: Page, element: Element, titles: list[str]) -> Heading:
    text = _text(element)
    key = letters(text)
    if not key or len(text) > _LONGEST_HEADLINE:
        return Heading(element, text, 0, "too long for a headline" if key else "empty")
    if _is_masthead(element) or is_site_name(page, text):
        whole = any(key == letters(title) for title in titles)
        return Heading(element, text, 0.3 if whole else 0, "the site's name")
    if any(_is_main_part(key, title) for title in titles):
        return Heading(element, text, 1, "repeats a declared title")
    words = set(_WORD.findall(text.casefold()))
    overlap = max((_overlap(words, title) for title in titles), default=1)
    if overlap >= 0.3:
        return Heading(element, text, 0.7 + 0.19 * overlap, "resembles a declared title")
    around = (element, *islice(element.iterancestors(), 3))
    if any(
        _NOTICE.search(e.get("class", "")) or e.tag in ("nav", "aside", "footer")
        for e in around
        if e.tag != "body"
    ):
        return Heading(element, text, 0, "not in the story")
    return Heading(
        element, text, 0.55 + 0.1 * overlap if len(words) > 2 else 0.4, "unlike the declared titles"
    )


def _is_main_part(key: str, title: str) -> bool:
    """Whether the title is this text, but for parts that are each shorter."""
    if key not in letters(title):
        return False
    return len(key) >= max(len(letters(part)) for part in split_title(title)[::2])


def _overlap(words: set[str], title: str) -> float:
    others = set(_WORD.findall(title.casefold()))
    return 2 * len(words & others) / (len(words) + len(others) or 1)


def _is_masthead(element: Element) -> bool:
    parent = element.getparent()
    for near in (element, *islice(element.iter("a"), 1), *([] if parent is None else [parent])):
        href = near.get("href", "")
        if href == "/" or (
            href.startswith("http") and href.rstrip("/").count("/") == 2 and "?" not in href
        ):
            return True
    return bool(_MASTHEAD.search(f"{element.get('id', '')} {element.get('class', '')}"))


def _text(element: Element) -> str:
    return shown_text(element, _is_ornament).rstrip("¶🔗 ").removesuffix(" #")


def _is_ornament(element: Element) -> bool:
    return is_unseen(element) or bool(_NOT_THE_TEXT.search(element.get("class", "")))
