"""The site's name, and how to take it out of a title."""

import re
from collections.abc import Iterator
from itertools import islice

from ..page.page import Page, once_per_page
from ..page.shown import shown_text
from ..page.urls import host_of
from . import linked_data
from .sources import plain

_SEPARATOR = re.compile(r"( [-–—|·•»«›>/~:‹]{1,2} | ?[|｜] ?|: |(?<![ -~])[_-]{1,2}|[_-](?![ -~]))")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_SITE_METAS = ("og:site_name", "application-name", "apple-mobile-web-app-title", "twitter:site")
_NOT_THE_NAME = frozenset(("www", "com", "org", "net", "gov", "edu", "blog", "news", "docs"))
_MASTHEAD_LINKS = 12  # the link to the home page is among the first
_SHORTEST_STEM = 5  # letters; a shorter name could begin any text by chance


def letters(text: str) -> str:
    """The text as it is compared: without case, spaces and punctuation."""
    return _NOT_A_LETTER.sub("", text.casefold())


def split_title(title: str) -> list[str]:
    """The title's parts, with the separators between them at the odd places."""
    return _SEPARATOR.split(title)


def is_site_name(page: Page, text: str) -> bool:
    """By the meta tags and the address alone, which is quick."""
    return _is_among(letters(text), _declared_names(page))


def without_site_name(page: Page, title: str) -> str:
    """A dash or colon may be the headline's own, so it takes a known name to cut there."""
    parts = split_title(title)
    if len(parts) == 1:
        return title
    for names in (_declared_names, _other_names):
        for cut in range(2, len(parts), 2):
            if _opens_with(letters("".join(parts[cut:])), letters(parts[cut]), names(page)):
                if parts[cut - 1] != ": ":
                    return "".join(parts[: cut - 1])
        if _is_among(letters(parts[0]), names(page)):
            return "".join(parts[2:]) or title
    bars = [
        place for place in range(1, len(parts), 2) if parts[place].strip() in ("|", "｜", "::", "_")
    ]
    if bars:
        before, after = "".join(parts[: bars[-1]]), "".join(parts[bars[-1] + 1 :])
        return after if len(after) > 2 * len(before) else before
    return title


def _opens_with(tail: str, first: str, names: set[str]) -> bool:
    return (
        tail in names
        or _is_among(first, names)
        or any(len(name) >= _SHORTEST_STEM and first.startswith(name) for name in names)
    )


def _is_among(text: str, names: set[str]) -> bool:
    """Allows for a little more or less, as in "The Ferry Post" and "Ferry Post Blog"."""
    return text in names or any(
        min(len(name), len(text)) >= max(_SHORTEST_STEM, abs(len(name) - len(text)))
        and (name in text or text in name)
        for name in names
    )


@once_per_page
def _declared_names(page: Page) -> set[str]:
    names = [plain(content) for name in _SITE_METAS if (content := page.meta_content(name))]
    names += [split_title(name)[0] for name in names]
    host = (host_of(page.address) or "").removeprefix("www.")
    labels = [
        label for label in host.split(".")[:-1] if len(label) > 2 and label not in _NOT_THE_NAME
    ]
    return set(map(letters, (*names, host, *labels))) - {""}


@once_per_page
def _other_names(page: Page) -> set[str]:
    items = linked_data.of_kind(page, "WebSite", "Organization")
    values = [*items, *(item.get("publisher") for item in linked_data.subjects(page))]
    names = [*linked_data.texts(page, values), *masthead_names(page)]
    return {letters(plain(name)) for name in names} - {""}


def masthead_names(page: Page) -> Iterator[str]:
    """What the links to the home page, at the top of the page, are called."""
    for link in islice(page.tree.iter("a"), _MASTHEAD_LINKS):
        href = link.get("href", "")
        if href == "/" or (href.startswith("http") and href.rstrip("/").count("/") == 2):
            logos = (image.get("alt", "") for image in islice(link.iter("img"), 1))
            yield from filter(None, (shown_text(link), *logos))
