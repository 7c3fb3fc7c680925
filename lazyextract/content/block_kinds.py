"""Says what a single block or box is: a byline, a dateline, a caption, a label or tabs."""

import re
from collections.abc import Sequence

from ..lazy import lazy_pattern
from ..metadata.byline_words import YEAR, opens_byline
from ..page import vocabulary as kind
from ..page.blocks import Box, TextBlock
from ..page.languages import pattern
from ..page.roles import HEADINGS

LONGEST_BYLINE, LONGEST_LABEL = 120, 40  # characters
SENTENCE_WORDS = 9  # A line with this many words and a full stop is running text.
CAPTION_BLOCKS, CAPTION_LENGTH = 4, 600  # A larger box is no caption, whatever it is called.
_BYLINE_NAMES = kind.AUTHOR | kind.DATE | kind.PUBLISHED | kind.META
_TABS = re.compile(r"(?<![a-z])tab(?:s|bed|list|bar)?(?![a-z]|.?(?:pane|content))")
_SMALL_TYPE = lazy_pattern(
    r"font-size: ?(?:(?:[6-9]|1[0-2])(?:\.\d++)?px|[6-9]pt|0?\.[5-8]\d*+r?em|(?:x++-)?small)"
    r"|\b(?:text-xs|small|size=[12])\b"
)
_LABEL = re.compile(rf"\W{{0,3}}([^:：】\]]{{2,{LONGEST_LABEL}}}+)(?:[:：】\]]|\Z)")


def is_story_byline(block: TextBlock) -> bool:
    """Whether class names or a label such as "By" mark a line as a story's author or date."""
    text, box = block.text, block.box
    if not _is_short_line(block):
        return False
    if block.inline_tag == "time" or kind.meaning(block.inline_classes) & _BYLINE_NAMES:
        return True
    if box.end - box.start <= 2 and box.meaning & _BYLINE_NAMES:
        return True
    is_dated = any(map(str.isdigit, text)) and pattern("published", "updated").match(text.lower())
    return bool(is_dated) or opens_byline(text)


def is_dateline(block: TextBlock) -> bool:
    """Whether a block is a short line with a year and another number."""
    if not (_is_short_line(block) and YEAR.search(block.text)):
        return False
    return any(map(str.isdigit, YEAR.sub("", block.text, 1)))


def _is_short_line(block: TextBlock) -> bool:
    text = block.text
    is_sentence = text[-1] == "。" or (text[-1] == "." and text.count(" ") >= SENTENCE_WORDS)
    return len(text) <= LONGEST_BYLINE and block.box.tag != "pre" and not is_sentence


def label_of(block: TextBlock) -> str:
    """Return the text before an early colon, or all of a short block, in lower case, or else ""."""
    found = _LABEL.match(block.text)
    return found[1].strip().lower() if found else ""


def is_in_small_type(block: TextBlock) -> bool:
    """Whether a tag, a class or a style sets most of the block in small type."""
    nodes, (text, inline) = block.box.scan.nodes, block.parts[0]
    for node in {block.box.node, inline if 2 * len(text) > len(block.text) else block.box.node}:
        looks = (
            f"{nodes.get(node, 'class')} {nodes.get(node, 'style')} size={nodes.get(node, 'size')}"
        )
        if nodes.tags[node] == "small" or _SMALL_TYPE.search(looks):
            return True
    return False


def is_row_of_tabs(box: Box) -> bool:
    """Whether a box is named as tabs, by its role or its class."""
    names = f"{box.classes} {box.labels}".lower()
    return "tab" in names and bool(_TABS.search(names))


def switches_panels(block: TextBlock) -> bool:
    """Whether a block is a row of buttons that act as tabs, although their box is not named so.

    Either the buttons have the role of tabs, or one shown panel and a hidden one follow them.
    """
    scan, row = block.box.scan, block.box.node
    nodes = scan.nodes
    if block.inline_tag != "button" or nodes.how_many("button", row) < 2:
        return False
    if nodes.get(nodes.first(("button",), row), "role") == "tab":
        return True
    if (first := nodes.next(row)) < 0 or (second := nodes.next(first)) < 0:
        return False
    return scan.hides(second) and not scan.hides(first)


def is_caption(box: Box, blocks: Sequence[TextBlock], at_picture: bool = False) -> bool:
    """Say whether a box is a caption, by its tag or by its names and its size.

    Vaguer names, such as "credit", count only if a picture stands right in front of the box, or if
    the caller knows that it is `at_picture`.
    """
    if box.tag == "figcaption":
        return True
    if not (at_picture or blocks[box.start].images or "caption" in box.classes.lower()):
        return False
    if not box.meaning & kind.CAPTION or "table" in box.classes:
        return False
    if box.end - box.start > CAPTION_BLOCKS:
        return False
    inside = blocks[box.start : box.end]
    if at_picture:
        return True
    # On a card, "caption" may name the box of its title, or just the size of the title's type.
    is_teaser = box.tag in HEADINGS or (len(inside) > 1 and inside[0].link_density == 1)
    return not is_teaser and sum(len(block.text) for block in inside) < CAPTION_LENGTH
