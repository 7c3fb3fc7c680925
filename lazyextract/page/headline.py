"""The element that shows the page's headline: the heading that the declared titles confirm."""

import re
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from .page import Page, once_per_page
from .shown import is_unseen, pieces, shown_text
from .site import is_site_name, letters, split_title, without_site_name, without_site_suffix
from .tree import Element, plain
from .urls import is_home_page

# The weights of a heading. A title that the page declares counts for about 0.5.
_SHARED = 1.0  # it is the title for sharing, too
_TITLED = 0.9  # it is the <title>, which ends the search as well
_SIMILAR = 0.7  # and up to a tenth more, by the words in common
_LOWER_RANK = 0.65  # a declared title in an <h2> or <h3>, where an <h1> says otherwise
_UNCONFIRMED = 0.55
_DOUBTFUL = 0.4  # a slogan, a section's name or a breadcrumb
_LAST_RESORT = 0.1  # the masthead

_ENOUGH_OVERLAP = 0.3  # the share of words that makes a heading similar to a title
_MOST_TOP_HEADINGS, _MOST_LOWER_HEADINGS, _MOST_PIECES = 12, 60, 12
_LONGEST_HEADLINE = 300  # characters
_WORD = r"[\u3041-\u9fff]|\w+"  # slow to compile, and most pages never need it
_ORNAMENT = re.compile(
    r"headerlink|anchor|sr-only|visually-?hidden|screen-reader|editsection|badge|tooltip"
    r"|kicker|overline|topline|dachzeile|^label\b"
)
_MASTHEAD = re.compile(r"logo|(?:site|blog)[-_]?(?:title|name)|brand")
_NOTICE = re.compile(r"cookie|modal|consent|popup|dialog|widget-?title|newsletter|footer")
_STORY = re.compile(r"article|entry|post|story|headline")


class Heading(NamedTuple):
    element: Element
    text: str
    weight: float
    note: str


@once_per_page
def headline(page: Page) -> Element | None:
    likely = (heading.element for heading in headings(page) if heading.weight > _LAST_RESORT)
    return next(likely, None)


@once_per_page
def declared_titles(page: Page) -> list[tuple[str, Element]]:
    """The titles for sharing, then the `<title>`, each with its element."""
    sharing = [*page.meta.get("og:title", ()), *page.meta.get("twitter:title", ())]
    found = [(element.get("content", ""), element) for element in sharing[:4]]
    for element in islice(_title_tags(page.tree), 20):
        if (element.text or "").strip() and next(element.iterancestors("svg"), None) is None:
            found.append((element.text or "", element))
            break
    return [(plain(text[: 2 * _LONGEST_HEADLINE]), element) for text, element in found]


def _title_tags(root: Element) -> Iterator[Element]:
    """The head's first: lxml looks one match ahead, which on the root means the whole page."""
    for head in islice(root.iterchildren("head"), 1):
        yield from head.iterchildren("title")
    yield from root.iter("title")


@once_per_page
def headings(page: Page) -> list[Heading]:
    """The headings that could be the headline, the likeliest first."""
    titles = list(dict.fromkeys(title for title, _ in declared_titles(page)))
    found = []
    for element in islice(page.tree.iter("h1"), _MOST_TOP_HEADINGS):
        found.append(_heading(page, element, titles))
        if found[-1].weight >= _TITLED:
            break
    if all(heading.weight < _SIMILAR for heading in found):
        is_contested = any(heading.weight >= _UNCONFIRMED for heading in found)
        for heading in islice(_lower_headings(page, titles), 1):
            found.append(heading._replace(weight=_LOWER_RANK) if is_contested else heading)
    return sorted(found, key=lambda heading: -heading.weight)


def _lower_headings(page: Page, titles: list[str]) -> Iterator[Heading]:
    keys = [letters(title) for title in titles]
    for element in islice(page.tree.iter("h2", "h3"), _MOST_LOWER_HEADINGS if titles else 0):
        key = letters(_text(element))
        if any(key in title and 3 * len(key) > len(title) for title in keys):
            heading = _heading(page, element, titles)
            if heading.weight >= _TITLED:
                yield heading


def _heading(page: Page, element: Element, titles: list[str]) -> Heading:
    text = _text(element)
    if len(text) > _LONGEST_HEADLINE:
        return Heading(element, text, 0, "too long for a headline")
    text = _spelled_out(page, element, text, titles) or without_site_suffix(page, text)
    return Heading(element, text, *_weigh(page, element, text, titles))


def _weigh(page: Page, element: Element, text: str, titles: list[str]) -> tuple[float, str]:
    if not (key := letters(text)):
        return 0, "empty"
    if _is_masthead(element) or is_site_name(page, text):
        return _LAST_RESORT, "the site's name"
    around = [element, *islice(element.iterancestors(), 3)]
    tags = [e.tag for e in around]
    if "nav" in tags or "li" in tags[:2]:
        return _DOUBTFUL, "a breadcrumb"
    for title in titles:
        if text == title or _is_main_part(key, title):
            return _SHARED if title is titles[0] else _TITLED, "repeats a declared title"
    words = set(re.findall(_WORD, text.casefold()))
    overlap = max((_overlap(words, title) for title in titles), default=1)
    if overlap >= _ENOUGH_OVERLAP:
        note = "resembles a declared title" if titles else "no title is declared"
        return _SIMILAR + overlap / 10, note
    names = " ".join(
        f"{e.tag!s} {e.get('class', '')[:200]}" for e in around if e.tag != "body"
    ).lower()
    if _NOTICE.search(names):
        return 0, "not in the story"
    is_story = _STORY.search(names) or (len(words) > 1 and not page.meta_content("og:title"))
    return (_UNCONFIRMED if is_story else _DOUBTFUL) + overlap / 10, "unlike the declared titles"


def _spelled_out(page: Page, element: Element, text: str, titles: list[str]) -> str | None:
    """A declared title made of some of a heading's pieces, the rest being a kicker or date."""
    if not len(element) or text in titles[:1]:
        return None
    keys = list(islice(filter(None, map(letters, pieces(element))), _MOST_PIECES))
    runs = {"".join(keys[start:end]) for start, end in combinations(range(len(keys) + 1), 2)}
    for title in titles if len(keys) > 1 else ():
        title = without_site_name(page, title)
        key = letters(title)
        if key in runs and 2 * len(key) >= max(map(len, keys)) and not is_site_name(page, title):
            return title
    return None


def _is_main_part(key: str, title: str) -> bool:
    """Whether the title is this text, but for parts that are each shorter."""
    whole = letters(title)
    if key not in whole:
        return False
    return len(key) >= max(len(letters(part)) for part in split_title(title)[::2])


def _overlap(words: set[str], title: str) -> float:
    others = set(re.findall(_WORD, title.casefold()))
    return 2 * len(words & others) / (len(words) + len(others))


def _is_masthead(element: Element) -> bool:
    links = (*islice(element.iter("a"), 1), *islice(element.iterancestors(), 1))
    if any(is_home_page(link.get("href", "")) for link in links):
        return True
    return bool(_MASTHEAD.search(f"{element.get('id', '')} {element.get('class', '')}".lower()))


def _text(element: Element) -> str:
    return shown_text(element, _is_ornament).rstrip("¶🔗 ").removesuffix(" #")


def _is_ornament(element: Element) -> bool:
    return is_unseen(element) or bool(_ORNAMENT.search(element.get("class", "")))
