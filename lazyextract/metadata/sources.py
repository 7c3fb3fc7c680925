"""The kinds of source that the fields' tables are made of."""

import re
from collections.abc import Callable, Iterator

from ..page.page import Page
from ..page.selectors import Origin
from ..schema.items import SYNTAXES
from ..schema.main_item import is_about_other, subjects
from ..source.tree import Element, plain
from .choice import Found, Rejected, Source

MOST_OF_A_KIND = 500  # tags of one name that are read; a paper may have hundreds of authors
_LONGEST_TERM = 100  # characters; anything longer is a sentence
_SEPARATOR = re.compile(r"[,;，、；،|]")
_PLACEHOLDER = re.compile(
    r"null|undefined|n/a|\{\{[^{}]*+\}\}|\$\{[^{}]*+\}|%%\w++%%|\[object object\]"
)


def _content(page: Page, element: Element) -> str:
    return element.get("content", "")


def meta(
    *names: str, many: bool = False, text_of: Callable[[Page, Element], str] = _content
) -> Source:
    """The `<meta>` tags with these names; with `many`, those of one name make one list."""

    def find(page: Page) -> Iterator[Found]:
        for name in filter(page.meta.__contains__, names):
            elements = page.meta[name][:MOST_OF_A_KIND]
            elements = [e for e in elements if e.get("name") or not is_about_other(page, e)]
            if many and elements:
                yield Found([text_of(page, e) for e in elements], Origin(page, elements))
            else:
                yield from (Found(text_of(page, e), Origin(page, [e])) for e in elements)

    return find


def link(*relations: str) -> Source:
    """The addresses of the `<link>` tags with these relations."""

    def find(page: Page) -> Iterator[Found]:
        for relation in relations:
            for element in page.link_tags.get(relation, [])[:MOST_OF_A_KIND]:
                yield Found(element.get("href", ""), Origin(page, [element]))

    return find


def declared(
    *keys: str,
    inner: tuple[str, ...] = ("name",),
    many: bool = False,
    syntaxes: tuple[str, ...] = SYNTAXES,
) -> Source:
    """These properties of the items that describe the page. Of an item, an `inner` key is read."""

    def find(page: Page) -> Iterator[Found]:
        for item in subjects(page, syntaxes):
            for key in keys:
                if texts := item.texts(key, inner):
                    yield Found(texts if many else texts[0], item.source(key))

    return find


def terms(page: Page, raw: list[str]) -> list[str]:
    """Without repeats. A list that comes as one text is split."""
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
