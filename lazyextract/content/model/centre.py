"""Where a page's weighty paragraphs gather, and how each block stands to that place."""

import numpy as np

from ...lazy import lazy
from .hashing import Floats, Ints
from .outline import Outline, prefix_sums

NOTHING = 1e-6  # added to a total, so that it can always be divided by


class Centre:
    """From a weight for each block, the blocks of the `winner` container, and the `best` block."""

    def __init__(self, outline: Outline, weights: Floats, winner: range, best: int) -> None:
        self.outline, self.weights, self.best = outline, weights, best
        self.start, self.end = winner.start, winner.stop
        self.sums = prefix_sums(weights)
        self.total = float(self.sums[-1]) + NOTHING

    @lazy
    def container_shares(self) -> Floats:
        """For each level and block: its container's share of all the weight."""
        return (self.outline.group_totals(self.sums) / self.total).take(self.outline.containers)

    @lazy
    def path_weights(self) -> Floats:
        return self.outline.path_totals(self.weights)

    @lazy
    def shared_depth(self) -> Floats:
        """The number of boxes that hold both a block and the best one."""
        outline = self.outline
        return outline.inherited((outline.box_starts <= self.best) & (outline.box_ends > self.best))

    @lazy
    def is_kin(self) -> Floats:
        """Whether a block has the path of the best one."""
        is_kin: Floats = self.outline.paths == self.outline.paths[self.best]
        return is_kin

    @lazy
    def kin_so_far(self) -> Floats:
        return self.is_kin.cumsum()

    def distance(self) -> Ints:
        """In blocks from the winner: below zero before it."""
        index = self.outline.index
        return index - np.minimum(np.maximum(index, self.start), self.end - 1)

    def climb(self) -> Ints:
        """The groups up from the winner to the first that holds the block."""
        starts, _, shared = self.outline.groups_around(self.start, self.end)
        return len(starts) - shared
