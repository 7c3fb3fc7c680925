"""Finds posts by their dates alone, for pages whose class names and boxes give no help.

Each post has one line that tells when it was written. That line is its stamp, and the post is
called a turn. A thread's stamps share their markup, however its replies are nested.
"""

import re
from collections import Counter
from itertools import pairwise

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock
from ...page.roles import HEADINGS
from .groups import FEWEST_UNMARKED, Group, are_teasers, best_group, is_review, markup
from .messages import is_edit_note, without_numbers
from .parts import (
    MOST_BYLINE_BLOCKS,
    WRITER,
    around,
    box_kinds,
    dated_lines,
    has_date,
    in_noscript,
    is_button,
    is_byline,
    is_name,
    is_quote,
    is_title,
    line_kinds,
    prose_length,
)

_MOST = 0.7  # A sign counts only if more than this share of the turns have it.
_CLOCK = re.compile(r"\d\d?(?::\d\d)++")


def find_turns(layout: Layout) -> Group:
    """The likeliest group of spans that have one stamp and a message each."""
    groups = [_spans(layout, stamps) for stamps in _stamp_groups(layout)]
    groups = [one for one in groups if _has_messages(layout, one) and not are_teasers(layout, one)]
    return best_group(layout, groups)


def _stamp_groups(layout: Layout) -> list[list[int]]:
    """The stamps, grouped by their markup."""
    by_markup: dict[object, list[int]] = {}
    for index in dated_lines(layout):
        if _is_stamp(line := layout.blocks[index]):
            stamps = by_markup.setdefault(markup(line.box), [])
            # A post may have one stamp for small screens, followed by one for large screens.
            if not stamps or stamps[-1] < index - 1:
                stamps.append(index)
    return [stamps for stamps in by_markup.values() if len(stamps) > 1]


def _is_stamp(line: TextBlock) -> bool:
    if line.box.hidden or not is_byline(line) or is_edit_note(line) or in_noscript(line.box):
        return False
    return not any(is_quote(box) or box_kinds(box) & kind.CAPTION for box in around(line.box))


def _spans(layout: Layout, stamps: list[int]) -> Group:
    """A span for each stamp: its own box if that holds the message, or else up to the next one."""
    limits = [-1, *stamps, len(layout.blocks)]
    boxes = [
        _widest(layout.blocks[stamp].box, before, after)
        for before, stamp, after in zip(limits, stamps, limits[2:], strict=False)
    ]
    if any(box.end > following.start for box, following in pairwise(boxes)):
        # The stamps are loose text in one box.
        return _closed(layout, [range(*pair) for pair in pairwise([*stamps, boxes[-1].end])])
    own = [range(box.start, box.end) for box in boxes]
    ends = [box.start for box in boxes[1:]] + [len(layout.blocks)]
    runs = [
        range(box.start, min(end, (box.parent or box).end))
        for box, end in zip(boxes, ends, strict=True)
    ]
    return (
        own if 2 * _prose(layout, own[:-1]) > _prose(layout, runs[:-1]) else _closed(layout, runs)
    )


def _closed(layout: Layout, runs: Group) -> Group:
    """End the last run at the line that ends all the others, or it would take the page's footer."""
    *others, last = runs
    endings = {layout.blocks[run[-1]].text for run in others}
    ends = (i + 1 for i in last if {layout.blocks[i].text} == endings)
    return [*others, range(last.start, next(ends, last.stop))]


def _widest(box: Box, before: int, after: int) -> Box:
    """The largest box around this one that lies between these two blocks."""
    while box.parent and box.parent.start > before and box.parent.end <= after:
        box = box.parent
    return box


def _prose(layout: Layout, group: Group) -> int:
    lines = (layout.blocks[index] for span in group for index in span)
    return sum(prose_length(line) for line in lines if not is_byline(line))


def _has_messages(layout: Layout, group: Group) -> bool:
    """Whether most spans say something. Members' cards have dates too, but only short labels."""
    turns = (layout.blocks[span.start : span.stop] for span in group)
    return sum(not all(map(_is_label, turn)) for turn in turns) > _MOST * len(group)


def _is_label(line: TextBlock) -> bool:
    return is_name(line) or is_byline(line) or is_button(line)


def is_exchange(layout: Layout, group: Group) -> bool:
    """Whether people write to each other in these spans.

    A diary, a transcript and a list of changes have stamps too. But posts have days and several
    writers, no titles of their own, and either a link to the writer or a button.
    """
    if len(group) < FEWEST_UNMARKED or is_review(layout, group[0]):
        return False
    turns = [layout.blocks[span.start : span.stop] for span in group]
    most = _MOST * len(turns)
    headings = ([line for line in turn[:4] if line.box.tag in HEADINGS] for turn in turns)
    if 2 * sum(any(map(is_title, lines)) for lines in headings) > len(turns):
        return False
    if sum(any(map(_tells_day, turn)) for turn in turns) <= most:
        return False
    names = [[line for line in turn[:MOST_BYLINE_BLOCKS] if _may_name(line)] for turn in turns]
    linked = sum(any(line.link_length for line in lines) for lines in names)
    buttons = Counter(label for turn in turns for label in _buttons(turn))
    return max([linked, *buttons.values()]) > most and _are_writers(names)


def _tells_day(line: TextBlock) -> bool:
    """Whether the line has a date, and not only a time of day or a position in a recording."""
    parts = _CLOCK.sub("\n", line.text).split("\n") if is_byline(line) else ()
    return any(has_date(part.strip()) for part in parts)


def _buttons(turn: list[TextBlock]) -> set[str]:
    lines = (line for line in turn if is_button(line) or line.inline_tag == "button")
    return {without_numbers(line.text) for line in lines if any(map(str.isalpha, line.text))}


def _may_name(line: TextBlock) -> bool:
    """Whether the line is marked as a writer's, or opens with a few words that are set apart."""
    if line_kinds(line) & WRITER:
        return True
    name = _opening(line)
    is_short = name.count(" ") < 4 and any(map(str.isalpha, name)) and not has_date(name)
    return bool(line.inline_tag) and is_short and (is_byline(line) or is_name(line))


def _are_writers(names: list[list[TextBlock]]) -> bool:
    """Whether these lines, given turn by turn, name several writers."""
    most = _MOST * len(names)
    marked = [[line for line in lines if line_kinds(line) & WRITER] for lines in names]
    if sum(map(bool, marked)) > most:
        return len({_opening(lines[0]) for lines in marked if lines}) > 1
    # Where nothing marks a name, the sign is that someone writes twice.
    counts = Counter(name for lines in names for name in set(map(_opening, lines)))
    return sum(map(bool, names)) > most and any(1 < count <= most for count in counts.values())


def _opening(line: TextBlock) -> str:
    return line.parts[0][0].strip()
