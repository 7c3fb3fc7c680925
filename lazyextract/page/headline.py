"""Finds the element that shows the page's headline, by comparing headings with declared titles."""

import re
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from ..lazy import lazy_pattern
from ..schema.items import JSON_LD, of_type
from ..source.tree import plain
from ..urls import is_home_page
from . import vocabulary as kind
from .blocks import MOST_SHOWN, shown_lines, shown_text
from .languages import phrases
from .page import Page, once_per_page
from .scan import Scan
from .site import (
    is_site_name,
    letters,
    split_title,
    title_words,
    without_site_name,
    without_site_suffix,
)

# These are the weights that a heading can get. For comparison, a title that the page declares
# weighs about 0.5.
_REPEATS_FIRST_TITLE = 1.0
_REPEATS_TITLE = 0.9  # A heading of this weight ends the search.
_SIMILAR = 0.7  # The heading resembles a title. The words that they share add up to 0.1 more.
_BELOW_H1 = 0.65  # An <h2> or <h3> repeats a title, while an <h1> says something else.
_UNCONFIRMED = 0.55  # The heading looks like a headline, but no declared title confirms it.
# An element that is not a heading repeats a title. It shows only where the headline stands.
_PLAIN_COPY = 0.45
_DOUBTFUL = 0.4  # The heading is probably a slogan, a section's name or a breadcrumb.
_SITE_NAME = 0.1

_ENOUGH_OVERLAP = 0.3  # A heading is similar to a title if they share this much of their words.
_MOST_TOP_HEADINGS, _MOST_LOWER_HEADINGS, _MOST_PIECES, _MOST_COPIES = 12, 60, 12, 12
_MOST_PLAIN_BOXES, _MOST_MENU_LINKS = 800, 60
_PLAIN_TAGS = ("h2", "h3", "div", "p", "span", "td", "th", "dt", "strong", "b")
_LARGEST_PLAIN_BOX = 4  # elements
_LONGEST_HEADLINE, _LONGEST_DATELINE = 300, 80  # characters
# A section's name has at most this many bytes of UTF-8, which is six Chinese characters.
_LONGEST_SECTION = 20
_MOST_SECTION_WORDS = 4  # A heading this short, with no word of the title, may name a section.
_OPENING = 12  # This many characters of a title are searched for in the page.
_DATE = lazy_pattern(
    r"(?:19|20)\d\d\D{1,2}\d\d?\D{1,2}\d|(?<!\d)\d\d?\D{1,16}(?:\d\d?\D)?(?:19|20)\d\d"
)
_LARGE_TYPE = lazy_pattern(
    r"font-size: ?(?:[2-6]\dp[xt]|(?:1\.[5-9]|[2-4])[\d.]{0,4}r?em)"
    r"|size=[5-7]|\b(?:text-[2-6]xl|h1)\b"
)
_ORNAMENT = kind.KICKER | kind.LABEL | kind.CONTROL
_DATELINE = kind.DATE | kind.AUTHOR | kind.META
_NOTICE = kind.DIALOG | kind.CONSENT | kind.APPEAL | kind.FOOTER
_NOT_THE_STORY = _NOTICE | kind.MENU | kind.BREADCRUMB | kind.UNSEEN | kind.CAPTION | kind.SHARE
_NOT_THE_STORY |= kind.SIDEBAR | kind.RELATED | kind.COMMENTS | kind.LOGO | kind.MASTHEAD


class Heading(NamedTuple):
    node: int
    text: str
    weight: float
    note: str


@once_per_page
def headline(page: Page) -> int:
    """The headline's node, or -1 if the page has none."""
    found = headings(page)
    return found[0].node if found and found[0].weight > _SITE_NAME else -1


@once_per_page
def declared_titles(page: Page) -> list[tuple[str, int]]:
    """The titles of Open Graph and Twitter, and then the `<title>`, each with its node."""
    nodes = page.nodes
    sharing = [*page.meta.get("og:title", ()), *page.meta.get("twitter:title", ())]
    found = [(nodes.get(node, "content"), node) for node in sharing[:4]]
    for node in nodes.find(("title",))[:20]:
        if nodes.text(node).strip() and nodes.closest(node, ("svg",)) < 0:
            found.append((nodes.text(node), node))
            break
    return [(plain(text[: 2 * _LONGEST_HEADLINE]), node) for text, node in found]


