"""Which part of a discussion a box or a line is, in the kinds of the vocabulary."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock
from ...page.languages import Template, phrases
from ...page.roles import BOX, TAG_ROLES

WRITER = kind.AUTHOR | kind.NAME | kind.PROFILE
WHEN = kind.DATE | kind.PUBLISHED
BYLINE = WRITER | WHEN | kind.META
CONTROLS = kind.CONTROL | kind.SHARE | kind.AVATAR | kind.SIGNATURE | kind.MENU | kind.TAGS
CONTROLS |= kind.HEADER | kind.FOOTER | kind.TITLE | kind.AD | kind.MODIFIED
FRAME = BYLINE | CONTROLS  # all that stands around a message

SENTENCE = 60  # characters
LONGEST_BYLINE = 120
PROFILE_LINK = re.compile(r"[/?&=](?:u|uid|users?|members?|profiles?|people|space)(?:\b|list)|/@")

_NOUNS = kind.COMMENT | kind.COMMENTS | kind.POST
_SHAPES = kind.BODY | kind.BOX | kind.CARD | kind.LIST | kind.STORY
_ELSEWHERE = kind.TEASER | kind.RELATED | kind.ONWARD  # as in `recent-comments`
_LONGEST_NAMES = 400  # characters of an attribute that are read
_LONGEST_NAME = 40  # characters of a writer's name
_FEW_WORDS = 4  # a name has no more
_MOST_BYLINE_WORDS = 12  # a longer sentence only mentions a date
_MOST_LEVELS = 8  # of boxes between a line and its post
_MOST_INLINE = 3  # elements looked at in a line: an avatar, a name and a date
SENTENCE_ENDS = (".", "!", "?", "…", "。", "！", "？")
_NAME_TAGS = ("h3", "h4", "h5", "h6", "dt", "summary", "th")
_TAG_KINDS = {"cite": kind.NAME, "time": kind.DATE}
_NAME_END = re.compile(r":[^\d/]|：.|\n| [–—-] ")
_WROTE = Template(r"(?:\S++ ){1,6}<wrote>(?: ?:?$|.*\d)")
_MONTH = "(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]*+"
_DATE = Template(
    r"\d(?::\d\d|[./-]\d\d?[./-]\d\d| ?[年月년]|[\w.,]*+ (?:\w++\.? ){0,3}(?:19|20)\d\d\b"
    r"|\s?\w{1,9}\s?<ago>)"
)
_SHORT_DATE = Template(
    r"[·• ]*+(?:\d\d? ?(?:[hdwy]|mo|min)|<today|yesterday>|(?:\S++ ){0,2}<ago> \d\d? \w++"
    rf"|(?:\S++ ){{0,2}}(?:\d\d? {_MONTH}|{_MONTH} \d\d?))$"
)


def box_kinds(box: Box) -> int:
    return kinds(box.classes) | kinds(box.labels) if box.labels else kinds(box.classes)


def box_names(box: Box) -> dict[str, int]:
    return _names(box.classes) | _names(box.labels) if box.labels else _names(box.classes)


@lru_cache(maxsize=4096)
def kinds(attribute: str) -> int:
    """Like `meaning`, but a `comment-date` is no comment, and a `text-menu` no body."""
    found = 0
    for name_kinds in _names(attribute).values():
        found |= name_kinds
    return found


@lru_cache(maxsize=4096)
def _names(attribute: str) -> dict[str, int]:
    """The kinds of each name that has any, by the name without its number."""
    names = (name.rstrip("0123456789") for name in attribute[:_LONGEST_NAMES].split())
    return {name: found for name in names if (found := _name_kinds(name))}


@lru_cache(maxsize=8192)
def _name_kinds(name: str) -> int:
    """What a box is, its last word says, or the last before words such as `item` and `wrap`."""
    words = kind.word_meanings(name)
    if not words or any(word & _ELSEWHERE for word in words):
        return 0
    last = words[-1]
    found = last & (kind.BODY | kind.PROFILE)
    for word in words:
        found |= word & ~(_NOUNS | kind.BODY | kind.PROFILE)
    noun = _NOUNS & next((w for w in reversed(words) if w & _NOUNS or not w & _SHAPES), 0)
    if last & kind.LIST:
        return found | (kind.COMMENTS if noun & ~kind.POST else 0)
    return found | (kind.COMMENT if noun & kind.COMMENTS and last & kind.CARD else noun)


class Names:
    """Finds a page's boxes of one kind, far faster than reading each of their names would."""

    def __init__(self, layout: Layout) -> None:
        self.layout, boxes = layout, layout.boxes
        attributes = {box.classes for box in boxes} | {box.labels for box in boxes}
        self.joined = "\0".join(attributes).lower()
        self.lowered = dict(zip(attributes, self.joined.split("\0"), strict=True))

    def mention(self, stems: Iterable[str]) -> bool:
        return any(map(self.joined.__contains__, stems))

    def boxes_of(self, wanted: int) -> list[Box]:
        found = {
            attribute
            for stem in _stems(wanted)
            if stem in self.joined
            for attribute, lowered in self.lowered.items()
            if stem in lowered
            for name in attribute[:_LONGEST_NAMES].split()
            if stem in name.lower() and kinds(name) & wanted
        }
        boxes = self.layout.boxes if found else ()
        return [box for box in boxes if box.classes in found or box.labels in found]


