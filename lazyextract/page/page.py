"""The `Page` that every pass takes. A pass is a function that reads the page."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, TypeVar

from lxml import etree

from ..lazy import lazy
from ..options import Options
from ..schema.json_ld import read_json_ld
from ..source.checks import Source
from ..source.decode import to_utf8
from ..source.nodes import Nodes
from ..source.parse import head_end, parse_nodes
from ..source.tree import Element
from ..urls import absolute, host_of, is_web_url
from .scan import Scan
from .selectors import Selector

T = TypeVar("T")

NAMING_ATTRIBUTES = ("property", "name", "itemprop", "http-equiv")
_LONGEST_BASE = 4096  # A longer base URL is ignored, since every link would repeat it.


class Page:
    """The input, its tree and an index of what it declares. Passes read it and never change it."""

    def __init__(
        self,
        source: Source,
        url: str | None = None,
        lang: str | None = None,
        encoding: str | None = None,
        options: Options | None = None,
    ) -> None:
        self.source = source
        self.url = url
        self.given_lang = lang
        self.encoding = encoding
        self.options = options or Options()
        self.refusal: str | None = None
        """Why the HTTP response is not a page: it has an error status, or is not HTML."""
        self.results: dict[object, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        source = self.source
        if isinstance(source, etree._Element):
            source = _markup(source)
        arguments = source, self.url, self.given_lang, self.encoding, self.options
        return Page, arguments, {"refusal": self.refusal}

    @lazy
    def nodes(self) -> Nodes:
        source = self.source
        if isinstance(source, etree._Element):
            if not str(source.tag).startswith("{"):
                nodes = Nodes(source)
                nodes.pin()
                return nodes
            # A tree parsed as XHTML is parsed again, since the passes expect plain tag names.
            source = _markup(source)
        if not self.options.head_only:
            return parse_nodes(source, self.encoding)
        # Bytes are cut at the end of the head before they are decoded, which saves time. The end
        # cannot be found in a str or in UTF-16, so those are cut once they are UTF-8.
        head = source[: head_end(source)] if isinstance(source, bytes) else source
        data = to_utf8(head, self.encoding)
        return parse_nodes(data if len(head) < len(source) else data[: head_end(data)], "utf-8")

    @property
    def tree(self) -> Element:
        return self.nodes.root

    @lazy
    def scan(self) -> Scan:
        return Scan(self.nodes)

    def share_tree(self) -> Element:
        """Return the tree, made safe for a user to change.

        Call this before any element leaves the package.
        """
        self.nodes.pin()
        return self.tree

    def elements(self, tag: str) -> Iterator[Element]:
        """Like `tree.iter(tag)`, but without a search of the tree."""
        return map(self.nodes.element, self.nodes.find((tag,)))

    @lazy
    def meta(self) -> dict[str, list[int]]:
        """The `<meta>` nodes that have content, by lower-case name, property or itemprop."""
        found: dict[str, list[int]] = {}
        get = self.nodes.get
        for node in self.nodes.find(("meta",)):
            for key in self.nodes.keys(node):
                if key in NAMING_ATTRIBUTES and get(node, "content"):
                    for name in get(node, key).lower().split():
                        found.setdefault(name, []).append(node)
        return found

    @lazy
    def link_tags(self) -> dict[str, list[int]]:
        """The `<link>` nodes, by each lower-case word of their `rel`."""
        found: dict[str, list[int]] = {}
        for node in self.nodes.find(("link",)):
            for relation in self.nodes.get(node, "rel").lower().split():
                found.setdefault(relation, []).append(node)
        return found

    @lazy
    def json_ld(self) -> list[dict[str, Any]]:
        return read_json_ld(self.nodes)

    @lazy
    def address(self) -> str | None:
        """The page's URL as the caller gave it, or else its canonical link or `og:url`."""
        if self.url:
            return self.url
        declared = [self.nodes.get(link, "href") for link in self.link_tags.get("canonical", ())]
        declared.append(self.meta_content("og:url") or "")
        return next(filter(_can_be_base, map(str.strip, declared)), None)

    @lazy
    def base_url(self) -> str | None:
        hrefs = (element.get("href") for element in self.elements("base"))
        declared = absolute(next(filter(None, hrefs), None), self.address)
        return declared if declared and len(declared) <= _LONGEST_BASE else self.address

    @lazy
    def removed(self) -> set[int]:
        """The nodes that the user's site rules keep out of the content."""
        return {node for rule in self.selectors("remove") for node in rule.nodes(self.nodes)}

    def meta_content(self, name: str) -> str | None:
        """The content of the first `<meta>` with this lower-case name."""
        found = self.meta.get(name)
        return self.nodes.get(found[0], "content") if found else None

    def absolute(self, address: str | None) -> str | None:
        return absolute(address, self.base_url)

    def selectors(self, key: str) -> tuple[Selector, ...]:
        """What the user's site rules say about `key` on this page's host."""
        rules = self.options.rules
        found = rules.selectors(host_of(self.address), key) if rules else ()
        return tuple(Selector(rule.css, rule.attribute) for rule in found)


def once_per_page(compute: Callable[[Page], T]) -> Callable[[Page], T]:
    """Remember the result of a pass that several fields share."""

    @wraps(compute)
    def remembered(page: Page) -> T:
        if compute not in page.results:
            page.results.setdefault(compute, compute(page))
        result: T = page.results[compute]
        return result

    return remembered


def _can_be_base(address: str) -> bool:
    return is_web_url(address) and len(address) <= _LONGEST_BASE


def _markup(element: Element) -> str:
    return etree.tostring(element, method="html", encoding="unicode", with_tail=False)
