"""Other stories on a story's page: a stream of further articles, teasers and galleries."""

from collections.abc import Iterator

from ..metadata.byline_words import opens_byline
from ..page import vocabulary as kind
from ..page.blocks import Box, TextBlock
from ..page.languages import phrases
from ..page.roles import HEADINGS
from ..schema.items import JSON_LD, of_type
from ..urls import host_of
from .bylines import is_byline, is_dateline
from .draft import Draft
from .ingredients import ingredients
from .notices import label_of

PARAGRAPH = 80  # bytes
SHORTEST_STORY = 200  # bytes of paragraphs under the headline; less may only introduce a list
REACH = 3  # blocks from a heading to its byline or date
FEWEST_SLIDES, FEWEST_TEASERS = 6, 3
TEASER_BLOCKS, LONGEST_TEASER = 6, 1600  # the second in bytes
MOSTLY = 0.8  # the share of a line that makes it a link, and of a list that must be teasers
MOST_LEVELS = 30  # of boxes between a heading and its <article>


def other_stories(draft: Draft) -> set[int]:
    found = set(_links_to_others(draft))
    if (headline := draft.headline) is None:
        return found
    teasers = _teasers(draft, headline)
    if (story := _story(draft, headline, teasers[0].start if teasers else None)) is None:
        return found
    body, end = story
    others = [*_under_own_headlines(draft, headline, body, end), *_galleries(draft, end)]
    others += [blocks for blocks in teasers if blocks.start >= body.end]
    if others and _is_one_story(draft, headline, body):
        # A recipe's card has a title and a byline of its own, too.
        recipe = ingredients(draft.page)
        found.update(*(blocks for blocks in others if not (recipe and recipe[-1] in blocks)))
    return found


def _links_to_others(draft: Draft) -> Iterator[int]:
    """Such as "Read more: ..." between two paragraphs."""
    for index in draft.likely:
        block = draft.blocks[index]
        if 2 * block.link_length > len(block.text) and label_of(block) in phrases("see also"):
            yield index


def _teasers(draft: Draft, headline: int) -> list[range]:
    """Lists of small boxes that each open with a link, and go on with a summary."""
    siblings: dict[tuple[Box | None, str], list[Box]] = {}
    for box in draft.boxes:
        if box.start > headline and 1 < box.end - box.start <= TEASER_BLOCKS:
            opening = draft.blocks[box.start : box.start + 2]
            is_brief = draft.size(box.start, box.end) < LONGEST_TEASER
            if is_brief and any(map(_is_link, opening)):
                siblings.setdefault((box.parent, box.tag), []).append(box)
    lists = (cards for cards in siblings.values() if len(cards) >= FEWEST_TEASERS)
    return [range(cards[0].start, cards[-1].end) for cards in lists if _are_teasers(draft, cards)]


def _is_link(block: TextBlock) -> bool:
    """Not a question that unfolds its answer."""
    return block.link_length > MOSTLY * len(block.text) and block.text[-1] not in "?？"


def _are_teasers(draft: Draft, cards: list[Box]) -> bool:
    """Not the entries of a ranking, which stand in the story's `<article>` or between its text."""
    inside = sum(draft.size(card.start, card.end) for card in cards)
    if inside < MOSTLY * draft.size(cards[0].start, cards[-1].end):
        return False
    if draft.size(cards[-1].end, len(draft.blocks)) > inside / 2:
        return False
    return not any(box.tag == "article" and draft.holds_headline(box) for box in _around(cards[0]))


def _story(draft: Draft, headline: int, teasers: int | None) -> tuple[Box, int] | None:
    """The container of the story's first paragraphs, and the index after them.

    A single paragraph above the `teasers` is the story if the page declares that it has one.
    """
    sizes: dict[Box, int] = {}
    last = None
    for index in draft.likely:
        if teasers is not None and index >= teasers:
            return last if any(of_type(draft.page, "Article", syntaxes=JSON_LD)) else None
        block = draft.blocks[index]
        size = draft.size(index, index + 1)
        if index > headline and size >= PARAGRAPH and block.box.tag not in HEADINGS:
            box = block.box
            while box.parent and box.end - box.start == 1:
                box = box.parent
            sizes[box] = sizes.get(box, 0) + size
            last = box, index + 1
            if sizes[box] >= SHORTEST_STORY and sizes[box] > size:
                return last
    return None


