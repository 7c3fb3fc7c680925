"""Features that users compute with functions of their own."""

from collections.abc import Callable, Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any, TypeAlias

from ...page.blocks import Box, Layout
from ...page.roles import HEADINGS
from .columns import Column

if TYPE_CHECKING:
    from ...records import Block

FeatureFunction: TypeAlias = Callable[[list["Block"]], Any]
"""From all the blocks of a page to a number for each, or a row of numbers for each."""

_KINDS = {"pre": "code", "li": "list_item", "blockquote": "quote"}
_KINDS |= dict.fromkeys(HEADINGS, "heading") | dict.fromkeys(("td", "th"), "table_cell")


def function_name(function: FeatureFunction) -> str:
    return getattr(function, "__name__", type(function).__name__)


def own_columns(functions: Sequence[FeatureFunction], layout: Layout) -> list[list[Column]]:
    """For each function: a column for each of its features."""
    if not functions:
        return []
    from ...records import Block  # The records are slow to load.

    layout.nodes.pin()
    kinds: dict[Box | None, str] = {None: "paragraph"}
    for box in layout.boxes:
        kinds[box] = _KINDS.get(box.tag) or kinds[box.parent]
    blocks = [Block(block.text, kinds[block.box], block.box.element) for block in layout.blocks]
    return [_columns(function, blocks) for function in functions]


def _columns(function: FeatureFunction, blocks: list["Block"]) -> list[Column]:
    values = function(list(blocks))
    wanted = f"the feature function {function_name(function)} must return"
    try:
        if hasattr(values, "__array__"):  # It comes from numpy, pandas or the like.
            values = values.__array__().tolist()
        rows = [_numbers(value) for value in values] if hasattr(values, "__len__") else []
    except (TypeError, ValueError) as error:
        raise ValueError(f"{wanted} a list or array of numbers: {error}") from error
    widths = set(map(len, rows))
    if len(rows) != len(blocks) or len(widths) != 1 or 0 in widths:
        raise ValueError(
            f"{wanted} a number, or a row of numbers, for each of the {len(blocks)} blocks;"
            f" got {len(rows)} rows of {' or '.join(map(str, sorted(widths))) or 0}"
        )
    if not all(isfinite(number) for row in rows for number in row):
        raise ValueError(f"{wanted} finite numbers")
    return [Column.of(column) for column in zip(*rows, strict=True)]


def _numbers(value: Any) -> list[float]:
    is_row = hasattr(value, "__len__") and not isinstance(value, str)
    return list(map(float, value)) if is_row else [float(value)]
