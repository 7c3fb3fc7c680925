"""Decides from the model's probabilities which blocks are kept."""

from collections import Counter
from collections.abc import Collection, Iterator

from ...elements.tables import data_tables
from ...page.blocks import Box
from ...page.runs import outwards
from ..block_kinds import is_row_of_tabs, switches_panels
from ..draft import Draft
from ..exclusions import Reason
from ..posts import PostBlocks, find_discussion
from .columns import Column
from .measures import NAMED, Measures

LEAST = 0.1  # Where no block is likelier than this, the model has found nothing.
LIKELY = 0.35  # A block is likely when it scores this share of the best block's probability.
LOWEST, RISE = 0.15, 0.34  # The threshold is LOWEST + RISE * the square of the expected F1.
MOST_WORDS = 50  # A longer block counts as this many words, or one block could set the threshold.
FOCUS = {"balanced": 1.0, "precision": 1.5, "recall": 0.5}  # Each scales the page's threshold.
# A table or a list needs this share of the threshold, given none, one or both of two good signs.
# One is that it stands between kept blocks. The other is header cells, or else a colon or a
# kept heading in front of it.
NEEDED_SHARES = (1.0, 0.6, 0.0)
MOST_DROPPED = 0.25  # No table or list is dropped whole if that cuts this share of the content.
SURE = 0.85  # A colon in front of a list is a good sign only if its block is likelier than this.
HEADING_REACH = 2  # This many blocks, such as a caption, may part a heading from its kept text.
LEAST_HEADING = 0.1  # A heading needs this probability to stay above kept text.
LONE_HEADING = 0.8  # A heading needs this probability to stay above dropped text.
LABEL_WORDS = 12  # A longer block is no label.
MOST_TABS = 20  # A box with more blocks is no row of tabs.
LEAST_TITLE = 0.1  # A card's title needs this probability to stay above the card's kept text.
# A title's markup must occur FEWEST_CARDS times. Its card has at most CARD_BLOCKS blocks, and lies
# at most CARD_DEPTH elements above it.
FEWEST_CARDS, CARD_BLOCKS, CARD_DEPTH = 2, 6, 4
PARAGRAPH = 15  # A paragraph has more words than this outside links.
# A block needs only ALIKE of the threshold if over USUAL of the text with its markup is kept.
ALIKE, USUAL = 0.5, 0.3
LEAST_NOTICE = 0.5  # A block that looks like a notice or small print needs this probability.
LEAST_MESSAGE = 0.5  # A line between messages suggests a missed one if it is likelier than this.
MISSED_SHARE = 0.5  # Such lines matter only if they have this share of the messages' words.
ECHO = 0.5  # A block is a quotation if this share of it is said earlier on the page.
_ITEM_TAGS = frozenset(("li", "dt", "dd", "pre"))


def likely_blocks(probabilities: list[float]) -> list[int]:
    least = LIKELY * (max(probabilities) or 1)
    return [index for index, value in enumerate(probabilities) if value >= least]


def missed_messages(m: Measures, probabilities: list[float], excluded: dict[int, str]) -> list[int]:
    """The lines between a thread's messages, if their likely prose suggests missed messages."""
    posts = find_discussion(m.page).posts
    # A forum's notices stand above the posts, and its other threads below them.
    among = range(posts[0].start, posts[-1].end) if posts else ()
    frames = [index for index in among if excluded.get(index) == Reason.AROUND_POST]
    if not (likely := {index for index in frames if probabilities[index] > LEAST_MESSAGE}):
        return []
    quoted = {index for post in posts for index in post.quoted}
    is_new = (m.outline.words.share_said_earlier() < ECHO) * (m.names["signature"] < NAMED)
    found = [index for index in frames if is_new[index] and index not in quoted]
    messages = (m.posts[0] > 1) * m.words
    if (messages * Column.of(probabilities)).sum() > LEAST_MESSAGE * messages.sum():
        signatures = _paths_of_signatures(m, posts)
        found = [index for index in found if m.outline.paths[index] not in signatures]
    prose = sum(m.prose[index] for index in found if index in likely)
    return found if prose > MISSED_SHARE * messages.sum() else []


def _paths_of_signatures(m: Measures, posts: list[PostBlocks]) -> set[float]:
    """The paths that most posts have, but no message. This assumes that the messages are right."""
    paths = m.outline.paths
    counts = Counter(path for p in posts for path in {paths[i] for i in range(p.start, p.end)})
    usual = {path for path, count in counts.items() if count > max(1, len(posts) / 2)}
    return usual - {paths[index] for post in posts for index in post.body}


def decide(
    m: Measures, draft: Draft, probabilities: list[float], excluded: Collection[int], focus: str
) -> tuple[list[int], float, float]:
    """Return the kept blocks, the F1 that they are expected to score, and the threshold."""
    likely = probabilities.copy()
    for index in excluded:
        likely[index] = 0
    if (highest := max(likely)) < LEAST:
        return [], 0.0, LEAST

    # In theory, a block raises the expected F1 just when its probability is over half of that F1.
    # So an unsure page, such as a listing, gets a lower threshold than a plain article.
    ranked = sorted(range(m.count), key=likely.__getitem__, reverse=True)
    order, own, sizes = Column.of(ranked), Column.of(likely), m.words.at_most(MOST_WORDS)
    found = (own * sizes).take(order).prefix_sums()
    f1 = (found * 2 / (sizes.take(order).prefix_sums() + found[-1])).max()
    threshold = min(FOCUS[focus] * (LOWEST + RISE * f1**2), highest)

    # On an unsure page the model underrates short lines, such as prices, so those are raised.
    is_kept = [value >= threshold for value in (own * (m.prose.equals(0) * (1 - f1) + 1)).tolist()]
    for index, reason in m.findings.items():
        # The low threshold of an unsure page is meant for a listing's stories, not for notices.
        if reason != Reason.OTHER_STORY and likely[index] < min(LEAST_NOTICE, highest):
            is_kept[index] = False
        likely[index] *= is_kept[index]  # A zero stops the later steps from restoring the block.
    _keep_alike(m, Column.of(likely) > threshold * ALIKE, is_kept)
    support = (own * m.words).prefix_sums() / threshold
    _keep_tables_and_lists_whole(m, draft, likely, support, is_kept)
    for index in excluded:
        is_kept[index] = False
    _keep_labels_with_their_text(m, likely, is_kept)
    _keep_headings_with_their_text(m, likely, is_kept)
    return [i for i, kept in enumerate(is_kept) if kept and i not in excluded], f1, threshold


