"""Finds the message within each post, without the writer's details, signature and buttons."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock
from ...page.languages import Template
from ..repeats import template_name
from .groups import Group, top_box, with_frames
from .parts import (
    FRAME,
    LONGEST_BYLINE,
    SENTENCE,
    around,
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
# A message's box that no class name marks must have one of these tags.
_HOLDER_TAGS = ("div", "td", "dd", "section", "article")
# A place in the template holds the messages only if it has fewer boxes than this for each post, on
# average.
_MOST_PER_POST = 1.15
_DOUBT = 0.2  # Each sign that a line is not a message multiplies its weight by this.
_OPENING = 20  # Sentences that begin with this many of the same characters count as the same.
_ECHO = 0.3  # A quotation repeats an earlier post if over this share of its sentences do.
_USUAL = 0.7  # A box or a line belongs to the template if this share of the posts have it.
# The message boxes must hold this share of the posts' prose. A smaller share finds tighter boxes,
# but may settle on one part of a message.
_MOST_PROSE = 0.55
_EDIT_NOTE = Template(r"(?:\w++ )?<updated>(?=.*\d).*[^.!?]$")
_DIGITS = re.compile(r"\d[\d.,]*+")

_ByPost = dict[range, list[Box]]


@dataclass(slots=True)
class PostBlocks:
    """A post is `layout.blocks[start:end]`, with its header and footer but no nested replies."""

    start: int
    end: int
    body: list[int]
    """The indices of the blocks of the message itself."""
    box: Box
    """The box by which the post was found."""
    quoted: list[int] = field(default_factory=list)
    """The blocks of all the post's quotations. `body` omits those that repeat an earlier post."""


