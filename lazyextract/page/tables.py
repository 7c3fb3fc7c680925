"""Which tables hold rows and columns of data. Any other table only lays out paragraphs."""

from collections.abc import Callable
from dataclasses import dataclass

from .blocks import Box, Layout, TextBlock
from .roles import is_hidden
from .tree import Element

LONGEST_CELL = 800  # characters; without header cells, a longer one is a column of the page

_CELLS = ("td", "th")
_PAGE_PARTS = ("h1", "h2")


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    box: Box
    rows: list[list[Element]]
    texts: dict[Element, range]
    """For each cell with text, the indices of its blocks."""
    has_header: bool


def data_tables(layout: Layout, wanted: Callable[[Box], object] = bool) -> list[Table]:
    """Among the tables that are `wanted`, since reading one takes time."""
    tables = [box for box in layout.boxes if box.tag == "table" and wanted(box)]
    if not tables:
        return []
    boxes = {box.element: box for box in layout.boxes if box.tag in ("td", "th", "caption")}
    return [table for box in tables if (table := _read_table(box, boxes, layout.blocks))]


def _read_table(box: Box, boxes: dict[Element, Box], blocks: list[TextBlock]) -> Table | None:
    element = box.element
    if element.get("role") in ("presentation", "none"):
        return None
    inner_rows: set[Element] = set()
    for inner in element.iterdescendants("table"):
        if next(inner.iterdescendants("table"), None) is not None:
            return None
        inner_rows.update(inner.iter("tr"))
    rows = [
        [cell for cell in row if cell in boxes or (cell.tag in _CELLS and not is_hidden(cell))]
        for row in element.iter("tr")
        if row not in inner_rows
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
    if inner_rows and not (has_header or _is_regular(rows)):
        return None
    is_doubtful = not has_header or (inner_rows and any(cell.tag != "th" for cell in rows[0]))
    if is_doubtful and any(_is_page_part(blocks[cell.start : cell.end]) for cell in cells):
        return None
    return Table(
        box, rows, {cell.element: range(cell.start, cell.end) for cell in cells}, has_header
    )


def _is_regular(rows: list[list[Element]]) -> bool:
    """Whether a table that holds others is a grid in which those are the exception."""
    nesting = sum(any(cell.find(".//table") is not None for cell in row) for row in rows)
    return len(set(map(len, rows))) == 1 and len(rows) >= 3 * nesting


def _is_page_part(blocks: list[TextBlock]) -> bool:
    is_long = sum(len(block.text) for block in blocks) > LONGEST_CELL
    return is_long or any(block.box.tag in _PAGE_PARTS for block in blocks)
