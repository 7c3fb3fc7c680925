"""Detects other stories on a story's page: a stream of further articles, teasers and galleries."""

from ..metadata.byline_words import opens_byline
from ..page import vocabulary as kind
from ..page.blocks import Box, TextBlock
from ..page.languages import phrases
from ..page.roles import HEADINGS
from ..schema.items import JSON_LD, of_type
from ..urls import host_of
from .block_kinds import is_dateline, is_story_byline, label_of
from .draft import Draft
from .posts import find_discussion, is_on_forum
from .recipes import ingredients
from .repeats import find_repeats

PARAGRAPH = 80  # A paragraph has at least this many bytes.
SHORTEST_STORY = 200  # Fewer bytes of paragraphs under the headline may only introduce a list.
SHORTEST_TITLE = 25  # A link to a story has more characters.
REACH = 3  # A byline or a date stands within this many blocks of its heading.
FEWEST_SLIDES, FEWEST_TEASERS = 6, 3
TEASER_BLOCKS, TEASER_BYTES = 6, 1600  # A larger box is no teaser.
# A line is a link if links make up this share of it. Cards are a list of teasers if they hold this
# share of the text from the first card to the last.
MOSTLY = 0.8
SAME_TITLE = 0.6  # A heading with a larger share of the title's words belongs to the same story.
MOST_LEVELS = 30  # The search for the <article> around a box climbs this far.
_NONE, _OWN, _OTHER = range(3)


def other_stories(draft: Draft) -> list[int]:
    """The indices of the blocks of other stories. On strong evidence, an index is given twice."""
    if find_discussion(draft.page).is_thread:
        return []
    links = _links_to_others(draft)
    if (headline := draft.headline) is None:
        return links
    teasers = _teasers(draft, headline)
    if not (story := _story(draft, headline, teasers[0].start if teasers else len(draft.blocks))):
        return links
    body, end = story
    others = _galleries(draft, end) + [blocks for blocks in teasers if blocks.start >= body.end]
    others = others * 2 + _under_own_headlines(draft, headline, body, end)
    if not (others and _is_one_story(draft, headline, body)):
        return links
    # A recipe's card has a title and a byline of its own, too.
    recipe = ingredients(draft.page)
    return links + [i for blocks in others if not (recipe and recipe[-1] in blocks) for i in blocks]


def _links_to_others(draft: Draft) -> list[int]:
    """Lines such as "Read more: ..." that follow a paragraph.

    A known label is strong evidence. Any other label is weak evidence, and counts only in front of
    a linked title on this site.
    """
    found = []
    for index in draft.span:
        block = draft.blocks[index]
        is_link = 2 * block.link_length > len(block.text)
        is_in_text = is_link and draft.size(max(index - 1, 0), index) >= PARAGRAPH
        if is_in_text and (label := label_of(block)):
            if label in phrases("see also"):
                found += [index, index]
            elif _is_labelled_title(draft, block, label):
                found.append(index)
    return found


def _is_labelled_title(draft: Draft, block: TextBlock, label: str) -> bool:
    """Whether all that follows the label is one long link to another page of this site."""
    rest = len(block.text) - len(label)
    is_title = block.link_length > SHORTEST_TITLE and 0 < rest - block.link_length < 5
    is_alone = block.box.end - block.box.start == 1 and block.box.tag not in ("li", "td")
    return is_title and is_alone and _has_address(draft, block.box)


def _teasers(draft: Draft, headline: int) -> list[range]:
    """The lists of teasers below the headline."""
    found = []
    for group in find_repeats(draft.page):
        if len(group) >= FEWEST_TEASERS:
            cards = [box for box in group if box.start > headline and _is_teaser(draft, box)]
            if len(cards) >= FEWEST_TEASERS and not _belong_to_story(draft, cards):
                found.append(range(cards[0].start, cards[-1].end))
    return found


def _is_teaser(draft: Draft, box: Box) -> bool:
    """Whether a small box has a linked title and a summary. A linked question is no title."""
    if box.end - box.start <= TEASER_BLOCKS and 0 < draft.size(box.start, box.end) < TEASER_BYTES:
        for block in draft.blocks[box.start : box.start + 2]:
            if block.link_density > MOSTLY and block.text[-1] not in "?？":
                return True
    return False


def _belong_to_story(draft: Draft, cards: list[Box]) -> bool:
    """Whether the cards are part of the story: inside its `<article>`, or between its text."""
    inside = sum([draft.size(card.start, card.end) for card in cards])
    if inside < MOSTLY * draft.size(cards[0].start, cards[-1].end):
        return True
    if draft.size(cards[-1].end, len(draft.blocks)) > inside / 2:
        return True
    return _article_of(draft, cards[0]) == _OWN


def _story(draft: Draft, headline: int, teasers: int) -> tuple[Box, int] | None:
    """The container of the story's first paragraphs, and the index after them.

    `teasers` is the index of the first teaser. A single paragraph above that counts as the story
    only if the page declares an article.
    """
    sizes: dict[Box, int] = {}
    last = None
    for index in draft.likely:
        if index >= teasers:
            return last if any(of_type(draft.page, "Article", syntaxes=JSON_LD)) else None
        size, box = draft.size(index, index + 1), draft.blocks[index].box
        if index > headline and size >= PARAGRAPH and box.tag not in HEADINGS:
            while box.parent and box.end - box.start == 1:
                box = box.parent
            sizes[box] = sizes.get(box, 0) + size
            last = box, index + 1
            if sizes[box] >= SHORTEST_STORY and sizes[box] > size:
                return last
    return None


