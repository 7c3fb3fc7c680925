"""The content's tables, and where their cells fall on a grid."""

import re
from typing import TypeVar

from ..content.selection import Selection
from ..elements.tables import Table, data_tables
from ..page.blocks import Box
from ..source.tree import Element
from .nodes import Node

WIDEST = 60  # columns that spans may fill, so that a hostile span costs nothing

_NUMBER = re.compile(r"\s*+(\d{1,9})")

Cell = TypeVar("Cell", bound=Element | Node)


def kept_tables(selection: Selection) -> list[Table]:
    def is_kept(box: Box) -> bool:
        return 2 * selection.count_kept(box.start, box.end) > box.end - box.start

    return data_tables(selection.layout, is_kept)


def grid(rows: list[list[Cell]]) -> list[list[Cell | None]]:
    """Each cell at its first column and row, with None in the other places that it spans."""
    if not any(cell.get("colspan") or cell.get("rowspan") for row in rows for cell in row):
        return [list(row) for row in rows]
    placed: list[list[Cell | None]] = []
    covered_until = [0] * WIDEST  # for each column, the first row that no cell above reaches
    for number, row in enumerate(rows):
        line: list[Cell | None] = []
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


def cells(row: Node) -> list[Node]:
    """A row of a table's bulk has only their texts."""
    return [
        cell if isinstance(cell, Node) else Node("td", [Node("p", [cell])] if cell else [])
        for cell in row.children
    ]


def is_bulk(row: Node) -> bool:
    return row.tag == "tr" and bool(row.children) and isinstance(row.children[0], str)


def has_listing(node: Node) -> bool:
    """Whether it holds several lines of code, which one line of a table cannot."""
    if node.tag == "table" and (last := node.last("tr")) and is_bulk(last):
        return False  # a listing is not worth breaking it up
    return "\n" in node.text if node.tag == "pre" else any(map(has_listing, node.nodes))


def span(cell: Element | Node, name: str) -> int:
    match = _NUMBER.match(cell.get(name, ""))
    return max(int(match[1]), 1) if match else 1
