"""The element that shows the page's headline: the heading that the declared titles confirm."""

import re
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from ..schema.items import JSON_LD, of_type
from ..source.tree import Element, plain
from ..urls import is_home_page
from . import vocabulary as kind
from .languages import phrases
from .page import Page, once_per_page
from .roles import ROLE_BITS, SKIP, class_traits
from .shown import is_unseen, pieces, shown_text
from .site import (
    is_site_name,
    letters,
    split_title,
    title_words,
    without_site_name,
    without_site_suffix,
)

# The weights of a heading. A title that the page declares counts for about 0.5.
_SHARED = 1.0  # it is the title for sharing, too
_TITLED = 0.9  # it is the <title>, which ends the search as well
_SIMILAR = 0.7  # and up to a tenth more, by the words in common
_LOWER_RANK = 0.65  # a declared title in another tag, where an <h1> says otherwise
_UNCONFIRMED = 0.55
_SHOWN = 0.45  # a plain element that shows a declared title: it only locates the headline
_DOUBTFUL = 0.4  # a slogan, a section's name or a breadcrumb
_LAST_RESORT = 0.1  # the masthead

_ENOUGH_OVERLAP = 0.3  # the share of words that makes a heading similar to a title
_MOST_TOP_HEADINGS, _MOST_LOWER_HEADINGS, _MOST_PIECES, _MOST_COPIES = 12, 60, 12, 12
_MOST_NAMED = 800  # elements whose names are read
_LONGEST_HEADLINE = 300  # characters
_LONGEST_SECTION = 20  # bytes of the letters in a section's name: three words, or six in Chinese
_MOST_SECTION_WORDS = 4  # in a longer name, which then shares no word with the title
_OPENING = 12  # characters of a title that are searched for in the page
_ORNAMENT = kind.KICKER | kind.LABEL | kind.CONTROL
_NOTICE = kind.DIALOG | kind.CONSENT | kind.APPEAL | kind.FOOTER
_NO_PLACE = _NOTICE | kind.MENU | kind.BREADCRUMB | kind.UNSEEN | kind.CAPTION | kind.SHARE
_NO_PLACE |= kind.SIDEBAR | kind.RELATED | kind.COMMENTS | kind.LOGO | kind.MASTHEAD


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
    for element in islice(page.elements("title"), 20):
        if (element.text or "").strip() and next(element.iterancestors("svg"), None) is None:
            found.append((element.text or "", element))
            break
    return [(plain(text[: 2 * _LONGEST_HEADLINE]), element) for text, element in found]


@once_per_page
def headings(page: Page) -> list[Heading]:
    """The elements that could be the headline, the likeliest first."""
    found = []
    for element in islice(page.elements("h1"), _MOST_TOP_HEADINGS):
        found.append(_heading(page, element))
        if found[-1].weight >= _TITLED:
            break
    best = max((heading.weight for heading in found), default=0)
    if best < _SIMILAR and (lower := next(_lower_headings(page), None)):
        found.append(lower._replace(weight=_LOWER_RANK) if best >= _UNCONFIRMED else lower)
    elif best < _UNCONFIRMED:
        found += islice(_plain_headings(page), 1)
    return sorted(found, key=lambda heading: -heading.weight)


def heading_text(page: Page, element: Element) -> str:
    """Without its kicker, its anchor and the site's name."""
    text = _text(element)
    if len(text) > _LONGEST_HEADLINE:
        return text
    return _spelled_out(page, element, text) or without_site_suffix(page, text)


@once_per_page
def _titles(page: Page) -> list[str]:
    return list(dict.fromkeys(title for title, _ in declared_titles(page)))


