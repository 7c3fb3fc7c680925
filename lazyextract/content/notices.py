"""Detects text that speaks of the page and not of its subject, or that no reader sees.

Each public function gives the indices of the blocks that it finds.
"""

import re
from collections.abc import Iterator
from functools import cache

from ..page import vocabulary as kind
from ..page.blocks import Box, TextBlock
from ..page.languages import phrases
from ..page.roles import HEADINGS
from .block_kinds import LONGEST_LABEL, is_in_small_type, is_row_of_tabs, label_of
from .draft import Draft
from .posts.parts import SENTENCE_ENDS

NOTICE_BLOCKS = 25  # A box with more blocks is not just a banner, a player or a notice.
# A player's message, or a caption that no class name marks, has fewer characters.
LONGEST_MESSAGE = 200
FEWEST_ENTRIES = 3  # A table of contents has at least this many.
# With fewer bytes of text than this above it, small print may be the page's real content.
SHORTEST_POST = 80
MOST_HIDDEN = 0.75  # Where a larger share of the text is hidden, a script reveals the page.
SAMPLE = 40  # This many characters of a paragraph are looked for in a copy of the story.
FEWEST_COPIED = 300  # A text field with this many characters holds a copy of the story.

_NEVER_LABELS = frozenset(("h1", "h2", "h3", "li", "pre", "td", "th"))
_FOLDED = kind.COLLAPSED | kind.CALLOUT
# These words are the same in most languages.
_PLAYER_ERROR = re.compile(r"javascript|html5|browser", re.IGNORECASE)
_LICENCE = re.compile(r"Creative[ -]Commons|\bCC[ -]BY\b")
_PLAYING_TIME = re.compile(r"(?<![\d:])0?0:\d\d(?!\d)")


def labels(draft: Draft) -> list[int]:
    """Lines such as "Advertisement", and the buttons that copy code."""
    found, known = [], phrases("ad", "copy")
    for index in draft.span:
        block = draft.blocks[index]
        if len(block.text) <= LONGEST_LABEL and block.box.tag not in _NEVER_LABELS:
            text = block.text.lower()
            is_copy_button = block.inline_tag == "button" and text in ("copy", "copied")
            if is_copy_button or text.strip("-– ") in known:
                found.append(index)
    return found


def rows_of_links(draft: Draft) -> list[int]:
    """Lines such as "Reviews | More stories | Rate", which are menus without a menu's markup."""
    found = []
    for index in draft.span:
        block = draft.blocks[index]
        if 2 * block.link_length > len(block.text) > block.link_length:
            bars = block.text.count("|") + block.text.count("·") + block.text.count("•")
            if bars > 1 and len(block.text) - block.link_length <= 3 * bars + 2:
                found.append(index)
    return found


def consent_banners(draft: Draft) -> list[int]:
    """The smallest box around each "Accept" button that also has text about cookies."""
    found: list[int] = []
    openings = _consent_openings()
    for index in draft.span:
        block = draft.blocks[index]
        is_button = block.link_length and len(block.text) <= LONGEST_LABEL
        if is_button and block.text.lower().startswith(openings):
            found += _banner(draft, block.box)
    return found


@cache
def _consent_openings() -> tuple[str, ...]:
    return tuple(phrase.strip("*") for phrase in phrases("accept"))


def _banner(draft: Draft, box: Box) -> range:
    while box.parent and _is_small(draft, box):
        texts = (block.text for block in draft.blocks[box.start : box.end])
        if any(len(text) > LONGEST_LABEL and "cookie" in text.lower() for text in texts):
            return range(box.start, box.end)
        box = box.parent
    return range(0)


def _is_small(draft: Draft, box: Box) -> bool:
    is_whole_page = box.tag in ("body", "html") or draft.holds_headline(box)
    return box.end - box.start <= NOTICE_BLOCKS and not is_whole_page


def players(draft: Draft) -> Iterator[int]:
    """The controls and messages of players.

    A box needs two of three signs: its name, a media element and a playing time. The name alone is
    not enough, since a player may be a footballer.
    """
    nodes = draft.layout.nodes
    boxes = draft.named(kind.PLAYER | kind.FIGURE)
    has_media = nodes.first(("video", "audio")) >= 0
    for media in draft.layout.insets if has_media else ():
        if nodes.tags[media.node] in ("video", "audio"):
            box = media.box
            while box.parent and box.start == box.end:
                box = box.parent
            boxes.append(box)
            if box.start == media.position == box.end - 1:
                text = draft.blocks[box.start].text
                if len(text) < LONGEST_MESSAGE and _PLAYER_ERROR.search(text):
                    yield box.start
    for box in dict.fromkeys(boxes):
        signs = bool(box.meaning & kind.PLAYER) + (nodes.first(("video", "audio"), box.node) >= 0)
        if signs and _is_small(draft, box) and draft.size(box.start, box.end) < draft.total:
            blocks = draft.blocks[box.start : box.end]
            signs += any(
                _PLAYING_TIME.search(b.text) for b in blocks if len(b.text) < LONGEST_LABEL
            )
            if signs > 1 and all(len(block.text) < LONGEST_MESSAGE for block in blocks):
                captions = (i for i, b in enumerate(blocks, box.start) if b.box.tag == "figcaption")
                yield from range(box.start, next(captions, box.end))