@once_per_page
def headings(page: Page) -> list[Heading]:
    """The elements that could be the headline, the likeliest first."""
    found, best = [], 0.0
    for node in page.nodes.find(("h1",))[:_MOST_TOP_HEADINGS]:
        found.append(_heading(page, node))
        if (best := max(best, found[-1].weight)) >= _REPEATS_TITLE:
            break
    if best < _SIMILAR and (lower := next(_lower_headings(page), None)):
        found.append(lower._replace(weight=_BELOW_H1) if best >= _UNCONFIRMED else lower)
    elif best < _UNCONFIRMED:
        found += islice(_plain_headings(page), 1)
    return sorted(found, key=lambda heading: -heading.weight)


def heading_text(page: Page, node: int) -> str:
    """A heading's text, without the site's name, a permalink sign or a kicker.

    A kicker is a short label above or before the headline, such as "Opinion".
    """
    text = _text(page.scan, node)
    if len(text) > _LONGEST_HEADLINE:
        return text
    return _title_among_pieces(page, node, text) or without_site_suffix(page, text)


@once_per_page
def _titles(page: Page) -> list[str]:
    return list(dict.fromkeys(title for title, _ in declared_titles(page)))


def _lower_headings(page: Page) -> Iterator[Heading]:
    """Each `<h2>` or `<h3>` that repeats a declared title."""
    keys = [letters(title) for title in _titles(page)]
    for node in page.nodes.find(("h2", "h3"))[: _MOST_LOWER_HEADINGS if keys else 0]:
        key = letters(_text(page.scan, node))
        if any(key in title and 4 * len(key) > len(title) for title in keys):
            heading = _heading(page, node)
            if heading.weight >= _REPEATS_TITLE:
                yield heading


def _plain_headings(page: Page) -> Iterator[Heading]:
    """Yield candidates for a page on which no heading is a likely headline.

    First come the elements of any tag that repeat the declared title. If that title seems to name
    only a section, the elements that look like a headline follow. Otherwise those follow that
    repeat the title's longest part, since its other parts may name the site.
    """
    title = without_site_name(page, _titles(page)[0]) if _titles(page) else ""
    is_section = not title or is_site_name(page, title) or title.lower() in phrases("home")
    for node in () if is_section else _copies(page, title):
        if _could_be_headline(page.scan, node):
            yield Heading(node, title, _PLAIN_COPY, "repeats a declared title")
        is_section |= page.nodes.tags[node] == "a" and _is_short(title)
    parts = split_title(title)
    if is_section or all(map(_is_short, parts[::2])) or _is_in_menu(page, title):
        yield from _undeclared_headings(page, needs_date=not is_section)
    elif len(parts) > 1 and ": " not in parts:
        for node in _copies(page, part := max(parts, key=len)):
            if _could_be_headline(page.scan, node) and _precedes_prose(page.scan, node):
                yield Heading(node, part, _PLAIN_COPY, "repeats a part of a declared title")


def _copies(page: Page, text: str) -> Iterator[int]:
    """The elements that show just this text."""
    for node in page.nodes.containing(text[:_OPENING])[:_MOST_COPIES]:
        if page.nodes.tags[node] != "title" and letters(_text(page.scan, node)) == letters(text):
            yield node


def _is_in_menu(page: Page, title: str) -> bool:
    """Whether the title's first part is short, and is the text of one of the first links."""
    links, start = page.nodes.find(("a",))[:_MOST_MENU_LINKS], split_title(title)[0]
    is_brief = len(start.split()) < _MOST_SECTION_WORDS and len(start) <= _LONGEST_SECTION
    return is_brief and any(page.nodes.text(link).strip() == start for link in links)


def _undeclared_headings(page: Page, needs_date: bool) -> Iterator[Heading]:
    """Yield the elements whose name, style or dateline makes them look like a headline."""
    nodes, scan, is_above_text = page.nodes, page.scan, True
    for node in nodes.find(_PLAIN_TAGS)[:_MOST_PLAIN_BOXES]:
        names = nodes.get(node, "itemprop") or nodes.get(node, "class") or nodes.get(node, "id")
        is_top = nodes.get(node, "aria-level") == "1"
        is_named = is_top or nodes.tags[node] == "h2" or _is_named_title(names)
        is_above_text = is_above_text and len(nodes.text(node).strip()) <= _LONGEST_HEADLINE / 2
        if needs_date and not is_above_text:
            return  # Below the first paragraph, a title with a date usually belongs to a teaser.
        # An element that is not named as a title could be anything, so it counts only above the
        # first paragraph.
        if not is_named and not (is_above_text and nodes.ends[node] - node <= _LARGEST_PLAIN_BOX):
            continue
        text = _text(scan, node)
        if _is_short(text) or len(text) > _LONGEST_HEADLINE or is_site_name(page, text):
            continue
        if is_named:
            is_plain = is_top or (not needs_date and kind.meaning(names) & kind.ARTICLE)
            looks_so = is_plain or _precedes_dateline(scan, node)
        else:
            looks_so = _stands_out(scan, node, text)
        if looks_so and _could_be_headline(scan, node):
            yield Heading(node, text, _UNCONFIRMED, "the declared title names only the section")


