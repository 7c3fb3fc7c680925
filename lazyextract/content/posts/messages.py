"""Finds the message within each post, without the writer's details, signature and buttons."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock
from ...page.languages import Template
from ..repeats import template_name
from .groups import Group, with_frames
from .parts import (
    FRAME,
    LONGEST_BYLINE,
    SENTENCE,
    box_kinds,
    box_names,
    is_button,
    is_byline,
    is_name,
    is_quote,
    is_set_off_name,
    prose_length,
)

_FRAME_TAGS = frozenset(("header", "footer", "nav", "address", "legend", "menu", "form"))
_HOLDER_TAGS = ("div", "td", "dd", "section")  # These may hold a message without being named so.
_OPENING = 20  # Sentences that begin with this many of the same characters count as the same.
_USUAL = 0.7  # A box or a line belongs to the template if this share of the posts have it.
# A box is the messages' if it holds this share of the posts' prose. A smaller share finds tighter
# boxes, but may settle on one part of a message.
_SHARE_IF_NAMED, _SHARE_IF_UNNAMED = 0.5, 0.75
_EDIT_NOTE = Template(r"(?:\w++ )?<updated>(?=.*\d).*[^.!?]$")
_DIGITS = re.compile(r"\d[\d.,]*+")


@dataclass(slots=True)
class PostBlocks:
    """A post is `layout.blocks[start:end]`, with its header and footer but no nested replies."""

    start: int
    end: int
    body: list[int]
    """The indices of the blocks of the message itself."""
    quoted: list[int] = field(default_factory=list)
    """The blocks of all its quotations. `body` lacks those that repeat an earlier post."""


def read_posts(layout: Layout, group: Group, widens: bool = True) -> list[PostBlocks]:
    """The posts of a group. With `widens`, each also takes a byline outside its span."""
    if not group:
        return []
    blocks, template = layout.blocks, _Template(layout, group)
    bodies = {}
    for span in group:
        shown = [i for i in span if i not in template.frames]
        body = (
            [i for i in span if i in template.messages and i not in template.frames]
            or _trimmed(blocks, shown, template.labels)
            or [i for i in span[1:] if prose_length(blocks[i]) > SENTENCE]
            or [i for i in span[:1] if prose_length(blocks[i]) > LONGEST_BYLINE]
        )
        if len(body) > 1 and is_edit_note(blocks[body[-1]]):
            body.pop()
        bodies[span] = body
    spans = zip(with_frames(layout, group) if widens else group, bodies.values(), strict=True)
    return [PostBlocks(span.start, span.stop, body) for span, body in spans if body]


def is_edit_note(block: TextBlock) -> bool:
    """Whether the block is a note such as "Last edited by Noor on 5 March"."""
    line = block.text.partition("\n")[0]
    return len(line) <= LONGEST_BYLINE and bool(_EDIT_NOTE.match(line))


def drop_repeated_quotes(layout: Layout, thread: list[PostBlocks]) -> None:
    """Take the quotations of earlier posts out of each message, with their "X wrote:" lines."""
    blocks = layout.blocks
    quotes: dict[int, Box] = {}
    for box in layout.boxes:
        if thread[0].start <= box.start and box.start not in quotes and is_quote(box):
            quotes |= dict.fromkeys(range(box.start, box.end), box)
    said: set[str] = set()
    for post in thread if quotes else ():
        openings = {index: _sentence_openings(blocks[index].text) for index in post.body}
        own = {quotes[index] for index in post.body if index in quotes}
        post.quoted = [i for i in range(post.start, post.end) if quotes.get(i) in own]
        echoes = {quotes[i] for i in post.body if i in quotes and not said.isdisjoint(openings[i])}
        post.body = [i for i in post.body if quotes.get(i) not in echoes] or post.body
        for index in post.body:
            if not blocks[index].text.endswith(":"):
                said.update(openings[index])


def _sentence_openings(text: str) -> list[str]:
    sentences = text.replace("\n", ". ").split(". ")
    return [sentence[:_OPENING] for sentence in sentences if len(sentence) >= _OPENING]


class _Template:
    """What the posts of a group have in common: frames, labels and the box for the message."""

    def __init__(self, layout: Layout, group: Group) -> None:
        self.blocks, self.first = layout.blocks, group[0].start
        self.span_of = {index: span for span in group for index in span}
        self.usual = _USUAL * len(group)
        self.prose = [0, *accumulate(map(prose_length, self.blocks[self.first : group[-1].stop]))]
        parts = [box for box in layout.boxes if box.end - 1 in self.span_of.get(box.start, ())]
        self.frames: set[int] = set()
        for box in parts:
            if box.start not in self.frames and self._is_frame(box):
                self.frames.update(range(box.start, box.end))
        lines = Counter(line for span in group for line in {_label(self.blocks[i]) for i in span})
        self.labels = {line for line, n in lines.items() if line and n >= max(3, self.usual)}
        boxes = self._message_boxes([box for box in parts if box.start not in self.frames])
        self.messages = {index for box in boxes for index in range(box.start, box.end)}

    def _prose(self, start: int, end: int) -> int:
        return self.prose[end - self.first] - self.prose[start - self.first]

    def _is_frame(self, box: Box) -> bool:
        span = self.span_of[box.start]
        is_named = (box_kinds(box) & FRAME or box.tag in _FRAME_TAGS) and not _body_names(box)
        is_hidden = box.hidden and box.parent and not box.parent.hidden
        holds_all = self._prose(box.start, box.end) >= self._prose(span.start, span.stop)
        return bool(is_named or is_hidden) and not holds_all

    def _message_boxes(self, parts: list[Box]) -> list[Box]:
        """The boxes of the tightest kind in which most posts keep their prose."""
        named: dict[object, list[Box]] = {}
        unnamed: dict[object, list[Box]] = {}
        places: dict[Box | None, int] = {}
        numbers: dict[tuple[int, str, str], int] = {}
        quote_end = 0
        for box in parts:
            path = places.get(box.parent, -1), box.tag, template_name(box.classes or box.labels)
            places[box] = numbers.setdefault(path, len(numbers))
            if is_quote(box):
                quote_end = max(quote_end, box.end)
            elif box.start >= quote_end and box.end - box.start < len(self.span_of[box.start]):
                for name in _body_names(box):
                    named.setdefault((box.tag, name), []).append(box)
                if box.tag in _HOLDER_TAGS and not is_byline(self.blocks[box.start]):
                    unnamed.setdefault(path, []).append(box)
        single = [
            boxes
            for boxes in unnamed.values()
            if len({self.span_of[box.start] for box in boxes}) == len(boxes) > 2
        ]
        total = sum(self._prose(i, i + 1) for i in self.span_of if i not in self.frames)
        return self._tightest([*named.values()], _SHARE_IF_NAMED * total) or self._tightest(
            single, _SHARE_IF_UNNAMED * total
        )

    def _tightest(self, kinds: list[list[Box]], least: float) -> list[Box]:
        usual = (b for b in kinds if len({self.span_of[box.start] for box in b}) >= self.usual)
        sized = [(sum(self._prose(box.start, box.end) for box in boxes), boxes) for boxes in usual]
        enough = (pair for pair in reversed(sized) if pair[0] >= least)
        return min(enough, key=lambda pair: pair[0], default=(0, []))[1]


def _body_names(box: Box) -> list[str]:
    return [
        name for name, kinds in box_names(box).items() if kinds & kind.BODY and not kinds & FRAME
    ]


def label_of(text: str) -> str:
    """A line without its numbers, so that "Likes: 3" and "Likes: 12" are the same."""
    return _DIGITS.sub("", text)


def _label(block: TextBlock) -> str:
    return label_of(block.text) if is_name(block) else ""


def _trimmed(blocks: list[TextBlock], indices: list[int], labels: set[str]) -> list[int]:
    """These blocks without the bylines, buttons and labels at either end."""
    prose = [i for i in indices if not is_byline(blocks[i]) and not is_button(blocks[i])]
    prose = [i for i in prose if _label(blocks[i]) not in labels] or prose
    if len(prose) > 1 and is_name(first := blocks[prose[0]]):
        is_writer = is_byline(blocks[prose[0] + 1]) or is_set_off_name(first)
        prose = prose[is_writer:]
    return [i for i in indices if prose[0] <= i <= prose[-1]] if prose else []
