"""Finds a thread's opening message where it has a template of its own, as a question often has."""

from itertools import accumulate

from ...page import vocabulary as kind
from ...page.blocks import Layout, TextBlock, page_layout
from ...page.page import Page
from ..headline import headline_index
from .groups import top_box
from .messages import PostBlocks
from .parts import (
    FRAME,
    LONGEST_BYLINE,
    SENTENCE,
    around,
    box_kinds,
    in_noscript,
    is_byline,
    is_name,
    prose_length,
)

# Of nested boxes, the innermost one that holds this share of their text is the opening message.
_MOST_TEXT = 0.7
_ASIDE = kind.SIDEBAR | kind.WIDGET | kind.MENU | kind.DIALOG | kind.AD


def with_opening(page: Page, replies: list[PostBlocks]) -> list[PostBlocks]:
    """Return the replies, preceded by the opening message if one stands above them."""
    layout, end = page_layout(page), replies[0].start
    blocks, headline = layout.blocks, headline_index(page, layout)
    start = _nearest_signed(layout, end) if headline is None else headline + 1
    lengths = [_message_length(block, start, blocks[end]) for block in blocks[start:end]]
    if not any(lengths):
        return replies
    prose = [0, *accumulate(lengths)]
    sizes = {
        box: prose[box.end - start] - prose[box.start - start]
        for box in layout.boxes
        if start <= box.start and box.end <= end
        if box_kinds(box) & kind.BODY and not box_kinds(box) & FRAME
    }
    bylines = " ".join(b.text for b in blocks[max(0, start - 4) : end] if is_byline(b))
    # If the page's byline is that of the first reply, a short line above it is only a notice.
    names = (block.text for block in blocks[end : replies[0].body[0]] if is_name(block))
    has_byline = bylines and not any(len(name) > 2 and name in bylines for name in names)
    most = max(sizes.values(), default=0)
    if most > max(max(lengths) / 2, SENTENCE // 4 if has_byline else SENTENCE):
        box = [box for box, size in sizes.items() if size > _MOST_TEXT * most][-1]
        return [PostBlocks(start, end, [*range(box.start, box.end)], box), *replies]
    long = [index for index, size in enumerate(lengths, start) if size > LONGEST_BYLINE]
    if not long and has_byline and max(lengths) > SENTENCE // 2:
        long = [start + lengths.index(max(lengths))]
    if not long:
        return replies
    # A greeting or a short last paragraph has the same markup and parent as the long paragraphs.
    places = {_place(blocks[index]) for index in long}
    own = [i for i, size in enumerate(lengths, start) if size and _place(blocks[i]) in places]
    body = range(own[0], own[-1] + 1)
    return [PostBlocks(start, end, [*body], top_box(layout, body)), *replies]


def _place(block: TextBlock) -> tuple[object, ...]:
    return block.box.parent, block.box.tag, block.box.classes


def _message_length(block: TextBlock, start: int, reply: TextBlock) -> int:
    is_aside = any(box.meaning & _ASIDE for box in around(block.box) if box.start >= start)
    is_unseen = block.box.hidden or (in_noscript(block.box) and not in_noscript(reply.box))
    return 0 if is_aside or is_unseen or is_byline(block) else prose_length(block)


def _nearest_signed(layout: Layout, end: int) -> int:
    """The start of the nearest box around the replies that has a byline in front of them."""
    box = layout.blocks[end].box
    signed = next((i for i in reversed(range(end)) if is_byline(layout.blocks[i])), end)
    while box.parent and box.start > signed:
        box = box.parent
    return box.start if signed < end and box.tag not in ("body", "html", "") else end
