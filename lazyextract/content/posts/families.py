"""Which boxes are posts: of the families with one tag and name, that of signed messages."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from itertools import accumulate, islice
from operator import or_

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock
from ...page.roles import HEADINGS
from .parts import (
    BYLINE,
    LONGEST_BYLINE,
    SENTENCE,
    WHEN,
    WRITER,
    around,
    box_kinds,
    box_names,
    dated_lines,
    has_date,
    inline_kinds,
    is_byline,
    is_name,
    is_set_off_name,
    line_kinds,
    prose_length,
)

Family = list[Box]

_NEVER_POSTS = frozenset(("html", "body", "main", *HEADINGS))
_NESTING_TAGS = ("li", "details", "article")
# Below 1, so that several posts outweigh the box around them; near 1, so that a few long answers
# outweigh the many remarks under them.
_LENGTH_EXPONENT = 0.7
_REVIEW = re.compile("|".join((*kind.REVIEW_STEMS, r"(?<![a-z])rating|★|\bstars\b|out of 5")))
_FIRST_NAME = re.compile(r"[^\s\d]*+")  # up to its number
_MOST_BYLINE_BLOCKS = 8
_ALONE = 0.3  # what a lone box weighs: it is more often the wrapper of the posts than one of them
_PLENTY = 10  # signed posts, beside which any number may be folded away
_LEAST_SIGNED = 0.3  # of a family; a sentence with a date in it can pass for a byline


def named_families(boxes: Iterable[Box], nouns: int) -> list[Family]:
    """The boxes by each of their names that is one of these nouns."""
    families: dict[tuple[str, str], Family] = defaultdict(list)
    for box in boxes:
        if box_kinds(box) & nouns and box.tag not in _NEVER_POSTS:
            for name, kinds in box_names(box).items():
                if kinds & nouns:
                    families[box.tag, name].append(box)
    return list(families.values())


def sibling_families(boxes: Iterable[Box]) -> list[Family]:
    """The repeated children of one parent, with their like that are nested in them as replies."""
    families: dict[tuple[Box | None, str, str], Family] = defaultdict(list)
    outermost: dict[tuple[str, str], Box] = {}
    for box in boxes:
        if box.end - box.start > 1:
            name = _FIRST_NAME.findall(box.classes or box.labels)[0]
            outer = outermost.get((box.tag, name))
            if not (box.tag in _NESTING_TAGS and outer and outer.start < box.start < outer.end):
                outer = outermost[box.tag, name] = box
            families[outer.parent, box.tag, name].append(box)
    return [family for family in families.values() if len(family) > 1]


def spans(family: Family) -> list[range]:
    """The blocks of each box, up to the first reply that is nested in it."""
    limits = [box.start for box in family[1:]] + [box.end for box in family[-1:]]
    found = (
        range(box.start, min(box.end, limit)) for box, limit in zip(family, limits, strict=True)
    )
    return [span for span in found if span]


def best_family(layout: Layout, families: list[Family]) -> Family:
    """The family with the most prose under bylines; empty if none has any."""
    families = [family for family in families if _has_room(layout, family)]
    if not families:
        return []
    blocks = layout.blocks
    runs = {span for family in families for span in spans(family)}
    signs = {index: False for run in runs for index in range(max(0, run.start - 1), run.stop)}
    lengths = [0] * len(blocks)
    for index in signs:
        signs[index] = is_byline(blocks[index]) or _opens_byline_box(layout, index)
        lengths[index] = 0 if signs[index] else prose_length(blocks[index])
    bylines = [0, *accumulate(signs.get(index, 0) for index in range(len(blocks)))]
    prose = [0, *accumulate(lengths)]

    def score(family: Family) -> tuple[float, int]:
        signed, floor = [], 0 if len(family) > 1 else family[0].start
        for span in spans(family):
            start = max(floor, span.start - 1)  # a byline may stand just in front of the box
            if bylines[span.stop] > bylines[start]:
                signed.append(prose[span.stop] - prose[span.start])
            floor = span.stop
        total = sum(size**_LENGTH_EXPONENT for size in signed)
        total *= (
            _ALONE if len(family) == 1 else len(signed) >= min(_LEAST_SIGNED * len(family), _PLENTY)
        )
        return total, sum(box.end - box.start for box in family)

    best = max(families, key=score)
    return best if score(best)[0] else []


def _has_room(layout: Layout, family: Family) -> bool:
    """For a byline and a message, as counters and a form's fields have not."""
    if any(box.end - box.start > 1 for box in family):
        return len(family) > 1 or family[0].element.find(".//textarea") is None
    return len(family) > 1 and any(not is_name(layout.blocks[box.start]) for box in family)