def unnamed_captions(draft: Draft) -> list[int]:
    """Each short line that shares a box with only a picture or a video, between two paragraphs.

    A long sentence in a `<p>`, or a line in the very same element as the picture, may be the story
    flowing around the picture. Such a line counts only if it is in italics or small type.
    """
    found, blocks, nodes = [], draft.blocks, draft.layout.nodes
    for inset in draft.layout.insets:
        index = inset.position
        if not (0 < index < len(blocks) - 1 and 0 < draft.size(index, index + 1) < LONGEST_MESSAGE):
            continue
        block = blocks[index]
        box = block.box
        while box.parent and box.parent.end - box.parent.start == 1:
            box = box.parent
        is_figure = nodes.holds(box.node, inset.node) and nodes.tags[inset.node] in ("img", "video")
        if not is_figure or block.box.tag in HEADINGS:
            continue
        if _is_paragraph_beside(draft, index - 1, box) and _is_paragraph_beside(
            draft, index + 1, box
        ):
            is_italic = block.inline_tag in ("em", "i") and block.emphasis_length >= len(block.text)
            is_long = block.box.tag == "p" and draft.size(index, index + 1) > SHORTEST_POST
            is_sentence = is_long and block.text.endswith(SENTENCE_ENDS)
            if not (is_sentence or block.box is inset.box) or is_italic or is_in_small_type(block):
                found.append(index)
    return found


def _is_paragraph_beside(draft: Draft, index: int, sibling: Box) -> bool:
    box = draft.blocks[index].box
    is_beside = box.tag == "p" and box.parent is sibling.parent
    return is_beside and draft.size(index, index + 1) > SHORTEST_POST


def tables_of_contents(draft: Draft) -> list[int]:
    """Lists of links to places further down the page, with their titles."""
    found: list[int] = []
    end = 0
    for box in draft.tagged(("ul", "ol")):
        is_long = box.start >= end and box.end - box.start >= FEWEST_ENTRIES
        if is_long and box.start in draft.span and _leads_down_the_page(draft, box):
            end = box.end
            has_title = box.start and label_of(draft.blocks[box.start - 1]) in phrases("contents")
            found += range(box.start - bool(has_title), box.end)
    return found


def _leads_down_the_page(draft: Draft, box: Box) -> bool:
    if not draft.blocks[box.start].link_length or not draft.size(box.end, len(draft.blocks)):
        return False
    if is_row_of_tabs(box):
        return False
    nodes = draft.layout.nodes
    links = nodes.find(("a",), box.node)
    for link in links:
        address, _, place = nodes.get(link, "href").partition("#")
        if not place or (address and address != draft.page.address):
            return False
    blocks = draft.blocks[box.start : box.end]
    return len(links) >= len(blocks) and min([block.link_density for block in blocks]) > 0.5


def small_print(draft: Draft) -> Iterator[int]:
    """Disclaimers and terms of republishing, where the page has a story beside them.

    A class name alone is weak evidence. For any other sign, the indices are given twice.
    """
    named = [range(box.start, box.end) for box in draft.named(kind.LEGAL) if _is_small(draft, box)]
    others = _boxes_with_a_copy(draft) + _labelled_notices(draft) + _closing_notes(draft)
    for blocks in named + others * 2:
        is_after_story = draft.size(draft.headline or 0, blocks.start) >= SHORTEST_POST
        if is_after_story or 2 * draft.size(blocks.start, blocks.stop) < draft.total:
            yield from blocks


def _boxes_with_a_copy(draft: Draft) -> list[range]:
    """Find terms of republishing in any language, by their text field with a copy of the story."""
    nodes, found = draft.layout.nodes, []
    for field in nodes.find(("textarea",))[:FEWEST_ENTRIES]:
        if len(copy := nodes.text(field)) >= FEWEST_COPIED:
            texts = ((index, draft.blocks[index].text) for index in draft.likely[:NOTICE_BLOCKS])
            story = [i for i, text in texts if len(text) > SHORTEST_POST and text[:SAMPLE] in copy]
            for box in draft.boxes if story else ():
                is_apart = not box.start <= story[0] < box.end
                if is_apart and nodes.holds(box.node, field) and _is_small(draft, box):
                    found.append(range(box.start, box.end))
                    break
    return found


