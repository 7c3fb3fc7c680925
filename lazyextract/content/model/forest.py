# cython: wraparound=False, nonecheck=False
"""Decision trees, evaluated for all the blocks of a page."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import repeat
from math import isfinite
from operator import getitem, itemgetter
from struct import Struct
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
        """Like `evaluate`, but from and to numpy's arrays, as the `Classifier` protocol asks."""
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
        """What `_sum_of_leaves` gives, but far faster where nothing is compiled.

        One long integer has a bit for each block at each node of a level, in all the trees. So a
        few bitwise operations find out which way every block goes on that level.
        """
        size = (len(blocks) + 7) // 8  # The blocks take this many bytes at each node.
        masks, bits = self._masks(rows, count, blocks, size), 8 * size * self.count
        ones, numbers = int.from_bytes(b"\1" * bits), 0
        turns: list[int] = []  # For each level above, the blocks that went right.
        for level, of_nodes in enumerate(self._levels):
            right = int.from_bytes(b"".join(of_nodes(masks)))
            for above in reversed(range(level)):
                first, second = right >> (bits << above), right & (1 << (bits << above)) - 1
                right = first ^ (first ^ second) & turns[above]
            turns.append(int.from_bytes(right.to_bytes(bits // 8) * 2**level))
            numbers |= (int.from_bytes(f"{right:0{bits}b}".encode()) & ones) << level
        reached, leaves = numbers.to_bytes(bits), self._leaves_by_tree
        return [sum(map(getitem, leaves, reached[at :: 8 * size])) for at in range(len(blocks))]

    def _masks(self, rows: array[float], count: int, blocks: range, size: int) -> list[bytes]:
        """For each cut, and then each feature: a bit for each block whose value passes the cut."""
        passed, width = bytearray(), len(self._cuts_by_feature[0])
        for feature, limits in enumerate(self._cuts_by_feature):
            values = rows[feature * count + blocks.start : feature * count + blocks.stop]
            is_constant = values.tobytes() == values[:1].tobytes() * len(values)
            found = bytes(map(bisect_left, repeat(limits), values[:1] if is_constant else values))
            passed += found.ljust(8 * size, found[:1])
        # `at_least[n]` has a bit for each value that passes n cuts or more. It is built from the
        # binary digits of the numbers in `passed`, the lowest first.
        at_least = [-1]
        for digit in range(width.bit_length()):
            table = (b"0" * 2**digit + b"1" * 2**digit) * (128 >> digit)
            has_digit = int(passed.translate(table), 2)
            at_least = [x | has_digit for x in at_least] + [x & has_digit for x in at_least]
        split = Struct(f"{size}s" * self.features).unpack
        masks: list[bytes] = []
        for bits in at_least[1 : width + 1]:
            masks += split(bits.to_bytes(size * self.features))
        return masks

    @lazy
    def _cuts_by_feature(self) -> list[list[float]]:
        return self.arrays["cuts"].rows()

    @lazy
    def _levels(self) -> list[Callable[[Sequence[bytes]], Sequence[bytes]]]:
        """For each level, a function that picks the masks of its nodes."""
        nodes, width = self.arrays["nodes"], len(self._cuts_by_feature[0])
        picks = [at % width * self.features + at // width for at in nodes.values]
        depth = nodes.shape[0].bit_length()
        levels = [
            picks[self.count * (2**n - 1) : self.count * (2 * 2**n - 1)] for n in range(depth)
        ]
        # For a single node, only a slice gives a tuple.
        return [
            itemgetter(*level) if level[1:] else itemgetter(slice(level[0], level[0] + 1))
            for level in levels
        ]

    @lazy
    def _leaves_by_tree(self) -> list[list[float]]:
        return self.arrays["leaves"].rows()


def _sum_of_leaves(
    tested: array[int],
    cuts: array[float],
    leaves: array[float],
    trees: int,
    rows: array[float],
    count: int,
) -> Column:
    """Sum each block's leaves. All blocks descend together, so the CPU can overlap the steps."""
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