def _lower_headings(page: Page) -> Iterator[Heading]:
    """An `<h2>` or `<h3>` that repeats a declared title."""
    keys = [letters(title) for title in _titles(page)]
    for element in islice(page.tree.iter("h2", "h3"), _MOST_LOWER_HEADINGS if keys else 0):
        key = letters(shown_text(element) if len(element) < 2 else _text(element))
        if any(key in title and 4 * len(key) > len(title) for title in keys):
            heading = _heading(page, element)
            if heading.weight >= _TITLED:
                yield heading


def _plain_headings(page: Page) -> Iterator[Heading]:
    """An element that shows the declared title; where that says little, one named as a title."""
    title = without_site_name(page, _titles(page)[0]) if _titles(page) else ""
    is_section = not title or is_site_name(page, title) or title.lower() in phrases("home")
    search = "descendant::text()[contains(., $text)][position() <= $most]"
    found = [] if is_section else page.tree.xpath(search, text=title[:_OPENING], most=_MOST_COPIES)
    for element in (text.getparent() for text in found if text.is_text):
        if element.tag != "title" and letters(_text(element)) == letters(title):
            if _could_be_headline(element):
                yield Heading(element, title, _SHOWN, "repeats a declared title")
            is_section |= element.tag == "a" and _is_short(title)
    if is_section or _is_short(title):
        yield from _named_headings(page, needs_date=not is_section)


def _named_headings(page: Page, needs_date: bool) -> Iterator[Heading]:
    for element in islice(page.tree.iter("h2", "div", "p", "span", "td"), _MOST_NAMED):
        names = element.get("itemprop") or element.get("class") or element.get("id") or ""
        is_top = element.get("aria-level") == "1"
        if not (is_top or element.tag == "h2" or _is_named_title(names)):
            continue
        text = _text(element)
        if _is_short(text) or is_site_name(page, text) or len(text) > _LONGEST_HEADLINE:
            continue
        is_plain = not needs_date and (is_top or kind.meaning(names) & kind.ARTICLE)
        if _could_be_headline(element) and (is_plain or _is_dated(element)):
            yield Heading(element, text, _UNCONFIRMED, "the title names only the section")


def _is_named_title(names: str) -> bool:
    """`tit` begins the word in most European languages, and is its usual short form in China."""
    return "tit" in names.lower() or bool(kind.meaning(names) & kind.TITLE)


def _is_dated(element: Element) -> bool:
    """Whether a dateline or byline comes next, as after a headline and few other titles."""
    for after in islice(element.itersiblings("*"), 2):
        text = shown_text(after)
        is_named = kind.meaning_of(after) & (kind.DATE | kind.AUTHOR | kind.META)
        if len(text) < _LONGEST_HEADLINE / 2 and (is_named or re.search(r"\b(19|20)\d\d", text)):
            return True
    return False


def _could_be_headline(element: Element) -> bool:
    around = [element, *islice(element.iterancestors(), 3)]
    is_link = any(e.tag in ("a", "li", "option") for e in (*around[:2], *element[:1]))
    return not is_link and not _meaning(around) & _NO_PLACE


def _meaning(around: list[Element]) -> int:
    """`region` cannot be asked here, since it starts from the headline."""
    kinds = 0
    for element in around:
        kinds |= 0 if element.tag in ("body", "html") else kind.meaning_of(element)
    return kinds


def _heading(page: Page, element: Element) -> Heading:
    text = heading_text(page, element)
    return Heading(element, text, *_weigh(page, element, text))


