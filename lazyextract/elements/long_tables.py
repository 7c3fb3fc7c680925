"""The bulk of a long table of plain values, which is read as rows and gives no blocks.

Such a table is judged by its first rows, and the rest go with them at a tenth of the cost.
"""

from typing import NamedTuple

from ..page.roles import BOX
from ..page.scan import Scan
from ..source.tree import tidy

JUDGED_ROWS = 500  # These are enough to outweigh the rest of a page, as the whole table would.


class Bulk(NamedTuple):
    table: int
    first: int
    """The node of its first row."""
    rows: list[list[str]]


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
        if len(cells) < 2 or not _is_plain(scan, row, "tr"):
            return None
        if not all(nodes.is_leaf(cell) and _is_plain(scan, cell, "td") for cell in cells):
            return None
        rows.append([tidy(nodes.text(cell)) for cell in cells])
    return Bulk(table, later[0], rows)


def _is_plain(scan: Scan, node: int, tag: str) -> bool:
    if scan.nodes.tags[node] != tag:
        return False
    if not (names := scan.nodes.keys(node)):
        return True
    is_spanning = "colspan" in names or "rowspan" in names
    return not is_spanning and scan.role(node) == BOX and not scan.hides(node)
