"""Recognises the site's name, and takes it out of titles."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from ..schema.items import JSON_LD, top_items
from ..source.tree import plain
from ..urls import host_of, is_home_page
from .blocks import shown_text
from .page import Page, once_per_page

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

# Chinese and Japanese put no spaces around their separators.
_SEPARATOR = re.compile(
    r"( [-–—|·•»«›>/~:‹]{1,2} | ?[|｜ㅣ] ?|: "
    r"|(?<=[^\x00-\u06ff])(?: ?_|[-－]-?(?![A-Za-z]))|[_-](?=[^\x00-\u06ff]))"
)
_UNSPACED_WORD = r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]++"  # This pattern is compiled at first use.
_SITE_METAS = ("og:site_name", "application-name", "apple-mobile-web-app-title", "twitter:site")
_NOT_THE_NAME = frozenset(("www", "com", "org", "net", "gov", "edu", "blog", "news", "docs"))
_BARS = ("|", "｜", "ㅣ", "::", "_")  # These marks do not occur within a headline.
_LONGEST_NAME = 40  # A longer text is not compared with the site's names, which saves time.
_LONGEST_SECTION = 10  # In a script without spaces, a section's name is at most this long.
_MASTHEAD_LINKS = 12  # The link to the home page is among this many first links.
_MOST_PARTS = _MOST_ITEMS = 40
_SHORTEST_STEM = 5  # A name with fewer letters could begin any text by chance.


@lru_cache(maxsize=64)  # Each title is compared many times.
def letters(text: str) -> str:
    """The text as it is compared: without case, spaces and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


def title_words(text: str) -> set[str]:
    """The words in lower case. Each Chinese or Japanese character counts as a word."""
    is_spaced = max(text, default="") < "\u3040"
    return set(re.findall(r"\w+" if is_spaced else _UNSPACED_WORD, text.casefold()))


@lru_cache(maxsize=16)
def split_title(title: str) -> list[str]:
    """Split a title into parts and separators. The separators are at the odd indices."""
    return _SEPARATOR.split(title)


def is_site_name(page: Page, text: str) -> bool:
    """Whether the meta tags or the URL give this text as the site's name. The test is cheap."""
    return len(text) <= _LONGEST_NAME and _key(text) in _declared_names(page)


def is_masthead_name(page: Page, text: str) -> bool:
    """Whether the link to the home page, or the publisher in JSON-LD, has this name."""
    return _key(text) in _other_names(page)


def without_site_name(page: Page, title: str) -> str:
    """The title without the site's name.

    A dash may be part of the headline, so the title is cut at one only beside a known name.
    """
    parts = split_title(title)
    if not 1 < len(parts) < _MOST_PARTS:
        return title
    return _without_sections(_without_known_name(page, parts) or _without_last_bar(parts)) or title


def same_site(host: str, other: str) -> bool:
    """Whether two hosts have one owner, as `a.example.co.uk` and `b.example.co.uk` do."""
    if host.removeprefix("www.") == other.removeprefix("www."):
        return True
    if host.split(".")[-2:] != other.split(".")[-2:]:
        return False  # This nearly always avoids loading the list of public suffixes.
    return _owned_domain(host) == _owned_domain(other)


def without_site_suffix(page: Page, heading: str) -> str:
    """The heading without its last part, if that part is exactly the site's name."""
    parts = split_title(heading)
    is_cut = len(parts) > 1 and parts[-2] != ": " and is_site_name(page, parts[-1])
    return "".join(parts[:-2]) if is_cut else heading


def _without_known_name(page: Page, parts: list[str]) -> list[str] | None:
    for known in (_declared_names, _other_names):
        names = known(page)
        for cut in range(2, len(parts), 2):
            is_site = _key("".join(parts[cut:])) in names or _resembles(_key(parts[cut]), names)
            if is_site and parts[cut - 1] != ": ":
                return parts[: cut - 1]
        if _key(parts[0]) in names and parts[1] != ": ":
            return parts[2:]
    return None


def _without_last_bar(parts: list[str]) -> list[str]:
    bars = [place for place in range(1, len(parts), 2) if parts[place].strip() in _BARS]
    if not bars:
        return parts
    before, after = parts[: bars[-1]], parts[bars[-1] + 1 :]
    is_reversed = len("".join(after)) > 2 * len("".join(before)) and parts[bars[-1]] != "_"
    return after if is_reversed else before


def _without_sections(parts: list[str]) -> str:
    """Join the parts, without the sections and keywords that Chinese sites append to a title."""
    while len(parts) > 1:
        mark, last = parts[-2], parts[-1]
        is_name = 1 < len(last) <= _LONGEST_SECTION and " " not in last and not last[0].isdigit()
        is_appended = " " not in mark and parts[-3][-1:] >= "\u2000" and is_name
        if mark.strip() != "_" and not (is_appended and len(last) < len("".join(parts[:-2]))):
            break
        parts = parts[:-2]
    return "".join(parts).strip()


def _owned_domain(host: str) -> str:
    return _public_suffixes().privatesuffix(host) or host


@cache
def _public_suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList  # This package never downloads its list.

    return PublicSuffixList()


def _key(name: str) -> str:
    return letters(name).removeprefix("the")


def _resembles(text: str, names: set[str]) -> bool:
    """Whether a part of a title is like a name, as "Ferry Post Online" is like "Ferry Post"."""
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
    """Yield the text and the logo's `alt` of each link to the home page at the top of the page."""
    nodes = page.nodes
    for link in nodes.find(("a",))[:_MASTHEAD_LINKS]:
        if is_home_page(nodes.get(link, "href")):
            yield shown_text(page.scan, link, hidden=True)
            yield from (nodes.get(logo, "alt") for logo in nodes.find(("img",), link)[:1])
