"""A run's spans as inline nodes, with tidy whitespace that lies outside the markup."""

import re
from dataclasses import dataclass, field
from itertools import groupby, islice, takewhile

from ..content.runs import PLAIN, Span, Style
from ..elements.pictures import LONGEST_URL
from ..page.page import Page
from ..source.tree import Element, tidy
from .footnotes import Footnotes
from .nodes import Child, Node
from .tex import drawn_formula, is_typeset, may_hold_tex, pictured_tex, split_tex

LONGEST_EMOJI = 10  # code points, as in a family or a flag
_MOST_WRAPPERS = 6  # a link, a <picture> and its sources
_EMOJI = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]")

Marks = tuple[str | Element, ...]
"""Outermost first: the tags of inline markup, and for a link its element."""
Atom = tuple[Marks, Child]


@dataclass(frozen=True, slots=True)
class InlineReader:
    page: Page
    links: bool
    media: dict[Element, Node]
    footnotes: Footnotes
    hrefs: dict[Element, str | None] = field(default_factory=dict)

    def read(self, spans: list[Span], is_heading: bool = False) -> list[Child]:
        if len(spans) == 1:  # most paragraphs and cells are this plain
            kind, text, style, holder = spans[0]
            if kind == "text" and not style.cues and not may_hold_tex(text, holder):
                children: list[Child] = [text] if (text := tidy(text)) else []
                if text and style.marks:
                    for mark in reversed(self._marks(style, is_heading)):
                        children = [self._marked(mark, children)]
                return children
        whole = "".join([span.text for span in spans])
        if "$" not in whole and "\\" not in whole:
            if "  " not in whole.strip() and (atoms := self._tidy_atoms(spans, is_heading)):
                return self._nested(atoms, 0)
        elif (whole.count("$") > 1 or "\\" in whole) and is_typeset(self.page):
            spans = _with_formulas_whole(spans)
        atoms = self._atoms(spans, is_heading)
        if self.footnotes.references:
            atoms = _without_brackets(atoms)
        return self._nested(_spaced(atoms), 0)

    def _tidy_atoms(self, spans: list[Span], is_heading: bool) -> list[Atom] | None:
        """A short cut for text whose spaces are already where they belong, as is usual."""
        atoms: list[Atom] = []
        last = len(spans) - 1
        for index, (kind, text, style, holder) in enumerate(spans):
            text = text if index else text.lstrip()
            text = text.rstrip() if index == last else text
            if kind != "text" or style.cues or not text.isprintable() or may_hold_tex("", holder):
                return None
            is_inner = text[:1] != " " != text[-1:] or (not style.marks and text != " ")
            if not (text and is_inner):
                return None
            atoms.append((self._marks(style, is_heading) if style.marks else (), text))
        return atoms

    def _atoms(self, spans: list[Span], is_heading: bool) -> list[Atom]:
        references, citations = self.footnotes.references, self.footnotes.citations
        atoms: list[Atom] = []
        previous = None
        for index, span in enumerate(spans):
            kind, text, style, holder = span
            mark = next(filter(references.__contains__, style.cues), None) if style.cues else None
            if mark is not None:
                if mark is not previous:
                    atoms += (((), Node("noteref", [label])) for label in references[mark])
            elif kind == "text" and not may_hold_tex(text, holder):
                atoms.append((self._marks(style, is_heading) if style.marks else (), text))
            else:
                marks = self._marks(style, is_heading)
                for child in self._children(span):
                    is_plain = isinstance(child, str) or "code" not in marks
                    is_linked = isinstance(child, Node) and child.tag == "a"
                    atoms.append((() if is_linked else marks if is_plain else marks[:-1], child))
            previous = mark
            if citations and style.link in citations:
                following = spans[index + 1].style.link if index + 1 < len(spans) else None
                if following is not style.link:
                    atoms += (((), Node("noteref", [label])) for label in citations[style.link])
        return atoms

    def _children(self, span: Span) -> list[Child]:
        if span.kind == "text":
            is_code = "code" in span.style.marks and "math" not in span.element.get("class", "")
            return [span.text] if is_code else split_tex(self.page, span.text, span.element)
        if span.kind == "break":
            return [Node("br")]
        if span.kind == "formula":
            return [drawn_formula(span.element, span.text)]
        node = pictured_tex(span.element) or self.media.get(span.element)
        children: list[Child] = [node] if node else _pictured_emoji(span.element)
        return children and [*children, *_gap_after(span.element)]

    def _marks(self, style: Style, is_heading: bool) -> Marks:
        """Code comes last, since it can hold no other markup."""
        if style.link is None and len(style.marks) < 2:
            return style.marks
        marks: list[str | Element] = []
        is_sorted = "code" not in style.marks
        for mark in style.marks if is_sorted else sorted(style.marks, key="code".__eq__):
            if mark != "a":
                marks.append(mark)
            elif self.links and style.link is not None:
                href = style.link.get("href", "").strip()
                is_idle = href == "#" or (is_heading and href.startswith("#"))
                if style.link not in self.hrefs and len(href) <= LONGEST_URL:
                    self.hrefs[style.link] = self.page.absolute(href)
                if (
                    not is_idle
                    and style.link not in self.footnotes.citations
                    and self.hrefs.get(style.link)
                ):
                    marks.append(style.link)
        return tuple(marks)

    def _marked(self, mark: str | Element, children: list[Child]) -> Node:
        if isinstance(mark, str):
            return Node(mark, children)
        return Node("a", children, {"href": self.hrefs[mark] or ""})

    def _nested(self, atoms: list[Atom], depth: int) -> list[Child]:
        children: list[Child] = []
        start = 0
        while start < len(atoms):
            marks, child = atoms[start]
            end = start + 1
            if len(marks) > depth:
                while end < len(atoms) and atoms[end][0][depth : depth + 1] == (marks[depth],):
                    end += 1
                child = self._marked(marks[depth], self._nested(atoms[start:end], depth + 1))
            children.append(child)
            start = end
        return merged(children) if len(children) > 1 else children


