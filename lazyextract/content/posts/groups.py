"""Finds groups of boxes that could be posts, and chooses the one with most text under bylines.

A group is a list of spans, one for each post. A span is a range of the layout's blocks.
"""

import re
import sys
from collections.abc import Iterable
from functools import reduce
from itertools import accumulate, pairwise
from operator import or_

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock
from ...page.roles import HEADINGS
from ..repeats import cards_around, sibling_groups, template_name
from .parts import (
    BYLINE,
    LONGEST_BYLINE,
    MOST_BYLINE_BLOCKS,
    MOST_FRAME_BLOCKS,
    SENTENCE,
    WHEN,
    WRITER,
    around,
    box_kinds,
    box_names,
    dated_lines,
    has_date,
    in_noscript,
    inline_kinds,
    is_byline,
    is_name,
    is_quote,
    is_set_off_name,
    is_title,
    length,
    line_kinds,
    named_boxes,
    prose_length,
    repeat_holders,
)

Group = list[range]

_NEVER_POSTS = frozenset(("html", "body", "main", *HEADINGS))
# A post's weight is its length to this power. The power is below 1, so that several posts outweigh
# the box around them. It is near 1, so that a few long answers outweigh the many remarks under
# them.
_LENGTH_EXPONENT = 0.7
# This is the factor for a group of one box, which is more often the container of the posts than a
# post.
_ALONE = 0.3
# This share of a group's posts must have a byline. A few prove nothing, since a sentence can look
# like a byline.
_LEAST_SIGNED = 0.3
_PLENTY = 10  # This many posts with a byline always suffice, as the rest may be collapsed.
FEWEST_UNMARKED = 3  # A smaller group is accepted only if its markup says that it is posts.
_SHORTEST_TITLE = 18  # characters
_REVIEW = re.compile("|".join((*kind.REVIEW_STEMS, r"(?<![a-z])rating|★|\bstars\b|out of 5")))


def named_groups(boxes: Iterable[Box], nouns: int) -> list[Group]:
    """A group for each class name that is one of these nouns, such as `comment` or `post`."""
    by_name: dict[tuple[str, str], list[Box]] = {}
    for box in boxes:
        if box_kinds(box) & nouns and box.tag not in _NEVER_POSTS:
            for name, kinds in box_names(box).items():
                if kinds & nouns:
                    by_name.setdefault((box.tag, name), []).append(box)
    return [box_spans(found) for found in by_name.values() if _has_room(found)]


def unnamed_groups(boxes: Iterable[Box]) -> list[Group]:
    """A group for each set of siblings that have one template."""
    boxes = list(boxes)
    # A reply of one line may have its byline in another box, just in front of it.
    short: dict[tuple[object, ...], list[Box]] = {}
    for box in boxes:
        if box.end - box.start == 1 and box.classes:
            short.setdefault((box.parent, *_template(box)), []).append(box)
    groups = (g + short.get((g[0].parent, *_template(g[0])), []) for g in sibling_groups(boxes))
    return [box_spans(sorted(group, key=lambda box: box.node)) for group in groups]


def line_groups(layout: Layout, bylines: Iterable[int], end: int) -> list[Group]:
    """Find groups of posts that have no boxes of their own.

    Each post runs from one of `bylines` to the next one that has the same markup.
    """
    blocks = layout.blocks
    by_template: dict[tuple[str, ...], list[int]] = {}
    for index in bylines:
        block = blocks[index]
        if not any(map(is_quote, around(block.box))):
            found = by_template.setdefault(markup(block.box), [])
            found += [index] if not found or found[-1] < index - 1 or not is_byline(block) else []
    groups = []
    for lines in by_template.values():
        # The writer's name may have a line of its own above the date.
        is_under_name = all(index and is_name(blocks[index - 1]) for index in lines)
        starts = [index - (is_under_name and len(lines) > 1) for index in lines]
        groups.append(from_bylines(layout, starts, lines[-1], end))
    return groups


def dated_groups(layout: Layout) -> list[Group]:
    """The groups that run from one byline with a date to the next."""
    dated = [index for index in dated_lines(layout) if is_byline(layout.blocks[index])]
    return line_groups(layout, dated, len(layout.blocks))


def from_bylines(layout: Layout, starts: list[int], last: int, end: int = sys.maxsize) -> Group:
    """A span from each start to the next. The last ends with the box around the byline `last`."""
    holders = (box.end for box in around(layout.blocks[last].box) if box.end > last + 1)
    return [range(*pair) for pair in pairwise([*starts, min(end, next(holders, last + 1))])]


