"""Features from learned weights of words: those of the class names, and those of the text."""

import numpy as np

from .features import Rows
from .hashing import Floats, Ints
from .outline import Outline, prefix_sums

NEAR, INHERITED, TEXT, EDGES = TABLES = range(4)  # the rows of a model's word weights
CONTAINER_SHARE = 0.7  # what the names of a block's container count for, beside its own


def word_rows(outline: Outline, words: Floats, section: Ints, weights: Floats) -> Rows:
    """`words` and `section` are those of the page's `Measures`."""
    names, boxes = outline.names, len(outline.box_starts)
    scale = names.scale
    near_by_owner = names.sums(weights[NEAR].take(names.hashes)) * scale
    near_by_group = np.bincount(outline.group_of_box, near_by_owner[:boxes])
    own = near_by_group.take(outline.group_of) * outline.is_alone + near_by_owner[boxes:]
    around = near_by_group.take(outline.containers)
    near = own + CONTAINER_SHARE * around[0]

    by_box = (names.sums(weights[INHERITED].take(names.hashes)) * scale)[:boxes]
    inherited = outline.inherited(by_box)

    text = outline.words.sums(weights[TEXT].take(outline.words.hashes)) * outline.words.scale
    weighted = words * text
    group_words, group_text = outline.group_totals(prefix_sums(np.array([words, weighted])))
    padded = np.zeros((2, outline.size + 2))
    padded[:, 1:-1] = near, text
    return [
        *(near, own, *around),
        *(inherited, inherited - inherited.max(), inherited - inherited @ words / words.sum()),
        *np.bincount(outline.group_of_box, by_box).take(outline.containers[:2]),
        outline.inherited(np.minimum(by_box, 0)),
        *(text, text.take(section), np.full(outline.size, group_text[0] / group_words[0])),
        *(group_text / group_words).take(outline.containers[:2]),
        outline.path_totals(weighted) / outline.path_totals(words),
        weights[EDGES].take(outline.edges).sum(axis=0),
        *padded[:, :-2],
        *padded[:, 2:],
    ]
