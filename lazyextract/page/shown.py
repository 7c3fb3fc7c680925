"""The text that a reader sees in one small element, such as a headline or a byline."""

from collections.abc import Callable, Iterator
from itertools import islice

from lxml import etree

from ..source.tree import Element, tidy
from .roles import HIDES, style_traits

MOST_ELEMENTS = 200  # read in one element, so that a wrapper around the page costs no more
LONGEST_PIECE = 5000  # characters of one text node
_UNSEEN = frozenset("script style svg template rt rp select textarea iframe button".split())
_INLINE = frozenset(
    "a abbr b bdi cite code em font i mark ruby s span strong sub sup time u wbr".split()
)


def is_hidden(element: Element) -> bool:
    if element.get("hidden") not in (None, "until-found"):
        return not element.get("id", "").startswith("S:")
    return element.get("popover") is not None or bool(
        style_traits(element.get("style", "")) & HIDES
    )


def is_unseen(element: Element) -> bool:
    return element.tag in _UNSEEN


def shown_text(element: Element, skip: Callable[[Element], bool] = is_unseen) -> str:
    """On one line, with a space where a new line would begin."""
    return tidy(
        "".join(pieces(element, skip)) if len(element) else (element.text or "")[:LONGEST_PIECE]
    )


def pieces(element: Element, skip: Callable[[Element], bool] = is_unseen) -> Iterator[str]:
    """The text nodes outside the descendants to `skip`, and a space at the edges of each block."""
    walk = etree.iterwalk(element, ("start", "end", "comment"))
    for event, node in islice(walk, 2 * MOST_ELEMENTS):
        if event != "comment" and node.tag not in _INLINE:
            yield " "
        if event != "start":
            text = None if node is element else node.tail
        elif node is not element and skip(node):
            walk.skip_subtree()
            continue
        else:
            text = node.text
        if text:
            yield text[:LONGEST_PIECE]
