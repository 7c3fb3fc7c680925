"""Blocks that speak of the page and not of its subject: labels, banners, players, small print."""

import re
from collections.abc import Iterator
from functools import cache

from ..page import vocabulary as kind
from ..page.blocks import Box, TextBlock
from ..page.languages import phrases
from ..page.roles import HEADINGS
from .draft import Draft, meaning_of_box
from .paywalls import paywall_notice
from .reasons import Reason

LONGEST_LABEL = 40  # characters
BANNER_BLOCKS = 25  # a box with more is not just a banner, a player or a notice
LONGEST_MESSAGE = 200  # characters of a player's
FEWEST_ENTRIES = 3  # in a table of contents
SHORTEST_POST = 80  # bytes; with less beside it, small print is what the page is there for

_NEVER_LABELS = frozenset(("h1", "h2", "h3", "li", "pre", "td", "th"))
_LABEL = re.compile(rf"\W{{0,3}}([^:：】\]]{{2,{LONGEST_LABEL}}}+)(?:[:：】\]]|\Z)")
# These words are the same in most languages.
_PLAYER_ERROR = re.compile(r"javascript|html5|browser", re.IGNORECASE)
_LICENCE = re.compile(r"Creative[ -]Commons")
_PLAYING_TIME = re.compile(r"(?<![\d:])0?0:\d\d(?!\d)")


def notices(draft: Draft) -> dict[int, str]:
    """By block index: what kind of notice it is."""
    found: dict[int, str] = {}
    for reason, boxes in (
        (Reason.PLAYER, _players(draft)),
        (Reason.PAYWALL, [paywall_notice(draft.layout, draft.likely)]),
        (Reason.CONTENTS, _tables_of_contents(draft)),
        (Reason.SMALL_PRINT, _small_print(draft)),
    ):
        for blocks in boxes:
            found |= dict.fromkeys(blocks, reason)
    labels = phrases("ad", "copy")
    for index in draft.span:
        block = draft.blocks[index]
        if len(block.text) > LONGEST_LABEL or block.box.tag in _NEVER_LABELS:
            continue
        text = block.text.lower()
        is_copy_button = block.inline_tag == "button" and text in ("copy", "copied")
        if is_copy_button or text.strip("-– ") in labels:
            found[index] = Reason.LABEL
        elif block.link_length and text.startswith(_consent_openings()):
            found |= dict.fromkeys(_banner(draft, block.box), Reason.CONSENT)
    return found | _for_readers_without_scripts(draft)


@cache
def _consent_openings() -> tuple[str, ...]:
    return tuple(phrase.strip("*") for phrase in phrases("accept"))


def label_of(block: TextBlock) -> str:
    """In lower case: what stands before an early colon, or all of a short block."""
    found = _LABEL.match(block.text)
    return found[1].strip().lower() if found else ""


def _banner(draft: Draft, box: Box) -> range:
    """The smallest box around a button that speaks of cookies, unless it has the headline."""
    while box.parent and _is_small(draft, box):
        texts = (block.text for block in draft.blocks[box.start : box.end])
        if any(len(text) > LONGEST_LABEL and "cookie" in text.lower() for text in texts):
            return range(box.start, box.end)
        box = box.parent
    return range(0)


def _is_small(draft: Draft, box: Box) -> bool:
    is_whole_page = box.tag in ("body", "html") or draft.holds_headline(box)
    return box.end - box.start <= BANNER_BLOCKS and not is_whole_page


def _players(draft: Draft) -> Iterator[range]:
    """A name is not enough, since a player may be a footballer: it has media, or shows a time."""
    for media in draft.layout.insets:
        is_above_one_block = media.box.start == media.position == media.box.end - 1
        if is_above_one_block and media.element.tag in ("video", "audio"):
            text = draft.blocks[media.position].text
            if len(text) < LONGEST_MESSAGE and _PLAYER_ERROR.search(text):
                yield range(media.position, media.position + 1)
    for box in draft.named(kind.PLAYER | kind.FIGURE):
        if not _is_small(draft, box) or draft.size(box.start, box.end) == draft.total:
            continue
        blocks = draft.blocks[box.start : box.end]
        signs = (
            bool(meaning_of_box(box) & kind.PLAYER),
            next(box.element.iter("video", "audio"), None) is not None,
            any(_PLAYING_TIME.search(b.text) for b in blocks if len(b.text) < LONGEST_LABEL),
        )
        if sum(signs) > 1 and all(len(block.text) < LONGEST_MESSAGE for block in blocks):
            captions = (i for i, b in enumerate(blocks, box.start) if b.box.tag == "figcaption")
            yield range(box.start, next(captions, box.end))


