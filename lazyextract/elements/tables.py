"""Finds the tables that hold data, and places their cells on a grid.

Any other table only lays out paragraphs.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ..page.roles import BOX
from ..page.scan import Scan
from ..source.tree import tidy

if TYPE_CHECKING:
    from ..page.blocks import Box, Layout, TextBlock

# In a table without headers, a cell with more characters is a column of the page's layout.
LONGEST_CELL = 800
WIDEST = 60  # A `colspan` may fill only this many columns, so that a huge one costs nothing.
# The content model sees only this many rows of a table. That many already outweigh the rest of any
# page.
JUDGED_ROWS = 500

_SECTION_ORDER = {"thead": -1, "tfoot": 1}
_NUMBER = re.compile(r"\s*+(\d{1,9})")

Cell = TypeVar("Cell")


class Bulk(NamedTuple):
    """The rows of a long table of plain values that come after the first `JUDGED_ROWS`.

    They are not made into blocks, which saves time.
    """

    table: int
    first: int
    """The node of the first of these rows."""
    rows: list[str]
    """The texts of each row's cells, with tabs between them."""


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    box: Box
    rows: list[list[int]]
    """The nodes of each row's cells. The head comes first and the foot last, as in a browser."""
    texts: dict[int, range]
    """The indices of the blocks in each cell that has text."""
    has_header: bool
    bulk: Bulk | None
    body_end: int
    """The index in `rows` at which the foot begins. The rows of `bulk` belong at this index."""


def data_tables(layout: Layout, wanted: Callable[[Box], object] = bool) -> list[Table]:
    """Return the data tables. Only those that are `wanted` are read, since that takes time."""
    if layout.nodes.first(("table",), layout.node) < 0:
        return []
    tables = [box for box in layout.boxes if box.tag == "table" and wanted(box)]
    boxes = {box.node: box for box in layout.boxes if box.tag in ("td", "th", "caption")}
    return [table for box in tables if (table := _read_table(box, boxes, layout))]


def grid(rows: list[list[Cell]], get: Callable[[Cell, str], str]) -> list[list[Cell | None]]:
    """Put each cell at its first column and row, and None in the other places that it spans.

    `get` reads an attribute of a cell.
    """
    if not any(get(cell, "colspan") or get(cell, "rowspan") for row in rows for cell in row):
        return [list(row) for row in rows]
    placed: list[list[Cell | None]] = []
    # For each column, this is the first row that no cell from above spans into.
    covered_until = [0] * WIDEST
    for number, row in enumerate(rows):
        line: list[Cell | None] = []
        for cell in row:
            while len(line) < WIDEST and covered_until[len(line)] > number:
                line.append(None)
            first = len(line)
            line += [cell, *[None] * (min(span(get(cell, "colspan")), WIDEST - first) - 1)]
            for column in range(first, min(len(line), WIDEST)):
                covered_until[column] = number + span(get(cell, "rowspan"))
        placed.append(line)
    # A column in which no cell begins comes from too large a `colspan`, so it is dropped.
    used = {column for line in placed for column, cell in enumerate(line) if cell is not None}
    return [[cell for column, cell in enumerate(line) if column in used] for line in placed]


def span(value: str) -> int:
    """Read the value of `colspan` or `rowspan`."""
    match = _NUMBER.match(value)
    return max(int(match[1]), 1) if match else 1


def _read_table(box: Box, boxes: dict[int, Box], layout: Layout) -> Table | None:
    nodes, bulk = layout.nodes, layout.bulks.get(box.node)
    tags, node, is_nesting = nodes.tags, box.node + 1, False
    sections: list[list[list[int]]] = [[], [], []]
    while node < nodes.ends[box.node] and not (bulk and node == bulk.first):
        if tags[node] == "table":
            if not bulk and len(nodes.find(("table",), node)) > 1:
                return None
            node, is_nesting = nodes.ends[node], True
            continue
        if tags[node] == "tr":
            sections[1 + _SECTION_ORDER.get(tags[nodes.parents[node]], 0)].append(
                [
                    cell
                    for cell in nodes.children(node)
                    if cell in boxes or (tags[cell] in ("td", "th") and not layout.scan.hides(cell))
                ]
            )
        node += 1
    head, body, foot = sections
    rows = head + body + foot
    cells = [boxes[cell] for row in rows for cell in row if cell in boxes]
    texts = {cell.node: range(cell.start, cell.end) for cell in cells}
    table = Table(box, rows, texts, any(c.tag == "th" for c in cells), bulk, len(rows) - len(foot))
    captions = [boxes[n] for n in nodes.children(box.node) if tags[n] == "caption" and n in boxes]
    # The sum differs if there is text outside any cell, or there are cells within cells.
    is_whole = sum(part.end - part.start for part in cells + captions) == box.end - box.start
    return table if bulk or (is_whole and _holds_data(table, layout, is_nesting)) else None


def _holds_data(table: Table, layout: Layout, is_nesting: bool) -> bool:
    rows, has_header, nodes = table.rows, table.has_header, layout.nodes
    if nodes.get(table.box.node, "role") in ("presentation", "none"):
        return False
    if max(map(len, rows), default=0) < 2 and not has_header:
        return False
    if sum(map(bool, rows)) < 2 or len(table.texts) < 2:
        return False
    if is_nesting and not has_header:
        return False
    is_doubtful = not has_header or (
        is_nesting and any(nodes.tags[cell] != "th" for cell in rows[0])
    )
    cells = (layout.blocks[within.start : within.stop] for within in table.texts.values())
    return not (is_doubtful and any(map(_is_page_part, cells)))


def _is_page_part(blocks: list[TextBlock]) -> bool:
    """Whether a cell is a column of the page's layout: it is long, or has an `<h1>` or `<h2>`."""
    is_long = sum(len(block.text) for block in blocks) > LONGEST_CELL
    return is_long or any(block.box.tag in ("h1", "h2") for block in blocks)


def table_bulk(scan: Scan, holder: int) -> Bulk | None:
    """The rows after the first `JUDGED_ROWS`, if `holder` is a table or its last `<tbody>`."""
    nodes = scan.nodes
    is_body = nodes.tags[holder] == "tbody" and nodes.next(holder) < 0
    table = nodes.parents[holder] if is_body else holder
    if nodes.tags[table] != "table" or not (later := nodes.children(holder)[JUDGED_ROWS:]):
        return None
    rows = []
    for row in later:
        cells = range(row + 1, nodes.ends[row])
        is_flat = len(nodes.children(row)) == len(cells) > 1
        if not (is_flat and _is_plain(scan, row, "tr")):
            return None
        texts = [tidy(nodes.text(cell)) for cell in cells if _is_plain(scan, cell, "td")]
        if len(texts) < len(cells):
            return None
        rows.append("\t".join(texts))
    return Bulk(table, later[0], rows)


def _is_plain(scan: Scan, node: int, tag: str) -> bool:
    if scan.nodes.tags[node] != tag:
        return False
    if not (names := scan.nodes.keys(node)):
        return True
    is_spanning = "colspan" in names or "rowspan" in names
    return not is_spanning and scan.role(node) == BOX and not scan.hides(node)
