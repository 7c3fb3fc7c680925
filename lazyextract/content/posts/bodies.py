"""Within each post, the message itself: no user info, signature or buttons."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ...page.blocks import Box, Layout, TextBlock
from .names import (
    BODY,
    BYLINE,
    CHROME,
    FRAME,
    LONGEST_BYLINE,
    QUOTE,
    box_names,
    box_roles,
    is_name,
    line_roles,
    roles,
)

SENTENCE = 60  # characters
_FRAME_TAGS = frozenset(("header", "footer", "nav", "address", "legend", "menu"))
_EDIT_NOTE = re.compile(r"(?:Last edited|Edited|Zuletzt bearbeitet)(?=.* (?:by|von) ).*\d")
_MOST_FRAME_BLOCKS = 15
_OPENING = 20  # characters; sentences that begin with the same ones count as the same
_USUAL = 0.7  # the share of posts that must have a box for it to be part of their template
_MOST_TEXT = 0.5  # a smaller share finds tighter bodies, but may settle on one part of a message


@dataclass(slots=True)
class Post:
    """Spans `layout.blocks[start:end]`, with its header and footer but not its nested replies."""

    start: int
    end: int
    body: list[int]
    """The indices of the blocks of the message itself."""


def is_byline(block: TextBlock) -> bool:
    """Whether the block looks like the line that says who wrote, or when."""
    if len(block.text) > LONGEST_BYLINE:
        return False
    return bool(box_roles(block.box) & BYLINE or line_roles(block) & BYLINE)


def prose_length(block: TextBlock) -> int:
    return len(block.text) - block.link_length


def read_posts(layout: Layout, family: list[Box]) -> list[Post]:
    """The posts in these boxes, which share one template and may nest."""
    blocks = layout.blocks
    template = _Template(layout, family)
    posts: list[Post] = []
    boxes: list[Box] = []
    for box, own_blocks in template.own_blocks.items():
        indices = _before_replies(own_blocks)
        shown = [i for i in indices if blocks[i].box not in template.frames]
        body = (
            [i for i in shown if blocks[i].box in template.bodies]
            or _trimmed(blocks, shown)
            or [i for i in indices if prose_length(blocks[i]) > LONGEST_BYLINE]
        )
        if len(body) > 1 and _is_edit_note(blocks[body[-1]]):
            body.pop()
        if body:
            posts.append(Post(indices[0], indices[-1] + 1, body))
            boxes.append(box)
    if len(posts) > 1:
        _add_outer_frames(blocks, posts, boxes)
    return posts


def drop_echoes(layout: Layout, thread: list[Post]) -> None:
    """Take out of each body the quotations of earlier posts, with their "X wrote:" lines."""
    blocks = layout.blocks
    quotes: dict[int, Box] = {}
    for box in layout.boxes:
        if thread[0].start <= box.start and box.start not in quotes and _is_quote(box):
            quotes |= dict.fromkeys(range(box.start, box.end), box)
    if not quotes:
        return
    said: set[str] = set()
    for post in thread:
        openings = {index: _sentence_openings(blocks[index].text) for index in post.body}
        echoes = {quotes[i] for i in post.body if i in quotes and not said.isdisjoint(openings[i])}
        post.body = [i for i in post.body if quotes.get(i) not in echoes] or post.body
        for index in post.body:
            if not blocks[index].text.endswith(":"):
                said.update(openings[index])


class _Template:
    """Sorts the boxes inside a family of posts into frames and bodies."""

    def __init__(self, layout: Layout, family: list[Box]) -> None:
        self.post_of: dict[Box | None, Box] = {box: box for box in family}
        self.parts: list[Box] = []
        for box in layout.boxes:
            if box.parent in self.post_of and box not in self.post_of:
                self.post_of[box] = self.post_of[box.parent]
                self.parts.append(box)
        self.own_blocks: dict[Box, list[int]] = {box: [] for box in family}
        direct = dict.fromkeys(self.post_of, 0)
        for index in range(family[0].start, max(box.end for box in family)):
            block = layout.blocks[index]
            if post := self.post_of.get(block.box):
                self.own_blocks[post].append(index)
                direct[block.box] += prose_length(block)
        self.prose = direct.copy()
        for box in reversed(self.parts):
            self.prose[box.parent] += self.prose[box]
        self.frames = self._frames()
        self.bodies = self._bodies(sum(n for box, n in direct.items() if box not in self.frames))

    def _frames(self) -> set[Box | None]:
        """The headers, footers and hidden boxes, and all boxes inside them."""
        frames: set[Box | None] = set()
        for box in self.parts:
            post = self.post_of[box]
            if (
                box.parent in frames
                or box.hidden > post.hidden
                or (
                    (box_roles(box) & FRAME or box.tag in _FRAME_TAGS)
                    and self.prose[box] < self.prose[post]
                    and not _body_names(box)
                )
            ):
                frames.add(box)
        return frames

    def _bodies(self, total_prose: int) -> set[Box | None]:
        """The tightest kind of box that most posts keep their text in, and all boxes inside."""
        kinds: dict[tuple[str, str], list[Box]] = defaultdict(list)
        quotes: set[Box | None] = set()
        for box in self.parts:
            if box.parent in quotes or _is_quote(box):
                quotes.add(box)
            elif box_roles(box) & BODY and box not in self.frames:
                for name in _body_names(box):
                    kinds[box.tag, name].append(box)
        bodies: set[Box | None] = set()
        least = total_prose * 2 + 1
        for boxes in kinds.values():
            prose = sum(self.prose[box] for box in boxes)
            is_usual = len({self.post_of[box] for box in boxes}) >= _USUAL * len(self.own_blocks)
            if is_usual and _MOST_TEXT * total_prose <= prose <= least:
                bodies, least = set(boxes), prose
        for box in self.parts:
            if box.parent in bodies:
                bodies.add(box)
        return bodies


def _add_outer_frames(blocks: list[TextBlock], posts: list[Post], boxes: list[Box]) -> None:
    """Some templates put the byline outside the named box: in a wrapper, or just in front."""
    for number, (post, box) in enumerate(zip(posts, boxes, strict=True)):
        floor = max(posts[number - 1].end if number else 0, post.start - _MOST_FRAME_BLOCKS)
        following = posts[number + 1].start if number + 1 < len(posts) else len(blocks)
        ceiling = min(following, post.end + _MOST_FRAME_BLOCKS)
        while box.parent and floor <= box.parent.start and box.parent.end <= ceiling:
            box = box.parent
            post.start, post.end = box.start, box.end
        if post.start == post.body[0] > floor and is_byline(blocks[post.start - 1]):
            post.start -= 1


def _before_replies(indices: list[int]) -> list[int]:
    """The first unbroken run: what follows a post's nested replies is buttons."""
    return [index for count, index in enumerate(indices) if index - count == indices[0]]


