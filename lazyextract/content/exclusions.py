"""Blocks that are not content whatever they score, each with the reason."""

import re
from collections.abc import Iterator, Sequence

from ..page.blocks import Box, Layout
from ..page.page import Page
from ..page.tables import data_tables
from .notices import notices
from .posts import find_discussion

CAPTION_BLOCKS = 4  # a box with more is not a caption, whatever it is called
CAPTION_LENGTH = 600  # characters
BYLINE_REACH = 5  # blocks from the headline
BYLINE_LENGTH = 120  # characters
# With more than this share of the content, they are the page itself: a gallery, or a page that
# scripts reveal.
MOST_IN_CAPTIONS, MOST_HIDDEN = 0.5, 0.75

_CAPTION_NAME = re.compile(r"(?<!has)(?<!has-)(?<!with-)(?<!no-)(?<!table-)caption", re.IGNORECASE)
_BYLINE_NAME = re.compile(
    r"author|byline|date|posted|publish|timestamp|(?:post|entry|article).meta"
)
_BYLINE_TEXT = re.compile(
    r"(?:By|(?:Written|Posted|Words|Story) by|[Vv]on|[Pp][ao]r|[Dd]oor):? [A-Z]\S*+ [A-Z]"
    r"|(?:Posted|Publi(?:shed|cado|é)|Updated|Last updated|Veröffentlicht|Aktualisiert)\b.*\d"
)
_REVEALED_NAME = re.compile(r"accordion|answer|collaps|expand|faq|spoiler|toggle|\btab(?!l)")


def exclusions(
    page: Page,
    layout: Layout,
    headline: int | None,
    weights: Sequence[float],
    *,
    keep_comments: bool = False,
) -> dict[int, str]:
    """By block index. `weights` says how much content each block is thought to hold."""
    reasons = notices(layout, headline)
    for reason, indices, most in (
        ("caption", _captions(layout), MOST_IN_CAPTIONS),
        ("hidden", _hidden(layout, headline), MOST_HIDDEN),
    ):
        if indices and sum(weights[index] for index in indices) <= most * sum(weights):
            reasons |= dict.fromkeys(indices, reason)
    discussion = find_discussion(page)
    if headline is not None and not discussion.is_thread:
        reasons |= dict.fromkeys(_bylines(layout, headline), "byline")
    if not keep_comments:
        reasons |= dict.fromkeys(discussion.section, "reader comment")
    for post in discussion.posts:
        whole = range(post.start, post.end)
        if discussion.is_thread:
            reasons |= dict.fromkeys(set(whole).difference(post.body), "around a post")
        elif not keep_comments:
            reasons |= dict.fromkeys(whole, "reader comment")
    if not page.options.include_tables:
        for table in data_tables(layout):
            reasons |= dict.fromkeys(range(table.box.start, table.box.end), "table")
    if headline is not None:
        reasons[headline] = "headline"
    return reasons


def _captions(layout: Layout) -> set[int]:
    def is_small(box: Box) -> bool:
        blocks = layout.blocks[box.start : min(box.end, box.start + CAPTION_BLOCKS + 1)]
        return len(blocks) <= CAPTION_BLOCKS and sum(len(b.text) for b in blocks) < CAPTION_LENGTH

    return {
        index
        for box in layout.boxes
        if box.tag == "figcaption"
        or ("aption" in box.classes and _CAPTION_NAME.search(box.classes) and is_small(box))
        for index in range(box.start, box.end)
    }


def _hidden(layout: Layout, headline: int | None) -> list[int]:
    """Those that stay hidden: not the tabs and accordions that open at a click."""

    def is_revealed(box: Box, parent: Box) -> bool:
        opener = layout.blocks[box.start - 1]
        return (
            headline in range(box.start, box.end)
            or opener.text.endswith("?")
            or opener.inline_tag == "button"
            or bool(_REVEALED_NAME.search(f"{box.classes} {box.labels} {parent.classes}".lower()))
        )

    return [
        index
        for box in layout.boxes
        if box.hidden and box.parent and not box.parent.hidden and not is_revealed(box, box.parent)
        for index in range(box.start, box.end)
    ]


def _bylines(layout: Layout, headline: int) -> Iterator[int]:
    start = max(headline - BYLINE_REACH, 0)
    for index, block in enumerate(layout.blocks[start : headline + BYLINE_REACH + 1], start):
        box = block.box
        if len(block.text) > BYLINE_LENGTH or box.tag == "pre":
            continue
        names = f"{box.classes} {box.labels}" if box.end - box.start <= 2 else ""
        is_sentence = block.text.endswith(".") and block.text.count(" ") > 8
        if not is_sentence and (
            block.inline_tag == "time"
            or _BYLINE_NAME.search(f"{names} {block.inline_classes}".lower())
            or _BYLINE_TEXT.match(block.text)
        ):
            yield index
