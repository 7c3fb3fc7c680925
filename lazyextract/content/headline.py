"""Finds the block that shows the page's headline."""

from ..page.blocks import Layout, shown_text
from ..page.headline import headline
from ..page.page import Page


def headline_index(page: Page, layout: Layout) -> int | None:
    """Return the index of the headline's block.

    If the headline's element has several blocks, the longest is taken, because the others are
    kickers (short labels above a headline). If the element is hidden, a visible copy of its text is
    taken.
    """
    if (node := headline(page)) < 0:
        return None
    blocks, text = layout.blocks, shown_text(page.scan, node)
    box = next((box for box in layout.boxes if box.node == node), None)
    if box and not box.hidden:
        return max(range(box.start, box.end), key=lambda i: len(blocks[i].text), default=None)
    copies = [index for index, block in enumerate(blocks) if block.text == text]
    shown = (index for index in copies if not blocks[index].box.hidden)
    return next(shown, box.start if box and box.end > box.start else None)