def _keep_alike(m: Measures, is_plausible: Column, is_kept: list[bool]) -> None:
    """Keep a doubtful block if much of the text with the same markup is kept.

    It must be a paragraph, a part of a card, or a line that leads into kept text.
    """
    kept = Column.of(is_kept)
    is_usual = m.by_path(kept * m.words) > m.path_words * USUAL
    may_belong = (m.prose > PARAGRAPH) + m.cards.counts + kept.shifted(1, 0)
    for index in (is_usual * is_plausible * may_belong).nonzero():
        is_kept[index] = True


def _keep_labels_with_their_text(m: Measures, likely: list[float], is_kept: list[bool]) -> None:
    """Keep a term, a card's title or the labels of tabs where the text after them is kept."""
    kept = Column.of(is_kept)
    for index in ((1 - kept) * kept.shifted(1, 0)).nonzero():
        while index > m.start and not is_kept[index] and _is_label(m, index, likely[index]):
            is_kept[index] = True
            index -= 1


def _is_label(m: Measures, index: int, probability: float) -> bool:
    box = m.blocks[index].box
    if not probability or (m.words[index] > LABEL_WORDS and box.tag != "dt"):
        return False
    if any(outer.tag in ("dt", "summary") or _is_tabs(m, outer) for outer in outwards(box, 3)):
        return True
    if switches_panels(m.blocks[index]):
        return True
    if probability < LEAST_TITLE or m.path_blocks[index] < FEWEST_CARDS:
        return False
    # Titles and their texts may alternate in one box, with nothing to mark each pair.
    paths = m.outline.paths
    twins = [paths[other] for other in (index - 2, index + 2) if 0 <= other < m.count]
    if paths[index] in twins and paths[index - 1] != paths[index] != paths[index + 1]:
        return True
    # A card's title opens a small element that holds the next block too. It may be a link.
    nodes, after = m.layout.nodes, m.blocks[index + 1].box.node
    around = [box.node, *nodes.ancestors(box.node, CARD_DEPTH)]
    card = next((node for node in around if nodes.holds(node, after)), 0)
    others = [m.blocks[index - 1], *m.blocks[index + CARD_BLOCKS : index + CARD_BLOCKS + 1]]
    return not any(nodes.holds(card, block.box.node) for block in others)


def _is_tabs(m: Measures, box: Box) -> bool:
    """Whether a box holds the labels of tabs, and not their panels too."""
    if not is_row_of_tabs(box) or box.end - box.start > MOST_TABS:
        return False
    return m.words.part(box.start, box.end).max() <= LABEL_WORDS


def _keep_tables_and_lists_whole(
    m: Measures, draft: Draft, likely: list[float], support: Column, is_kept: list[bool]
) -> None:
    """Keep or drop each table, list and code block as a whole, since half of one would mislead."""
    first, last = is_kept.index(True), m.count - 1 - is_kept[::-1].index(True)
    kept_words = (Column.of(is_kept) * m.words).prefix_sums()
    for box, has_header in _wholes(draft, first, last):
        start, end = box.start, box.end
        share = (support[end] - support[start]) / (m.sums.words[end] - m.sums.words[start]) + 1e-9
        keeps = share >= 1
        if not keeps and start > first:
            has_colon = likely[start - 1] > SURE and draft.blocks[start - 1].text[-1] in ":："
            is_promised = has_colon or (m.is_heading[start - 1] > 0 and is_kept[start - 1])
            is_enclosed = any(is_kept[max(start - 2, 0) : start]) and any(is_kept[end : end + 2])
            signs = int(is_enclosed) + int(is_promised or has_header)
            keeps = box.tag == "pre" or share >= NEEDED_SHARES[signs]
        if keeps or kept_words[end] - kept_words[start] < MOST_DROPPED * kept_words[-1]:
            is_kept[start:end] = [keeps] * (end - start)


def _wholes(draft: Draft, first: int, last: int) -> Iterator[tuple[Box, bool]]:
    """The outermost tables, lists and code near the kept blocks, and whether each has a header."""
    boxes = draft.tagged(("table", "ul", "ol", "dl", "pre"))
    near = [box for box in boxes if box.start <= last + 1 and box.end >= first]
    grids = {box for box in near if box.tag == "table"}
    found = data_tables(draft.layout, grids.__contains__) if grids else []
    tables = {table.box: table.has_header for table in found}
    end = 0
    for box in near:
        # A list of cards or posts is not one whole, since each item has parts that differ.
        tags = (block.box.tag for block in draft.blocks[box.start : box.end])
        if box.start >= end and (box in tables or _ITEM_TAGS.issuperset(tags)):
            end = box.end
            yield box, tables.get(box, False)


def _keep_headings_with_their_text(m: Measures, likely: list[float], kept: list[bool]) -> None:
    """Keep or drop each heading with its text. Go backwards, since one may introduce another."""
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
            kept[index] = fits and likely[index] > LEAST_HEADING
        following = index