def _stands_out(scan: Scan, node: int, text: str) -> bool:
    """Whether an element that is not named as a title still looks like a headline.

    It must be one line, and either have a dateline beside it or be in large type above prose.
    """
    nodes = scan.nodes
    if len(text) > _LONGEST_HEADLINE / 2 or text[-1] in ".。:：" or _DATE.search(text):
        return False
    is_teaser = nodes.closest(node, ("a",)) >= 0
    if is_teaser or nodes.first(("a", "br", "input"), node) >= 0 or scan.meaning(node) & _DATELINE:
        return False
    inside = range(node, nodes.ends[node])
    looks = (
        f"{scan.classes(n)} {nodes.get(n, 'style')} size={nodes.get(n, 'size')}" for n in inside
    )
    if nodes.tags[node] in ("td", "th") and nodes.next(node) < 0:
        node = nodes.parents[node]
    siblings = [one for one in (nodes.next(node), nodes.previous(node)) if one >= 0]
    lines = (shown_text(scan, one) for one in siblings if nodes.ends[one] - one < _MOST_PIECES)
    if any(len(line) < _LONGEST_DATELINE and _DATE.search(line) for line in lines):
        return True
    return bool(_LARGE_TYPE.search(" ".join(looks))) and _precedes_prose(scan, node)


def _precedes_prose(scan: Scan, node: int) -> bool:
    lines = shown_lines(scan, node, onward=True, most=_MOST_PIECES)[1:4]
    return any(len(line.text) - line.link_length > _LONGEST_DATELINE for line in lines)


def _is_named_title(names: str) -> bool:
    """Whether the names say "title".

    The stem "tit" matches the word in most European languages, and the class names of Chinese
    sites.
    """
    return "tit" in names.lower() or bool(kind.meaning(names) & kind.TITLE)


def _precedes_dateline(scan: Scan, node: int) -> bool:
    """Whether a date or a byline comes next, which is a sign that the node is the headline."""
    for _ in range(2):
        if (node := scan.nodes.next(node)) < 0:
            break
        text = shown_text(scan, node)
        is_named = scan.meaning(node) & _DATELINE
        if len(text) < _LONGEST_HEADLINE / 2 and (is_named or re.search(r"\b(19|20)\d\d", text)):
            return True
    return False


def _could_be_headline(scan: Scan, node: int) -> bool:
    nodes = scan.nodes
    closest = (node, *nodes.ancestors(node, 1), *nodes.children(node)[:1])
    is_link = any(nodes.tags[one] in ("a", "li", "option") for one in closest)
    return not is_link and not _meaning_around(scan, node) & _NOT_THE_STORY


def _meaning_around(scan: Scan, node: int) -> int:
    """What the names of a node and its nearest ancestors mean.

    `regions.region` cannot be used here, because it needs the headline.
    """
    kinds = 0
    for one in (node, *scan.nodes.ancestors(node, 3)):
        kinds |= 0 if scan.nodes.tags[one] in ("body", "html") else scan.meaning(one)
    return kinds


def _heading(page: Page, node: int) -> Heading:
    text = heading_text(page, node)
    return Heading(node, text, *_weigh(page, node, text))


