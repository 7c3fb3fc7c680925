"""Writes the content as plain text, and as blocks for a user's own formatter."""

from itertools import chain
from typing import TYPE_CHECKING

from ..content.selection import Selection
from ..elements.headings import is_unclosed, meant_tag
from ..elements.tables import Table, data_tables, grid
from ..page.blocks import Box, TextBlock
from ..page.roles import HEADINGS
from ..source.tree import tidy
from .nodes import LEAVES, LISTS, Child, Node, cells, has_code_block

if TYPE_CHECKING:
    from ..records import Block

_KINDS = {"pre": "code", "li": "list_item", "blockquote": "quote"}
_KINDS |= dict.fromkeys(HEADINGS, "heading")


def kept_tables(selection: Selection) -> list[Table]:
    """Return the data tables of which more than half the blocks are kept."""

    def is_kept(box: Box) -> bool:
        return 2 * selection.count_kept(box.start, box.end) > box.end - box.start

    return data_tables(selection.layout, is_kept)


def render_text(selection: Selection) -> str:
    """Put a blank line between blocks, each item or row on one line, and tabs between cells."""
    blocks = selection.layout.blocks
    texts = {index: blocks[index].text for index in selection.kept}
    for table in reversed(kept_tables(selection)):  # Inner tables come first.
        _gather_table(table, texts, blocks)
    pieces: list[str] = []
    list_end = 0  # This is where the list of the latest item ends.
    for index, text in texts.items():
        if not text:
            continue
        item = blocks[index].box
        if item.end - item.start == 1 and item.tag in ("p", "div") and item.parent:
            item = item.parent if item.parent.end - item.parent.start == 1 else item
        if item.tag == "li" and item.parent:
            pieces += "\n" if index < list_end else "\n\n", text
            list_end = max(list_end, item.parent.end)
        else:
            pieces += "\n\n", text
            list_end = 0
    return "".join(pieces[1:])


def write_text(nodes: list[Node], between: str = "\n\n") -> str:
    """Write part of the content's tree, laid out as `render_text` lays out the whole."""
    return between.join(filter(None, map(_node_text, nodes)))


def inline_text(children: list[Child], marks: bool = True) -> str:
    """Return the text of inline nodes. Footnote marks are left out unless `marks` is true."""
    pieces = []
    for child in children:
        if isinstance(child, str):
            pieces.append(child)
        elif marks or child.tag != "noteref":
            pieces.append("\n" if child.tag == "br" else inline_text(child.children, marks))
    return "".join(pieces)


def _node_text(node: Node) -> str:
    if node.tag in LEAVES:
        return inline_text(node.children) if node.shown is None else node.shown
    if node.tag == "table" and not has_code_block(node):
        rows = grid([cells(row) for row in node.nodes], Node.get)
        lines = ("\t".join(map(_cell_text, row)).rstrip() for row in rows)
        return "\n".join(filter(None, lines))
    if node.tag == "callout" and node.shown:
        return f"{node.shown}\n\n{write_text(node.nodes)}"
    is_tight = node.tag in LISTS or (
        node.tag == "li" and len(node.children) == 2 and node.last(*LISTS)
    )
    return write_text(node.nodes, "\n" if is_tight else "\n\n")


def _cell_text(cell: Node | None) -> str:
    return tidy(write_text(cell.nodes)) if cell else ""


def public_blocks(selection: Selection) -> list["Block"]:
    from ..records import Block  # The records are slow to load, and `text` needs none.

    tables = kept_tables(selection)
    in_tables = {cell for table in tables for cell in table.texts}
    kinds: dict[Box | None, str] = {None: "paragraph"}
    for box in selection.layout.boxes:
        kind = "table_cell" if box.node in in_tables else _KINDS.get(meant_tag(box))
        if kind in ("list_item", "quote") and _only_wraps_content(box, selection.kept):
            kind = None
        inherited = kinds.get(box.parent, "paragraph")
        if inherited == "heading" and is_unclosed(box.parent):
            inherited = "paragraph"
        kinds[box] = kind or inherited
    found = [Block(block.text, kinds[block.box], block.box.element) for block in selection.blocks]
    for table in reversed(tables):
        if bulk := table.bulk:
            first = selection.layout.nodes.element(bulk.first)
            elements = chain(first, *first.itersiblings())
            pairs = zip("\t".join(bulk.rows).split("\t"), elements, strict=True)
            end = selection.count_kept(0, table.box.end)
            found[end:end] = [Block(text, "table_cell", cell) for text, cell in pairs if text]
    return found


def _only_wraps_content(box: Box, kept: list[int]) -> bool:
    """Say whether a list item or a quote holds the whole content, and so only wraps it."""
    return len(kept) > 1 and box.start <= kept[0] and kept[-1] < box.end


def _gather_table(table: Table, texts: dict[int, str], blocks: list[TextBlock]) -> None:
    """Move the text of all cells to the first cell's place, unless one has lines of code."""
    indices = [index for cell in table.texts.values() for index in cell if index in texts]
    has_code = any(blocks[i].box.tag == "pre" and "\n" in texts[i] for i in indices)
    if not indices or (has_code and not table.bulk):
        return
    joined: dict[int | None, str] = {
        cell: " ".join([texts[i] for i in within if texts.get(i)])
        .replace("\n", " ")
        .replace("\t", " ")
        for cell, within in table.texts.items()
    }
    placed = grid(table.rows, table.box.scan.nodes.get)
    rows = ["\t".join([joined.get(cell, "") for cell in row]) for row in placed]
    rows[table.body_end : table.body_end] = table.bulk.rows if table.bulk else []
    texts.update(dict.fromkeys(indices, ""))
    texts[indices[0]] = "\n".join(filter(None, map(str.rstrip, rows)))
