"""An article's comments section, and posts that have no box of their own."""

from itertools import groupby

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock
from ...page.regions import heading_kind
from ...page.roles import HEADINGS
from .parts import (
    CONTROLS,
    SENTENCE,
    WHEN,
    around,
    box_kinds,
    is_button,
    is_byline,
    is_set_off_name,
    line_kinds,
    opens_with_name,
    prose_length,
)

_TITLE_TAGS = HEADINGS - {"h1"} | {"summary", "caption", "legend"}
_LONGEST_TITLE = 25  # characters, unless it counts the comments or quotes the headline


def comments_section(layout: Layout, boxes: list[Box]) -> range:
    """The blocks of the largest of these boxes that is named so, or else under such a title."""
    named = (b for b in boxes if box_kinds(b) & kind.COMMENTS and not holds_headline(layout, b))
    largest = max((range(box.start, box.end) for box in named), key=len, default=range(0))
    return largest if len(largest) > 1 else _titled_section(layout)


def holds_headline(layout: Layout, box: Box) -> bool:
    return any(block.box.tag == "h1" for block in layout.blocks[box.start : box.end])


def is_comments_title(block: TextBlock) -> bool:
    text = block.text
    may_be = len(text) <= _LONGEST_TITLE or not (text[0].isalpha() and text[-1].isalpha())
    return may_be and not block.link_length and heading_kind(text) == kind.COMMENTS


def _titled_section(layout: Layout) -> range:
    """From a heading such as "3 comments" to the end of its box, or to the next such heading."""
    headings = [box for box in layout.boxes if box.tag in _TITLE_TAGS]
    title = next((box for box in headings if is_comments_title(layout.blocks[box.start])), None)
    if not title:
        return range(0)
    box = title
    while box.parent and box.end == title.end:
        box = box.parent
    rank = title.tag if title.tag in HEADINGS else "h2"
    peers = (h.start for h in headings if h.start > title.start and "h2" <= h.tag <= rank)
    return range(title.start, min(box.end, next(peers, box.end)))


def is_chapter(layout: Layout, section: range) -> bool:
    """Whether the section is the page's own matter, such as a manual's chapter on comments."""
    blocks = layout.blocks
    title = blocks[section.start].box
    if not any(prose_length(block) > SENTENCE for block in blocks[: section.start]):
        return True
    if any(map(str.isdigit, blocks[section.start].text)) or title.tag not in HEADINGS:
        return False
    level = _level(title)
    return any(blocks[index].box.tag == "pre" for index in section) or any(
        box.tag == title.tag and box.start not in section and _level(box) == level
        for box in layout.boxes
    )


def outweighs_article(layout: Layout, section: range) -> bool:
    """Whether it may be the article itself, under a heading that only counts its comments."""
    blocks = layout.blocks
    title = blocks[section.start].box
    if title.tag not in HEADINGS or (title.parent and box_kinds(title.parent) & kind.COMMENTS):
        return False
    before = sum(map(prose_length, blocks[: section.start]))
    return sum(prose_length(blocks[index]) for index in section) > before


def _level(heading: Box) -> tuple[object, ...]:
    """The same for the headings of one text's chapters."""
    parent = heading.parent
    if parent and parent.start == heading.start:
        return parent.parent, parent.tag, parent.classes, heading.classes
    return parent, heading.classes


def loose_spans(layout: Layout, section: range) -> list[range]:
    """The posts of a section without a template: names and messages in turn, or a plain list."""
    blocks = layout.blocks
    signed: list[range] = []
    unsigned: list[range] = []
    if is_comments_title(blocks[section.start]) or blocks[section.start].box.tag == "h2":
        section = section[1:]
    for item, group in groupby(section, lambda index: _item(blocks[index].box, section)):
        if item:
            indices = list(group)
            signed += _signed_runs(blocks, indices)
            if _is_plain_item(blocks, item, section):
                unsigned.append(range(indices[0], indices[-1] + 1))
    names = {blocks[span.start].text for span in signed}
    if len(names) > 1 or any(_is_signature(blocks[i]) for span in signed for i in span):
        return signed
    return unsigned if len(unsigned) > 1 else []


def _signed_runs(blocks: list[TextBlock], indices: list[int]) -> list[range]:
    """Each run of messages that a name or a date opens."""
    runs: list[range] = []
    header: list[int] = []
    for index in indices:
        block = blocks[index]
        if is_byline(block) or is_set_off_name(block):
            header.append(index)
        elif is_button(block) or block.box.tag in HEADINGS:
            continue
        elif header or opens_with_name(block):
            runs.append(range(min(header, default=index), index + 1))
            header = []
        elif runs:
            runs[-1] = range(runs[-1].start, index + 1)
    return runs


def _is_signature(block: TextBlock) -> bool:
    """Whether the line is enough to tell a lone comment from a notice under a heading."""
    return bool(line_kinds(block) & (kind.AUTHOR | WHEN)) or opens_with_name(block)


def _is_plain_item(blocks: list[TextBlock], item: Box, section: range) -> bool:
    """Whether it is in the section's own list: house rules and teasers lie deeper, or link away."""
    holder = item.parent.parent if item.parent and item.parent.tag in ("ul", "ol") else item.parent
    return bool(
        (item.tag == "li" or box_kinds(item) & kind.COMMENT)
        and holder
        and _spans(holder, section)
        and (holder.start < section.start or box_kinds(holder) & kind.COMMENTS)
        and not _spans(item, section)
        and 4 * blocks[item.start].link_length < len(blocks[item.start].text)
    )


def _spans(box: Box, section: range) -> bool:
    return box.start <= section.start and section.stop <= box.end


def _item(line: Box, section: range) -> Box | None:
    """The list item or other box of one comment, else the section's; none in a form."""
    item = None
    for box in around(line):
        if box.tag == "form" or box.hidden or (box_kinds(box) & CONTROLS and not item):
            return None
        if not box.parent or _spans(box, section):
            break
        if not item and (box.tag in ("li", "article", "tr") or box_kinds(box) & kind.COMMENT):
            item = box
    return item or box
