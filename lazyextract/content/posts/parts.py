"""Tells which part of a post a box or a line is: its writer, its date, a button or a message."""

import re
from functools import cache, lru_cache

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock
from ...page.languages import Template, phrases
from ...page.regions import heading_kind
from ...page.roles import BOX, HEADINGS, TAG_ROLES
from ...page.runs import outwards
from ...page.vocabulary import meaning, means

WRITER = kind.AUTHOR | kind.NAME | kind.PROFILE
WHEN = kind.DATE | kind.PUBLISHED
BYLINE = WRITER | WHEN | kind.META
CONTROLS = kind.CONTROL | kind.SHARE | kind.AVATAR | kind.SIGNATURE | kind.MENU | kind.TAGS
CONTROLS |= kind.HEADER | kind.FOOTER | kind.TITLE | kind.AD | kind.MODIFIED
FRAME = BYLINE | CONTROLS  # A post's frame is all that stands around its message.

SENTENCE = 60  # characters
LONGEST_BYLINE = 120
MOST_BYLINE_BLOCKS = 8
MOST_FRAME_BLOCKS = 25  # A frame has at most this many blocks on either side of the message.
PROFILE_LINK = re.compile(
    r"(?:^|[/?&=])(?:u|uid|users?|members?|profiles?|people|space)(?:\b|list)|/@"
)

NOUNS = kind.COMMENT | kind.COMMENTS | kind.POST
_SHAPES = kind.BODY | kind.BOX | kind.CARD | kind.LIST | kind.STORY
_LAST_ONLY = kind.BODY | kind.PROFILE  # These kinds count only in the last word of a name.
# A name with one of these kinds, such as `recent-comments`, is about posts on other pages.
_ELSEWHERE = kind.TEASER | kind.RELATED | kind.ONWARD
_LONGEST_NAMES = 400  # This many characters of an attribute are read.
# The title of a comments section has at most this many characters, unless it counts the comments or
# quotes the headline.
_LONGEST_TITLE = 25
_CLOSING_QUOTES = "\"'”“’»«」"
_LONGEST_NAME = 40  # characters of a writer's name
FEW_WORDS = 4  # A name has no more words than this.
_MOST_BYLINE_WORDS = 12  # A longer sentence only mentions a date.
_MOST_LEVELS = 8  # At most this many boxes lie between a line and its post.
_MOST_INLINE = 6  # This many inline elements of a line are examined.
SENTENCE_ENDS = (".", "!", "?", "…", "。", "！", "？")
_NAME_TAGS = ("h3", "h4", "h5", "h6", "dt", "summary", "th")
_TAG_KINDS = {"cite": kind.NAME, "time": kind.DATE}
_NAME_END = re.compile(r":[^\d/]|：.|\n| [–—-] ")
_WROTE = Template(r"(?:\S++ ){1,6}<wrote>(?: ?:?$|.*\d)")
_NEAR_DAYS = ("today", "yesterday")
_MONTH = "(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]*+"
_DATE = Template(
    r"\d(?::\d\d|[./-]\d\d?[./-]\d\d| ?[年月년]|[\w.,]*+ (?:\w++\.? ){0,3}(?:19|20)\d\d\b"
    r"|\s?\w{1,9}\s?<ago>)"
)
_SHORT_DATE = Template(
    r"[·• ]*+(?:\d\d? ?(?:[hdwy]|mo|min)|(?:\S++ ){0,2}<ago> \d\d? \w++"
    rf"|(?:\S++ ){{0,2}}(?:\d\d? {_MONTH}|{_MONTH} \d\d?))$"
)


def named_boxes(boxes: list[Box], wanted: int) -> list[Box]:
    """The custom elements, and the boxes that have a word of these kinds in any of their names."""
    return [
        box
        for box in boxes
        if means(box.classes, wanted) or means(box.labels, wanted) or "-" in box.tag
    ]


def all_names(layout: Layout) -> str:
    """The class names, ids and roles of all the boxes, in lower case."""
    names = {box.classes for box in layout.boxes} | {box.labels for box in layout.boxes}
    return " ".join(names).lower()


def comments_title(layout: Layout, tags: frozenset[str]) -> Box | None:
    """The first box with one of these tags that opens with a line such as "3 comments"."""
    for box in layout.boxes:
        if box.tag in tags and is_comments_title(layout.blocks[box.start]):
            return box
    return None


def is_comments_title(block: TextBlock) -> bool:
    text = block.text
    may_be = len(text) <= _LONGEST_TITLE or _has_digit(text) or text[-1] in _CLOSING_QUOTES
    return may_be and not block.link_length and heading_kind(text) == kind.COMMENTS


def box_kinds(box: Box) -> int:
    return kinds(_own_names(box))


def box_names(box: Box) -> dict[str, int]:
    return _names(_own_names(box))


