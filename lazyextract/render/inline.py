"""A run's spans as inline nodes, with tidy whitespace that lies outside the markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from ..content.images import LONGEST_URL
from ..content.runs import Span, Style
from ..page.formulas import formula_tex, is_display
from ..page.page import Page
from ..page.tree import Element, tidy
from .nodes import Child, Node
from .tex import math_node, pictured_tex, split_tex

LONGEST_EMOJI = 10  # code points, as in a family or a flag
_EMOJI = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]")

Marks = tuple[str | Element, ...]
"""Outermost first: the tags of inline markup, and for a link its element."""
Atom = tuple[Marks, Child]


@dataclass(frozen=True, slots=True)
class InlineReader:
    page: Page
    links: bool
    media: dict[Element, Node]
    references: dict[Element, str]
    """The label of each link that points to a footnote."""
    hrefs: dict[Element, str | None] = field(default_factory=dict)

    def read(self, spans: list[Span], is_heading: bool = False) -> list[Child]:
        if len(spans) == 1 and spans[0].kind == "text":  # most paragraphs and cells are this plain
            text, style = spans[0].text, spans[0].style
            if "\\" not in text and "$" not in text and style.link not in self.references:
                children: list[Child] = [text] if (text := tidy(text)) else []
                for mark in reversed(
                    self._marks(style, is_heading) if text and style.marks else ()
                ):
                    children = [self._marked(mark, children)]
                return children
        return self._nested(list(_spaced(self._atoms(spans, is_heading))), 0)

    def _atoms(self, spans: list[Span], is_heading: bool) -> Iterator[Atom]:
        previous = None
        known: dict[Style, Marks] = {}
        for span in spans:
            link = span.style.link
            if link is not None and link in self.references:
                if link is not previous:
                    yield (), Node("noteref", [self.references[link]])
            else:
                if span.style not in known:
                    known[span.style] = self._marks(span.style, is_heading)
                marks = known[span.style]
                for child in self._children(span):
                    is_plain = isinstance(child, str) or "code" not in marks
                    is_linked = isinstance(child, Node) and child.tag == "a"
                    yield () if is_linked else marks if is_plain else marks[:-1], child
            previous = link

    def _children(self, span: Span) -> list[Child]:
        if span.kind == "text":
            is_code = "code" in span.style.marks
            return [span.text] if is_code else split_tex(self.page, span.text, span.element)
        if span.kind == "break":
            return [Node("br")]
        if span.kind == "formula":
            tex = span.text and formula_tex(span.element)
            return [math_node(tex, is_display(span.element)) if tex else span.text]
        node = pictured_tex(span.element) or self.media.get(span.element)
        return [node] if node else _pictured_emoji(span.element)

    def _marks(self, style: Style, is_heading: bool) -> Marks:
        """Code comes last, since it can hold no other markup."""
        marks: list[str | Element] = []
        for mark in sorted(style.marks, key="code".__eq__):
            if mark != "a":
                marks.append(mark)
            elif self.links and style.link is not None:
                href = style.link.get("href", "").strip()
                is_idle = href == "#" or (is_heading and href.startswith("#"))
                if style.link not in self.hrefs and len(href) <= LONGEST_URL:
                    self.hrefs[style.link] = self.page.absolute(href)
                if not is_idle and self.hrefs.get(style.link):
                    marks.append(style.link)
        return tuple(marks)

    def _marked(self, mark: str | Element, children: list[Child]) -> Node:
        if isinstance(mark, str):
            return Node(mark, children)
        return Node("a", children, {"href": self.hrefs[mark] or ""})

    def _nested(self, atoms: list[Atom], depth: int) -> list[Child]:
        children: list[Child] = []
        for marks, group in groupby(atoms, lambda atom: atom[0][depth : depth + 1]):
            if not marks:
                children += merged([child for _, child in group])
            else:
                children.append(self._marked(marks[0], self._nested(list(group), depth + 1)))
        return children


def merged(children: list[Child]) -> list[Child]:
    """With neighbouring strings joined."""
    joined: list[Child] = []
    for is_text, group in groupby(children, lambda child: isinstance(child, str)):
        members = list(group)
        joined += ["".join(map(str, members))] if is_text else members
    return joined


def _pictured_emoji(image: Element) -> list[Child]:
    """Blogs and forums swap an emoji for a picture of it, and keep the character as its `alt`."""
    alt = image.get("alt", "").strip()
    return [alt] if len(alt) <= LONGEST_EMOJI and _EMOJI.match(alt) else []


def _spaced(atoms: Iterator[Atom]) -> Iterator[Atom]:
    """One space or break between words, none at the ends, and only in marks that go on."""
    gap: Child | None = None
    shared: Marks | None = None
    for marks, child in atoms:
        is_break = isinstance(child, Node) and child.tag == "br"
        content = None if is_break else tidy(child) if isinstance(child, str) else child
        opens, closes = _blank_ends(child) if isinstance(child, str) else (is_break, False)
        if opens and shared is not None:
            gap, shared = child if is_break else gap or " ", _common(shared, marks)
        if content:
            if gap and shared is not None:
                yield _common(shared, marks), gap
            yield marks, content
            gap, shared = " " if closes else None, marks


def _blank_ends(text: str) -> tuple[bool, bool]:
    if not text.isprintable():
        text = tidy(f"x{text}x")[1:-1]
    return text[:1] == " ", text[-1:] == " "


def _common(first: Marks, second: Marks) -> Marks:
    if first == second:
        return first
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    return tuple(mark for mark, _ in pairs)