def _opens_byline_box(layout: Layout, index: int) -> bool:
    block = layout.blocks[index]
    box = block.box.parent if len(block.text) <= LONGEST_BYLINE else None
    while box and box.start == index and box.end - index <= _MOST_BYLINE_BLOCKS:
        if box_kinds(box) & BYLINE:
            return True
        box = box.parent
    return False


def conversations(layout: Layout, posts: list[Box]) -> list[Family]:
    """The families in which several people speak, found from dates that repeat, or from `posts`."""
    holders: set[Box] = set()
    last: dict[tuple[str, str], Box] = {}
    dated = [layout.blocks[index].box for index in dated_lines(layout)]
    for box in dated + posts:
        earlier, last[box.tag, box.classes] = last.get((box.tag, box.classes)), box
        if earlier and earlier.end <= box.start and _may_hold_message(layout, earlier, box):
            holders.update(islice((b for b in around(box) if b.start <= earlier.start), 1))
    if not holders:
        return []
    families = sibling_families([box for box in layout.boxes if box.parent in holders])
    signed = (_signed_boxes(layout, family) for family in families)
    return [family for family in signed if family and not is_review(layout, family[0])]


def _may_hold_message(layout: Layout, earlier: Box, later: Box) -> bool:
    """Whether words stand between the two, and no teaser's headline near the first."""
    lines = layout.blocks[
        max(0, earlier.start - 2) : min(later.start, earlier.start + _MOST_BYLINE_BLOCKS)
    ]
    if any(
        line.link_length > SENTENCE // 2 and line.link_length >= len(line.text) - 2
        for line in lines[:5]
    ):
        return False
    return any(prose_length(line) > SENTENCE // 2 for line in lines[2:])


def is_review(layout: Layout, box: Box) -> bool:
    """By the names in and around it, or by a line of stars."""
    elements = (*islice(box.element.iterancestors(), 2), *box.element.iter("*"))
    names = [e.get(key, "") for e in elements for key in ("class", "id", "itemprop")]
    lines = layout.blocks[max(0, box.start - 1) : box.end]
    short = [b.text for b in lines if len(b.text) < SENTENCE and b.text[-1] not in ".?!"]
    is_named = any(kind.meaning(name) & kind.REVIEW for name in names)
    return is_named or bool(_REVIEW.search(" ".join(names + short).lower()))


def _signed_boxes(layout: Layout, family: Family) -> Family:
    """Those that name a writer, if most do and there are several. The rest are often ads."""
    if not any(_writer(layout, box) for box in family[:2]):
        return []
    writers = {box: name for box in family if (name := _writer(layout, box))}
    return (
        list(writers) if 2 * len(writers) > len(family) and len(set(writers.values())) > 1 else []
    )


def _writer(layout: Layout, box: Box) -> str:
    """The line that says who wrote the box, if it is a message and not a teaser or a card."""
    lines = layout.blocks[box.start : min(box.end, box.start + _MOST_BYLINE_BLOCKS)]
    if box.end - box.start > len(lines):
        lines.append(layout.blocks[box.end - 1])
    if any(map(is_title, lines[:4])) or box.hidden:
        return ""
    found = list(map(line_kinds, lines))
    told = reduce(or_, found, box_kinds(box))
    name = next((line for line, kinds in zip(lines, found, strict=True) if kinds & WRITER), None)
    if not name and told & WHEN and inline_kinds(lines[0]) & kind.AUTHOR:
        return lines[0].text[: lines[0].link_length]
    if name:
        is_message = told & kind.POST or (told & kind.AUTHOR and told & WHEN)
        return name.text if is_message else ""
    return lines[0].text if told & kind.POST and told & WHEN and is_set_off_name(lines[0]) else ""


def are_teasers(layout: Layout, family: Family) -> bool:
    """Whether most of the boxes have a title of their own that links to another page."""
    titles = {
        block.text
        for box in family
        for block in layout.blocks[box.start : min(box.end, box.start + 3)]
        if block.link_length and block.box.tag in HEADINGS and not is_name(block)
    }
    return len(titles) > max(2, len(family) // 2)


def is_title(block: TextBlock) -> bool:
    is_link = block.link_length >= len(block.text) - block.text.count(" ")
    is_heading = block.box.tag in HEADINGS
    if not (is_link or is_heading) or block.text.startswith("Re:"):
        return False
    if not is_name(block):
        return not has_date(block.text[:LONGEST_BYLINE])
    is_prominent = block.box.tag in ("h1", "h2", "h3") or (is_link and is_heading)
    return is_prominent and not line_kinds(block) & (kind.AUTHOR | WHEN)
