"""Scores blocks by the learned weights of their words, and finds where the best ones gather."""

from __future__ import annotations

from array import array

from ...lazy import lazy
from ..gravity import LONGEST, SHARES
from .columns import NOTHING, Column
from .outline import Outline

# A model's word weights have four tables: for the names of a block's own box and container, for the
# names of all the boxes around it, for its text, and for how its text begins and ends.
NEAR, INHERITED, TEXT, EDGES = TABLES = range(4)
CONTAINER_SHARE = 0.7  # The names of a block's container count this much beside its own.
OVERLAP = 0.7  # A sum of scores is shrunk by this factor, because the scores overlap.
LABEL = 30  # A block's first characters, up to this many, add no weight, so a label has none.


class Centre:
    """Where the content gathers: the heaviest container (`winner`), and the `best` block.

    The methods say how each block stands in relation to those two.
    """

    def __init__(self, outline: Outline, weights: Column, winner: range, best: int) -> None:
        self.outline, self.weights, self.best = outline, weights, best
        self.start, self.end = winner.start, winner.stop
        self.sums = weights.prefix_sums()
        self.total = self.sums[-1] + NOTHING

    @lazy
    def group_shares(self) -> Column:
        """Each group's share of all the weight."""
        return self.outline.group_totals(self.sums) / self.total

    @lazy
    def path_weights(self) -> Column:
        return self.weights.totals_by(self.outline.paths)

    @lazy
    def shared_depth(self) -> Column:
        """The number of boxes that hold both a block and the best one."""
        outline = self.outline
        holds_best = (outline.box_starts < self.best + 1) * (outline.box_ends > self.best)
        return outline.inherited(holds_best)

    @lazy
    def is_kin(self) -> Column:
        """Whether a block's boxes have the same tags and names as those of the best block."""
        return self.outline.paths.equals(self.outline.paths[self.best])

    @lazy
    def kin_so_far(self) -> Column:
        return self.is_kin.prefix_sums().part(1, self.outline.size + 1)

    def distance(self) -> Column:
        """How many blocks each block lies outside the winner. It is negative before the winner."""
        index = self.outline.index
        return index - index.at_least(self.start).at_most(self.end - 1)

    def climb(self) -> Column:
        """The number of groups up from the winner to the first that holds the block."""
        starts, _, shared = self.outline.groups_around(self.start, self.end)
        return len(starts) - shared


class WordScores:
    """The scores that a model's word weights give each block, as log-odds that it is content.

    For each block, `running` is the characters outside links less those inside, and `section` is
    the index of its heading.
    """

    def __init__(
        self,
        outline: Outline,
        words: Column,
        running: Column,
        section: Column,
        weights: array[float],
    ) -> None:
        self.outline, self.words, self.running, self.section = outline, words, running, section
        self.weights = weights
        names, boxes = outline.names, outline.boxes
        near_by_owner = names.scores(weights, NEAR)
        near_by_group = near_by_owner.part(0, boxes).sums_by(outline.group_of_box, outline.groups)
        inline = near_by_owner.part(boxes, names.size)
        self.own = near_by_group.take(outline.group_of) * outline.is_alone + inline
        """The score of the names of the block's own box."""
        self.containers = [near_by_group.take(groups) for groups in outline.containers]
        """The score of the names of its container, for each level."""
        self.near = self.own + self.containers[0] * CONTAINER_SHARE
        self.by_box = names.scores(weights, INHERITED).part(0, boxes)
        self.inherited = outline.inherited(self.by_box)
        """The score of the names of all the boxes around it."""
        self.text = outline.words.scores(weights, TEXT)

    def edges(self) -> Column:
        """The score of how each block begins and ends."""
        return self.outline.words.edge_scores(self.weights, EDGES)

    def mean_by(self, groups: Column, values: Column) -> Column:
        """For each block, the mean over the blocks of its group, weighted by their words."""
        return (self.words * values).totals_by(groups) / self.words.totals_by(groups)

    @lazy
    def group_names(self) -> Column:
        """For each group, what its boxes add to `inherited`."""
        return self.by_box.sums_by(self.outline.group_of_box, self.outline.groups)

    @lazy
    def group_text(self) -> Column:
        """For each group, the mean score of its text."""
        scores = self.outline.group_totals((self.words * self.text).prefix_sums())
        return scores / self.outline.group_totals(self.words.prefix_sums())

    @lazy
    def first_guess(self) -> Column:
        """A rough probability, from the words alone."""
        odds = (self.near + self.text + self.inherited - self.inherited.max()) * OVERLAP + 1
        return odds.logistic()

    @lazy
    def centre(self) -> Centre:
        """The heaviest container as in gravity.py, but with blocks weighed by `first_guess`."""
        outline = self.outline
        weights = (self.running - LABEL).at_least(0).at_most(LONGEST) * self.first_guess
        totals = Column(outline.groups)
        for share, groups in zip(SHARES, outline.containers, strict=True):
            totals += (weights * share).sums_by(groups, outline.groups)
        group = totals.argmax()
        winner = range(int(outline.group_starts[group]), int(outline.group_ends[group]))
        is_kin = outline.paths.equals(weights.sums_by(outline.paths, outline.size).argmax())
        return Centre(outline, weights, winner, (weights * is_kin).argmax())
