"""Scores from learned weights of words: those of the class names, and those of the text."""

import numpy as np

from ...lazy import lazy
from ..gravity import LONGEST, SHARES
from .centre import Centre
from .hashing import Floats, Ints
from .outline import Outline, prefix_sums

NEAR, INHERITED, TEXT, EDGES = TABLES = range(4)  # the rows of a model's word weights
CONTAINER_SHARE = 0.7  # what the names of a block's container count for, beside its own
OVERLAP = 0.7  # shrinks a sum of scores, which partly tell the same
LABEL = 30  # characters of a block that add nothing to its weight


class WordScores:
    """Each score is the log-odds that a block is content.

    For each block, `running` is the characters outside links less those inside, and `section` is
    the index of its heading.
    """

    def __init__(
        self, outline: Outline, words: Floats, running: Floats, section: Ints, weights: Floats
    ) -> None:
        self.outline, self.words, self.running, self.section = outline, words, running, section
        self.weights = weights
        names, boxes = outline.names, len(outline.box_starts)
        scale = names.scale
        near_by_owner = names.sums(weights[NEAR].take(names.hashes)) * scale
        near_by_group = np.bincount(outline.group_of_box, near_by_owner[:boxes])
        self.own = near_by_group.take(outline.group_of) * outline.is_alone + near_by_owner[boxes:]
        """By the names of its own box."""
        self.containers = near_by_group.take(outline.containers)
        """By the names of its container, for each level."""
        self.near = self.own + CONTAINER_SHARE * self.containers[0]
        self.by_box = (names.sums(weights[INHERITED].take(names.hashes)) * scale)[:boxes]
        self.inherited = outline.inherited(self.by_box)
        """By the names of all the boxes around it."""
        texts = outline.words
        self.text = texts.sums(weights[TEXT].take(texts.hashes)) * texts.scale

    @lazy
    def group_text(self) -> Floats:
        """For each group, the mean score of its text."""
        sums = prefix_sums(np.array([self.words, self.words * self.text]))
        words, scores = self.outline.group_totals(sums)
        mean: Floats = scores / words
        return mean

    @lazy
    def first_guess(self) -> Floats:
        """A rough probability, from the words alone."""
        odds = 1 + OVERLAP * (self.near + self.text + self.inherited - self.inherited.max())
        guess: Floats = (1 + np.tanh(odds / 2)) / 2
        return guess

    @lazy
    def centre(self) -> Centre:
        """As gravity finds it, with the first guess in place of stopwords and class names."""
        outline = self.outline
        weights = np.minimum(np.maximum(self.running - LABEL, 0), LONGEST) * self.first_guess
        shares = np.multiply.outer(SHARES, weights)
        group = np.bincount(outline.containers.ravel(), shares.ravel()).argmax()
        winner = range(outline.group_starts[group], outline.group_ends[group])
        is_kin = outline.paths == np.bincount(outline.paths, weights).argmax()
        return Centre(outline, weights, winner, int((weights * is_kin).argmax()))
