"""Which boxes are posts: of the sets that share a tag and a name, the one of signed messages."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from itertools import accumulate
from operator import or_

from ...page.blocks import Box, Layout, TextBlock
from ...page.roles import HEADINGS
from .bodies import SENTENCE, is_byline, prose_length
from .names import (
    AUTHOR,
    BYLINE,
    DATE,
    LONGEST_BYLINE,
    PERSON,
    POST,
    box_names,
    box_roles,
    is_name,
    is_set_off_name,
    line_roles,
)

Family = list[Box]

_NEVER_POSTS = frozenset(("html", "body", "main", *HEADINGS))
# Below 1, so that several posts outweigh the box around them; near 1, so that a few long answers
# outweigh the many remarks under them.
_LENGTH_EXPONENT = 0.7
_FIRST_NAME = re.compile(r"[^\s\d]+")  # up to its number
_MOST_BYLINE_BLOCKS = 8
_LEAST_SIGNED = 0.3  # of a family; a sentence with a date in it can pass for a byline
_MOSTLY = 0.8  # of the boxes must name a writer, where nothing else says that they are posts


def named_families(boxes: Iterable[Box], role: int) -> list[Family]:
    """The boxes by each of their names that has this role."""
    families: dict[tuple[str, str], Family] = defaultdict(list)
    for box in boxes:
        if box_roles(box) & role and box.tag not in _NEVER_POSTS:
            for name, roles in box_names(box).items():
                if roles & role:
                    families[box.tag, name].append(box)
    return list(families.values())


def sibling_families(boxes: Iterable[Box]) -> list[Family]:
    """The repeated children of one parent, for markup whose names say nothing."""
    families: dict[tuple[Box | None, str, str], Family] = defaultdict(list)
    for box in boxes:
        if box.end - box.start > 1:
            name = _FIRST_NAME.search(box.classes or box.labels)
            families[box.parent, box.tag, name[0] if name else ""].append(box)
    return [family for family in families.values() if len(family) > 1]


def best_family(layout: Layout, families: list[Family]) -> Family:
    """The family with the most prose under bylines; empty if none has any."""
    if not families:
        return []
    sums = _Sums(layout, families)
    score, _, best = max(
        (sums.score(family), sum(box.end - box.start for box in family), -number)
        for number, family in enumerate(families)
    )
    return families[-best] if score else []


def conversation(layout: Layout) -> Family:
    """The repeated boxes that hold the bulk of the sentences, if several people speak in them."""
    sentences = [i for i, block in enumerate(layout.blocks) if len(block.text) > SENTENCE]
    if len(sentences) < 2:
        return []
    first = sentences[len(sentences) // 4]
    holders = set()
    # The last sentences may be small print, or the only ones outside a long opening post.
    for last in (sentences[len(sentences) * 2 // 3], *sentences[-2:]):
        holder = layout.blocks[first].box
        while holder.parent and holder.end <= last:
            holder = holder.parent
        holders.add(holder)
    children = (box for box in layout.boxes if box.parent in holders)
    return next((f for f in sibling_families(children) if _is_conversation(layout, f)), [])


def _is_conversation(layout: Layout, family: Family) -> bool:
    if not _writer(layout, family[-1]):
        return False
    writers = [name for box in family if (name := _writer(layout, box))]
    return len(writers) >= _MOSTLY * len(family) and len(set(writers)) > 1


def _writer(layout: Layout, box: Box) -> str:
    """The line that says who wrote the box, if it is a message and not a teaser or a card."""
    lines = layout.blocks[box.start : min(box.end, box.start + _MOST_BYLINE_BLOCKS)]
    if box.end - box.start > len(lines):
        lines.append(layout.blocks[box.end - 1])
    if any(map(_is_title, lines[:3])):
        return ""
    found = list(map(line_roles, lines))
    told = reduce(or_, found, box_roles(box))
    name = next((line for line, role in zip(lines, found, strict=True) if role & AUTHOR), None)
    if name:
        is_message = told & POST or (told & PERSON and told & DATE)
        return name.text if is_message else ""
    return lines[0].text if told & POST and told & DATE and is_set_off_name(lines[0]) else ""


def _is_title(block: TextBlock) -> bool:
    is_link = block.link_length >= len(block.text) - block.text.count(" ")
    is_heading = block.box.tag in HEADINGS
    if not (is_link or is_heading) or block.text.startswith("Re: "):
        return False
    if line_roles(block) & (PERSON | DATE):
        return False
    return not is_name(block) or block.box.tag in ("h1", "h2", "h3") or (is_link and is_heading)


class _Sums:
    """Running totals of bylines and of prose, over the blocks that the families cover."""

    def __init__(self, layout: Layout, families: list[Family]) -> None:
        self.first = first = max(0, min(family[0].start for family in families) - 1)
        last = max(box.end for family in families for box in family)
        blocks = layout.blocks[first:last]
        self.is_byline = [is_byline(block) for block in blocks]
        for box in layout.boxes:
            if (
                first <= box.start < last
                and box.end - box.start <= _MOST_BYLINE_BLOCKS
                and len(blocks[box.start - first].text) <= LONGEST_BYLINE
                and box_roles(box) & BYLINE
            ):
                self.is_byline[box.start - first] = True
        self.bylines = [0, *accumulate(self.is_byline)]
        lengths = zip(map(prose_length, blocks), self.is_byline, strict=True)
        self.prose = [0, *accumulate(0 if signs else length for length, signs in lengths)]

    def score(self, family: Family) -> float:
        bylines, prose = self._own(family, self.bylines), self._own(family, self.prose)
        if len(family) > 1:
            ends = {box.end for box in family}
            for box in family:
                if box.start > self.first and box.start not in ends:
                    bylines[box] += self.is_byline[box.start - self.first - 1]
        signed = [max(0, prose[box]) for box in family if bylines[box]]
        if len(signed) < _LEAST_SIGNED * len(family):
            return 0.0
        return float(sum(length**_LENGTH_EXPONENT for length in signed))

    def _own(self, family: Family, totals: list[int]) -> dict[Box, int]:
        """Each box's total, less those of the replies nested in it."""
        own = {}
        around: list[Box] = []
        for box in family:
            while around and around[-1].end <= box.start:
                around.pop()
            own[box] = totals[box.end - self.first] - totals[box.start - self.first]
            if around:
                own[around[-1]] -= own[box]
            around.append(box)
        return own
