"""From the model's probabilities to the blocks that are kept."""

from collections.abc import Iterable

import numpy as np

from ..exclusions import data_tables
from .hashing import Floats
from .measures import LIST_ITEM, Measures

LEAST = 0.1  # where no block is likelier than this, the model has found nothing
FOCUS = {"balanced": 1.05, "precision": 1.5, "recall": 0.5}  # scales the page's threshold
SURE = 0.9
HEADING_SHARE = 0.5  # of the threshold: enough for a heading above a kept block


def decide(
    m: Measures, probabilities: Floats, excluded: Iterable[int], focus: str
) -> tuple[list[int], float]:
    """The kept blocks, and the F1 that they are expected to score."""
    is_allowed = np.ones(m.count, bool)
    is_allowed[list(excluded)] = False
    likely = probabilities * is_allowed
    if likely.max() < LEAST:
        return [], 0.0

    # A block raises the expected F1 just when its probability is over half of that F1, so an
    # unsure page, such as a listing, gets a lower threshold than a plain article.
    order = (-likely).argsort()
    expected = (likely * m.words).take(order).cumsum()
    f1 = float((2 * expected / (m.words.take(order).cumsum() + expected[-1])).max())

    _level_parts(m, likely)
    threshold = min(FOCUS[focus] * f1 / 2, likely.max())
    is_kept = likely >= threshold
    is_kept[:-1] |= m.is_heading[:-1] & is_kept[1:] & (likely[:-1] > HEADING_SHARE * threshold)
    return (is_kept & is_allowed).nonzero()[0].tolist(), f1


def _level_parts(m: Measures, likely: Floats) -> None:
    """Give each table and each plain list one probability, since half of one would mislead."""
    lists = [box for box in m.layout.boxes if box.tag in ("ul", "ol")]
    for box in data_tables(m.layout) + lists:
        part = slice(box.start, box.end)
        if likely[part].max() < LEAST or (box.tag != "table" and (m.tag[part] != LIST_ITEM).any()):
            continue
        likely[part] = likely[part] @ m.words[part] / m.words[part].sum()
        # A sentence of the content that ends in a colon promises what follows.
        before = box.start - 1
        if before >= 0 and likely[before] > SURE and m.layout.blocks[before].text[-1] in ":：":
            likely[part] = np.maximum(likely[part], min(likely[before], 2 * likely[box.start]))
