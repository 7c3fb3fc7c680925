"""Reader comments, or a thread's replies, with who wrote each and when."""

import datetime as dt
import re
from collections.abc import Iterator
from itertools import chain, islice

from ..metadata.dates import parse_date
from ..page.blocks import Box, TextBlock, page_layout
from ..page.page import Page
from ..page.tree import Element, tidy
from ..records import Comment
from .posts import find_discussion
from .posts.bodies import Post, is_byline
from .posts.names import AUTHOR, CHROME, DATE, LONGEST_BYLINE, QUOTE, SECTION, box_roles, roles

_MOST_ELEMENTS = 40  # looked at for each line of a header
_MOST_LEVELS = 8  # of boxes between a line and its post
_CARD_LINES = 5  # of the box that says who wrote or edited a post
_LONGEST_NAME = 50  # characters
_MOST_NAME_WORDS = 5
_NAME_TAGS = ("a", "b", "strong")
_PROFILE_LINK = re.compile(r"[/?&](?:u|users?|members?|profiles?|people|@)(?:\b|list)", re.I)
_BEFORE_NAME = re.compile(
    r"(?:(?:posted|submitted|written|started|comment|kommentar|geschrieben) )?"
    r"(?:by|von|par|por|door|from):? |thread starter |[–—-] ",
    re.IGNORECASE,
)
_AFTER_NAME = re.compile(
    r"\s(?:says?|said|wrote|writes|sagt|schrieb|schreibt|meint|dit|dice|disse|zegt|skriver)\b"
    r"|\s(?:on|am|le|el|op|at)\s(?:\w++[.,]?\s){0,2}\d|\s[·•|»–—-]|:|\s\("
    r"|\s\d\d?\.? \w++\.? \d{4}|\s\d++[./-]\d++[./-]\d|,\s\w++\.? \d",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"\d[:./-]\d|\b(?:19|20)\d\d\b|\bago\b|#\d|^\d+ |\b(?:offline|\d+th)$"
    r"|^(?:reply|antworten|auth?or|name|delete|edit|quote|permalink|report|logged|online"
    r"|like|level \d+|thread starter|original poster)$",
    re.IGNORECASE,
)
_EDITED = r"(?:last |zuletzt )?(?:edit|bearbeit|modifi|updated)"
_EDIT_NOTE = re.compile(rf"{_EDITED}.*\d", re.IGNORECASE)
# A header also says when the member joined, and when the post was last edited.
_OTHER_DATE = re.compile(rf"join|regist|since|seit|inscri|{_EDITED}", re.IGNORECASE)
_DATE_NAME = re.compile(r"date|time", re.IGNORECASE)


def read_comments(page: Page) -> list[Comment]:
    discussion = find_discussion(page)
    return [_comment(page, post) for post in discussion.posts[discussion.is_thread :]]


def post_author(page: Page, post: Post) -> str | None:
    """The name in the post's header or footer, or in front of its first words."""
    texts = chain(_author_texts(_frame(page, post)), _run_in_name(page, post))
    return next(filter(None, map(_name, texts)), None)


def _comment(page: Page, post: Post) -> Comment:
    blocks = page_layout(page).blocks
    text = "\n\n".join(blocks[index].text for index in post.body)
    author = post_author(page, post)
    for opening in _run_in_name(page, post):
        if author and _name(opening) == author:
            text = text.removeprefix(opening).lstrip(": \n") or text
    return Comment(text, author, _post_date(page, post))


def _run_in_name(page: Page, post: Post) -> Iterator[str]:
    """What the message opens with, if that is marked as a name, or is bold and set apart."""
    block = page_layout(page).blocks[post.body[0]]
    is_marked = roles(block.inline_classes) & AUTHOR
    if is_marked or (block.inline_tag in _NAME_TAGS and post.start == post.body[0]):
        name = next(map(_text, block.box.element.iter(block.inline_tag)), "")
        if block.text.startswith(name if is_marked else (name.rstrip(":") + ":", name + "\n")):
            yield name