def box_spans(boxes: list[Box]) -> Group:
    """The blocks of each box, up to the first reply that is nested in it."""
    # A page that was saved after its scripts ran has each post a second time, in <noscript>.
    boxes = [box for box in boxes if not in_noscript(box)] or boxes
    limits = [box.start for box in boxes[1:]] + [boxes[-1].end]
    spans = (range(box.start, min(box.end, end)) for box, end in zip(boxes, limits, strict=True))
    return [span for span in spans if span]


def with_frames(layout: Layout, group: Group) -> Group:
    """Widen each span by a byline outside it: in a box around the post, or just in front of it."""
    blocks = layout.blocks
    if len(group) < 2:
        return group
    wider: Group = []
    parts = [top_box(layout, span) for span in group]
    cards = cards_around(layout.nodes, [box.node for box in parts])
    for span, box, card in zip(group, parts, cards, strict=True):
        start, end = span.start, span.stop
        while box.parent and box.parent.node >= card and _adds_little(box.parent, span):
            box = box.parent
            start, end = min(start, box.start), max(end, box.end)
        wider.append(range(min(span.start, max(start, wider[-1].stop if wider else 0)), end))
    floors = [0, *(span.stop for span in wider[:-1])]
    lead = 0
    for step in range(1, MOST_BYLINE_BLOCKS):
        lines = [
            blocks[span.start - step]
            for span, floor in zip(wider, floors, strict=True)
            if span.start - step >= floor
        ]
        templates = {_template(line.box) for line in lines}
        if len(lines) < len(wider) or len(templates) > 1:
            break
        signed = [b for b in lines if is_byline(b) or is_name(b) or b.box.meaning & WRITER]
        if 2 * len(signed) <= len(lines):
            break
        lead = step
    return [range(span.start - lead, span.stop) for span in wider]


def best_group(layout: Layout, groups: list[Group]) -> Group:
    """The group with the most prose under bylines. It is empty if no group has any."""
    scored = scored_groups(layout, groups) if groups else []
    return scored[0][1] if scored and scored[0][0] else []


def scored_groups(layout: Layout, groups: list[Group]) -> list[tuple[float, Group]]:
    """The groups with their scores, the best first."""
    blocks = layout.blocks
    signs, lengths = [False] * len(blocks), [0] * len(blocks)
    changes = [0] * (len(blocks) + 1)
    for span in (span for group in groups for span in group):
        changes[max(0, span.start - 1)] += 1
        changes[span.stop] -= 1
    for index, depth in enumerate(accumulate(changes)):
        if depth:
            signs[index] = is_byline(blocks[index]) or _opens_byline_box(layout, index)
            lengths[index] = 0 if signs[index] else prose_length(blocks[index])
    bylines, prose = [0, *accumulate(signs)], [0, *accumulate(lengths)]

    def score(group: Group) -> float:
        signed, floor = [], 0 if len(group) > 1 else group[0].start
        for span in group:
            start = max(floor, span.start - 1)  # A byline may stand just in front of the box.
            if bylines[span.stop] > bylines[start]:
                signed.append(prose[span.stop] - prose[span.start])
            floor = span.stop
        total: float = sum(size**_LENGTH_EXPONENT for size in signed)
        is_signed = len(signed) >= min(_LEAST_SIGNED * len(group), _PLENTY)
        return is_signed * total * (_ALONE if len(group) == 1 else 1)

    scored = ((score(group), group) for group in groups if group)
    return sorted(scored, key=lambda pair: (-pair[0], -sum(map(len, pair[1]))))


def conversations(layout: Layout, named: list[Box]) -> list[Group]:
    """The groups of siblings in which several people speak.

    They are sought only where something repeats: a line with a date, or one of the `named` boxes
    whose name means a post.
    """
    dated = dated_lines(layout)
    lines = [layout.blocks[index].box for index in dated]
    holders = repeat_holders(layout, lines, 0)
    holders |= repeat_holders(layout, named_boxes(named, kind.POST), kind.POST)
    if not holders:
        return []
    found = []
    signed = [index for index in dated if inline_kinds(layout.blocks[index]) & kind.AUTHOR]
    groups = unnamed_groups([box for box in layout.boxes if box.parent in holders])
    for group in groups + line_groups(layout, signed, len(layout.blocks)):
        if any(_writer(layout, span) for span in group[:2]):
            # The boxes that name no writer are often advertisements.
            writers = {span: name for span in group if (name := _writer(layout, span))}
            is_talk = 2 * len(writers) > len(group) and len(set(writers.values())) > 1
            if is_talk and not is_review(layout, group[0]) and not are_teasers(layout, group):
                found.append(list(writers))
    return found


