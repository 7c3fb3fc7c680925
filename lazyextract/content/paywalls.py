"""Recognises a story that a paywall has cut short, and the notice that asks the reader to pay.

Many pages declare a paywall and still hold their whole text, which a script then covers. So a
declaration is only one of three signs. The others are a notice, and a text that breaks off.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from ..page import vocabulary as kind
from ..page.blocks import Box, Layout, TextBlock, page_layout, shown_text
from ..page.languages import pattern, phrases
from ..page.page import Page
from ..page.roles import HEADINGS
from ..page.selectors import select
from ..schema.main_item import subjects
from .posts.parts import SENTENCE, around, prose_length

PAYWALL = "paywall"

# The more signs there are, the longer a cut story may be. For zero, one, two and three signs, these
# are the most characters of prose that it may have.
_LONGEST_TEASER = (0, 1200, 2000, 3000)
# If a declaration is the only sign, the story may have at most this many paragraphs and this many
# characters.
_FEW_PARAGRAPHS, _SHORT_STORY = 3, 600
_LONGEST_NOTICE, _LONGEST_LINE = 1000, 200  # characters of a notice, and of one of its blocks
_REACH = 6  # A notice stands within this many blocks of the story's end.
_MOST_BLOCKS = 500  # A cut story ends within this many blocks of the top of the page.
_ASKS = ("subscribe", "log in", "read on")  # A notice has phrases of two of these kinds.
_NO_NOTICE = kind.COMMENTS | kind.RELATED | kind.MENU
_NAME = re.compile(r"(?<!no)(?<!no-)(?<!non-)(?:pay|reg)[-_]?wall", re.IGNORECASE)


class Obstacle(NamedTuple):
    name: str | None
    """The value of `Document.obstacle`. It is None where a site rule says that there is none."""
    sign: str
    """What the obstacle was recognised by, in words for an explanation."""
    source: str = "page"


def find_paywall(page: Page) -> Obstacle | None:
    from .selection import select_content

    selection = select_content(page)
    notice = paywall_notice(selection.layout, selection.kept)
    blocks = selection.layout.blocks
    story = [blocks[i] for i in selection.kept if i not in notice and _is_prose(blocks[i])]
    size = sum(map(prose_length, story))
    if size > _LONGEST_TEASER[-1]:
        return None
    text = " ".join(blocks[index].text for index in notice).lower()
    is_declared, holds_paid_part = _declaration(page, story)
    is_declared = is_declared or (bool(story) and _has_empty_wall(page, story[-1].box.node))
    signs = {
        "it declares a paywall": is_declared and not holds_paid_part,
        "a notice follows the text": bool(notice),
        "the text breaks off": bool(story) and _breaks_off(page, story),
    }
    found = [sign for sign, holds in signs.items() if holds]
    is_opening = len(story) <= _FEW_PARAGRAPHS and size <= _SHORT_STORY
    is_cut = notice or (is_declared and (len(found) > 1 or is_opening))
    if not is_cut or size > _LONGEST_TEASER[len(found)] or not (found and (story or is_declared)):
        return None
    is_free = not pattern("subscribe").search(text) and pattern("log in").search(text)
    return Obstacle("login" if is_free and not is_declared else PAYWALL, "; ".join(found))


def may_have_paywall(page: Page) -> bool:
    """Whether the page has any sign of a paywall. This does not score the content."""
    blocks = page_layout(page).blocks
    notices = (_notice_around(blocks, index, 0) for index in range(min(len(blocks), _MOST_BLOCKS)))
    return _declaration(page, [])[0] or _has_empty_wall(page, 0) or any(notices)


def paywall_notice(layout: Layout, kept: Sequence[int]) -> range:
    """The blocks that ask the reader to subscribe or log in, at the end of the `kept` story."""
    blocks = layout.blocks
    lengths = [len(blocks[index].text) for index in kept]
    if sum(lengths) > _LONGEST_TEASER[-1] + _LONGEST_NOTICE:
        return range(0)
    paragraphs = [index for index, size in zip(kept, lengths, strict=True) if size > SENTENCE // 2]
    first, last = (paragraphs[0], paragraphs[-1]) if paragraphs else (len(blocks), 0)
    near = range(max(first + 1, last - _REACH), min(last + _REACH + 1, len(blocks)))
    for index in near if _may_hold_notice(blocks[near.start : near.stop + _REACH]) else ():
        box = _notice_around(blocks, index, first)
        if box and sum(prose_length(blocks[i]) for i in paragraphs if i >= box.end) < _LONGEST_LINE:
            return range(box.start, box.end)
    return range(0)


def _may_hold_notice(blocks: list[TextBlock]) -> bool:
    """A quick test, so that on nearly every page `text` need not run the slow phrase patterns."""
    lines = [block for block in blocks if len(block.text) <= _LONGEST_LINE]
    seen: set[Box] = set()
    for block in lines:
        box: Box | None = block.box
        while box and box not in seen and box.end - box.start <= 4 * _REACH:
            if "all" in (names := box.classes + box.labels) and _NAME.search(names):
                return True
            seen.add(box)
            box = box.parent
    holds = " ".join([block.text for block in lines]).lower().__contains__
    pay, log_in = any(map(holds, _stems("subscribe"))), any(map(holds, _stems("log in")))
    return (pay and log_in) or ((pay or log_in) and any(map(holds, _stems("read on"))))


@cache
def _stems(ask: str) -> list[str]:
    return [phrase.strip("*") for phrase in phrases(ask)]


def _notice_around(blocks: list[TextBlock], index: int, first: int) -> Box | None:
    """The notice that holds a block, if there is one. It must begin after the block `first`."""
    block, boxes = blocks[index], []
    for box in around(block.box):
        if box.hidden or box.tag in ("footer", "nav") or box.meaning & _NO_NOTICE:
            return None
        if box.start <= first or not _is_small(blocks, box):
            break
        boxes.append(box)
    text = block.text.lower()
    if not boxes or "newsletter" in text:
        return None
    named = [box for box in boxes if _NAME.search(f"{box.classes} {box.labels}")]
    if named and named[-1].tag != "p":
        # The paid text itself may be named "paywall", but it has no button and makes no offer.
        inside = blocks[named[-1].start : named[-1].end]
        offer = pattern("subscribe", "log in")
        is_offer = any(b.link_density > 0.5 or offer.search(b.text.lower()) for b in inside)
        if is_offer and sum(map(_is_prose, inside)) < _FEW_PARAGRAPHS:
            return named[-1]
    pay, log_in, read_on = (pattern(ask).search(text) for ask in _ASKS)
    if read_on and block.box.tag in HEADINGS and not block.link_length:
        # A heading such as "Continue reading" may leave the offer to the buttons below it.
        below = blocks[index + 1 : boxes[-1].end]
        if any(b.link_density > 0.5 and pattern("subscribe").search(b.text.lower()) for b in below):
            return boxes[-1]
    # A menu's "Subscribe | Log in" is no notice, and shows that by being all links. Nor is a
    # sentence of the story, which stands in a bare paragraph.
    asks = ((pay or log_in) and read_on) or (pay and log_in and block.link_density < 0.8)
    is_apart = len(boxes) > 1 or block.box.tag != "p" or block.box.classes or block.link_length
    if not asks or not (is_apart or len(text) < 2 * SENTENCE) or pattern("comments").search(text):
        return None
    return [boxes[0], *(box for box in boxes if box.end - box.start <= _REACH)][-1]


def _is_small(blocks: list[TextBlock], box: Box) -> bool:
    if box.end - box.start > 4 * _REACH:
        return False
    lengths = [len(block.text) for block in blocks[box.start : box.end]]
    return sum(lengths) <= _LONGEST_NOTICE and max(lengths) <= _LONGEST_LINE


def _is_prose(block: TextBlock) -> bool:
    return prose_length(block) > SENTENCE and block.box.tag not in HEADINGS


def _declaration(page: Page, story: list[TextBlock]) -> tuple[bool, bool]:
    """Whether the page declares a paywall, and whether the story has the part declared as paid."""
    items = [one for item in subjects(page) for one in (item, *item.items("hasPart"))]
    paid = [item for item in items if _is_false(item.entries("isAccessibleForFree"))]
    is_locked = page.meta_content("article:content_tier") == "locked"
    is_declared = bool(paid) or is_locked or _is_false([page.meta_content("isaccessibleforfree")])
    for css in [css for item in paid for css in item.texts("cssSelector")][:_REACH]:
        with suppress(ValueError):  # The page's selector may be malformed.
            parts = [page.nodes.number(part) for part in select(page.tree, css)[:_REACH]]
            if any(page.nodes.holds(part, b.box.node) for part in parts for b in story):
                return True, True
    return is_declared, False


def _has_empty_wall(page: Page, after: int) -> bool:
    """Whether an empty box named "paywall", for a script to fill, follows the node `after`.

    Such a box counts as a declaration of a paywall.
    """
    nodes = page.nodes
    boxes = (node for node in nodes.find(("div", "section", "aside")) if node > after)
    return any(
        "all" in (names := f"{nodes.get(box, 'class')} {nodes.get(box, 'id')}")
        and _NAME.search(names)
        and nodes.ends[box] - box <= _REACH
        and not (page.scan.is_hidden(box) or shown_text(page.scan, box))
        for box in boxes
    )


def _is_false(values: Sequence[object]) -> bool:
    texts = (one.get("content") if hasattr(one, "get") else one for one in values)
    return any(str(text).lower().endswith("false") for text in texts)


def _breaks_off(page: Page, story: list[TextBlock]) -> bool:
    """Whether the story ends in an ellipsis, or has under half of its declared words."""
    if story[-1].text.rstrip(" ])").endswith(("...", "…")):
        return True
    words = sum(map(prose_length, story)) // 5
    counts = (item.text("wordCount") for item in subjects(page))
    return any(count.isdecimal() and len(count) < 7 and int(count) > 2 * words for count in counts)