def _under_own_headlines(draft: Draft, headline: int, body: Box, end: int) -> Iterator[range]:
    """What follows each later heading that has a byline, date or address of its own."""
    own, paragraph = draft.blocks[headline].box, draft.blocks[end - 1].box
    for heading in draft.tagged(*HEADINGS):
        if heading.start < end or not draft.size(heading.start, len(draft.blocks)):
            continue
        if _has_title_of(draft.blocks[heading.start].text, draft.blocks[headline].text):
            continue
        card = _opened_by(draft, heading, body)
        is_peer = heading.tag == "h1" or (heading.tag, heading.classes) == (own.tag, own.classes)
        if card.end == heading.end:
            is_signed = is_peer and card.parent and _is_signed(draft, heading, card.parent)
            if card.parent and (is_signed or _has_full_byline(draft, heading)):
                end = card.parent.end
                yield range(heading.start, end)
        elif draft.size(card.start, card.end) and (is_peer or card.start >= body.end):
            is_apart = is_peer or _in_other_article(draft, heading)
            if not is_peer and _goes_on(draft, card, paragraph):
                continue
            if _has_address(draft, heading) or (is_apart and _is_signed(draft, heading, card)):
                end = card.end
                yield range(card.start, end)


def _goes_on(draft: Draft, card: Box, paragraph: Box) -> bool:
    """Whether a box has paragraphs with the very names of the story's."""
    boxes = (block.box for block in draft.blocks[card.start : card.end])
    return bool(paragraph.classes) and any(box.classes == paragraph.classes for box in boxes)


def _has_title_of(heading: str, headline: str) -> bool:
    """Whether a heading repeats the headline, as that of a summary or a review's verdict may."""
    return heading in headline or headline in heading


def _opened_by(draft: Draft, heading: Box, body: Box) -> Box:
    """The widest box that has no more than a few short lines above the heading."""
    box = heading
    while (outer := box.parent) and outer.start > body.start:
        above = draft.blocks[outer.start : min(heading.start, outer.start + REACH + 1)]
        if len(above) > REACH or any(len(block.text) > PARAGRAPH for block in above):
            break
        box = outer
    return box


def _in_other_article(draft: Draft, heading: Box) -> bool:
    articles = [box for box in _around(heading) if box.tag == "article"]
    return bool(articles) and not any(map(draft.holds_headline, articles))


def _around(box: Box) -> Iterator[Box]:
    for _ in range(MOST_LEVELS):
        if not box.parent:
            return
        yield (box := box.parent)


def _is_signed(draft: Draft, heading: Box, within: Box) -> bool:
    above = draft.blocks[max(heading.start - REACH, within.start) : heading.start]
    below = draft.blocks[heading.end : min(heading.end + REACH, within.end)]
    lines = below if within.start < heading.start - REACH else above + below
    return any(
        is_byline(line) or is_dateline(line) for line in lines if line.box.tag not in HEADINGS
    )


def _has_full_byline(draft: Draft, heading: Box) -> bool:
    """Both an author and a day, which a chapter or a book in a list seldom has."""
    lines = draft.blocks[heading.end : heading.end + 2]
    is_high = heading.tag in ("h1", "h2")
    return is_high and any(map(is_dateline, lines)) and opens_byline(lines[0].text)


def _has_address(draft: Draft, heading: Box) -> bool:
    """Whether it is a link to another page of this site."""
    block = draft.blocks[heading.start]
    if 2 * block.link_length < len(block.text):
        return False
    links = (*heading.element.iter("a"), *heading.element.iterancestors("a"))
    address, _, place = next((link.get("href", "") for link in links), "").partition("#")
    return bool(address) and not place and host_of(address) in (None, host_of(draft.page.address))


def _galleries(draft: Draft, start: int) -> Iterator[range]:
    for box in draft.named(kind.FIGURE | kind.CAROUSEL):
        if box.start >= start:
            slides = sum(block.images > 0 for block in draft.blocks[box.start : box.end])
            if slides >= FEWEST_SLIDES:
                start = box.end
                yield range(box.start, box.end)


def _is_one_story(draft: Draft, headline: int, body: Box) -> bool:
    """As opposed to a list of stories under an introduction, or a live report's entries."""
    page, box = draft.page, draft.blocks[headline].box
    if any(of_type(page, "LiveBlogPosting", "CollectionPage", syntaxes=JSON_LD)):
        return False
    opening = (
        block.box for block in draft.blocks[max(headline + 1, body.start - REACH) : body.start + 1]
    )
    if any(title.tag in HEADINGS and _has_address(draft, title) for title in opening):
        return False
    return (
        "article:published_time" in page.meta
        or any(of_type(page, "Article", syntaxes=JSON_LD))
        or _is_signed(draft, box, draft.layout.boxes[0])
    )