def are_teasers(layout: Layout, group: Group) -> bool:
    """Whether most spans have a title of their own that links elsewhere, as in a forum's index."""
    openings = [layout.blocks[index] for span in group for index in span[:3]]
    # A title may also be a later heading, after the counts of votes and answers. And where the
    # spans run from byline to byline, each span ends with the next one's heading.
    later = [layout.blocks[i] for span in group for i in (*span[3:MOST_BYLINE_BLOCKS], span[-1])]
    openings += [line for line in later if line.box.tag in HEADINGS]
    titles = {_linked_title(line) for line in openings if line.link_length} - {""}
    return len(titles) > max(2, len(group) // 2)


def _linked_title(line: TextBlock) -> str:
    if line.link_density <= 0.5 or box_kinds(line.box) & kind.AUTHOR or line.text.startswith("Re:"):
        return ""
    if line.box.tag in HEADINGS:
        return "" if is_name(line) else line.text
    text = line.parts[0][0].strip()
    is_words = length(text) >= _SHORTEST_TITLE and (" " in text or not text.isascii())
    return text if is_words and not has_date(text) else ""


def is_review(layout: Layout, span: range) -> bool:
    """Whether class names in and around the span, or a line of stars, show it to be a review."""
    nodes, top = layout.nodes, top_box(layout, span).node
    near = (*nodes.ancestors(top, 2), *range(top, min(nodes.ends[top], top + 200)))
    names = [nodes.get(node, key) for node in near for key in ("class", "id", "itemprop")]
    lines = layout.blocks[max(0, span.start - 1) : span.stop]
    short = [b.text for b in lines if len(b.text) < SENTENCE and b.text[-1] not in ".?!"]
    is_named = any(kind.meaning(name) & kind.REVIEW for name in names)
    return is_named or bool(_REVIEW.search(" ".join(names + short).lower()))


def top_box(layout: Layout, span: range) -> Box:
    """The largest box that opens the span and ends within it."""
    box = layout.blocks[span.start].box
    while box.parent and box.parent.start == span.start and box.parent.end <= span.stop:
        box = box.parent
    return box


def markup(box: Box) -> tuple[str, ...]:
    """Return a key from the box's and its parent's markup, equal for the same part of each post."""
    return *_template(box), *_template(box.parent or box)


def _template(box: Box) -> tuple[str, str]:
    return box.tag, template_name(box.classes)


def _adds_little(box: Box, span: range) -> bool:
    return max(span.start - box.start, box.end - span.stop) <= MOST_FRAME_BLOCKS


def _has_room(boxes: list[Box]) -> bool:
    """Whether there are several boxes, or one with a byline and a message that is no form."""
    box = boxes[0]
    is_form = box.scan.nodes.first(("textarea",), box.node) >= 0
    return len(boxes) > 1 or (box.end - box.start > 1 and not is_form)


def _opens_byline_box(layout: Layout, index: int) -> bool:
    block = layout.blocks[index]
    box = block.box.parent if len(block.text) <= LONGEST_BYLINE else None
    while box and box.start == index and box.end - index <= MOST_BYLINE_BLOCKS:
        if box_kinds(box) & BYLINE:
            return True
        box = box.parent
    return False


def _writer(layout: Layout, span: range) -> str:
    """Return the line that names the span's writer, or "" for a teaser or another non-message."""
    lines = [layout.blocks[index] for index in (*span[:MOST_BYLINE_BLOCKS], span[-1])]
    if any(map(is_title, lines[:4])) or lines[0].box.hidden:
        return ""
    found = list(map(line_kinds, lines))
    outer = (box for box in around(lines[0].box) if box.start == span.start)
    told = reduce(or_, [*found, *map(box_kinds, outer)])
    name = next((line for line, kinds in zip(lines, found, strict=True) if kinds & WRITER), None)
    if name:
        return name.text if told & kind.POST or (told & kind.AUTHOR and told & WHEN) else ""
    if told & WHEN and inline_kinds(lines[0]) & kind.AUTHOR:
        return lines[0].text[: lines[0].link_length]
    return lines[0].text if told & kind.POST and told & WHEN and is_set_off_name(lines[0]) else ""