def _is_edit_note(block: TextBlock) -> bool:
    return len(block.text) <= LONGEST_BYLINE and bool(_EDIT_NOTE.match(block.text))


def _is_quote(box: Box) -> bool:
    role = box_roles(box)
    return bool(role & QUOTE or box.tag == "blockquote") and not role & BODY


def _sentence_openings(text: str) -> list[str]:
    sentences = text.replace("\n", ". ").split(". ")
    return [sentence[:_OPENING] for sentence in sentences if len(sentence) >= _OPENING]


def _body_names(box: Box) -> list[str]:
    return [name for name, role in box_names(box).items() if role & BODY and not role & FRAME]


def _trimmed(blocks: list[TextBlock], indices: list[int]) -> list[int]:
    """Without the bylines and buttons at either end."""
    prose = [i for i in indices if not is_byline(blocks[i]) and not is_button(blocks[i])]
    if len(prose) > 1 and is_name(blocks[prose[0]]) and is_byline(blocks[prose[0] + 1]):
        del prose[0]  # an unmarked name, above the date
    return [i for i in indices if prose[0] <= i <= prose[-1]] if prose else []


def is_button(block: TextBlock) -> bool:
    return len(block.text) <= LONGEST_BYLINE and (
        2 * block.link_length > len(block.text)
        or not any(map(str.isalpha, block.text))
        or bool(roles(block.inline_classes) & CHROME)
    )