def _weigh(page: Page, element: Element, text: str) -> tuple[float, str]:
    if not (key := letters(text)) or len(text) > _LONGEST_HEADLINE:
        return 0, "too long for a headline" if key else "empty"
    titles = _titles(page)
    if _is_masthead(element) or is_site_name(page, text) or _heads_site(page, element, key):
        return _LAST_RESORT, "the site's name"
    around = [element, *islice(element.iterancestors(), 3)]
    tags = [e.tag for e in around]
    if "nav" in tags or "li" in tags[:2]:
        return _DOUBTFUL, "a breadcrumb"
    for title in titles:
        if text == title or _is_main_part(key, title):
            return _SHARED if title is titles[0] else _TITLED, "repeats a declared title"
    if titles and _names_section(page, text):
        return _DOUBTFUL, "a section's name"
    words = title_words(text)
    overlap = max((_overlap(words, title) for title in titles), default=1)
    if overlap >= _ENOUGH_OVERLAP:
        note = "resembles a declared title" if titles else "no title is declared"
        return _SIMILAR + overlap / 10, note
    kinds = _meaning(around)
    if kinds & _NOTICE or kind.meaning_of(element) & kind.WIDGET:
        return 0, "not in the story"
    is_named = "article" in tags or kinds & kind.ARTICLE
    is_story = is_named or (len(words) > 1 and not page.meta_content("og:title"))
    is_label = _is_short(text) or (not overlap and len(words) <= _MOST_SECTION_WORDS)
    is_story = is_story and not (is_label and _titles_agree(page))
    return (_UNCONFIRMED if is_story else _DOUBTFUL) + overlap / 10, "unlike the declared titles"


def _heads_site(page: Page, element: Element, key: str) -> bool:
    """Whether it is the end of the `<title>`, whose beginning has a later heading of its own."""
    parts = split_title(_titles(page)[-1]) if _titles(page) else []
    if len(parts) < 3 or key != letters(parts[-1]) or parts[-2] == ": ":
        return False
    first, found = letters(parts[0]), list(islice(page.tree.iter("h1", "h2"), _MOST_TOP_HEADINGS))
    later = found[found.index(element) + 1 :] if element in found else []
    return not is_site_name(page, parts[0]) and any(letters(_text(e)) == first for e in later)


def _names_section(page: Page, text: str) -> bool:
    """As "Home" does, and the "Transport" of "Ferry returns | Transport | Valley Post"."""
    later = (split_title(title) for title in _titles(page))
    return text.lower() in phrases("home") or any(
        letters(part) == letters(text) and mark != ": " and 2 * len(part) < len(parts[0])
        for parts in later
        for mark, part in zip(parts[1::2], parts[2::2], strict=True)
        if not is_site_name(page, parts[0])
    )


def _titles_agree(page: Page) -> bool:
    """Whether the `<title>` repeats another declared title that is more than the site's name."""
    found = declared_titles(page)
    if not found or found[-1][1].tag != "title":
        return False
    stories = (item.text("headline") for item in of_type(page, "Article", syntaxes=JSON_LD))
    title = without_site_name(page, found[0][0] if len(found) > 1 else plain(next(stories, "")))
    return bool(title) and letters(title) in letters(found[-1][0]) and not is_site_name(page, title)


def _is_short(text: str) -> bool:
    return len(letters(text).encode()) <= _LONGEST_SECTION


def _spelled_out(page: Page, element: Element, text: str) -> str | None:
    """A declared title made of some of a heading's pieces, the rest being a kicker or date."""
    titles = _titles(page)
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
    if key not in letters(title):
        return False
    parts = [letters(part) for part in split_title(title)[::2]]
    return len(key) >= max(map(len, parts))


def _overlap(words: set[str], title: str) -> float:
    others = title_words(title)
    return 2 * len(words & others) / (len(words) + len(others))


def _is_masthead(element: Element) -> bool:
    links = (*islice(element.iter("a"), 1), *islice(element.iterancestors(), 1))
    is_home_link = any(is_home_page(link.get("href", "")) for link in links)
    return is_home_link or bool(kind.meaning_of(element) & kind.LOGO)


def _text(element: Element) -> str:
    text = shown_text(element, _is_ornament) or shown_text(element)
    return text.rstrip("¶🔗 ").removesuffix(" #")


def _is_ornament(element: Element) -> bool:
    if is_unseen(element):
        return True
    names = element.get("class")
    return bool(
        names and (kind.meaning(names) & _ORNAMENT or class_traits(names) & ROLE_BITS >= SKIP)
    )
