# cython: wraparound=False, nonecheck=False
"""Decision trees, evaluated for all the blocks of a page."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from itertools import accumulate, repeat
from math import isfinite
from operator import getitem
from typing import Any

from ...lazy import lazy
from ...source.reader import COMPILED
from ..arrays import Array
from .columns import Column

DEEPEST = 8  # A leaf's number must fit in a byte.
_CHUNK = 512  # Plain Python takes this many blocks at a time, which bounds its memory.


class _Trees:
    """Trees are given, saved and pickled as named arrays, which may be numpy's."""

    arrays: dict[str, Array]

    def __getstate__(self) -> dict[str, Array]:
        return self.arrays

    def __setstate__(self, arrays: dict[str, Any]) -> None:
        self.__init__(**arrays)  # type: ignore[misc]

    def evaluate(self, rows: array[float], count: int) -> Column:
        """Each block's probability, given a flat table with a row for each feature."""
        raise NotImplementedError

    def probabilities(self, rows: Any) -> Any:
        """The same from and to numpy's arrays, as any classifier gives it."""
        import numpy as np

        flat = array("f", np.asarray(rows, np.float32).tobytes())
        return np.array(self.evaluate(flat, rows.shape[1]).tolist())


class Forest(_Trees):
    """Complete trees of one depth.

    `cuts` has, for each feature, the few values that it is tested against; a greater value goes
    right. `nodes` has, for each node and tree, a place in the flat `cuts`. The nodes are listed
    level by level, and on each level all left children come first. `leaves` has each tree's
    values in that same order. If `is_boosted`, they add up to log-odds, and else to a probability.
    """

    def __init__(self, cuts: Any, nodes: Any, leaves: Any, is_boosted: Any) -> None:
        cuts, nodes, leaves = Array.of(cuts), Array.of(nodes), Array.of(leaves)
        self.is_boosted = bool(is_boosted.item if isinstance(is_boosted, Array) else is_boosted)
        boosted = Array((), [self.is_boosted], "b1")
        self.arrays = {"cuts": cuts, "nodes": nodes, "leaves": leaves, "is_boosted": boosted}
        (self.features, cuts_each), (self.count, width) = cuts.shape, leaves.shape
        is_complete = nodes.shape == (width - 1, self.count) and 2**DEEPEST % width == 0
        if not is_complete or min(nodes.values) < 0 or not isfinite(sum(leaves.values)):
            raise ValueError("the arrays do not fit together")
        places = [place for tree in range(self.count) for place in nodes.values[tree :: self.count]]
        self._tested = array("i", [place // cuts_each for place in places])
        self._cuts = array("f", [cuts.values[place] for place in places])
        self._leaves = array("f", leaves.values)

    def __str__(self) -> str:
        return f"{self.count} trees"

    def evaluate(self, rows: array[float], count: int) -> Column:
        if COMPILED:
            totals = _sum_of_leaves(self._tested, self._cuts, self._leaves, self.count, rows, count)
        else:
            chunks = [range(count)[start : start + _CHUNK] for start in range(0, count, _CHUNK)]
            totals = Column.of([x for chunk in chunks for x in self._sums(rows, count, chunk)])
        return totals.logistic() if self.is_boosted else totals

    def _sums(self, rows: array[float], count: int, blocks: range) -> list[float]:
        """What `_sum_of_leaves` gives, at a seventh of its cost where nothing is compiled.

        Each block is one byte of a long integer, so that one bitwise operation serves them all.
        """
        cuts, leaves, tests = self._tables
        passed = []
        for feature, limits in enumerate(cuts):
            values = rows[feature * count + blocks.start : feature * count + blocks.stop]
            passed.append(bytes(map(bisect_left, repeat(limits), values)))
        goes_right = {
            place: int.from_bytes(passed[feature].translate(table))
            for place, feature, table in tests
        }
        # From the leaves up, each node takes the leaf that its left or its right child reaches.
        ones, places = int.from_bytes(b"\1" * len(blocks)), self.arrays["nodes"].values
        reached = [same for leaf in range(len(leaves[0])) for same in [leaf * ones] * self.count]
        while (half := len(reached) // 2) >= self.count:
            level = zip(reached, reached[half:], places[half - self.count :], strict=False)
            reached = [left ^ (left ^ right) & goes_right[place] for left, right, place in level]
        numbers, step = b"".join([leaf.to_bytes(len(blocks)) for leaf in reached]), len(blocks)
        # From Python 3.12 on, `sum` would round differently from C.
        return [[*accumulate(map(getitem, leaves, numbers[at::step]))][-1] for at in range(step)]

    @lazy
    def _tables(self) -> tuple[list[list[float]], list[list[float]], list[tuple[int, int, bytes]]]:
        """Each feature's cuts, each tree's leaves, and the tests that the trees make.

        A test is a place in the flat cuts, its feature, and a table that turns the number of cuts
        which a value passes into a byte of ones if it goes right.
        """
        cuts, width = self.arrays["cuts"].rows(), self.arrays["cuts"].shape[1]
        tables = [bytes(cut + 1).ljust(256, b"\xff") for cut in range(width)]
        tests = [(at, at // width, tables[at % width]) for at in set(self.arrays["nodes"].values)]
        return cuts, self.arrays["leaves"].rows(), tests


def _sum_of_leaves(
    tested: array[int],
    cuts: array[float],
    leaves: array[float],
    trees: int,
    rows: array[float],
    count: int,
) -> Column:
    """All blocks take each step together, since the processor can then overlap their steps."""
    result, places = Column(count), array("i", bytes(4 * count))
    totals, size = result.values, len(leaves) // trees
    for tree in range(trees):
        width = 1
        while width < size:
            level = tree * (size - 1) + width - 1
            for block in range(count):
                node = level + places[block]
                places[block] += width * (rows[tested[node] * count + block] > cuts[node])
            width *= 2
        for block in range(count):
            totals[block] += leaves[tree * size + places[block]]
            places[block] = 0
    return result


class DeepForest(_Trees):
    """Trees of any shape, such as scikit-learn's.

    `roots` has each tree's first node. `children` has each node's left and right child, which come
    later; a leaf has itself for both. A block goes right if its value of the feature `tested` is
    over the node's threshold. `shares` has the share of content among a node's training blocks.
    """

    def __init__(
        self, roots: Any, children: Any, tested: Any, thresholds: Any, shares: Any
    ) -> None:
        given = {"roots": roots, "children": children, "tested": tested}
        given |= {"thresholds": thresholds, "shares": shares}
        self.arrays = {name: Array.of(value) for name, value in given.items()}
        roots, children, tested, thresholds, shares = [a.values for a in self.arrays.values()]
        size, self.features = len(tested), max(tested) + 1
        if not (
            len(children) == 2 * size == 2 * len(thresholds) == 2 * len(shares)
            and all([place // 2 <= child < size for place, child in enumerate(children)])
            and 0 <= min(roots) <= max(roots) < size
            and min(tested) >= 0
            and isfinite(sum(shares))
        ):
            raise ValueError("the arrays do not fit together")
        self._roots, self._children = list(roots), array("q", children)
        self._tested, self._thresholds = array("q", tested), array("d", thresholds)
        self._shares = array("d", shares)

    def __str__(self) -> str:
        return f"{len(self._roots)} trees"

    def evaluate(self, rows: array[float], count: int) -> Column:
        totals = _sum_of_shares(
            self._roots, self._children, self._tested, self._thresholds, self._shares, rows, count
        )
        return totals / len(self._roots)


def _sum_of_shares(
    roots: list[int],
    children: array[int],
    tested: array[int],
    thresholds: array[float],
    shares: array[float],
    rows: array[float],
    count: int,
) -> Column:
    result = Column(count)
    for root in roots:
        for block in range(count):
            node, lower = -1, root
            while lower != node:
                node = lower
                lower = children[2 * node + (rows[tested[node] * count + block] > thresholds[node])]
            result.values[block] += shares[node]
    return result