def read_posts(layout: Layout, group: Group, widens: bool = True) -> list[PostBlocks]:
    """The posts of a group. With `widens`, each also takes a byline outside its span."""
    if not group:
        return []
    bodies = map(_Template(layout, group).body, group)
    found = zip(group, with_frames(layout, group) if widens else group, bodies, strict=True)
    return [PostBlocks(w.start, w.stop, body, top_box(layout, s)) for s, w, body in found if body]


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
        is_said: dict[Box, list[bool]] = {quote: [] for quote in own}
        for index in quotes.keys() & post.body:
            is_said[quotes[index]] += [opening in said for opening in openings[index]]
        echoes = {quote for quote in own if sum(is_said[quote]) > _ECHO * len(is_said[quote])}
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
        self.blocks = blocks = layout.blocks
        self.span_of = {index: span for span in group for index in span}
        self.usual = _USUAL * len(group)
        parts = [box for box in layout.boxes if box.end - 1 in self.span_of.get(box.start, ())]
        self.frames: dict[int, Box] = {}
        """The innermost frame around each block that has one."""
        for box in parts:
            if box.end - box.start < len(self.span_of[box.start]) and _is_frame(box):
                self.frames.update(dict.fromkeys(range(box.start, box.end), box))
        self.bylines = {index for index in self.span_of if is_byline(blocks[index])}
        self.lines = {index: without_numbers(blocks[index].text) for index in self.span_of}
        self.counts = Counter(line for span in group for line in {self.lines[i] for i in span})
        weights = [self._weight(i) if i in self.span_of else 0 for i in range(group[-1].stop)]
        self.weights = [0, *accumulate(weights)]
        holders = self._holders(parts)
        named = self._tightest(self._by_name(holders))
        self.messages = named or self._tightest(self._by_place(parts, set(holders)))

    def body(self, span: range) -> list[int]:
        """The blocks of the post's message."""
        blocks, boxes = self.blocks, self.messages.get(span, [])
        inside = {i for box in boxes for i in range(box.start, box.end) if self._is_own(i, box)}
        weight = self.weights[span.stop] - self.weights[span.start]
        if self.messages and not inside and weight < SENTENCE // 2:
            return []  # The message is only a picture.
        body = (
            sorted(inside)
            or self._trimmed([index for index in span if index not in self.frames])
            or [index for index in span[1:] if prose_length(blocks[index]) > SENTENCE]
            or [index for index in span[:1] if prose_length(blocks[index]) > LONGEST_BYLINE]
        )
        return body[:-1] if len(body) > 1 and is_edit_note(blocks[body[-1]]) else body

    def _weight(self, index: int) -> float:
        """A line's length of prose, reduced if the line repeats or looks like part of the frame."""
        block = self.blocks[index]
        is_doubtful = self.counts[self.lines[index]] > 1 or is_name(block) or index in self.bylines
        return prose_length(block) * _DOUBT ** (is_doubtful + (index in self.frames))

    def _is_own(self, index: int, box: Box) -> bool:
        """Whether the block belongs to the box itself, and not to a frame within the box."""
        return index not in self.frames or self.frames[index].node < box.node

    def _in_frame(self, box: Box) -> bool:
        return self.frames.get(box.start, box).node < box.node

    def _holders(self, parts: list[Box]) -> list[Box]:
        """The boxes that could hold a message. Whole posts, quotes and signatures cannot."""
        found, skipped_end = [], 0
        for box in parts:
            if is_quote(box) or (box.start in self.frames and box_kinds(box) & kind.SIGNATURE):
                skipped_end = max(skipped_end, box.end)
            elif box.start >= skipped_end and box.end - box.start < len(self.span_of[box.start]):
                found.append(box)
        return found

    def _by_name(self, holders: list[Box]) -> list[_ByPost]:
        """For each class name such as `post-body`, the boxes that have it in each post.

        A box inside a frame counts only if its post has no other box of that name.
        """
        found: dict[object, _ByPost] = {}
        for box in sorted(
            [box for box in holders if box_kinds(box) & kind.BODY], key=self._in_frame
        ):
            for name in _body_names(box):
                own = found.setdefault((box.tag, name), {}).setdefault(self.span_of[box.start], [])
                if not own or not self._in_frame(box):
                    own.append(box)
        return list(found.values())

    def _by_place(self, parts: list[Box], holders: set[Box]) -> list[_ByPost]:
        """For each place in the template that hardly any post has twice, its boxes in each post."""
        found: dict[object, _ByPost] = {}
        places: dict[Box | None, int] = {}
        numbers: dict[object, int] = {}
        cells: Counter[Box | None] = Counter()
        for box in parts:
            span, line = self.span_of[box.start], self.blocks[box.start]
            cells[box.parent] += box.tag == "td"
            name = template_name(box.classes) if box in holders else ""
            path = places.get(box.parent), box.tag, name or cells[box.parent]
            places[box] = numbers.setdefault(path, len(numbers))
            is_signed = box.start in self.bylines and not any(map(is_quote, around(line.box)))
            if box in holders and box.tag in _HOLDER_TAGS and not is_signed:
                # A class name alone is a place too, since nested replies differ in their paths.
                for place in (path, (box.tag, name)) if name else (path,):
                    found.setdefault(place, {}).setdefault(span, []).append(box)
        return [
            one
            for one in found.values()
            if 1 < sum(map(len, one.values())) < _MOST_PER_POST * len(one)
        ]

    def _tightest(self, kinds: list[_ByPost]) -> _ByPost:
        """Choose the kind of box with the least prose that still has most of it, in most posts.

        A kind that usually follows a paragraph is skipped, as it holds only the end of a message.
        """
        sums = self.weights
        best, least = {}, math.inf
        for one in kinds:
            size = sum([sums[b.end] - sums[b.start] for boxes in one.values() for b in boxes])
            fits = len(one) >= self.usual and _MOST_PROSE * sums[-1] <= size <= least
            if fits and 2 * sum(self._follows_paragraph(b[0]) for b in one.values()) <= len(one):
                best, least = one, size
        return best

    def _follows_paragraph(self, box: Box) -> bool:
        """Whether a paragraph comes before this box, within a box that is named as a message."""
        post = self.span_of[box.start]
        outer = (one for one in around(box.parent) if one.start > post.start and _body_names(one))
        start = next(outer, box).start
        return any(self._weight(index) > LONGEST_BYLINE for index in range(start, box.start))

    def _trimmed(self, indices: list[int]) -> list[int]:
        """These blocks without the bylines, buttons and labels at either end."""
        blocks, usual = self.blocks, max(3, self.usual)
        prose = [i for i in indices if i not in self.bylines and not is_button(blocks[i])]
        labels = {i for i in prose if self.counts[self.lines[i]] >= usual and is_name(blocks[i])}
        prose = [index for index in prose if index not in labels] or prose
        if len(prose) > 1 and is_name(first := blocks[prose[0]]):
            prose = prose[prose[0] + 1 in self.bylines or is_set_off_name(first) :]
        return [i for i in indices if prose[0] <= i <= prose[-1]] if prose else []


def _is_frame(box: Box) -> bool:
    is_named = (box_kinds(box) & FRAME or box.tag in _FRAME_TAGS) and not _body_names(box)
    return bool(is_named or (box.hidden and box.parent and not box.parent.hidden))


def _body_names(box: Box) -> list[str]:
    return [
        name for name, kinds in box_names(box).items() if kinds & kind.BODY and not kinds & FRAME
    ]


def without_numbers(text: str) -> str:
    """A line without its numbers, so that "Likes: 3" and "Likes: 12" are the same."""
    return _DIGITS.sub("", text[:LONGEST_BYLINE])