def _under_own_headlines(draft: Draft, headline: int, body: Box, end: int) -> list[range]:
    """The blocks under each later heading that has a byline, a date or a link of its own.

    Such a heading could also open a chapter of the same story. So a range is given twice, as strong
    evidence, only if the page's `<article>` elements set it apart, if it has both an author and a
    day, or if it is one of several with a byline or a date.
    """
    found, apart, signed = [], [], []
    own, title = draft.blocks[headline].box, draft.blocks[headline].text
    is_in_article = _article_of(draft, own) == _OWN and _article_of(draft, body) == _OWN
    for heading in draft.tagged(HEADINGS):
        if heading.start < end or not draft.size(heading.start, len(draft.blocks)):
            continue
        if _repeats_title(draft.blocks[heading.start].text, title):
            continue
        card, article = _opened_by(draft, heading, body), _article_of(draft, heading)
        is_peer = heading.tag == "h1" or (heading.tag == own.tag and heading.classes == own.classes)
        is_signed = has_address = False
        start = card.start
        if card.end == heading.end and card.parent:
            start, card = heading.start, card.parent
            is_signed = is_peer and _is_signed(draft, heading, card)
            is_signed = is_signed or _has_full_byline(draft, heading)
        elif draft.size(card.start, card.end) and (is_peer or card.start >= body.end):
            is_signed = (is_peer or article == _OTHER) and _is_signed(draft, heading, card)
            has_address = _has_address(draft, heading)
        if is_signed or has_address:
            end = card.end
            found.append(range(start, end))
            is_outside = article == _OTHER or (is_in_article and article == _NONE)
            if is_outside or _has_full_byline(draft, heading):
                apart.append(found[-1])
            elif is_signed:
                signed.append(found[-1])
    return found + apart + (signed if len(signed) > 1 else [])


def _repeats_title(heading: str, title: str) -> bool:
    """Whether a heading says the title again, as a summary or a longer second headline does."""
    words = set(title.lower().split())
    shared = len(words.intersection(heading.lower().split()))
    return heading in title or title in heading or shared > max(SAME_TITLE * len(words), 2)


def _opened_by(draft: Draft, heading: Box, body: Box) -> Box:
    """The widest box that has no more than a few short lines above the heading."""
    box = heading
    while (outer := box.parent) and outer.start > max(body.start, heading.start - REACH - 1):
        for block in draft.blocks[outer.start : box.start]:
            if len(block.text) > PARAGRAPH:
                return box
        box = outer
    return box


def _article_of(draft: Draft, box: Box) -> int:
    """Return `_OWN` inside the headline's `<article>`, `_OTHER` inside another, or `_NONE`."""
    found = _NONE
    for _ in range(MOST_LEVELS):
        if not box.parent:
            break
        box = box.parent
        if box.tag == "article":
            if draft.holds_headline(box):
                return _OWN
            found = _OTHER
    return found


def _is_signed(draft: Draft, heading: Box, within: Box) -> bool:
    """Whether a byline or a date stands next to the heading."""
    above = draft.blocks[max(heading.start - REACH, within.start) : heading.start]
    below = draft.blocks[heading.end : min(heading.end + REACH, within.end)]
    lines = below if within.start < heading.start - REACH else above + below
    return any(
        is_story_byline(line) or is_dateline(line) for line in lines if line.box.tag not in HEADINGS
    )


def _has_full_byline(draft: Draft, heading: Box) -> bool:
    """Whether both an author and a day follow, which a chapter or a book in a list seldom has."""
    lines = draft.blocks[heading.end : heading.end + 2]
    is_high = heading.tag in ("h1", "h2")
    return is_high and any(map(is_dateline, lines)) and opens_byline(lines[0].text)


def _has_address(draft: Draft, heading: Box) -> bool:
    """Whether the heading is a link to another page of this site."""
    if draft.blocks[heading.start].link_density < 0.5:
        return False
    nodes = draft.layout.nodes
    if (link := nodes.first(("a",), heading.node)) < 0:
        link = nodes.closest(heading.node, ("a",))
    address, _, place = (nodes.get(link, "href") if link >= 0 else "").partition("#")
    return bool(address) and not place and host_of(address) in (None, host_of(draft.page.address))


def _galleries(draft: Draft, start: int) -> list[range]:
    found = []
    for box in draft.named(kind.FIGURE | kind.CAROUSEL):
        if box.start >= start and box.end - box.start >= FEWEST_SLIDES:
            slides = [block for block in draft.blocks[box.start : box.end] if block.images]
            if len(slides) >= FEWEST_SLIDES:
                start = box.end
                found.append(range(box.start, box.end))
    return found


def _is_one_story(draft: Draft, headline: int, body: Box) -> bool:
    """Whether the page is one story, and not a live report or a list under an introduction.

    A forum's page is never one story: its signed sections are replies, even if no posts are found.
    """
    page = draft.page
    if any(of_type(page, "LiveBlogPosting", "CollectionPage", syntaxes=JSON_LD)):
        return False
    if is_on_forum(page):
        return False
    opening = draft.blocks[max(headline + 1, body.start - REACH) : body.start + 1]
    if any(line.box.tag in HEADINGS and _has_address(draft, line.box) for line in opening):
        return False
    return (
        "article:published_time" in page.meta
        or any(of_type(page, "Article", syntaxes=JSON_LD))
        or _is_signed(draft, draft.blocks[headline].box, draft.layout.boxes[0])
    )
