"""Within each post, the message itself: no user info, signature or buttons."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock
from ...page.languages import Template
from .parts import (
    FRAME,
    LONGEST_BYLINE,
    SENTENCE,
    box_kinds,
    box_names,
    is_button,
    is_byline,
    is_name,
    is_set_off_name,
    prose_length,
)

_FRAME_TAGS = frozenset(("header", "footer", "nav", "address", "legend", "menu", "form"))
_MOST_FRAME_BLOCKS = 15
_OPENING = 20  # characters; sentences that begin with the same ones count as the same
_USUAL = 0.7  # the share of posts that must have a box or a line for it to be in their template
_MOST_TEXT = 0.5  # a smaller share finds tighter bodies, but may settle on one part of a message
_EDIT_NOTE = Template(r"(?:\w++ )?<updated>(?=.*\d).*[^.!?]$")
_DIGITS = re.compile(r"\d++")


@dataclass(slots=True)
class Post:
    """Spans `layout.blocks[start:end]`, with its header and footer but not its nested replies."""

    start: int
    end: int
    body: list[int]
    """The indices of the blocks of the message itself."""


def read_posts(layout: Layout, spans: list[range]) -> list[Post]:
    """The posts in these runs of blocks, which share one template."""
    posts = read_messages(layout, spans)
    if len(posts) > 1:
        _add_outer_frames(layout.blocks, posts)
    return posts


def read_messages(layout: Layout, spans: list[range]) -> list[Post]:
    """The same, each kept within its run."""
    if not spans:
        return []
    blocks, template = layout.blocks, _Template(layout, spans)
    posts = []
    for span in spans:
        shown = [i for i in span if i not in template.frames]
        body = (
            [i for i in shown if i in template.bodies]
            or _trimmed(blocks, shown, template.labels)
            or [
                i
                for i in span
                if prose_length(blocks[i]) > (SENTENCE if i > span.start else LONGEST_BYLINE)
            ]
        )
        if len(body) > 1 and is_edit_note(blocks[body[-1]]):
            body.pop()
        if body:
            posts.append(Post(span.start, span.stop, body))
    return posts


def is_edit_note(block: TextBlock) -> bool:
    """As in "Last edited by Noor on 5 March"."""
    line = block.text.partition("\n")[0]
    return len(line) <= LONGEST_BYLINE and bool(_EDIT_NOTE.match(line))


def is_quote(box: Box) -> bool:
    kinds = box_kinds(box)
    return bool(kinds & kind.QUOTE or box.tag == "blockquote") and not kinds & kind.BODY


def drop_echoes(layout: Layout, thread: list[Post]) -> None:
    """Take out of each body the quotations of earlier posts, with their "X wrote:" lines."""
    blocks = layout.blocks
    quotes: dict[int, Box] = {}
    for box in layout.boxes:
        if thread[0].start <= box.start and box.start not in quotes and is_quote(box):
            quotes |= dict.fromkeys(range(box.start, box.end), box)
    said: set[str] = set()
    for post in thread if quotes else ():
        openings = {index: _sentence_openings(blocks[index].text) for index in post.body}
        echoes = {quotes[i] for i in post.body if i in quotes and not said.isdisjoint(openings[i])}
        post.body = [i for i in post.body if quotes.get(i) not in echoes] or post.body
        for index in post.body:
            if not blocks[index].text.endswith(":"):
                said.update(openings[index])


def _sentence_openings(text: str) -> list[str]:
    sentences = text.replace("\n", ". ").split(". ")
    return [sentence[:_OPENING] for sentence in sentences if len(sentence) >= _OPENING]


class _Template:
    """The blocks of the posts that are frames, those that are bodies, and their fixed labels."""

    def __init__(self, layout: Layout, spans: list[range]) -> None:
        self.blocks, self.first = layout.blocks, spans[0].start
        self.span_of = {index: span for span in spans for index in span}
        self.usual = _USUAL * len(spans)
        self.prose = [0, *accumulate(map(prose_length, self.blocks[self.first : spans[-1].stop]))]
        parts = [box for box in layout.boxes if box.end - 1 in self.span_of.get(box.start, ())]
        self.frames: set[int] = set()
        for box in parts:
            if box.start not in self.frames and self._is_frame(box):
                self.frames.update(range(box.start, box.end))
        self.bodies = self._bodies([box for box in parts if box.start not in self.frames])
        lines = Counter(line for span in spans for line in {_label(self.blocks[i]) for i in span})
        self.labels = {
            line for line, count in lines.items() if line and count >= max(3, self.usual)
        }

    def _prose(self, start: int, end: int) -> int:
        return self.prose[end - self.first] - self.prose[start - self.first]

    def _is_frame(self, box: Box) -> bool:
        span = self.span_of[box.start]
        is_named = box_kinds(box) & FRAME or box.tag in _FRAME_TAGS
        is_framing = is_named and not _body_names(box)
        is_hidden = box.hidden and box.parent and not box.parent.hidden
        return bool(is_framing or is_hidden) and (
            self._prose(box.start, box.end) < self._prose(span.start, span.stop)
        )

    def _bodies(self, parts: list[Box]) -> set[int]:
        """Those of the tightest kind of box that most posts keep their text in."""
        by_name: dict[tuple[str, str], list[Box]] = defaultdict(list)
        quote_end = 0
        for box in parts:
            if is_quote(box):
                quote_end = max(quote_end, box.end)
            elif box.start >= quote_end and box.end - box.start < len(self.span_of[box.start]):
                for name in _body_names(box):
                    by_name[box.tag, name].append(box)
        total = sum(self._prose(i, i + 1) for i in self.span_of if i not in self.frames)
        bodies, least = [], 2 * total + 1
        for boxes in by_name.values():
            prose = sum(self._prose(box.start, box.end) for box in boxes)
            is_usual = len({self.span_of[box.start] for box in boxes}) >= self.usual
            if is_usual and _MOST_TEXT * total <= prose <= least:
                bodies, least = boxes, prose
        return {index for box in bodies for index in range(box.start, box.end)}


def _body_names(box: Box) -> list[str]:
    names = box_names(box).items()
    return [name for name, kinds in names if kinds & kind.BODY and not kinds & FRAME]


def _label(block: TextBlock) -> str:
    """The same for "Likes: 3" and "Likes: 12"."""
    return _DIGITS.sub("", block.text) if is_name(block) else ""


def _trimmed(blocks: list[TextBlock], indices: list[int], labels: set[str]) -> list[int]:
    """Without the bylines, buttons and labels at either end."""
    prose = [i for i in indices if not is_byline(blocks[i]) and not is_button(blocks[i])]
    prose = [i for i in prose if _label(blocks[i]) not in labels] or prose
    if len(prose) > 1 and is_name(first := blocks[prose[0]]):
        is_writer = is_byline(blocks[prose[0] + 1]) or is_set_off_name(first)
        prose = prose[is_writer:]
    return [i for i in indices if prose[0] <= i <= prose[-1]] if prose else []


def _add_outer_frames(blocks: list[TextBlock], posts: list[Post]) -> None:
    """Some templates put the byline outside the named box: in a wrapper, or just in front."""
    for number, post in enumerate(posts):
        floor = max(posts[number - 1].end if number else 0, post.start - _MOST_FRAME_BLOCKS)
        following = posts[number + 1].start if number + 1 < len(posts) else len(blocks)
        ceiling = min(following, post.end + _MOST_FRAME_BLOCKS)
        box: Box | None = blocks[post.start].box
        while box and floor <= box.start and box.end <= ceiling:
            post.start, post.end = min(post.start, box.start), max(post.end, box.end)
            box = box.parent
        if post.start == post.body[0] > floor and is_byline(blocks[post.start - 1]):
            post.start -= 1
