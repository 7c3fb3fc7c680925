"""From the model's probabilities to the blocks that are kept."""

from collections.abc import Collection, Iterator

from ...elements.tables import data_tables
from ...page import vocabulary as kind
from ...page.blocks import Box
from ..draft import Draft
from .columns import Column
from .measures import Measures

LEAST = 0.1  # where no block is likelier than this, the model has found nothing
FOCUS = {"balanced": 1.0, "precision": 1.5, "recall": 0.5}  # scales the page's threshold
_ITEM_TAGS = ("li", "dt", "dd", "pre")
# Of the threshold, what a table or list needs with none, one or both of two good signs: it stands
# between kept blocks; it has header cells, or a colon introduces it.
NEEDED_SHARES = (1.0, 0.6, 0.0)
SURE = 0.85  # a block this likely may vouch for the list that it introduces
LIKELY = 0.35  # A block is likely when it scores this share of the best block's probability.
HEADING_REACH = 2  # blocks, such as a picture's caption, between a heading and its kept text
# What a heading must score to stay above kept text, and above none.
INTRODUCING_HEADING, LONE_HEADING = 0.05, 0.7
LONGEST_CELL = 300  # characters in an infobox


def likely_blocks(probabilities: list[float]) -> list[int]:
    least = LIKELY * (max(probabilities) or 1)
    return [index for index, value in enumerate(probabilities) if value >= least]


def decide(
    m: Measures, draft: Draft, probabilities: list[float], excluded: Collection[int], focus: str
) -> tuple[list[int], float, float]:
    """The kept blocks, the F1 that they are expected to score, and the threshold."""
    likely = probabilities.copy()
    for index in excluded:
        likely[index] = 0
    if (highest := max(likely)) < LEAST:
        return [], 0.0, LEAST

    # A block raises the expected F1 just when its probability is over half of that F1, so an
    # unsure page, such as a listing, gets a lower threshold than a plain article.
    ranked = sorted(range(m.count), key=likely.__getitem__, reverse=True)
    order = Column.of(ranked)
    expected = Column.of(likely) * m.words
    found = expected.take(order).prefix_sums()
    f1 = (found * 2 / (m.words.take(order).prefix_sums() + found[-1])).max()
    threshold = min(FOCUS[focus] * f1 / 2, highest)

    is_kept = [value >= threshold for value in likely]
    _keep_tables_and_lists_whole(m, draft, likely, expected.prefix_sums() / threshold, is_kept)
    for index in excluded:
        is_kept[index] = False
    _keep_headings_with_their_text(m, likely, is_kept)
    return [i for i, kept in enumerate(is_kept) if kept and i not in excluded], f1, threshold


def _keep_tables_and_lists_whole(
    m: Measures, draft: Draft, likely: list[float], support: Column, is_kept: list[bool]
) -> None:
    """Keep or drop each table, list and code block as a whole, since half of one would mislead."""
    first, last = is_kept.index(True), m.count - 1 - is_kept[::-1].index(True)
    for box, has_header in _wholes(draft, first, last):
        start, end = box.start, box.end
        share = (support[end] - support[start]) / (m.sums.words[end] - m.sums.words[start]) + 1e-9
        keeps = share >= 1
        if not keeps and start > first:
            is_promised = likely[start - 1] > SURE and draft.blocks[start - 1].text[-1] in ":："
            is_enclosed = any(is_kept[max(start - 2, 0) : start]) and any(is_kept[end : end + 2])
            signs = int(is_enclosed) + int(is_promised or has_header)
            keeps = box.tag == "pre" or share >= NEEDED_SHARES[signs]
        is_kept[start:end] = [keeps] * (end - start)


def _wholes(draft: Draft, first: int, last: int) -> Iterator[tuple[Box, bool]]:
    """The outermost ones near the kept blocks, and whether each has header cells."""
    blocks = draft.blocks
    boxes = draft.tagged(("table", "ul", "ol", "dl", "pre"))
    near = [box for box in boxes if box.start <= last + 1 and box.end >= first]
    grids = {box for box in near if box.tag == "table"}
    found = data_tables(draft.layout, grids.__contains__) if grids else []
    tables = {table.box: table.has_header for table in found}
    others = (box for box in near if box in grids and box not in tables)
    infoboxes = [box for box in others if box.element.find(".//th") is not None]
    for box in (*infoboxes, *draft.named(kind.CALLOUT)):
        is_brief = all(len(block.text) < LONGEST_CELL for block in blocks[box.start : box.end])
        if is_brief and not draft.holds_headline(box):
            tables.setdefault(box, False)
    end = 0
    for box in sorted([*tables, *near], key=lambda box: (box.start, -box.end)):
        # Not a list of cards or posts, each with parts that differ.
        if box.start >= end and (
            box in tables or all(b.box.tag in _ITEM_TAGS for b in blocks[box.start : box.end])
        ):
            end = box.end
            yield box, tables.get(box, False)


def _keep_headings_with_their_text(m: Measures, likely: list[float], kept: list[bool]) -> None:
    """A heading goes with what it introduces. From the last, so that one can introduce another."""
    headings, tags, paths = m.is_heading.nonzero(), m.tag, m.outline.paths
    kept_paths = {paths[index] for index in headings if kept[index]}
    following = m.count
    for index in reversed(headings):
        is_parent = following < m.count and tags[following] < tags[index]
        below = kept[index + 1 : following + is_parent]
        is_link = m.link_density[index] > 0.5
        if kept[index]:
            if following > index + 1 and not any(below):
                kept[index] = is_link or likely[index] > LONE_HEADING
        elif any(below[: 1 + HEADING_REACH]) and (m.headline is None or index > m.headline):
            fits = paths[index] in kept_paths or (below[0] and not is_link)
            kept[index] = fits and likely[index] > INTRODUCING_HEADING
        following = index
