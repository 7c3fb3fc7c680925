"""A layout's structure as arrays, so that sums over containers are differences of prefix sums."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...lazy import lazy
from ...page.blocks import Layout
from .hashing import TABLE_SIZE, Floats, Ints, Strings

LEVELS = 3  # how many containers around a block describe it


class Outline:
    """A wrapper and the one box inside it cover the same blocks, and count as one group."""

    def __init__(self, layout: Layout) -> None:
        boxes, blocks = layout.boxes, layout.blocks
        number = dict(zip(boxes, range(len(boxes)), strict=True))
        self.size = len(blocks)
        self.index = np.arange(self.size)
        self.box_starts = _ints([box.start for box in boxes])
        self.box_ends = _ints([box.end for box in boxes])
        parents = _ints([number[box.parent or box] for box in boxes])
        box_of = _ints([number[block.box] for block in blocks])

        sizes = self.box_ends - self.box_starts
        is_outermost = sizes != sizes.take(parents)
        is_outermost[0] = True
        outermost = is_outermost.nonzero()[0]
        self.group_of_box = is_outermost.cumsum() - 1
        self.group_starts = self.box_starts.take(outermost)
        self.group_ends = self.box_ends.take(outermost)
        self.group_of = self.group_of_box.take(box_of)
        self.is_alone = sizes.take(box_of) == 1
        """For each block: whether its group holds no other."""

        group_parents = self.group_of_box.take(parents.take(outermost))
        levels = [np.where(self.is_alone, group_parents.take(self.group_of), self.group_of)]
        for _ in range(LEVELS - 1):
            levels.append(group_parents.take(levels[-1]))
        self.containers = np.array(levels)
        """For each level from the innermost, and each block: the group that it shares."""

        self.lines = [block.text for block in blocks]
        self.texts = Strings(self.lines)
        self.words = self.texts.words()
        names = [f"{box.tag} {box.classes} {box.labels}" for box in boxes]
        names += [f"{block.inline_tag} {block.inline_classes}" for block in blocks]
        self.names = Strings(names).names()
        """Of each box, and then of the inline element that each block opens with."""

        signatures = self.inherited(self.names.sums(self.names.hashes)[: len(boxes)])
        self.paths = np.sort(signatures).searchsorted(signatures)
        """Equal for blocks that are reached through the same tags and names."""

    @lazy
    def depth(self) -> Floats:
        """For each block, the number of boxes around it."""
        return self.inherited(None)

    @lazy
    def path_starts(self) -> Ints:
        """For each block, the first with the same path."""
        firsts = np.empty(self.size, np.intp)
        firsts[self.paths[::-1]] = self.index[::-1]
        return firsts.take(self.paths)

    @lazy
    def edges(self) -> Ints:
        """For each block, hashes of its first two words and of its first and last bytes."""
        counts, data, edges = self.words.counts, self.texts.bytes, self.texts.edges
        hashes = np.concatenate((self.words.hashes, (0, 0)))
        firsts = counts.cumsum() - counts
        opening = data.take(edges[:-1])
        parts = [
            hashes.take(firsts) * (counts > 0),
            hashes.take(firsts + 1) * (counts > 1) + 1,
            opening * (opening < ord("a")) * np.intp(251) + 2,
            data.take(edges[1:] - 2) * np.intp(241) + 3,
        ]
        edge_hashes: Ints = np.array(parts) & TABLE_SIZE - 1
        return edge_hashes

    def inherited(self, box_values: NDArray[Any] | None) -> Floats:
        """For each block, the sum of the values of all boxes around it."""
        opened = np.bincount(self.box_starts, box_values, self.size + 1)
        closed = np.bincount(self.box_ends, box_values, self.size + 1)
        return (opened - closed).cumsum(dtype=float)[:-1]

    def group_totals(self, sums: Floats) -> Floats:
        """For each row of prefix sums, and each group: the sum over the group's blocks."""
        totals: Floats = sums.take(self.group_ends, -1) - sums.take(self.group_starts, -1)
        return totals

    def path_totals(self, values: NDArray[Any] | None) -> Floats:
        """For each block, the sum over the blocks with the same path; with None, their number."""
        return np.bincount(self.paths, values).take(self.paths).astype(float, copy=False)

    def groups_around(self, start: int, end: int) -> tuple[Ints, Ints, Ints]:
        """The starts and ends of the groups that hold these blocks, from the outermost.

        Third, for each block of the page: how many of those groups hold it too.
        """
        around = ((self.group_starts <= start) & (self.group_ends >= end)).nonzero()[0]
        starts, ends = self.group_starts.take(around), self.group_ends.take(around)
        begun, unended = starts.searchsorted(self.index, "right"), (-ends).searchsorted(-self.index)
        return starts, ends, np.minimum(begun, unended)


def prefix_sums(rows: Floats) -> Floats:
    """For each row: the sum before each block, and last the sum of all."""
    sums = np.zeros((*rows.shape[:-1], rows.shape[-1] + 1))
    rows.cumsum(axis=-1, out=sums[..., 1:])
    return sums


def mean_by(groups: Ints, values: Floats, weights: Floats) -> Floats:
    """For each block, the weighted mean over the blocks with the same number in `groups`."""
    totals = np.bincount(groups, weights * values).take(groups)
    mean: Floats = totals / np.bincount(groups, weights).take(groups)
    return mean


def before(values: NDArray[Any], missing: float) -> NDArray[Any]:
    """For each block, the value of the one before it."""
    return np.concatenate(((missing,), values[:-1]))


def after(values: NDArray[Any], missing: float) -> NDArray[Any]:
    return np.concatenate((values[1:], (missing,)))


def _ints(values: list[int]) -> Ints:
    return np.fromiter(values, np.intp, len(values))
