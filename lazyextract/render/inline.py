"""Turns a run's spans into inline nodes, with tidy whitespace that lies outside the markup."""

import re
from functools import partial
from itertools import groupby

from ..elements.footnotes import Footnotes
from ..elements.formulas import Formula, drawn_formula, loads_typesetter, pictured_tex, split_tex
from ..page.page import Page, once_per_page
from ..page.runs import PLAIN, Span, Style
from ..source.nodes import Nodes
from ..source.tree import tidy
from ..urls import LONGEST_URL
from .nodes import Child, Node

LONGEST_EMOJI = 10  # A family or a flag takes this many code points.
# A picture may stand this many elements deep in a link, a <picture> and its <source> elements.
_MOST_WRAPPERS = 5
_EMOJI = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]")

Marks = tuple[str | int, ...]
"""The tags of the inline markup, outermost first. A link is given as its node."""
Atom = tuple[Marks, Child]


class InlineReader:
    """Reads the spans of one tree. `media` holds the finished node of each picture and video."""

    def __init__(
        self, page: Page, nodes: Nodes, links: bool, media: dict[int, Node], footnotes: Footnotes
    ) -> None:
        self.page, self.nodes, self.links, self.media = page, nodes, links, media
        self.references, self.citations = footnotes.references, footnotes.citations
        self.hrefs: dict[int, str] = {}
        """The address of each link in the spans that are being read, or "" if it has none."""

    def read(self, spans: list[Span], is_heading: bool = False) -> list[Child]:
        self.hrefs.clear()
        span = spans[0] if len(spans) == 1 else None
        if span and span.kind == "text" and not span.style.cues and not self._may_hold_tex(span):
            # Most paragraphs, items and cells are this plain.
            if not (text := span.text.strip() if _is_tidy(span.text) else tidy(span.text)):
                return []
            children: list[Child] = [text]
            for mark in reversed(self._marks(span.style, is_heading)):
                children = [self._marked(mark, children)]
            return children
        whole = "".join([span.text for span in spans])
        if (whole.count("$") > 1 or "\\" in whole) and _is_typeset(self.page):
            spans = self._with_formulas_whole(spans)
        atoms = self._atoms(spans, is_heading)
        return self._nested(_spaced(_without_brackets(atoms) if self.references else atoms), 0)

    def _atoms(self, spans: list[Span], is_heading: bool) -> list[Atom]:
        atoms: list[Atom] = []
        previous = None
        for index, span in enumerate(spans):
            style, mark = span.style, None
            if style.cues:
                mark = next(filter(self.references.__contains__, style.cues), None)
            marks = self._marks(style, is_heading)
            if mark is not None:
                if mark is not previous:
                    atoms += [((), Node("noteref", [label])) for label in self.references[mark]]
            elif span.kind == "text" and not self._may_hold_tex(span):
                atoms.append((marks, span.text))
            else:
                for child in self._children(span):
                    is_plain = isinstance(child, str) or "code" not in marks
                    is_linked = isinstance(child, Node) and child.tag == "a"
                    atoms.append((() if is_linked else marks if is_plain else marks[:-1], child))
            previous = mark
            if style.link >= 0 and style.link in self.citations:
                following = spans[index + 1].style.link if index + 1 < len(spans) else -1
                if following != style.link:
                    atoms += [((), Node("noteref", [name])) for name in self.citations[style.link]]
        return atoms

    def _may_hold_tex(self, span: Span) -> bool:
        names = self.nodes.get(span.node, "class")
        return "\\" in span.text or "$" in span.text or "math" in names or "atex" in names

    def _with_formulas_whole(self, spans: list[Span]) -> list[Span]:
        """Join plain spans, since a TeX formula may continue across line breaks and elements."""
        joined: list[Span] = []
        for is_bare, group in groupby(spans, self._is_bare):
            members = list(group)
            text = "".join([span.text or "\n" for span in members])
            has_breaks = "break" in [span.kind for span in members]
            if is_bare and (not has_breaks or text.lstrip().startswith(("$$", "\\[", "\\begin"))):
                members = [Span("text", text, PLAIN, members[0].node)]
            joined += members
        return joined

    def _is_bare(self, span: Span) -> bool:
        is_text = span.kind in ("text", "break") and not (span.style.marks or span.style.cues)
        return is_text and "math" not in self.nodes.get(span.node, "class")

    def _children(self, span: Span) -> list[Child]:
        if span.kind == "break":
            return [Node("br")]
        element = self.nodes.element(span.node)
        if span.kind == "formula":
            return [math_node(drawn_formula(element, span.text))]
        if span.kind == "text":
            if "code" in span.style.marks and "math" not in element.get("class", ""):
                return [span.text]
            parts = split_tex(span.text, element, partial(_is_typeset, self.page))
            return [part if isinstance(part, str) else math_node(part) for part in parts]
        formula = pictured_tex(element)
        child: Child | None = math_node(formula) if formula else self.media.get(span.node)
        # Blogs and forums swap an emoji for a picture, and keep the character as its `alt`.
        if not child and len(alt := element.get("alt", "").strip()) <= LONGEST_EMOJI:
            child = alt if _EMOJI.match(alt) else None
        return [child, *self._gap_after(span.node)] if child else []

    def _gap_after(self, medium: int) -> list[Child]:
        """Read the space or break after a picture, since a block records none before its text."""
        for node in (medium, *self.nodes.ancestors(medium, _MOST_WRAPPERS)):
            following, tail = self.nodes.next(node), self.nodes.tail(node)
            if following >= 0 and self.nodes.tags[following] == "br" and not tail.strip():
                return [Node("br")]
            if tail or following >= 0:
                return [" "] if tail[:1].isspace() else []
        return []

    def _marks(self, style: Style, is_heading: bool) -> Marks:
        """Return the marks to write. Code comes last, since it can hold no other markup."""
        if style.link < 0 and len(style.marks) < 2:
            return style.marks
        marks: list[str | int] = []
        for mark in style.marks:
            if mark != "a" and mark != "code":
                marks.append(mark)
            elif mark == "a" and self.links and self._href(style.link, is_heading):
                marks.append(style.link)
        return (*marks, "code") if "code" in style.marks else tuple(marks)

    def _href(self, link: int, is_heading: bool) -> str:
        if link not in self.hrefs:
            href = self.nodes.get(link, "href").strip()
            leads_nowhere = href == "#" or (is_heading and href.startswith("#"))
            is_left_out = leads_nowhere or len(href) > LONGEST_URL or link in self.citations
            self.hrefs[link] = "" if is_left_out else self.page.absolute(href) or ""
        return self.hrefs[link]

    def _marked(self, mark: str | int, children: list[Child]) -> Node:
        if isinstance(mark, str):
            return Node(mark, children)
        return Node("a", children, None, None, None, self.hrefs[mark])

    def _nested(self, atoms: list[Atom], depth: int) -> list[Child]:
        """Put neighbours that share their mark at this depth into one node."""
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
    """Return the children with neighbouring strings joined."""
    joined: list[Child] = []
    texts: list[str] = []
    for child in children:
        if isinstance(child, str):
            texts.append(child)
        else:
            joined += ("".join(texts), child) if texts else (child,)
            texts = []
    return [*joined, "".join(texts)] if texts else joined


def math_node(formula: Formula) -> Node:
    return Node("math", [formula.tex], {"display": "block"} if formula.is_display else {})


@once_per_page
def _is_typeset(page: Page) -> bool:
    return loads_typesetter(page.nodes)


def _without_brackets(atoms: list[Atom]) -> list[Atom]:
    """Drop the brackets and the comma of "[1, 2]", since references get their own brackets."""
    found: list[Atom] = []
    before = None  # This is the index of the text in front of the current references.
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


def _spaced(atoms: list[Atom]) -> list[Atom]:
    """Leave one space or break between words and none at the ends.

    A gap keeps only the marks that continue on both sides of it.
    """
    spaced: list[Atom] = []
    gap: Child | None = None
    shared: Marks | None = None
    for marks, child in atoms:
        content: Child | None = child
        opening: Child | None = None
        closes = False
        if isinstance(child, str):
            padded = child if _is_tidy(child) else tidy(f"x{child}x")[1:-1]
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


def _is_tidy(text: str) -> bool:
    return text.isprintable() and "  " not in text


def _common(first: Marks, second: Marks) -> Marks:
    count = 0
    while count < min(len(first), len(second)) and first[count] == second[count]:
        count += 1
    return first[:count]
