"""Features that users compute with functions of their own."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ...page.blocks import Box, Layout
from ...page.roles import HEADINGS
from ...records import Block
from .hashing import Floats

FeatureFunction: TypeAlias = Callable[[list[Block]], ArrayLike]
"""From all the blocks of a page to a number for each, or a row of numbers for each."""

_KINDS = {"pre": "code", "li": "list_item", "blockquote": "quote"}
_KINDS |= dict.fromkeys(HEADINGS, "heading") | dict.fromkeys(("td", "th"), "table_cell")


def function_name(function: FeatureFunction) -> str:
    return getattr(function, "__name__", type(function).__name__)


def own_rows(functions: Sequence[FeatureFunction], layout: Layout) -> list[Floats]:
    """For each function: a row for each of its features, and a column for each block."""
    if not functions:
        return []
    kinds: dict[Box | None, str] = {None: "paragraph"}
    for box in layout.boxes:
        kinds[box] = _KINDS.get(box.tag) or kinds[box.parent]
    blocks = [Block(block.text, kinds[block.box], block.box.element) for block in layout.blocks]
    return [_rows(function, blocks) for function in functions]


def _rows(function: FeatureFunction, blocks: list[Block]) -> Floats:
    values = function(list(blocks))
    wanted = f"the feature function {function_name(function)} must return"
    try:
        table = np.asarray(values, np.float32)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{wanted} a list or array of numbers: {error}") from error
    if table.ndim not in (1, 2) or len(table) != len(blocks) or not table.size:
        raise ValueError(
            f"{wanted} a number, or a row of numbers, for each of the {len(blocks)} blocks;"
            f" got the shape {table.shape}"
        )
    if not np.isfinite(table).all():
        raise ValueError(f"{wanted} finite numbers")
    return table.reshape(len(blocks), -1).T
