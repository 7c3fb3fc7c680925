"""Which tables hold rows and columns of data. Any other table only lays out paragraphs."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from ..page.blocks import Box, Layout, TextBlock
from ..source.tree import Element
from .long_tables import Bulk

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
    bulk: Bulk | None
    body_end: int
    """The index in `rows` at which the foot begins, and the rows of the bulk belong."""


def data_tables(layout: Layout, wanted: Callable[[Box], object] = bool) -> list[Table]:
    """Among the tables that are `wanted`, since reading one takes time."""
    tables = [box for box in layout.boxes if box.tag == "table" and wanted(box)]
    if not tables:
        return []
    boxes = {box.element: box for box in layout.boxes if box.tag in ("td", "th", "caption")}
    return [table for box in tables if (table := _read_table(box, boxes, layout))]


def _read_table(box: Box, boxes: dict[Element, Box], layout: Layout) -> Table | None:
    element, bulk = box.element, layout.bulks.get(box.node)
    number = layout.nodes.number
    inner_rows: set[Element] = set()
    for inner in element.iterdescendants("table"):
        if next(inner.iterdescendants("table"), None) is not None and not bulk:
            return None
        inner_rows.update(inner.iter("tr"))
    read = takewhile(lambda row: not (bulk and number(row) == bulk.first), element.iter("tr"))
    ordered = sorted(read, key=_section)
    rows = [
        [
            cell
            for cell in row
            if cell in boxes or (cell.tag in _CELLS and not layout.scan.hides(number(cell)))
        ]
        for row in ordered
        if row not in inner_rows
    ]
    cells = [boxes[cell] for row in rows for cell in row if cell in boxes]
    texts = {cell.element: range(cell.start, cell.end) for cell in cells}
    body_end = sum(_section(row) < 1 for row in ordered if row not in inner_rows)
    table = Table(box, rows, texts, any(cell.tag == "th" for cell in cells), bulk, body_end)
    captions = [boxes[caption] for caption in element.iterchildren("caption") if caption in boxes]
    # Not so with text outside any cell, or cells within cells.
    is_whole = sum(part.end - part.start for part in cells + captions) == box.end - box.start
    is_data = bulk or (is_whole and _holds_data(table, layout.blocks, bool(inner_rows)))
    return table if is_data else None


def _section(row: Element) -> int:
    return {"thead": -1, "tfoot": 1}.get(getattr(row.getparent(), "tag", ""), 0)


def _holds_data(table: Table, blocks: list[TextBlock], is_nesting: bool) -> bool:
    rows, has_header = table.rows, table.has_header
    if table.box.element.get("role") in ("presentation", "none"):
        return False
    if max(map(len, rows), default=0) < 2 and not has_header:
        return False
    if sum(map(bool, rows)) < 2 or len(table.texts) < 2:
        return False
    if is_nesting and not (has_header or _is_regular(rows)):
        return False
    is_doubtful = not has_header or (is_nesting and any(cell.tag != "th" for cell in rows[0]))
    cells = (blocks[within.start : within.stop] for within in table.texts.values())
    return not (is_doubtful and any(map(_is_page_part, cells)))


def _is_regular(rows: list[list[Element]]) -> bool:
    """Whether a table that holds others is a grid in which those are the exception."""
    nesting = sum(any(cell.find(".//table") is not None for cell in row) for row in rows)
    return len(set(map(len, rows))) == 1 and len(rows) >= 3 * nesting


def _is_page_part(blocks: list[TextBlock]) -> bool:
    is_long = sum(len(block.text) for block in blocks) > LONGEST_CELL
    return is_long or any(block.box.tag in _PAGE_PARTS for block in blocks)