def _labelled_notices(draft: Draft) -> list[range]:
    """For each label such as "Disclaimer:", the small box that it opens, or else its own block."""
    found, known, initials = [], phrases("disclaimer"), _disclaimer_initials()
    for index in draft.likely:
        block = draft.blocks[index]
        is_possible = block.text[:2].lower() in initials or not block.text[0].isalpha()
        if is_possible and label_of(block) in known:
            box, end = block.box, index + 1
            while box.parent and box.start == index and _is_small(draft, box):
                end, box = box.end, box.parent
            found.append(range(index, end))
    return found


@cache
def _disclaimer_initials() -> frozenset[str]:
    return frozenset(phrase[:2] for phrase in phrases("disclaimer"))


def _closing_notes(draft: Draft) -> list[range]:
    """The paragraphs that close their container, if their form sets them apart from the story.

    Such a note is in `<small>` while the block before it is not, is in italics or small type below
    an `<hr>`, or is the first paragraph to name a licence.
    """
    found, nodes, has_licence = [], draft.layout.nodes, False
    rules = {inset.position for inset in draft.layout.insets if nodes.tags[inset.node] == "hr"}
    for index in draft.likely:
        block = draft.blocks[index]
        is_licence = not has_licence and _names_licence(draft, block)
        has_licence = has_licence or is_licence
        is_ruled_off = index in rules and (
            block.inline_tag in ("em", "i") or is_in_small_type(block)
        )
        follows_small = index > 0 and draft.blocks[index - 1].inline_tag == "small"
        is_small = block.inline_tag == "small" and not follows_small
        # A footnote looks the same, but opens with its number or mark.
        is_apart = (is_ruled_off or is_small) and block.text[0].isalpha()
        if is_licence or (is_apart and 2 * len(block.parts[0][0]) > len(block.text) > SAMPLE):
            outer = block.box.parent or block.box
            if draft.size(index + 1, outer.end) < SHORTEST_POST:
                has_title = is_licence and index and draft.blocks[index - 1].box.tag in HEADINGS
                found.append(range(index - bool(has_title), index + 1))
    return found


def _names_licence(draft: Draft, block: TextBlock) -> bool:
    if ("Commons" in block.text or "CC" in block.text) and _LICENCE.search(block.text):
        return True
    if not block.link_length:
        return False
    nodes = draft.layout.nodes
    link = nodes.first(("a",), block.box.node)
    return link >= 0 and "creativecommons.org/" in nodes.get(link, "href")


def script_warnings(draft: Draft) -> list[int]:
    """Requests to turn on JavaScript. A long `<noscript>` may hold the whole content instead."""
    inside = _noscript_blocks(draft)
    return [i for i in inside if len(inside) < 5 and "javascript" in draft.blocks[i].text.lower()]


def copies_without_scripts(draft: Draft) -> list[int]:
    """The paragraphs in a `<noscript>` that the page shows elsewhere too."""
    if not (inside := _noscript_blocks(draft)):
        return []
    blocks = draft.blocks
    shown = {b.text for i, b in enumerate(blocks) if i not in inside and not b.box.hidden}
    return [i for i in inside if len(blocks[i].text) > LONGEST_LABEL and blocks[i].text in shown]


def _noscript_blocks(draft: Draft) -> set[int]:
    return {index for box in draft.tagged(("noscript",)) for index in range(box.start, box.end)}


def hidden(draft: Draft) -> list[int]:
    """The blocks that stay hidden, unlike the tabs and accordions that open at a click."""
    found: list[int] = []
    size = 0
    for box in draft.layout.boxes:
        if box.hidden and box.parent and not box.parent.hidden and not _opens(draft, box):
            found += range(box.start, box.end)
            size += draft.size(box.start, box.end)
    return found if size <= MOST_HIDDEN * draft.total else []


def _opens(draft: Draft, box: Box) -> bool:
    opener = draft.blocks[max(box.start - 1, 0)]
    if draft.holds_headline(box) or opener.text[-1] in "?？" or opener.inline_tag == "button":
        return True
    if not draft.size(box.start, box.end):
        return False
    if "tabpanel" in box.labels or kind.ANSWER_STEM in box.classes:
        return True
    # An accordion's panel has `aria-labelledby` to name the control that opens it. A dialog has it
    # too, but only to name its title.
    is_labelled = draft.layout.nodes.get(box.node, "aria-labelledby")
    if is_labelled and not box.meaning & (kind.DIALOG | kind.MENU):
        return True
    return bool((box.meaning | (box.parent.meaning if box.parent else 0)) & _FOLDED)
