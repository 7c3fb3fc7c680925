"""Which tables hold data, and where their cells fall on a grid."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from ..content.selection import Selection
from ..page.blocks import Box, TextBlock
from ..page.roles import is_hidden
from ..page.tree import Element

LONGEST_CELL = 800  # characters; without header cells, a longer one is a column of the page
WIDEST = 60  # columns that spans may fill, so that a hostile span costs nothing

_CELLS = ("td", "th")
_PAGE_PARTS = ("h1", "h2")
_NUMBER = re.compile(r"\s*+(\d{1,9})")

Grid = list[list[Element | None]]


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    box: Box
    rows: list[list[Element]]
    texts: dict[Element, range]
    """For each cell with text, the indices of its blocks."""


def data_tables(selection: Selection) -> list[Table]:
    """The kept tables of rows and columns. Any other table only lays out paragraphs."""
    layout, kept = selection.layout, selection.kept
    if next(layout.root.iter("table"), None) is None:
        return []
    tables = [
        box
        for box in layout.boxes
        if box.tag == "table"
        and 2 * (bisect_left(kept, box.end) - bisect_left(kept, box.start)) > box.end - box.start
    ]
    if not tables:
        return []
    boxes = {box.element: box for box in layout.boxes if box.tag in ("td", "th", "caption")}
    return [table for box in tables if (table := _read_table(box, boxes, layout.blocks))]


def grid(rows: list[list[Element]]) -> Grid:
    """Each cell at its first column and row, with None in the other places that it spans."""
    if not any(cell.get("colspan") or cell.get("rowspan") for row in rows for cell in row):
        return [list(row) for row in rows]
    placed: Grid = []
    covered_until = [0] * WIDEST  # for each column, the first row that no cell above reaches
    for number, row in enumerate(rows):
        line: list[Element | None] = []
        for cell in row:
            while len(line) < WIDEST and covered_until[len(line)] > number:
                line.append(None)
            first = len(line)
            line += [cell, *[None] * (min(span(cell, "colspan"), WIDEST - first) - 1)]
            for column in range(first, min(len(line), WIDEST)):
                covered_until[column] = number + span(cell, "rowspan")
        placed.append(line)
    # A column in which no cell begins exists only through an exaggerated span.
    used = {column for line in placed for column, cell in enumerate(line) if cell is not None}
    return [[cell for column, cell in enumerate(line) if column in used] for line in placed]


def span(cell: Element, name: str) -> int:
    match = _NUMBER.match(cell.get(name, ""))
    return max(int(match[1]), 1) if match else 1


def _read_table(box: Box, boxes: dict[Element, Box], blocks: list[TextBlock]) -> Table | None:
    element = box.element
    is_nesting = next(element.iterdescendants("table"), None) is not None
    if is_nesting or element.get("role") in ("presentation", "none"):
        return None
    rows = [
        [cell for cell in row if cell.tag in _CELLS and (cell in boxes or not is_hidden(cell))]
        for row in element.iter("tr")
    ]
    cells = [boxes[cell] for row in rows for cell in row if cell in boxes]
    captions = [boxes[caption] for caption in element.iterchildren("caption") if caption in boxes]
    if sum(part.end - part.start for part in cells + captions) != box.end - box.start:
        return None  # text outside any cell, or cells within cells
    has_header = any(cell.tag == "th" for cell in cells)
    if max(map(len, rows), default=0) < 2 and not has_header:
        return None
    if sum(map(bool, rows)) < 2 or len(cells) < 2:
        return None
    if not has_header and any(_is_page_part(blocks[cell.start : cell.end]) for cell in cells):
        return None
    return Table(box, rows, {cell.element: range(cell.start, cell.end) for cell in cells})


def _is_page_part(blocks: list[TextBlock]) -> bool:
    is_long = sum(len(block.text) for block in blocks) > LONGEST_CELL
    return is_long or any(block.box.tag in _PAGE_PARTS for block in blocks)
