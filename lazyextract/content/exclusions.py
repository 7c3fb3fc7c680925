"""Blocks that are not content whatever they score, each with the reason."""

from collections.abc import Iterator

from ..elements.tables import data_tables
from ..page import vocabulary as kind
from ..page.blocks import Box
from ..page.roles import HEADINGS
from .bylines import is_byline
from .draft import Draft, meaning_of_box
from .notices import notices
from .other_stories import other_stories
from .posts import find_discussion
from .reasons import Reason

CAPTION_BLOCKS = 4  # a box with more is not a caption, whatever it is called
CAPTION_LENGTH = 600  # characters
BYLINE_REACH = 5  # blocks from the headline
MOST_HIDDEN = 0.75  # of the content; with more, scripts reveal the page
STORY = 600  # bytes; captions are the page only if they outweigh a shorter text
_FOLDED = kind.COLLAPSED | kind.CALLOUT


def exclusions(draft: Draft, *, keep_comments: bool = False) -> dict[int, str]:
    """By block index."""
    discussion = find_discussion(draft.page)
    reasons: dict[int, str] = {}
    if not discussion.is_thread:
        reasons |= dict.fromkeys(other_stories(draft), Reason.OTHER_STORY)
        reasons |= dict.fromkeys(_bylines(draft), Reason.BYLINE)
    reasons |= notices(draft)
    if captions := _captions(draft):
        inside, rest = draft.sure_sizes(captions)
        if rest >= min(inside, STORY):
            reasons |= dict.fromkeys(captions, Reason.CAPTION)
    if hidden := _hidden(draft):
        inside, rest = draft.sure_sizes(hidden)
        if inside <= MOST_HIDDEN * (inside + rest):
            reasons |= dict.fromkeys(hidden, Reason.HIDDEN)
    if not keep_comments:
        reasons |= dict.fromkeys(discussion.section, Reason.COMMENT)
    reasons |= dict.fromkeys(discussion.outside, Reason.AROUND_POST)
    for post in discussion.posts:
        whole = range(post.start, post.end)
        if discussion.is_thread:
            reasons |= dict.fromkeys(set(whole).difference(post.body), Reason.AROUND_POST)
        elif not keep_comments:
            reasons |= dict.fromkeys(whole, Reason.COMMENT)
    for remark in () if keep_comments else discussion.remarks:
        reasons |= dict.fromkeys(range(remark.start, remark.end), Reason.COMMENT)
    if not draft.page.options.include_tables:
        for table in data_tables(draft.layout):
            reasons |= dict.fromkeys(range(table.box.start, table.box.end), Reason.TABLE)
    if draft.headline is not None:
        reasons[draft.headline] = Reason.HEADLINE
    return reasons


def _captions(draft: Draft) -> set[int]:
    def could_be_caption(box: Box) -> bool:
        blocks = draft.blocks[box.start : min(box.end, box.start + CAPTION_BLOCKS + 1)]
        if len(blocks) > 1 and blocks[0].link_length >= len(blocks[0].text):
            return False  # a product's card, or a teaser
        return len(blocks) <= CAPTION_BLOCKS and sum(len(b.text) for b in blocks) < CAPTION_LENGTH

    # Other names for a caption, such as "credit", count only under a picture.
    found = [box for box in draft.named(kind.CAPTION) if draft.blocks[box.start].images]
    found += [
        box for box in draft.layout.boxes if box.tag == "figcaption" or "aption" in box.classes
    ]
    return {
        index
        for box in found
        if box.tag == "figcaption" or (_is_named_caption(box) and could_be_caption(box))
        for index in range(box.start, box.end)
    }


def _is_named_caption(box: Box) -> bool:
    is_named = meaning_of_box(box) & kind.CAPTION
    return bool(is_named) and "table" not in box.classes


def _hidden(draft: Draft) -> set[int]:
    """Those that stay hidden: not the tabs and accordions that open at a click."""

    def is_revealed(box: Box, parent: Box) -> bool:
        opener = draft.blocks[box.start - 1]
        if draft.holds_headline(box) or opener.text[-1] in "?？" or opener.inline_tag == "button":
            return True
        if not draft.size(box.start, box.end):
            return False
        if "tabpanel" in box.labels or _is_labelled_panel(box):
            return True
        names = box.classes, box.labels, parent.classes
        is_folded = any(kind.meaning(name) & _FOLDED for name in names)
        return is_folded or kind.ANSWER_STEM in box.classes

    return {
        index
        for box in draft.layout.boxes
        if box.hidden and box.parent and not box.parent.hidden and not is_revealed(box, box.parent)
        for index in range(box.start, box.end)
    }


def _is_labelled_panel(box: Box) -> bool:
    """An accordion's panel names the control that opens it. So does a dialog, its title."""
    is_labelled = box.element.get("aria-labelledby") is not None
    return is_labelled and not meaning_of_box(box) & (kind.DIALOG | kind.MENU)


def _bylines(draft: Draft) -> Iterator[int]:
    if draft.headline is not None:
        end = min(draft.headline + BYLINE_REACH + 1, len(draft.blocks))
        for index in range(max(draft.headline - BYLINE_REACH, 0), end):
            block = draft.blocks[index]
            if (draft.size(index, index + 1) or block.box.tag in HEADINGS) and is_byline(block):
                yield index