def _tables_of_contents(draft: Draft) -> Iterator[range]:
    """Lists of links to places further down the page, with their titles."""
    blocks, end = draft.blocks, 0
    for box in draft.tagged("ul", "ol"):
        if box.start < end or box.end - box.start < FEWEST_ENTRIES or box.start not in draft.span:
            continue
        if not _leads_down_the_page(draft, box):
            continue
        end = box.end
        has_title = box.start and label_of(blocks[box.start - 1]) in phrases("contents")
        yield range(box.start - bool(has_title), box.end)
    for box in draft.named(kind.CONTENTS):
        entries = sum(block.link_length > 0 for block in blocks[box.start : box.end])
        is_list = entries >= max(FEWEST_ENTRIES, box.end - box.start - 2)
        if is_list and draft.size(box.start, box.end) < draft.total / 2:
            yield range(box.start, box.end)


def _leads_down_the_page(draft: Draft, box: Box) -> bool:
    if not draft.blocks[box.start].link_length or not draft.size(box.end, len(draft.blocks)):
        return False
    links = 0
    for link in box.element.iter("a"):
        address, _, place = link.get("href", "").partition("#")
        if not place or (address and address != draft.page.address):
            return False
        links += 1
    blocks = draft.blocks[box.start : box.end]
    return links >= len(blocks) and all(2 * b.link_length > len(b.text) for b in blocks)


def _small_print(draft: Draft) -> Iterator[range]:
    """Disclaimers and terms of republishing, where the page has a story beside them."""
    named = (box for box in draft.named(kind.LEGAL) if _is_small(draft, box))
    found = [range(box.start, box.end) for box in named]
    labels = phrases("disclaimer")
    found += [_notice_at(draft, i) for i in draft.likely if label_of(draft.blocks[i]) in labels]
    found += _licence_terms(draft)
    start = draft.headline or 0
    for blocks in found:
        is_after_story = draft.size(start, blocks.start) >= SHORTEST_POST
        if is_after_story or 2 * draft.size(blocks.start, blocks.stop) < draft.total:
            yield blocks


def _licence_terms(draft: Draft) -> list[range]:
    """The last paragraph, if it names a licence that the story itself does not speak of."""
    if not draft.likely or not _LICENCE.search(draft.blocks[last := draft.likely[-1]].text):
        return []
    if any(_LICENCE.search(draft.blocks[index].text) for index in draft.likely[:-1]):
        return []
    has_title = last and draft.blocks[last - 1].box.tag in HEADINGS
    return [range(last - bool(has_title), last + 1)]


def _notice_at(draft: Draft, index: int) -> range:
    """The small box that a label opens, or else the label's own block."""
    box, end = draft.blocks[index].box, index + 1
    while box.parent and box.start == index and _is_small(draft, box):
        end, box = box.end, box.parent
    return range(index, end)


def _for_readers_without_scripts(draft: Draft) -> dict[int, str]:
    """A `<noscript>` may hold the whole content, but more often a warning or a second copy."""
    inside = {index for box in draft.tagged("noscript") for index in range(box.start, box.end)}
    if not inside:
        return {}
    blocks = draft.blocks
    shown = {b.text for i, b in enumerate(blocks) if i not in inside and not b.box.hidden}
    warnings = (i for i in inside if len(inside) < 5 and "javascript" in blocks[i].text.lower())
    copies = (i for i in inside if len(blocks[i].text) > LONGEST_LABEL and blocks[i].text in shown)
    return dict.fromkeys(warnings, Reason.SCRIPT_WARNING) | dict.fromkeys(copies, Reason.REPEATED)
