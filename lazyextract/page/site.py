"""The site's name, and how to take it out of a title."""

import re
from collections.abc import Iterator
from itertools import islice

from .items import JSON_LD, top_items
from .page import Page, once_per_page
from .shown import shown_text
from .tree import plain
from .urls import host_of, is_home_page

_SEPARATOR = re.compile(
    r"( [-–—|·•»«›>/~:‹]{1,2} | ?[|｜ㅣ] ?|: "
    r"|(?<=[^\x00-\u06ff])[_-]{1,2}(?![A-Za-z])|[_-](?=[^\x00-\u06ff]))"  # CJK has no spaces
)
_NOT_A_LETTER = re.compile(r"[\W_]+")
_SITE_METAS = ("og:site_name", "application-name", "apple-mobile-web-app-title", "twitter:site")
_NOT_THE_NAME = frozenset(("www", "com", "org", "net", "gov", "edu", "blog", "news", "docs"))
_BARS = ("|", "｜", "ㅣ", "::", "_")  # no headline has these of its own
_LONGEST_NAME = 40  # characters; most headlines are longer, and need no look at the address
_MASTHEAD_LINKS = 12  # the link to the home page is among the first
_MOST_PARTS = _MOST_ITEMS = 40
_SHORTEST_STEM = 5  # letters; a shorter name could begin any text by chance


def letters(text: str) -> str:
    """The text as it is compared: without case, spaces and punctuation."""
    return _NOT_A_LETTER.sub("", text.casefold())


def split_title(title: str) -> list[str]:
    """The title's parts, with the separators between them at the odd places."""
    return _SEPARATOR.split(title)


def is_site_name(page: Page, text: str) -> bool:
    """By the meta tags and the address alone, which is quick."""
    return len(text) <= _LONGEST_NAME and _key(text) in _declared_names(page)


def without_site_name(page: Page, title: str) -> str:
    """A dash or colon may be the headline's own, so it takes a known name to cut there."""
    parts = split_title(title)
    if not 1 < len(parts) < _MOST_PARTS:
        return title
    for known in (_declared_names, _other_names):
        names = known(page)
        for cut in range(2, len(parts), 2):
            is_site = _key("".join(parts[cut:])) in names or _resembles(_key(parts[cut]), names)
            if is_site and parts[cut - 1] != ": ":
                return "".join(parts[: cut - 1]) or title
        if _key(parts[0]) in names and parts[1] != ": ":
            return "".join(parts[2:]) or title
    bars = [place for place in range(1, len(parts), 2) if parts[place].strip() in _BARS]
    if not bars:
        return title
    before, after = "".join(parts[: bars[-1]]), "".join(parts[bars[-1] + 1 :])
    return after if len(after) > 2 * len(before) else before


def without_site_suffix(page: Page, heading: str) -> str:
    """For a heading, which seldom names the site: only its exact name, at the end."""
    parts = split_title(heading)
    is_cut = len(parts) > 1 and parts[-2] != ": " and is_site_name(page, parts[-1])
    return "".join(parts[:-2]) if is_cut else heading


def _key(name: str) -> str:
    return letters(name).removeprefix("the")


def _resembles(text: str, names: set[str]) -> bool:
    """For the end of a title, where "Ferry Post Online" or "Post" can only be the site."""
    return text in names or any(
        min(len(name), len(text)) >= _SHORTEST_STEM
        and (
            text.startswith(name) or ((name in text or text in name) and len(text) < 2 * len(name))
        )
        for name in names
    )


@once_per_page
def _declared_names(page: Page) -> set[str]:
    names = [plain(content) for name in _SITE_METAS if (content := page.meta_content(name))]
    names += [split_title(name[:200])[0] for name in names]
    host = (host_of(page.address) or "").removeprefix("www.")
    labels = [
        label for label in host.split(".")[:-1] if len(label) > 2 and label not in _NOT_THE_NAME
    ]
    return set(map(_key, (*names, host, *labels))) - {""}


@once_per_page
def _other_names(page: Page) -> set[str]:
    names = list(_masthead_names(page))
    for item in islice(top_items(page, JSON_LD), _MOST_ITEMS):
        names += item.texts("name" if item.is_a("WebSite", "Organization") else "publisher")
    return {_key(plain(name)) for name in names} - {""}


def _masthead_names(page: Page) -> Iterator[str]:
    """What the links to the home page, at the top of the page, are called."""
    for link in islice(page.tree.iter("a"), _MASTHEAD_LINKS):
        if is_home_page(link.get("href", "")):
            logos = (image.get("alt", "") for image in islice(link.iter("img"), 1))
            yield from filter(None, (shown_text(link), *logos))