def merged(children: list[Child]) -> list[Child]:
    """With neighbouring strings joined."""
    joined: list[Child] = []
    texts: list[str] = []
    for child in children:
        if isinstance(child, str):
            texts.append(child)
        else:
            joined += ("".join(texts), child) if texts else (child,)
            texts = []
    return [*joined, "".join(texts)] if texts else joined


def _with_formulas_whole(spans: list[Span]) -> list[Span]:
    """TeX in the text may go on over line breaks, and over elements that mark nothing."""
    joined: list[Span] = []
    for is_bare, group in groupby(spans, _is_bare):
        members = list(group)
        text = "".join(span.text or "\n" for span in members)
        has_breaks = any(span.kind == "break" for span in members)
        if is_bare and (not has_breaks or text.lstrip().startswith(("$$", "\\[", "\\begin"))):
            members = [members[0]._replace(kind="text", text=text)]
        joined += members
    return joined


def _is_bare(span: Span) -> bool:
    is_text = span.kind in ("text", "break") and span.style == PLAIN
    return is_text and "math" not in span.element.get("class", "")


def _without_brackets(atoms: list[Atom]) -> list[Atom]:
    """References have their own brackets, so those of "[1, 2]" go, and the comma too."""
    found: list[Atom] = []
    before = None  # the index of the text in front of an open series of references
    for index, (marks, child) in enumerate(atoms):
        if _is_reference(child):
            before = len(found) - 1 if before is None else before
        elif before is not None and isinstance(child, str):
            goes_on = index + 1 < len(atoms) and _is_reference(atoms[index + 1][1])
            if goes_on and child.strip() in ("", ",", ";", "][", "] [", "], [", "],["):
                continue
            outer, opening = found[before] if before >= 0 else ((), "")
            if isinstance(opening, str) and opening[-1:] + child[:1] in ("[]", "()"):
                found[before], child = (outer, opening[:-1]), child[1:]
            before = None
        else:
            before = None
        found.append((marks, child))
    return found


def _is_reference(child: Child) -> bool:
    return isinstance(child, Node) and child.tag == "noteref"


def _gap_after(medium: Element) -> list[Child]:
    """The block pass records no space or break before the first word, which a picture may be."""
    for element in islice((medium, *medium.iterancestors()), _MOST_WRAPPERS):
        following, tail = element.getnext(), element.tail or ""
        if following is not None and following.tag == "br" and not tail.strip():
            return [Node("br")]
        if tail or following is not None:
            return [" "] if tail[:1].isspace() else []
    return []


def _pictured_emoji(image: Element) -> list[Child]:
    """Blogs and forums swap an emoji for a picture of it, and keep the character as its `alt`."""
    alt = image.get("alt", "").strip()
    return [alt] if len(alt) <= LONGEST_EMOJI and _EMOJI.match(alt) else []


def _spaced(atoms: list[Atom]) -> list[Atom]:
    """One space or break between words, none at the ends, and only in marks that go on."""
    spaced: list[Atom] = []
    gap: Child | None = None
    shared: Marks | None = None
    for marks, child in atoms:
        content: Child | None = child
        opening: Child | None = None
        closes = False
        if isinstance(child, str):
            padded = tidy(f"x{child}x")[1:-1]
            content, closes = padded.strip(), padded[-1:] == " "
            opening = (gap or " ") if padded[:1] == " " else None
        elif child.tag == "br":
            content, opening = None, child
        if opening and shared is not None:
            gap, shared = opening, shared and _common(shared, marks)
        if content:
            if gap and shared is not None:
                spaced.append((shared and _common(shared, marks), gap))
            spaced.append((marks, content))
            gap, shared = " " if closes else None, marks
    return spaced


def _common(first: Marks, second: Marks) -> Marks:
    if first == second:
        return first
    if not second:
        return second
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    return tuple(mark for mark, _ in pairs)
