"""Who wrote a post and when, from the lines around its message."""

import datetime as dt
from collections.abc import Iterator
from itertools import chain, islice

from ...metadata.byline_words import label_end
from ...metadata.dates import parse_date
from ...metadata.people import commenter
from ...page import vocabulary as kind
from ...page.blocks import Box, TextBlock, page_layout
from ...page.languages import pattern
from ...page.page import Page
from ...source.tree import Element, tidy
from .bodies import Post, is_edit_note
from .parts import (
    CONTROLS,
    LONGEST_BYLINE,
    PROFILE_LINK,
    WHEN,
    WRITER,
    around,
    box_kinds,
    has_date,
    is_byline,
    is_signed_line,
    kinds,
)

_MOST_ELEMENTS = 40  # looked at for each line of a header
_CARD_LINES = 5  # of the box that says who wrote or edited a post
_NAME_TAGS = ("a", "b", "strong")
_OTHER_DATES = ("joined", "updated")  # a header also says when the member joined


def post_author(page: Page, post: Post) -> str | None:
    """The name in the post's header or footer, or in front of its first words."""
    texts = chain(_author_texts(_frame(page, post)), [leading_name(page, post)])
    return next(filter(None, map(commenter, texts)), None)


def post_date(page: Page, post: Post) -> dt.date | None:
    lines, other = _frame(page, post), pattern(*_OTHER_DATES)
    labels = ["", *(line.text for line in lines)]
    frame = [
        line
        for line, label in zip(lines, labels, strict=False)
        if not other.match((label if line.box.tag == "dd" and len(label) < 20 else "").lower())
        and not other.match(line.text.lower())
    ]
    dated = filter(_is_dated, _elements(frame))
    texts = [
        t for e in dated for t in (*map(e.get, ("datetime", "content", "title")), _text(e)) if t
    ]
    texts += [
        line.text for line in frame if is_byline(line) and not other.search(line.text.lower())
    ]
    return next(filter(None, (parse_date(text[:LONGEST_BYLINE], page) for text in texts)), None)


def leading_name(page: Page, post: Post) -> str:
    """What the message opens with, if that is marked as a name, or is bold and set apart."""
    block = page_layout(page).blocks[post.body[0]]
    is_marked = kinds(block.inline_classes) & WRITER
    if is_marked or (block.inline_tag in _NAME_TAGS and post.start == post.body[0]):
        name = next(map(_text, block.box.element.iter(block.inline_tag)), "")
        ends = (name.rstrip(":") + ":", name.rstrip("：") + "：", name + "\n")
        return name if block.text.startswith(name if is_marked else ends) else ""
    return ""


def _author_texts(frame: list[TextBlock]) -> Iterator[str]:
    """What may be the name, the likeliest first."""
    elements = _elements(frame)
    header = [line for line in frame[:3] if any(map(str.isalpha, line.text))][:2]
    yield from (e.get("content", "") for e in elements if _is_declared_name(e))
    marked = [e for e in elements if _kinds(e) & WRITER and not _kinds(e) & (CONTROLS | WHEN)]
    wrappers = {outer for element in marked for outer in islice(element.iterancestors(), 4)}
    for element in marked:
        if element not in wrappers:
            yield from map(_text, (*islice(element.iter(*_NAME_TAGS), 1), element))
    yield from (line.text for line in header if label_end(line.text))
    yield from (_text(e) for e in elements if PROFILE_LINK.search(e.get("href", "")[:200]))
    yield from (_text(element) for element in marked if element in wrappers)
    yield from (_text(element) for element in elements if element.tag == "cite")
    if header and (
        any(map(is_byline, frame[:_CARD_LINES]))
        or box_kinds(header[0].box.parent or header[0].box) & WRITER
        or any(element.tag == "time" for element in elements)
    ):
        yield from (_text(e) for e in _elements(header[:1]) if e.tag in _NAME_TAGS)
        yield header[0].text
        yield from (_text(e) for e in _elements(header[1:]) if e.tag in _NAME_TAGS)


def _is_declared_name(element: Element) -> bool:
    if element.tag != "meta" or element.get("itemprop") != "name":
        return False
    return any(outer.get("itemprop") == "author" for outer in islice(element.iterancestors(), 2))


def _is_dated(element: Element) -> bool:
    found = _kinds(element)
    is_dated = (
        found & WHEN or element.tag == "time" or has_date(element.get("title", "")[:LONGEST_BYLINE])
    )
    return bool(is_dated) and not found & (kind.JOINED | kind.MODIFIED)


def _frame(page: Page, post: Post) -> list[TextBlock]:
    """The short lines before and after the message that speak of this post."""
    blocks = page_layout(page).blocks
    first, last = post.body[0], post.body[-1]
    if post.end - post.start == 1 and is_signed_line(blocks[first].box):
        return [blocks[first]]
    opens_with_name = bool(kinds(blocks[first].inline_classes) & WRITER)
    lines = blocks[post.start : first + opens_with_name] + blocks[last + 1 : post.end]
    short = (line for line in lines if len(line.text) <= 2 * LONGEST_BYLINE)
    own = (
        line for line in short if not any(_is_anothers(b, post, blocks) for b in around(line.box))
    )
    return list(islice(own, _MOST_ELEMENTS))


def _is_anothers(box: Box, post: Post, blocks: list[TextBlock]) -> bool:
    """Whether a box is a quotation, the remarks under the post or an editor's card."""
    if box.start <= post.body[0] < box.end:
        return False
    found = box_kinds(box) | kind.tag_meaning(box.tag)
    is_remarks = found & kind.COMMENTS and box.start > post.body[-1]
    is_card = box.end - box.start <= _CARD_LINES and is_edit_note(blocks[box.start])
    return bool(found & kind.QUOTE or is_remarks or is_card)


def _elements(lines: list[TextBlock]) -> list[Element]:
    """The elements that hold these lines, and those inside them."""
    found: dict[Element, None] = {}
    for line in lines:
        box = line.box
        while box.parent and box.parent.end - box.parent.start == 1:
            box = box.parent
        found |= dict.fromkeys(islice(box.element.iter("*"), _MOST_ELEMENTS))
    return list(found)


def _kinds(element: Element) -> int:
    return kinds(element.get("class", "")) | kinds(element.get("itemprop", ""))


def _text(element: Element) -> str:
    pieces = islice(element.itertext(), _MOST_ELEMENTS)
    return tidy("".join(piece[: 10 * LONGEST_BYLINE] for piece in pieces))
