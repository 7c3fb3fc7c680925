"""Cuts the content into sections at its headings, and a thread between its posts."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..elements.headings import heading_anchor
from ..page.page import Page, once_per_page
from ..page.roles import HEADINGS
from ..records import Section
from ..source.tree import tidy
from .markdown import write_blocks
from .nodes import LISTS, Node
from .structure import content_tree
from .text import inline_text, write_text

_NOTE_LEVELS = 2  # A note brings along the notes that it cites, but not the ones that those cite.
_SHORT_POST = 200  # characters
_MOST_REPEATED = 500_000  # characters


@dataclass(frozen=True, slots=True)
class Part:
    """A section before it is written."""

    headings: list[str]
    anchor: str | None
    nodes: list[Node]

    def written(self, nodes: list[Node]) -> Section:
        return Section(list(self.headings), self.anchor, write_text(nodes), write_blocks(nodes))


class Notes:
    """Hands out the footnotes that go with each section or chunk.

    A note is repeated wherever it is cited, until the repeats add up to `_MOST_REPEATED`. From then
    on each note is written only once, so that the output stays in proportion to the page.
    """

    def __init__(self, by_label: dict[str, Node]) -> None:
        self.by_label = dict(by_label)
        self._sizes: dict[Node, int] = {}
        self._repeated = 0

    def appended(self, nodes: list[Node]) -> list[Node]:
        """Return the nodes, followed by the notes that they cite."""
        labels: dict[str, None] = {}
        citing = nodes if self.by_label else []
        present = set(citing)
        for _ in range(_NOTE_LEVELS):
            labels |= dict.fromkeys(filter(self.by_label.__contains__, _references(citing)))
            citing = [self.by_label[label] for label in labels]
        return nodes + [note for note in citing if note not in present]

    def hand_out(self, nodes: list[Node]) -> list[Node]:
        """Do as `appended` does, and count the notes as written."""
        whole = self.appended(nodes)
        for note in whole[len(nodes) :]:
            if note in self._sizes:
                self._repeated += self._sizes[note]
            else:
                self._sizes[note] = len(write_blocks([note]))
            if self._repeated > _MOST_REPEATED:
                del self.by_label[note.get("label")]
        return whole


def sections(page: Page) -> list[Section]:
    parts, by_label = outline(page)
    notes = Notes(by_label)
    written = (part.written(notes.hand_out(part.nodes)) for part in parts)
    return [section for section in written if section.markdown]


@once_per_page
def outline(page: Page) -> tuple[list[Part], dict[str, Node]]:
    """Return the sections without their footnotes, and the footnotes by label."""
    root = content_tree(page, links=True, images=True)
    nodes = root.nodes
    inner = [note for post in nodes if post.tag == "article" for note in post.nodes]
    notes = {node.get("label"): node for node in nodes + inner if node.tag == "note"}
    parts = [Part([], None, [])]
    path: list[Node] = []
    follows_long = False
    for node in nodes:
        if node.tag == "article":
            # A post's headings end with the post, and only short posts share a section.
            is_long = len(write_text([node])) > _SHORT_POST
            if path or (parts[-1].nodes and (is_long or follows_long)):
                parts.append(Part([], None, []))
            path, follows_long = [], is_long
        for heading, piece in _cut(node):
            if heading and heading.box:
                path = [*(outer for outer in path if outer.tag < heading.tag), heading]
                titles = [tidy(inline_text(outer.children, marks=False)) for outer in path]
                parts.append(Part(list(filter(None, titles)), heading_anchor(heading.box), []))
            parts[-1].nodes.append(piece)
    # A note that no section brings along, because only other notes lead to it, joins the last
    # section.
    cited = set(Notes(notes).appended([node for part in parts for node in part.nodes]))
    parts[-1].nodes.extend(note for note in notes.values() if note not in cited)
    return parts, notes


def _references(nodes: list[Node]) -> Iterator[str]:
    for node in nodes:
        yield from [node.text] if node.tag == "noteref" else _references(node.nodes)


def _cut(node: Node) -> Iterator[tuple[Node | None, Node]]:
    """Yield the node in pieces, each with its opening heading. Quotes and tables stay whole."""
    if node.tag == "note":
        return
    if node.tag not in (*LISTS, "li", "dl", "dd", "article"):
        yield node if node.tag in HEADINGS else None, node
        return
    opening, whole = None, node.resumed(0)
    for index, child in enumerate(node.nodes):
        for heading, piece in _cut(child):
            if heading and whole.children:
                yield opening, whole
                whole = node.resumed(index)
            opening = heading or opening
            whole.children.append(piece)
    yield opening, whole
