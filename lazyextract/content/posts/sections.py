"""An article's comments section, and the comments in it where they have no template."""

import re
from itertools import groupby

from ...page.blocks import Box, Layout, TextBlock
from ...page.roles import HEADINGS
from .bodies import SENTENCE, Post, is_button, is_byline, prose_length
from .names import (
    CHROME,
    COMMENT,
    DATE,
    PERSON,
    SECTION,
    box_roles,
    is_set_off_name,
    line_roles,
    opens_with_name,
)

_SUBHEADINGS = HEADINGS - {"h1"}
_MOST_LEVELS = 8  # of boxes between a line and its comment
_COMMENTS_TITLE = re.compile(
    r"(?:\d++ |one |reader(?:s'?)? |user )?(?:comments?|comment(?:aires?|i)|comentarios?|reacties"
    r"|(?:leser)?kommentare?)(?: ?\(?\d++\)?)?:?$"
    r"|(?:\d++|one) (?:comments?|responses?|replies|thoughts?|kommentare?|antworten|gedanken)"
    r"(?:$| (?:on|to|zu) [“\"„«»])",
    re.IGNORECASE,
)


def comments_section(layout: Layout, boxes: list[Box]) -> range:
    """The blocks of the largest of these boxes that is named so, or else under such a title."""
    return _named_section(layout, boxes) or _titled_section(layout)


def holds_headline(layout: Layout, box: Box) -> bool:
    return any(block.box.tag == "h1" for block in layout.blocks[box.start : box.end])


def _named_section(layout: Layout, boxes: list[Box]) -> range:
    sections = (b for b in boxes if box_roles(b) & SECTION and not holds_headline(layout, b))
    return max(
        (range(b.start, b.end) for b in sections if b.end - b.start > 1), key=len, default=range(0)
    )


def _titled_section(layout: Layout) -> range:
    """From a heading such as "3 comments" to the end of its box, or to the next such heading."""
    blocks = layout.blocks
    headings = [box for box in layout.boxes if box.tag in _SUBHEADINGS]
    title = next((h for h in headings if _COMMENTS_TITLE.match(blocks[h.start].text)), None)
    if not title or blocks[title.start].link_length:
        return range(0)
    box = title
    while box.parent and box.end == title.end:
        box = box.parent
    peers = (h.start for h in headings if h.start > title.start and h.tag <= title.tag)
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
    if title.tag not in HEADINGS or (title.parent and box_roles(title.parent) & SECTION):
        return False
    before = sum(map(prose_length, blocks[: section.start]))
    return sum(prose_length(blocks[index]) for index in section) > before


def _level(heading: Box) -> tuple[object, ...]:
    """The same for the headings of one text's chapters."""
    parent = heading.parent
    if parent and parent.start == heading.start:
        return parent.parent, parent.tag, parent.classes, heading.classes
    return parent, heading.classes


def _below_title(layout: Layout, section: range) -> range:
    first = layout.blocks[section.start]
    return section[1:] if _COMMENTS_TITLE.match(first.text) or first.box.tag == "h2" else section


def loose_posts(layout: Layout, section: range) -> list[Post]:
    """The comments of a section without a template: a plain list, or names and messages in turn."""
    blocks = layout.blocks
    posts: list[Post] = []
    unsigned: list[Post] = []
    section = _below_title(layout, section)
    for item, group in groupby(section, lambda index: _item(blocks[index].box, section)):
        if item:
            indices = list(group)
            posts += _signed_runs(blocks, indices)
            if _is_plain_item(blocks, item, section):
                unsigned.append(Post(indices[0], indices[-1] + 1, indices))
    names = {blocks[post.start].text for post in posts}
    lines = (line for post in posts for line in blocks[post.start : post.body[0] + 1])
    if len(names) > 1 or any(map(_is_signature, lines)):
        return posts
    return unsigned if len(unsigned) > 1 else []


def _signed_runs(blocks: list[TextBlock], indices: list[int]) -> list[Post]:
    """Each run of messages that a name or a date opens."""
    posts: list[Post] = []
    header: list[int] = []
    for index in indices:
        block = blocks[index]
        if is_byline(block) or (is_set_off_name(block) and not _holds_message(block)):
            header.append(index)
        elif is_button(block) or block.box.tag in HEADINGS:
            continue
        elif header or opens_with_name(block):
            posts.append(Post(min(header, default=index), index + 1, [index]))
            header = []
        elif posts:
            posts[-1].body.append(index)
            posts[-1].end = index + 1
    return posts


def _holds_message(block: TextBlock) -> bool:
    return opens_with_name(block) and block.emphasis_length < len(block.text) - 1


def _is_signature(block: TextBlock) -> bool:
    """Whether the line is enough to tell a lone comment from a notice under a heading."""
    return bool(line_roles(block) & (PERSON | DATE)) or opens_with_name(block)


def _is_plain_item(blocks: list[TextBlock], item: Box, section: range) -> bool:
    """Whether it is in the section's own list: house rules and teasers lie deeper, or link away."""
    holder = item.parent.parent if item.parent and item.parent.tag in ("ul", "ol") else item.parent
    return bool(
        (item.tag == "li" or box_roles(item) & COMMENT)
        and holder
        and _spans(holder, section)
        and (holder.start < section.start or box_roles(holder) & SECTION)
        and not _spans(item, section)
        and 4 * blocks[item.start].link_length < len(blocks[item.start].text)
    )


def _spans(box: Box, section: range) -> bool:
    return box.start <= section.start and section.stop <= box.end


def _item(box: Box, section: range) -> Box | None:
    """The list item or other box of one comment, else the section's; none in a form."""
    item = None
    for _ in range(_MOST_LEVELS):
        if box.tag == "form" or box.hidden or (box_roles(box) & CHROME and not item):
            return None
        if not box.parent or _spans(box, section):
            break
        if not item and (box.tag in ("li", "article", "tr") or box_roles(box) & COMMENT):
            item = box
        box = box.parent
    return item or box
