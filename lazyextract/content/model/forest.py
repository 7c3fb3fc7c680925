"""Decision trees as plain arrays, evaluated all at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .hashing import Floats

MOST_LEAVES = 64  # one bit each in a machine word
_CELLS = 250_000  # comparisons made in one go: more would spill out of the processor's cache


@dataclass(frozen=True, eq=False)
class Forest:
    """Every split is tested, and each that goes right rules out the leaves on its left.

    The leftmost leaf that remains is the one that a walk would reach (the QuickScorer method),
    and numpy finds it in a few calls where a walk takes several for each level.
    """

    features: NDArray[np.integer[Any]]
    """For each split and tree: the row of the feature that it tests."""
    thresholds: Floats
    left_leaves: NDArray[np.unsignedinteger[Any]]
    """For each split and tree: one bit for each leaf on its left."""
    leaves: Floats
    """For each tree, its leaves' values from left to right."""

    def total(self, rows: Floats) -> Floats:
        """For each column of features, the sum of the leaves that it reaches."""
        step = max(32, _CELLS // self.features.size)
        chunks = range(0, rows.shape[1], step)
        return np.concatenate([self._total(rows[:, start : start + step]) for start in chunks])

    def _total(self, rows: Floats) -> Floats:
        goes_right = rows.take(self.features, axis=0) > self.thresholds[..., None]
        ruled_out = np.bitwise_or.reduce(goes_right * self.left_leaves[..., None])
        reached = np.bitwise_count(ruled_out & ~(ruled_out + 1))
        firsts = np.arange(0, self.leaves.size, self.leaves.shape[1])
        total: Floats = self.leaves.take(reached + firsts[:, None]).sum(axis=0)
        return total