def _own_names(box: Box) -> str:
    """Return the box's names. A custom element's tag, such as `user-comment`, counts as one."""
    if box.labels or "-" in box.tag:
        return f"{box.tag if '-' in box.tag else ''} {box.labels} {box.classes}"
    return box.classes


@lru_cache(maxsize=4096)
def kinds(attribute: str) -> int:
    """As `vocabulary.meaning`, except that `comment-date` is not a comment, but only a date."""
    found = 0
    for name_kinds in _names(attribute).values():
        found |= name_kinds
    return found


@lru_cache(maxsize=4096)
def _names(attribute: str) -> dict[str, int]:
    """Map each meaningful class name, without the digits at its end, to its kinds."""
    names = [one.rstrip("0123456789") for one in attribute[:_LONGEST_NAMES].split() if meaning(one)]
    return {name: found for name in names if (found := _name_kinds(name))}


def _name_kinds(name: str) -> int:
    """Return a class name's kinds. Its last word decides, not counting `item`, `wrap` and such."""
    found = noun = last = 0
    for last in kind.word_meanings(name):
        found |= last
        noun = last & NOUNS if last & NOUNS or not last & _SHAPES else noun
    if found & _ELSEWHERE:
        return 0
    found = found & ~(NOUNS | _LAST_ONLY) | last & _LAST_ONLY
    if last & kind.BODY:  # In `field-name-body`, "name" does not mean a writer's name.
        found &= ~kind.NAME
    if last & kind.LIST:
        return found | (kind.COMMENTS if noun & ~kind.POST else 0)
    return found | (kind.COMMENT if noun & kind.COMMENTS and last & kind.CARD else noun)


def around(box: Box | None) -> list[Box]:
    """The box and its nearest ancestors."""
    return outwards(box, _MOST_LEVELS)


def in_noscript(box: Box) -> bool:
    return "noscript" in [outer.tag for outer in around(box)]


