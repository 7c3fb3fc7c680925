"""The text of elements line by line, read only as far as it is asked for."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lxml import etree

from ..source.tree import Element, tidy
from .roles import BOX, BREAK, CODE, TAG_ROLES

_LINE_TAGS = frozenset(tag for tag, role in TAG_ROLES.items() if role in (BOX, BREAK, CODE))
_NO_TEXT = frozenset(("script", "style", "svg", "template", "select", "textarea", "iframe"))


class Line(NamedTuple):
    text: str
    pieces: list[tuple[str, Element]]
    """Its text nodes that are not blank, each with the element that holds it."""

    @property
    def element(self) -> Element:
        return self.pieces[0][1]


def text_of(element: Element) -> str:
    """All the text in an element, with a line for each block."""
    if not len(element):
        return tidy(element.text or "")
    return "\n".join(line.text for line in lines([element]))


def lines(
    elements: Iterable[Element], skip: Callable[[Element], bool] | None = None, tails: bool = False
) -> Iterator[Line]:
    """The lines in these elements, and with `tails` between them, but for descendants to `skip`."""
    texts: list[str] = []
    pieces: list[tuple[str, Element]] = []
    for text, holder in _text_nodes(elements, skip, tails):
        if holder is not None:
            texts.append(text)
            if not text.isspace():
                pieces.append((text, holder))
        elif texts:
            if pieces and (text := tidy("".join(texts))):
                yield Line(text, pieces)
            texts, pieces = [], []


def following(start: Element) -> Iterator[Element]:
    """The element, then the outermost elements that begin after its end."""
    yield start
    for around in (start, *start.iterancestors()):
        yield from around.itersiblings()


def _text_nodes(
    elements: Iterable[Element], skip: Callable[[Element], bool] | None, tails: bool
) -> Iterator[tuple[str, Element | None]]:
    """Each text with its element, and None in place of that where a line ends."""
    for root in elements:
        if not isinstance(root.tag, str):
            continue
        walk = etree.iterwalk(root, ("start", "end", "comment"))
        for event, node in walk:
            tag = node.tag
            if tag in _LINE_TAGS:
                yield "", None
            if event != "start":
                if (text := node.tail) and (tails or node is not root):
                    yield text, node.getparent()
            elif tag in _NO_TEXT or (skip and skip(node)):
                walk.skip_subtree()
            elif text := node.text:
                yield text, node
        if not tails:
            yield "", None
    yield "", None