def _author_texts(frame: list[TextBlock]) -> Iterator[str]:
    """What may be the name, the likeliest first."""
    elements = _elements(frame)
    header = [line for line in frame[:3] if any(map(str.isalpha, line.text))][:2]
    yield from (e.get("content", "") for e in elements if _is_declared_name(e))
    marked = [e for e in elements if _roles(e) & (AUTHOR | CHROME | DATE) == AUTHOR]
    wrappers = {around for element in marked for around in islice(element.iterancestors(), 4)}
    for element in marked:
        if element not in wrappers:
            yield from map(_text, (*islice(element.iter(*_NAME_TAGS), 1), element))
    yield from (line.text for line in header if _BEFORE_NAME.match(line.text))
    yield from (_text(e) for e in elements if _PROFILE_LINK.search(e.get("href", "")[:200]))
    yield from (_text(element) for element in marked if element in wrappers)
    yield from (_text(element) for element in elements if element.tag == "cite")
    if header and (
        any(map(is_byline, frame[:_CARD_LINES]))
        or box_roles(header[0].box.parent or header[0].box) & AUTHOR
        or any(element.tag == "time" for element in elements)
    ):
        yield from (_text(e) for e in _elements(header[:1]) if e.tag in _NAME_TAGS)
        yield header[0].text
        yield from (_text(e) for e in _elements(header[1:]) if e.tag in _NAME_TAGS)


def _is_declared_name(element: Element) -> bool:
    if element.tag != "meta" or element.get("itemprop") != "name":
        return False
    return any(around.get("itemprop") == "author" for around in islice(element.iterancestors(), 2))


def _name(text: str) -> str | None:
    if label := _BEFORE_NAME.match(text):
        text = text[label.end() :]
    name = _AFTER_NAME.split(text[:LONGEST_BYLINE], maxsplit=1)[0].strip(" ,@")
    is_short = 1 < len(name) <= _LONGEST_NAME and name.count(" ") < _MOST_NAME_WORDS
    is_name = is_short and any(map(str.isalpha, name)) and not _NOT_A_NAME.search(name)
    return name if is_name else None


def _post_date(page: Page, post: Post) -> dt.date | None:
    lines = _frame(page, post)
    labels = ["", *(line.text for line in lines)]
    frame = [
        line
        for line, label in zip(lines, labels, strict=False)
        if not _OTHER_DATE.match(line.text)
        and not (line.box.tag == "dd" and _OTHER_DATE.search(label) and len(label) < 20)
    ]
    texts = [
        text
        for e in filter(_is_dated, _elements(frame))
        for text in (e.get("datetime"), e.get("content"), e.get("title"), _text(e))
        if text
    ]
    texts += [line.text for line in frame if not _OTHER_DATE.search(line.text) and is_byline(line)]
    return next(filter(None, (parse_date(text[:LONGEST_BYLINE], page) for text in texts)), None)


def _is_dated(element: Element) -> bool:
    names = f"{element.get('class')} {element.get('itemprop')}"
    is_named = _roles(element) & DATE or _DATE_NAME.search(names)
    return element.tag in ("time", "abbr") or bool(is_named and not _OTHER_DATE.search(names))


def _frame(page: Page, post: Post) -> list[TextBlock]:
    """The short lines before and after the message that speak of this post."""
    blocks = page_layout(page).blocks
    first, last = post.body[0], post.body[-1]
    opens_with_name = bool(roles(blocks[first].inline_classes) & AUTHOR)
    around = blocks[post.start : first + opens_with_name] + blocks[last + 1 : post.end]
    short = (line for line in around if len(line.text) <= 2 * LONGEST_BYLINE)
    own = (line for line in short if not _is_about_another(line.box, post, blocks))
    return list(islice(own, _MOST_ELEMENTS))


def _is_about_another(box: Box, post: Post, blocks: list[TextBlock]) -> bool:
    """Whether a box is in a quotation, in the remarks under the post or in an editor's card."""
    for _ in range(_MOST_LEVELS):
        if not box.parent or box.start <= post.body[0] < box.end:
            break
        role, size = box_roles(box), box.end - box.start
        is_remarks = role & SECTION and box.start > post.body[-1]
        if box.tag == "blockquote" or role & QUOTE or is_remarks:
            return True
        if size <= _CARD_LINES and _EDIT_NOTE.match(blocks[box.start].text[:LONGEST_BYLINE]):
            return True
        box = box.parent
    return False


def _elements(lines: list[TextBlock]) -> list[Element]:
    """The elements that hold these lines, and those inside them."""
    found: dict[Element, None] = {}
    for line in lines:
        box = line.box
        while box.parent and box.parent.end - box.parent.start == 1:
            box = box.parent
        found |= dict.fromkeys(islice(box.element.iter("*"), _MOST_ELEMENTS))
    return list(found)


def _roles(element: Element) -> int:
    return roles(element.get("class", "")) | roles(element.get("itemprop", ""))


def _text(element: Element) -> str:
    pieces = islice(element.itertext(), _MOST_ELEMENTS)
    return tidy("".join(piece[: 10 * LONGEST_BYLINE] for piece in pieces))
