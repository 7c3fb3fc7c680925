"""The bulk of a long table of plain values, which is read as rows and gives no blocks.

Such a table is judged by its first rows, and the rest go with them at a tenth of the cost.
"""

from typing import NamedTuple

from ..page.roles import BOX, is_unseen, role_of
from ..source.tree import Element, tidy

JUDGED_ROWS = 500  # enough to outweigh the rest of a page, as the whole table would


class Bulk(NamedTuple):
    first: Element
    """Its first row."""
    rows: list[list[str]]


def table_bulk(holder: Element) -> tuple[Element, Bulk] | None:
    """The table and its bulk, for an element with more than `JUDGED_ROWS` children."""
    table = holder.getparent() if holder.tag == "tbody" and holder.getnext() is None else holder
    if table is None or table.tag != "table":
        return None
    first = holder[JUDGED_ROWS]
    rows = []
    for row in (first, *first.itersiblings()):
        texts = [tidy(cell.text or "") for cell in row if _is_plain(cell)]
        if row.tag != "tr" or not 1 < len(texts) == len(row) or not _is_ordinary(row):
            return None
        rows.append(texts)
    return table, Bulk(first, rows)


def _is_plain(cell: Element) -> bool:
    return cell.tag == "td" and not len(cell) and _is_ordinary(cell)


def _is_ordinary(element: Element) -> bool:
    if not (names := element.keys()):
        return True
    is_spanning = "colspan" in names or "rowspan" in names
    return not is_spanning and role_of(element) == BOX and not is_unseen(element)