@cache
def _stems(wanted: int) -> list[str]:
    """Every word of these kinds contains one."""
    words = {word.strip("*") for word, found in kind.known_words().items() if found & wanted}
    return [word for word in words if not any(other in word for other in words - {word})]


def around(box: Box | None) -> Iterator[Box]:
    """The box and its nearest ancestors."""
    for _ in range(_MOST_LEVELS):
        if box:
            yield box
            box = box.parent


def in_noscript(box: Box) -> bool:
    return any(outer.tag == "noscript" for outer in around(box))


def length(text: str) -> int:
    """A Chinese, Japanese or Korean character says as much as two or three letters."""
    return len(text) if text[len(text) // 2] < "\u2e80" else len(text) * 5 // 2


def prose_length(block: TextBlock) -> int:
    return length(block.text) * max(0, len(block.text) - block.link_length) // len(block.text)


def line_kinds(block: TextBlock) -> int:
    """What a short line tells, by its names, its tags and its words."""
    text = block.text
    if length(text) > LONGEST_BYLINE:
        return 0
    found = inline_kinds(block) | (kind.DATE if has_date(text) else 0)
    if block.link_length and not found & WHEN and _NAME_END.match(text[block.link_length :][:2]):
        found = 0  # a name in front of its message
    elif text.endswith(SENTENCE_ENDS):
        most_words = _MOST_BYLINE_WORDS if found & WHEN else _FEW_WORDS
        if text.count(" ") >= most_words or not text[-1].isascii():
            found = 0
    elif _WROTE.match(text):
        found |= kind.AUTHOR
    return found | box_kinds(block.box)


def has_date(text: str) -> bool:
    """By its mere shape, which is far cheaper to see than to read."""
    return bool(_DATE.search(text) or (len(text) <= _LONGEST_NAME and _SHORT_DATE.match(text)))


def dated_lines(layout: Layout) -> Iterator[int]:
    """Every page pays for this, so it searches all short lines at once, for the commonest dates."""
    lines = "\0".join(
        [text if len(text := b.text) <= LONGEST_BYLINE else "" for b in layout.blocks]
    )
    index = start = 0
    for date in _common_date().finditer(lines):
        index, start = index + lines.count("\0", start, date.start()), date.start()
        yield index


@cache
def _common_date() -> re.Pattern[str]:
    ago = "|".join(sorted(map(re.escape, phrases("ago"))))
    return re.compile(rf"[0-9](?:(?<=2)0[0-9][0-9]\b|:[0-9][0-9]| ?\w{{1,9}}? ?(?:{ago})\b)[^\0]*+")


def is_byline(block: TextBlock) -> bool:
    """Whether the block looks like the line that says who wrote, or when."""
    return bool(line_kinds(block) & BYLINE)


def is_button(block: TextBlock) -> bool:
    return len(block.text) <= LONGEST_BYLINE and (
        2 * block.link_length > len(block.text)
        or not any(map(str.isalpha, block.text))
        or block.inline_tag == "button"
        or bool(kinds(block.inline_classes) & CONTROLS)
    )


def is_name(block: TextBlock) -> bool:
    """Whether the block is a few words and no sentence."""
    text = block.text
    is_sentence = text.endswith(SENTENCE_ENDS) and not text[-2:].isupper()
    return length(text) <= _LONGEST_NAME and text.count(" ") < _FEW_WORDS and not is_sentence


def is_set_off_name(block: TextBlock) -> bool:
    """Whether the block is a name in a small heading or in bold."""
    is_bold = block.inline_tag in ("b", "strong") and block.emphasis_length >= len(block.text) - 1
    return (is_bold or block.box.tag in _NAME_TAGS) and is_name(block)


def opens_with_name(block: TextBlock) -> bool:
    """Whether the writer's name and the message share this block."""
    if inline_kinds(block) & WRITER:
        return True
    name, *message = _NAME_END.split(block.text[:_LONGEST_NAME], maxsplit=1)
    return bool(block.inline_tag and message) and name.count(" ") < _FEW_WORDS


def is_signed_line(box: Box) -> bool:
    """Whether the box is one block, in which a name and a date follow the message."""
    if box.end - box.start > 1:
        return False
    parts = [kinds(part.get("class", "")) for part in islice(box.element.iter("a", "span"), 12)]
    is_signed = all(any(part & wanted for part in parts[1:]) for wanted in (WRITER, WHEN))
    return is_signed and not parts[0] & BYLINE


def inline_kinds(block: TextBlock) -> int:
    """Those of the inline element that the block opens with, and of a `<time>` near it."""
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
        if nodes.tags[node] == "time":
            found |= kind.DATE
        elif is_opening and (nodes.text(node) or not nodes.is_leaf(node)):
            is_opening = False
            found |= kinds(nodes.get(node, "class")) | kinds(nodes.get(node, "itemprop"))
            found |= kind.AUTHOR if PROFILE_LINK.search(nodes.get(node, "href")[:200]) else 0
        node = nodes.next(node)
    return found
