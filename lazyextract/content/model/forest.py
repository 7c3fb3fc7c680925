"""Decision trees as plain arrays, evaluated for all trees and blocks at once."""

from dataclasses import dataclass

import numpy as np

from .hashing import Floats, Ints

DEEPEST = 8  # a leaf's number must fit in a byte
_CHUNK = 512  # blocks at a time: more would spill out of the processor's cache


@dataclass(frozen=True, eq=False)
class Forest:
    """Complete trees of one depth, whose nodes share a table of cuts.

    Each block is one bit, so a step down the trees is a few bitwise operations for all of them.
    """

    cuts: Floats
    """For each feature: the few values that it is tested against. A greater one goes right."""
    nodes: Ints
    """For each node and tree: its place in the flat `cuts`. Left children come first."""
    leaves: Floats
    """For each tree: its leaves' values, in that same order."""
    is_boosted: bool
    """Whether the leaves add up to log-odds, and not to a probability."""

    def __str__(self) -> str:
        return f"{len(self.leaves)} trees"

    def probabilities(self, rows: Floats) -> Floats:
        total = self.total(rows).astype(float)
        return (1 + np.tanh(total / 2)) / 2 if self.is_boosted else total

    def is_whole(self, features: int) -> bool:
        nodes, trees = self.nodes.shape
        is_fitting = self.leaves.shape == (trees, nodes + 1) and len(self.cuts) == features
        return is_fitting and bool(np.isfinite(self.leaves).all())

    def total(self, rows: Floats) -> Floats:
        """For each column of features, the sum of the leaves that it reaches."""
        chunks = range(0, rows.shape[1], _CHUNK)
        return np.concatenate([self._total(rows[:, start : start + _CHUNK]) for start in chunks])

    def _total(self, rows: Floats) -> Floats:
        count, trees = rows.shape[1], len(self.leaves)
        padded = np.zeros((len(rows), count + -count % 8), np.float32)
        padded[:, :count] = rows
        passes = padded[:, None] > self.cuts[..., None]
        packed = np.packbits(passes).reshape(self.cuts.size, -1)
        goes_right = packed.take(self.nodes, axis=0).reshape(len(self.nodes), -1)

        present = np.full_like(goes_right[:1], 255)  # for each node of a level: its blocks
        leaf = np.zeros(8 * present.size, np.uint8)
        while (width := len(present)) < self.leaves.shape[1]:
            right = present & goes_right[width - 1 : 2 * width - 1]
            leaf += np.unpackbits(np.bitwise_or.reduce(right)) * np.uint8(width)
            present = np.concatenate((present ^ right, right))
        firsts = np.arange(0, self.leaves.size, self.leaves.shape[1])
        places = leaf.reshape(trees, -1)[:, :count] + firsts[:, None]
        total: Floats = self.leaves.take(places).sum(axis=0)
        return total


@dataclass(frozen=True, eq=False)
class DeepForest:
    """Trees of any shape, such as scikit-learn's. Slower: blocks go down one step at a time."""

    roots: Ints
    children: Ints
    """For each node: the left and the right one, which come later. A leaf has itself for both."""
    tested: Ints
    """For each node: a feature. A value over the node's threshold goes right."""
    thresholds: Floats
    shares: Floats
    """For each node: the share of content among its training blocks."""

    def __str__(self) -> str:
        return f"{len(self.roots)} trees"

    def probabilities(self, rows: Floats) -> Floats:
        blocks = np.arange(rows.shape[1])
        nodes = self.roots[:, None].repeat(len(blocks), axis=1)
        while True:
            goes_right = rows[self.tested[nodes], blocks] > self.thresholds[nodes]
            lower = self.children[nodes, goes_right.astype(np.intp)]
            if (lower == nodes).all():
                mean: Floats = self.shares[nodes].mean(axis=0, dtype=float)
                return mean
            nodes = lower

    def is_whole(self, features: int) -> bool:
        count = len(self.children)
        return bool(
            count == len(self.tested) == len(self.thresholds) == len(self.shares)
            and (self.children >= np.arange(count)[:, None]).all()
            and self.children.max() < count
            and 0 <= self.tested.min() <= self.tested.max() < features
            and np.isfinite(self.shares).all()
        )
