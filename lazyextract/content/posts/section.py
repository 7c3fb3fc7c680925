"""Finds an article's comments section, and the reader comments in it."""

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout
from ...page.roles import HEADINGS
from .groups import Group, best_group, box_spans, line_groups, named_groups, unnamed_groups
from .messages import PostBlocks, read_posts
from .parts import (
    LONGEST_BYLINE,
    SENTENCE,
    WHEN,
    WRITER,
    around,
    box_kinds,
    comments_title,
    is_byline,
    is_comments_title,
    is_set_off_name,
    line_kinds,
    named_boxes,
    opens_with_name,
    prose_length,
)

_TITLE_TAGS = HEADINGS - {"h1"} | {"summary", "caption", "legend"}
# Fewer comments could be a comment form or a share bar, so they need a clear byline.
_MANY_COMMENTS = 3


def _comment_group(layout: Layout, named: list[Box]) -> tuple[Group, range]:
    """The likeliest group of reader comments, and the blocks of the comments section."""
    nouns = kind.COMMENT | kind.COMMENTS
    boxes = [box for box in named_boxes(named, nouns) if box_kinds(box) & nouns]
    boxes = [box for box in boxes if layout.nodes.first(("h1",), box.node) < 0]
    spans = (range(box.start, box.end) for box in boxes if box_kinds(box) & kind.COMMENTS)
    section = max(spans, key=len, default=range(0))
    section = section if len(section) > 1 else _titled_section(layout)
    groups = named_groups(boxes, kind.COMMENT)
    best = best_group(layout, groups)
    if len(section) > 3 and len(best) < 2:
        others = unnamed_groups([box for box in layout.boxes if box.start in section])
        best = best_group(layout, [best, *others])
    return best, section


def read_section(layout: Layout, named: list[Box], talk: Group) -> tuple[list[PostBlocks], range]:
    """Return the reader comments, and the blocks of their section.

    `talk` is a group that `conversations` found. It is used if no other group of comments is.
    """
    group, section = _comment_group(layout, named)
    if not group and talk and follows_story(layout, talk[0].start):
        group = talk
    posts = read_posts(layout, group)
    if 0 < len(posts) < _MANY_COMMENTS:
        is_placed = posts[0].body[0] in section or follows_story(layout, posts[0].start)
        posts = posts if is_placed and any(is_signed(layout, post) for post in posts) else []
    if not section or _is_chapter(layout, section):
        return posts, range(0)
    posts = posts or read_posts(layout, _loose_group(layout, section))
    if _outweighs_article(layout, section) and not any(is_signed(layout, post) for post in posts):
        return posts if group else [], range(0)
    return posts, section


def follows_story(layout: Layout, index: int) -> bool:
    return any(prose_length(block) > LONGEST_BYLINE for block in layout.blocks[:index])


def is_signed(layout: Layout, post: PostBlocks) -> bool:
    """Whether a byline stands apart from the message, and is not the label of a form's field."""
    lines = layout.blocks[post.start : post.body[0]] + layout.blocks[post.body[-1] + 1 : post.end]
    return any(
        line_kinds(line) & WHEN or (line_kinds(line) & WRITER and not _in_comment_form(line.box))
        for line in lines
    )


def _in_comment_form(box: Box) -> bool:
    nodes = box.scan.nodes
    form = nodes.closest(box.node, ("form",))
    return form >= 0 and nodes.first(("textarea",), form) >= 0


def _titled_section(layout: Layout) -> range:
    """From a heading such as "3 comments" to the end of its box, or to the next such heading."""
    if not (title := comments_title(layout, _TITLE_TAGS)):
        return range(0)
    box = title
    while box.parent and box.end == title.end:
        box = box.parent
    rank = title.tag if title.tag in HEADINGS else "h2"
    headings = (one for one in layout.boxes[title.number + 1 :] if one.tag in HEADINGS)
    peers = (one.start for one in headings if "h2" <= one.tag <= rank)
    return range(title.start, min(box.end, next(peers, box.end)))


def _is_chapter(layout: Layout, section: range) -> bool:
    """Whether the section is the page's own text, such as a manual's chapter on comments."""
    blocks = layout.blocks
    title = blocks[section.start].box
    if not any(prose_length(block) > SENTENCE for block in blocks[: section.start]):
        return True
    if any(map(str.isdigit, blocks[section.start].text)) or title.tag not in HEADINGS:
        return False
    others = (box for box in layout.boxes if box.tag == title.tag and box.start not in section)
    return any(blocks[i].box.tag == "pre" for i in section) or _level(title) in map(_level, others)


def _level(heading: Box) -> tuple[object, ...]:
    """Return a key that is equal for the headings of all the chapters of one text."""
    parent = heading.parent
    if parent and parent.start == heading.start:
        return parent.parent, parent.tag, parent.classes, heading.classes
    return parent, heading.classes


def _outweighs_article(layout: Layout, section: range) -> bool:
    """Whether the section may be the article itself, under a heading that counts its comments."""
    blocks = layout.blocks
    title = blocks[section.start].box
    if title.tag not in HEADINGS or (title.parent and box_kinds(title.parent) & kind.COMMENTS):
        return False
    before = sum(map(prose_length, blocks[: section.start]))
    return sum(prose_length(blocks[index]) for index in section) > before


def _loose_group(layout: Layout, section: range) -> Group:
    """The comments of a section without a template: names and messages in turn, or a plain list."""
    blocks = layout.blocks
    if is_comments_title(blocks[section.start]) or blocks[section.start].box.tag == "h2":
        section = section[1:]
    lines = [index for index in section if not _is_in_form(blocks[index].box, section)]
    signed = [i for i in lines if is_byline(blocks[i]) or opens_with_name(blocks[i])]
    names = sorted({*signed, *(index for index in lines if is_set_off_name(blocks[index]))})
    group = max(line_groups(layout, names, lines[-1] + 1), key=len) if names else []
    bylines = (blocks[i] for i in signed if group[0].start <= i < group[-1].stop)
    if len({blocks[span.start].text for span in group}) > 2 or any(
        line_kinds(line) & (kind.AUTHOR | WHEN)
        or (opens_with_name(line) and line.box.tag not in HEADINGS)
        for line in bylines
    ):
        return group
    items = [box for box in layout.boxes if box.start in section and _is_item(layout, box, section)]
    return box_spans(items) if len(items) > 1 else []


def _is_in_form(line: Box, section: range) -> bool:
    inner = (box for box in around(line) if box.start >= section.start)
    return line.hidden or any(box.tag == "form" or box_kinds(box) & kind.CONTROL for box in inner)


def _is_item(layout: Layout, box: Box, section: range) -> bool:
    """Whether the box is an item of the section's own list, and so may be a comment.

    The items of the site's commenting rules are nested deeper, and teasers are mostly links.
    """
    holder = box.parent.parent if box.parent and box.parent.tag in ("ul", "ol") else box.parent
    return bool(
        (box.tag == "li" or box_kinds(box) & kind.COMMENT)
        and holder
        and holder.start <= section.start
        and section.stop <= holder.end
        and (holder.start < section.start or box_kinds(holder) & kind.COMMENTS)
        and layout.blocks[box.start].link_density < 0.25
        and not _is_in_form(box, section)
    )
