"""From the model's probabilities to the blocks that are kept."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ...page.blocks import Box
from ...page.tables import data_tables
from .hashing import Floats
from .measures import Measures

LEAST = 0.1  # where no block is likelier than this, the model has found nothing
FOCUS = {"balanced": 1.05, "precision": 1.5, "recall": 0.5}  # scales the page's threshold
_ITEM_TAGS = ("li", "dt", "dd", "pre")
# Of the threshold, what a table or list needs with none, one or both of two good signs: it stands
# between kept blocks; it has header cells, or a colon introduces it.
NEEDED_SHARES = (1.0, 0.6, 0.0)
SURE = 0.85  # a block this likely may vouch for the list that it introduces


def decide(
    m: Measures, probabilities: Floats, excluded: Iterable[int], focus: str
) -> tuple[list[int], float]:
    """The kept blocks, and the F1 that they are expected to score."""
    is_allowed = np.ones(m.count, bool)
    is_allowed[list(excluded)] = False
    likely = probabilities * is_allowed
    if (highest := likely.max()) < LEAST:
        return [], 0.0

    # A block raises the expected F1 just when its probability is over half of that F1, so an
    # unsure page, such as a listing, gets a lower threshold than a plain article.
    order = (-likely).argsort()
    expected = (likely * m.words).take(order).cumsum()
    f1 = float((2 * expected / (m.words.take(order).cumsum() + expected[-1])).max())
    threshold = min(FOCUS[focus] * f1 / 2, highest)

    is_kept = likely >= threshold
    _settle_wholes(m, likely, threshold, is_kept)
    is_inner_heading = m.is_heading[1:-1] & is_kept[:-2] & is_kept[2:]
    is_kept[1:-1] |= is_inner_heading & (m.link_density[1:-1] < 0.5) & (likely[1:-1] > LEAST)
    return (is_kept & is_allowed).nonzero()[0].tolist(), f1


def _settle_wholes(
    m: Measures, likely: Floats, threshold: float, is_kept: NDArray[np.bool_]
) -> None:
    """Keep or drop each table, list and listing as a whole, since half of one would mislead."""
    blocks = m.layout.blocks
    first, last = map(int, is_kept.nonzero()[0][[0, -1]])

    def is_near(box: Box) -> bool:
        return box.start <= last + 1 and box.end >= first

    tables: dict[Box, bool] = {
        table.box: table.has_header for table in data_tables(m.layout, is_near)
    }
    others = [
        box for box in m.layout.boxes if box.tag in ("ul", "ol", "dl", "pre") and is_near(box)
    ]
    for box in (*tables, *others):
        start, end = box.start, box.end
        if box not in tables and any(b.box.tag not in _ITEM_TAGS for b in blocks[start:end]):
            continue  # a list of cards or posts, each with parts that differ
        words = m.words[start:end]
        share = 1 + (likely[start:end] / threshold - 1) @ words / words.sum()
        if share >= 1 or start <= first:
            is_kept[start:end] = share >= 1
            continue
        is_promised = likely[start - 1] > SURE and blocks[start - 1].text[-1] in ":："
        is_enclosed = is_kept[max(start - 2, 0) : start].any() and is_kept[end : end + 2].any()
        signs = int(is_enclosed) + int(is_promised or tables.get(box, False))
        is_kept[start:end] = box.tag == "pre" or share >= NEEDED_SHARES[signs]