def length(text: str) -> int:
    """A text's length, where a Chinese, Japanese or Korean character counts as 2.5 letters."""
    return len(text) if text[len(text) // 2] < "\u2e80" else len(text) * 5 // 2


def prose_length(block: TextBlock) -> int:
    return length(block.text) * max(0, len(block.text) - block.link_length) // len(block.text)


def line_kinds(block: TextBlock) -> int:
    """The kinds that a short line has by its class names, its tags and its words."""
    text = block.text
    if length(text) > LONGEST_BYLINE:
        return 0
    found = inline_kinds(block) | (kind.DATE if has_date(text) else 0)
    if block.link_length and not found & WHEN and _NAME_END.match(text[block.link_length :][:2]):
        found = 0  # The line is a linked name followed by its message, and so is not a byline.
    elif not block.pieces and text.count(" ") > _MOST_BYLINE_WORDS:
        found = 0
    elif text.endswith(SENTENCE_ENDS):
        most_words = _MOST_BYLINE_WORDS if found & WHEN else FEW_WORDS
        if text.count(" ") >= most_words or not text[-1].isascii():
            found = 0
    elif (text[-1] == ":" or found & kind.DATE) and _WROTE.match(text):
        found |= kind.AUTHOR
    return found | box_kinds(block.box)


def has_date(text: str) -> bool:
    """Whether the text has the shape of a date. This test is far cheaper than parsing one."""
    if not _has_digit(text):
        return len(text) <= _LONGEST_NAME and text.lstrip("·• ").lower() in phrases(*_NEAR_DAYS)
    return _has_date_in_digits(text)


@lru_cache(maxsize=512)  # Each step of the search for posts asks about the same lines.
def _has_date_in_digits(text: str) -> bool:
    return bool(_DATE.search(text) or (len(text) <= _LONGEST_NAME and _SHORT_DATE.match(text)))


def _has_digit(text: str) -> bool:
    for letter in text:  # noqa: SIM110 - Compiled, a loop is far quicker than a generator.
        if letter.isdecimal():
            return True
    return False


def dated_lines(layout: Layout) -> list[int]:
    """The short blocks with a year, a time or an "ago"."""
    search, found = _common_date().search, []
    for index, block in enumerate(layout.blocks):
        if len(block.text) <= LONGEST_BYLINE and _has_digit(block.text) and search(block.text):
            found.append(index)
    return found


def repeat_holders(layout: Layout, boxes: list[Box], wanted: int) -> set[Box]:
    """The boxes that may hold posts, because two of `boxes` repeat in them with prose in between.

    The two must have the same tag and classes, and the `wanted` kind unless that is 0.
    """
    holders: set[Box] = set()
    last: dict[tuple[str, str], Box] = {}
    for box in boxes:
        earlier, last[box.tag, box.classes] = last.get((box.tag, box.classes)), box
        if earlier is None or earlier.end > box.start or (wanted and not box_kinds(box) & wanted):
            continue
        end = min(box.start, earlier.start + MOST_BYLINE_BLOCKS)
        if _may_be_message(layout.blocks[max(0, earlier.start - 2) : end]):
            holders.update([outer for outer in around(box) if outer.start <= earlier.start][:1])
    return holders


def _may_be_message(lines: list[TextBlock]) -> bool:
    """Whether these lines hold words, and no teaser's title stands among the first of them."""
    for line in lines[:5]:
        if line.link_length > max(SENTENCE // 2, len(line.text) - 3):
            return False
    return max(map(prose_length, lines[2:]), default=0) > SENTENCE // 2


@cache
def _common_date() -> re.Pattern[str]:
    ago = "|".join(sorted(map(re.escape, phrases("ago"))))
    return re.compile(rf"[0-9](?:(?<=2)0[0-9][0-9]\b|:[0-9][0-9]| ?[^\W\d]{{1,9}}? ?(?:{ago})\b)")


def is_byline(block: TextBlock) -> bool:
    """Whether a line of a post says who wrote it or when. A bare date or user name is enough."""
    return bool(line_kinds(block) & BYLINE)


def is_button(block: TextBlock) -> bool:
    return len(block.text) <= LONGEST_BYLINE and (
        2 * block.link_length > len(block.text)
        or not any(map(str.isalpha, block.text))
        or bool(kinds(block.inline_classes) & CONTROLS)
    )


def is_name(block: TextBlock) -> bool:
    """Whether the block is a few words and no sentence."""
    text = block.text
    is_sentence = text.endswith(SENTENCE_ENDS) and not text[-2:].isupper()
    return length(text) <= _LONGEST_NAME and text.count(" ") < FEW_WORDS and not is_sentence


def is_set_off_name(block: TextBlock) -> bool:
    """Whether the block is a name in a small heading or in bold."""
    is_bold = block.inline_tag in ("b", "strong") and block.emphasis_length >= len(block.text) - 1
    return (is_bold or block.box.tag in _NAME_TAGS) and is_name(block)


def opens_with_name(block: TextBlock) -> bool:
    """Whether the writer's name and the message share this block."""
    if inline_kinds(block) & WRITER:
        return True
    name, *message = _NAME_END.split(block.text[:_LONGEST_NAME], maxsplit=1)
    return bool(block.inline_tag and message) and name.count(" ") < FEW_WORDS


def is_signed_line(box: Box) -> bool:
    """Whether the box is one block, in which a name and a date follow the message."""
    if box.end - box.start > 1:
        return False
    inline = box.scan.nodes.find(("a", "span"), box.node)[:12]
    parts = [kinds(box.scan.classes(node)) for node in inline]
    is_signed = all(any(part & wanted for part in parts[1:]) for wanted in (WRITER, WHEN))
    return is_signed and not parts[0] & BYLINE


def inline_kinds(block: TextBlock) -> int:
    """The kinds of the inline element that the block opens with, and of a `<time>` near it."""
    found = kinds(block.inline_classes) | _TAG_KINDS.get(block.inline_tag, 0)
    is_opening = bool(block.inline_tag)
    nodes, after = block.box.scan.nodes, block.after
    if after == block.box.node:
        node = -1 if nodes.is_leaf(after) else after + 1
    else:
        node = nodes.next(after)
    for _ in range(_MOST_INLINE):
        if node < 0 or TAG_ROLES.get(nodes.tags[node]) == BOX:
            break
        # A <time> may stand inside a permalink, so the first child is examined too.
        inner = node if is_opening or nodes.is_leaf(node) else node + 1
        if nodes.tags[node] == "time" or nodes.tags[inner] == "time":
            found |= kind.DATE
        elif is_opening and (nodes.text(node) or not nodes.is_leaf(node)):
            is_opening = False
            found |= kinds(nodes.get(node, "class")) | kinds(nodes.get(node, "itemprop"))
            found |= kind.AUTHOR if PROFILE_LINK.search(nodes.get(node, "href")[:200]) else 0
        elif nodes.tags[node] == "a" and kinds(nodes.get(node, "class")) & kind.PROFILE:
            found |= kind.AUTHOR
        node = nodes.next(node)
    return found


def is_title(block: TextBlock) -> bool:
    """Whether the block is the title of a teaser, and not a writer's name or a post's subject."""
    is_link = block.link_length >= len(block.text) - block.text.count(" ")
    is_heading = block.box.tag in HEADINGS
    if not (is_link or is_heading) or block.text.startswith("Re:"):
        return False
    if not is_name(block):
        return not has_date(block.text[:LONGEST_BYLINE])
    is_prominent = block.box.tag in ("h1", "h2", "h3") or (is_link and is_heading)
    return is_prominent and not line_kinds(block) & (kind.AUTHOR | WHEN)


def is_quote(box: Box) -> bool:
    found = box_kinds(box)
    return bool(found & kind.QUOTE or box.tag == "blockquote") and not found & kind.BODY
