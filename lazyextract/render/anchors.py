"""The id by which a page's own links reach a heading."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from ..page.blocks import Box
from ..source.tree import Element

_NEAR = 3  # wrappers around a heading, or empty elements before it, that may carry its id
_MOST_CHILDREN = 12
_USABLE = re.compile(r"[^\x00-\x1f\x7f-\x9f]{1,200}")


def heading_anchor(heading: Box) -> str | None:
    """The one that the heading's permalink names, else the nearest."""
    ids = (element.get("id") or _name(element) for element in _carriers(heading))
    names = [name for name in ids if name and _USABLE.fullmatch(name)]
    for link in islice(heading.element.iter("a"), _MOST_CHILDREN):
        if (fragment := unquote(link.get("href", "").partition("#")[2])) in names:
            return fragment
    return names[0] if names else None


def _name(element: Element) -> str | None:
    return element.get("name") if element.tag == "a" else None


def _carriers(heading: Box) -> Iterator[Element]:
    """The heading, its children, and whatever begins at the same place on the page."""
    for inner in islice(heading.element.iter("*"), _MOST_CHILDREN):
        is_note_mark = inner.find("sup") is not None or "sup" in (inner.tag, _parent_tag(inner))
        if inner is heading.element or not is_note_mark:
            yield inner
    element = heading.element
    for _ in range(_NEAR):
        before = list(islice(element.itersiblings("*", preceding=True), _NEAR))
        for empty in before:
            if not _is_blank(empty):
                return
            yield from islice(empty.iter("a"), 1)
            if not len(empty) and empty.tag in ("a", "span", "div"):
                yield empty
        parent = element.getparent()
        if parent is None or len(before) == _NEAR or (parent.text or "").strip():
            return
        if parent.tag in ("body", "main") or _holds_peer(parent, heading):
            return
        yield (element := parent)


def _parent_tag(element: Element) -> object:
    return getattr(element.getparent(), "tag", None)


def _is_blank(element: Element) -> bool:
    inside = list(islice(element.iter("*"), _NEAR + 1))
    texts = (text for inner in inside for text in (inner.text, inner.tail))
    is_shown = any(inner.tag in ("img", "iframe", "video") for inner in inside)
    return len(inside) <= _NEAR and not is_shown and not "".join(filter(None, texts)).strip()


def _holds_peer(wrapper: Element, heading: Box) -> bool:
    """Whether it has more sections of this rank, so that its id names none of them."""
    return len(list(islice(wrapper.iter(heading.tag), 2))) > 1 and heading.tag != "div"
