"""Within each post, the message itself: no user info, signature or buttons."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ..page.blocks import Box, Layout, TextBlock
from .post_names import BODY, BYLINE, CHROME, FRAME, QUOTE, box_names, box_roles, roles

LONGEST_BYLINE = 120  # characters
_FRAME_TAGS = frozenset(("header", "footer", "nav", "address", "legend", "menu"))
_WHEN = re.compile(
    r"\d(?::\d\d|[./-]\d\d?[./-]\d\d|年|[\w.,]*+ (?:\w++\.? ){0,3}(?:19|20)\d\d\b|\s?\w++ ago\b)"
    r"|(?:[Vv]or|[Hh]ace|[Ii]l y a) \d"
)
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
    return len(block.text) <= LONGEST_BYLINE and bool(
        block.inline_tag in ("time", "cite")
        or (box_roles(block.box) | roles(block.inline_classes)) & BYLINE
        or _WHEN.search(block.text)
    )


def prose_length(block: TextBlock) -> int:
    return len(block.text) - block.link_length


def read_posts(layout: Layout, family: list[Box]) -> list[Post]:
    """The posts in these boxes, which share one template and may nest."""
    blocks = layout.blocks
    template = _Template(layout, family)
    posts: list[Post] = []
    for indices in template.own_blocks.values():
        shown = [i for i in indices if blocks[i].box not in template.frames]
        body = (
            [i for i in shown if blocks[i].box in template.bodies]
            or _trimmed(blocks, shown)
            or [i for i in indices if prose_length(blocks[i]) > LONGEST_BYLINE]
        )
        if not body:
            continue
        start = indices[0]
        # Some templates put the byline in front of the post's box.
        if start == body[0] > (posts[-1].end if posts else 0) and is_byline(blocks[start - 1]):
            start -= 1
        if posts and posts[-1].body[-1] >= start:  # text of the parent after this reply
            posts[-1].body = [i for i in posts[-1].body if i < start] or posts[-1].body
        end = body[-1] + 1
        for index in indices:
            end += index == end
        posts.append(Post(start, end, body))
    return posts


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
            role = box_roles(box)
            is_quote = (role & QUOTE or box.tag == "blockquote") and not role & BODY
            if is_quote or box.parent in quotes:
                quotes.add(box)
            elif role & BODY and box not in self.frames:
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


def _body_names(box: Box) -> list[str]:
    return [name for name, role in box_names(box).items() if role & BODY and not role & FRAME]


def _trimmed(blocks: list[TextBlock], indices: list[int]) -> list[int]:
    """Without the bylines and buttons at either end."""
    prose = [i for i in indices if not is_byline(blocks[i]) and not _is_button(blocks[i])]
    return [i for i in indices if prose[0] <= i <= prose[-1]] if prose else []


def _is_button(block: TextBlock) -> bool:
    return len(block.text) <= LONGEST_BYLINE and (
        2 * block.link_length > len(block.text)
        or not any(map(str.isalpha, block.text))
        or bool(roles(block.inline_classes) & CHROME)
    )
