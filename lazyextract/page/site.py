"""The site's name, and how to take it out of a title."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from ..schema.items import JSON_LD, top_items
from ..source.tree import plain
from ..urls import host_of, is_home_page
from .page import Page, once_per_page
from .shown import shown_text

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_SEPARATOR = re.compile(
    r"( [-–—|·•»«›>/~:‹]{1,2} | ?[|｜ㅣ] ?|: "
    r"|(?<=[^\x00-\u06ff])(?: ?_|[-－]-?(?![A-Za-z]))|[_-](?=[^\x00-\u06ff]))"  # CJK has no spaces
)
_NOT_A_LETTER = re.compile(r"[\W_]+")
_UNSPACED_WORD = r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]++"  # slow to compile, so only at need
_SITE_METAS = ("og:site_name", "application-name", "apple-mobile-web-app-title", "twitter:site")
_NOT_THE_NAME = frozenset(("www", "com", "org", "net", "gov", "edu", "blog", "news", "docs"))
_BARS = ("|", "｜", "ㅣ", "::", "_")  # no headline has these of its own
_LONGEST_NAME = 40  # characters; most headlines are longer, and need no look at the address
_LONGEST_SECTION = 10  # characters, in a script without spaces
_MASTHEAD_LINKS = 12  # the link to the home page is among the first
_MOST_PARTS = _MOST_ITEMS = 40
_SHORTEST_STEM = 5  # letters; a shorter name could begin any text by chance


def letters(text: str) -> str:
    """The text as it is compared: without case, spaces and punctuation."""
    return _NOT_A_LETTER.sub("", text.casefold())


def title_words(text: str) -> set[str]:
    """Without case. Each Chinese or Japanese character is one."""
    is_spaced = max(text, default="") < "\u3040"
    return set(re.findall(r"\w+" if is_spaced else _UNSPACED_WORD, text.casefold()))


def split_title(title: str) -> list[str]:
    """The title's parts, with the separators between them at the odd places."""
    return _SEPARATOR.split(title)


def is_site_name(page: Page, text: str) -> bool:
    """By the meta tags and the address alone, which is quick."""
    return len(text) <= _LONGEST_NAME and _key(text) in _declared_names(page)


def is_masthead_name(page: Page, text: str) -> bool:
    """By the links to the home page and the declared publisher."""
    return _key(text) in _other_names(page)


def without_site_name(page: Page, title: str) -> str:
    """It is cut at a dash only before a known name, since headlines have dashes too."""
    parts = split_title(title)
    if not 1 < len(parts) < _MOST_PARTS:
        return title
    return _without_sections(_without_known_name(page, parts) or _without_last_bar(parts)) or title


def same_site(host: str, other: str) -> bool:
    """Whether two hosts have one owner, as `a.example.co.uk` and `b.example.co.uk` do."""
    if host.removeprefix("www.") == other.removeprefix("www."):
        return True
    if host.split(".")[-2:] != other.split(".")[-2:]:
        return False  # which nearly always spares loading the list
    return _owned_domain(host) == _owned_domain(other)


def without_site_suffix(page: Page, heading: str) -> str:
    """For a heading, which seldom names the site: only its exact name, at the end."""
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
    """Chinese sites append their channels, and often keywords, with marks that have no spaces."""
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
    from publicsuffixlist import PublicSuffixList  # it brings its own copy, and never downloads

    return PublicSuffixList()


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
