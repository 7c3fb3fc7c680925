"""The post that opens a thread, where it has a template of its own, as a question has."""

from itertools import accumulate

from ...page import vocabulary as kind
from ...page.blocks import Layout, TextBlock, page_layout
from ...page.page import Page
from ...page.regions import region
from ..headline import headline_index
from .bodies import Post
from .parts import FRAME, LONGEST_BYLINE, SENTENCE, box_kinds, is_byline, is_name, prose_length

_TIGHT = 0.7  # a box inside another is the body if it holds this much of the text
_ABOVE = 4  # blocks above the headline that may say who wrote it
_ASIDE = kind.SIDEBAR | kind.WIDGET | kind.MENU | kind.DIALOG | kind.AD


def with_opening(page: Page, replies: list[Post]) -> list[Post]:
    """Led by the message between the headline and the replies, if there is one."""
    layout, end = page_layout(page), replies[0].start
    blocks, headline = layout.blocks, headline_index(page, layout)
    start = _nearest_signed(layout, end) if headline is None else headline + 1
    lengths = [_message_length(page, block) for block in blocks[start:end]]
    if not any(lengths):
        return replies
    prose = [0, *accumulate(lengths)]
    sizes = {
        box: prose[box.end - start] - prose[box.start - start]
        for box in layout.boxes
        if start <= box.start and box.end <= end
        if box_kinds(box) & kind.BODY and not box_kinds(box) & FRAME
    }
    bylines = " ".join(b.text for b in blocks[max(0, start - _ABOVE) : end] if is_byline(b))
    # A short line is only a notice, if the page's byline is that of the first post.
    names = (block.text for block in blocks[end : replies[0].body[0]] if is_name(block))
    is_anothers = bylines and not any(len(name) > 2 and name in bylines for name in names)
    most = max(sizes.values(), default=0)
    if most > max(max(lengths) / 2, SENTENCE // 4 if is_anothers else SENTENCE):
        box = [box for box, size in sizes.items() if size > _TIGHT * most][-1]
        return [Post(start, end, list(range(box.start, box.end))), *replies]
    long = [index for index, size in enumerate(lengths, start) if size > LONGEST_BYLINE]
    if not long and is_anothers and max(lengths) > SENTENCE // 2:
        long = [start + lengths.index(max(lengths))]
    return [Post(start, end, list(range(long[0], long[-1] + 1))), *replies] if long else replies


def _message_length(page: Page, block: TextBlock) -> int:
    is_frame = block.box.hidden or is_byline(block)
    return 0 if is_frame or region(page, block.box.node).kinds & _ASIDE else prose_length(block)


def _nearest_signed(layout: Layout, end: int) -> int:
    """Where the nearest box around the replies begins that has a byline before them."""
    box = layout.blocks[end].box
    signed = next((i for i in reversed(range(end)) if is_byline(layout.blocks[i])), end)
    while box.parent and box.start > signed:
        box = box.parent
    return box.start if signed < end and box.tag not in ("body", "html", "") else end
