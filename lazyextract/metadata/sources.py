"""The sources and cleaning functions that several metadata fields share."""

import re
from collections.abc import Callable, Iterator

from ..page.page import Page
from ..page.selectors import Origin
from ..schema.items import SYNTAXES
from ..schema.main_item import describes_other, subjects
from ..source.tree import plain
from .choice import Found, Rejected, Source

MOST_OF_A_KIND = 500  # This many tags of one name are read. A paper may have hundreds of authors.
_LONGEST_TERM = 100  # A term with more characters is a sentence.
_SEPARATOR = re.compile(r"[,;，、；،|]")
_PLACEHOLDER = re.compile(
    r"null|undefined|n/a|\{\{[^{}]*+\}\}|\$\{[^{}]*+\}|%%\w++%%|\[object object\]"
)


def _content(page: Page, node: int) -> str:
    return page.nodes.get(node, "content")


def meta(*names: str, many: bool = False, text_of: Callable[[Page, int], str] = _content) -> Source:
    """The `<meta>` tags with these names. With `many`, the tags of one name make one list."""

    def find(page: Page) -> Iterator[Found]:
        for name in filter(page.meta.__contains__, names):
            tags = page.meta[name][:MOST_OF_A_KIND]
            tags = [n for n in tags if page.nodes.get(n, "name") or not describes_other(page, n)]
            if many and tags:
                yield Found([text_of(page, node) for node in tags], Origin(page, tags))
            else:
                yield from (Found(text_of(page, node), Origin(page, [node])) for node in tags)

    return find


def link(*relations: str) -> Source:
    """The addresses of the `<link>` tags with these relations."""

    def find(page: Page) -> Iterator[Found]:
        for relation in relations:
            for node in page.link_tags.get(relation, [])[:MOST_OF_A_KIND]:
                yield Found(page.nodes.get(node, "href"), Origin(page, [node]))

    return find


def declared(
    *keys: str,
    inner: tuple[str, ...] = ("name",),
    many: bool = False,
    syntaxes: tuple[str, ...] = SYNTAXES,
) -> Source:
    """A source for these properties of the items that describe the page.

    The text of a nested item is taken from the first of the `inner` properties that it has.
    """

    def find(page: Page) -> Iterator[Found]:
        for item in subjects(page, syntaxes):
            for key in keys:
                if texts := item.texts(key, inner):
                    yield Found(texts if many else texts[0], item.source(key))

    return find


def terms(page: Page, raw: list[str]) -> list[str]:
    """The distinct terms of a list. A list that comes as one text is split at its commas."""
    texts = [plain(text) for text in raw]
    found: dict[str, str] = {}
    for term in _SEPARATOR.split(texts[0]) if len(set(texts)) == 1 else texts:
        term = term.strip(" ,|").removeprefix("#").strip()
        if len(term) <= _LONGEST_TERM and any(map(str.isalnum, term)):
            found.setdefault(term.casefold(), term)
    if not found:
        raise Rejected("empty")
    return list(found.values())


def clean_text(page: Page, raw: str) -> str:
    text = plain(raw)
    if not text:
        raise Rejected("empty")
    if _PLACEHOLDER.fullmatch(text.lower()):
        raise Rejected("a template's placeholder")
    return text