def _weigh(page: Page, node: int, text: str) -> tuple[float, str]:
    if not (key := letters(text)) or len(text) > _LONGEST_HEADLINE:
        return 0, "too long for a headline" if key else "empty"
    nodes, titles = page.nodes, _titles(page)
    if _is_logo(page.scan, node) or is_site_name(page, text) or _ends_title(page, node, key):
        return _SITE_NAME, "the site's name"
    tags = [nodes.tags[one] for one in (node, *nodes.ancestors(node, 3))]
    if "nav" in tags or "li" in tags[:2]:
        return _DOUBTFUL, "a breadcrumb"
    for title in titles:
        if text == title or _is_main_part(key, title):
            weight = _REPEATS_FIRST_TITLE if title is titles[0] else _REPEATS_TITLE
            return weight, "repeats a declared title"
    if titles and _names_section(page, text):
        return _DOUBTFUL, "a section's name"
    words = title_words(text)
    overlap = max((_overlap(words, title) for title in titles), default=1)
    if overlap >= _ENOUGH_OVERLAP:
        note = "resembles a declared title" if titles else "no title is declared"
        return _SIMILAR + overlap / 10, note
    kinds = _meaning_around(page.scan, node)
    if kinds & _NOTICE or page.scan.meaning(node) & kind.WIDGET:
        return 0, "not in the story"
    is_named = "article" in tags or kinds & kind.ARTICLE
    is_story = is_named or (len(words) > 1 and not page.meta_content("og:title"))
    is_label = _is_short(text) or (not overlap and len(words) <= _MOST_SECTION_WORDS)
    is_story = is_story and not (is_label and _titles_agree(page))
    return (_UNCONFIRMED if is_story else _DOUBTFUL) + overlap / 10, "unlike the declared titles"


def _ends_title(page: Page, node: int, key: str) -> bool:
    """Whether this heading is the `<title>`'s last part, and a later heading is its first part."""
    parts = split_title(_titles(page)[-1]) if _titles(page) else []
    if len(parts) < 3 or key != letters(parts[-1]) or parts[-2] == ": ":
        return False
    later = [one for one in page.nodes.find(("h1", "h2"))[:_MOST_TOP_HEADINGS] if one > node]
    keys = (letters(_text(page.scan, one)) for one in later)
    return not is_site_name(page, parts[0]) and letters(parts[0]) in keys


def _names_section(page: Page, text: str) -> bool:
    """Whether the text is like "Home", or the "Transport" of "Ferry returns | Transport | Post"."""
    return text.lower() in phrases("home") or any(
        letters(part) == letters(text) and mark != ": " and 2 * len(part) < len(parts[0])
        for parts in map(split_title, _titles(page))
        for mark, part in zip(parts[1::2], parts[2::2], strict=True)
        if not is_site_name(page, parts[0])
    )


def _titles_agree(page: Page) -> bool:
    """Whether the `<title>` repeats another declared title that is more than the site's name."""
    found = declared_titles(page)
    if not found or page.nodes.tags[found[-1][1]] != "title":
        return False
    stories = (item.text("headline") for item in of_type(page, "Article", syntaxes=JSON_LD))
    title = without_site_name(page, found[0][0] if len(found) > 1 else plain(next(stories, "")))
    return bool(title) and letters(title) in letters(found[-1][0]) and not is_site_name(page, title)


def _is_short(text: str) -> bool:
    return len(letters(text).encode()) <= _LONGEST_SECTION


def _title_among_pieces(page: Page, node: int, text: str) -> str | None:
    """The declared title that consecutive strings of the heading spell, or None.

    This separates the headline from a kicker that shares its element.
    """
    titles = _titles(page)
    if page.nodes.is_leaf(node) or text in titles[:1]:
        return None
    lines = shown_lines(page.scan, node, most=MOST_SHOWN)
    pieces = (letters(piece) for line in lines for piece, _ in line.parts)
    keys = list(islice(filter(None, pieces), _MOST_PIECES))
    runs = {"".join(keys[start:end]) for start, end in combinations(range(len(keys) + 1), 2)}
    for title in titles if len(keys) > 1 else ():
        title = without_site_name(page, title)
        key = letters(title)
        if key in runs and 2 * len(key) >= max(map(len, keys)) and not is_site_name(page, title):
            return title
    return None


def _is_main_part(key: str, title: str) -> bool:
    """Whether the title contains the letters `key`, and none of its parts is longer than `key`."""
    if key not in letters(title):
        return False
    return all(len(key) >= len(letters(part)) for part in split_title(title)[::2])


def _overlap(words: set[str], title: str) -> float:
    others = title_words(title)
    return 2 * len(words & others) / (len(words) + len(others))


def _is_logo(scan: Scan, node: int) -> bool:
    nodes = scan.nodes
    links = (nodes.first(("a",), node), nodes.parents[node])
    is_home_link = any(is_home_page(nodes.get(link, "href")) for link in links if link >= 0)
    return is_home_link or bool(scan.meaning(node) & kind.LOGO)


def _text(scan: Scan, node: int) -> str:
    text = shown_text(scan, node, lambda inner: kind.means(scan.classes(inner), _ORNAMENT))
    # Some sites show a picture, and write the headline only for screen readers.
    text = text or shown_text(scan, node) or shown_text(scan, node, hidden=True)
    return text.rstrip("¶🔗 ").removesuffix(" #")
