"""Finds posts by their dates alone, for pages whose class names and boxes give no help.

Each post has one line that tells when it was written. That line is its stamp, and the post is
called a turn. A thread's stamps share their markup, however its replies are nested.
"""

import re
from collections import Counter
from itertools import pairwise, takewhile

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock
from ...page.roles import HEADINGS
from .groups import FEWEST_UNMARKED, Group, are_teasers, best_group, is_review, markup
from .messages import is_edit_note, without_numbers
from .parts import (
    FEW_WORDS,
    LONGEST_BYLINE,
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
_GROUPS_TRIED = 6  # Only this many of the largest groups of stamps are tried.
_TITLE_REACH = 4  # An entry's title stands among this many first lines.
_CLOCK = re.compile(r"\d\d?(?::\d\d)++")


def find_turns(layout: Layout) -> Group:
    """The likeliest group of spans that each have a stamp, a writer and a message."""
    largest = sorted(_stamp_groups(layout), key=len, reverse=True)[:_GROUPS_TRIED]
    groups = [_spans(layout, stamps) for stamps in largest]
    groups = [one for one in groups if _are_turns(layout, one) and not are_teasers(layout, one)]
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
    """A span for each stamp: its own box if that holds the message, or else all up to the next."""
    limits = [-1, *stamps, len(layout.blocks)]
    boxes = [
        _widest(layout.blocks[stamp].box, before, after)
        for before, stamp, after in zip(limits, stamps, limits[2:], strict=False)
    ]
    if any(box.end > following.start for box, following in pairwise(boxes)):
        # The stamps are loose text in one box.
        return _without_footer(
            layout, [range(*pair) for pair in pairwise([*stamps, boxes[-1].end])]
        )
    own = [range(box.start, box.end) for box in boxes]
    ends = [box.start for box in boxes[1:]] + [len(layout.blocks)]
    runs = [
        range(box.start, min(end, (box.parent or box).end))
        for box, end in zip(boxes, ends, strict=True)
    ]
    holds_message = 2 * _prose(layout, own[:-1]) > _prose(layout, runs[:-1])
    return own if holds_message else _without_footer(layout, runs)


def _without_footer(layout: Layout, runs: Group) -> Group:
    """If all the other runs end with the same button, end the last run at that button too."""
    blocks, (*others, last) = layout.blocks, runs
    endings = {blocks[run[-1]].text for run in others}
    ends = (i + 1 for i in last if {blocks[i].text} == endings and is_button(blocks[i]))
    return [*others, range(last.start, next(ends, last.stop))]


def _widest(box: Box, before: int, after: int) -> Box:
    """The largest box around this one that lies between these two blocks."""
    while box.parent and box.parent.start > before and box.parent.end <= after:
        box = box.parent
    return box


def _prose(layout: Layout, group: Group) -> int:
    lines = (layout.blocks[index] for span in group for index in span)
    return sum(prose_length(line) for line in lines if not is_byline(line))


def _are_turns(layout: Layout, group: Group) -> bool:
    """Whether most spans have both a writer and a message, unlike members' cards and timelines."""
    turns = (layout.blocks[span.start : span.stop] for span in group)
    whole = sum(_may_be_signed(turn) and not all(map(_is_label, turn)) for turn in turns)
    return whole > _MOST * len(group)


def _may_be_signed(turn: list[TextBlock]) -> bool:
    """Whether the turn has a name, or a byline that is more than a bare date."""
    bylines = filter(is_byline, turn)
    return bool(_names(turn)) or any(len(line.parts) > 1 or not is_name(line) for line in bylines)


def _is_label(line: TextBlock) -> bool:
    return is_name(line) or is_byline(line) or is_button(line)


def _names(turn: list[TextBlock]) -> list[TextBlock]:
    """The first lines of a turn that may name its writer."""
    return [line for line in turn[:MOST_BYLINE_BLOCKS] if _may_name_writer(line)]


def _may_name_writer(line: TextBlock) -> bool:
    """Whether the line is marked as a writer's, or opens with a few words that stand apart."""
    if line_kinds(line) & WRITER:
        return True
    name = _first_piece(line)
    is_short = name.count(" ") < FEW_WORDS and any(map(str.isalpha, name)) and not has_date(name)
    stands_apart = bool(line.inline_tag) or is_name(line)
    return is_short and stands_apart and len(line.text) <= LONGEST_BYLINE


def _first_piece(line: TextBlock) -> str:
    return line.parts[0][0].strip()


def is_exchange(layout: Layout, group: Group) -> bool:
    """Whether people write to each other in these turns.

    Diaries, transcripts, events and lists of changes have stamps too. But posts begin with their
    day and not with a title, have several writers, and have a linked name or a shared button.
    """
    if len(group) < FEWEST_UNMARKED or is_review(layout, group[0]):
        return False
    turns = [layout.blocks[span.start : span.stop] for span in group]
    most = _MOST * len(turns)
    if sum(map(_begins_with_day, turns)) <= most or _have_titles(turns):
        return False
    names = list(map(_names, turns))
    linked = sum(any(line.link_length for line in lines) for lines in names)
    buttons = Counter(label for turn in turns for label in _buttons(turn))
    return max([linked, *buttons.values()]) > most and _are_writers(names)


def _begins_with_day(turn: list[TextBlock]) -> bool:
    """Whether a date comes before the message. A time alone may be a position in a recording."""
    bylines = filter(is_byline, takewhile(_is_label, turn))
    parts = (part for line in bylines for part in _CLOCK.sub("\n", line.text).split("\n"))
    return any(has_date(part.strip()) for part in parts)


def _have_titles(turns: list[list[TextBlock]]) -> bool:
    """Whether most turns have a prominent heading, or a heading or bold line that none repeats."""
    lines = [line for turn in turns for line in turn[:_TITLE_REACH] if not is_byline(line)]
    prominent = sum(line.box.tag in HEADINGS and is_title(line) for line in lines)
    titles = [line.text for line in lines if line.box.tag in HEADINGS or _is_bold(line)]
    unrepeated = len(titles) if len(set(titles)) == len(titles) else 0
    return 2 * max(prominent, unrepeated) > len(turns)


def _is_bold(line: TextBlock) -> bool:
    return line.emphasis_length >= len(line.text) - line.text.count(" ")


def _buttons(turn: list[TextBlock]) -> set[str]:
    lines = (line for line in turn if is_button(line) or line.inline_tag == "button")
    return {without_numbers(line.text) for line in lines if any(map(str.isalpha, line.text))}


def _are_writers(names: list[list[TextBlock]]) -> bool:
    """Whether these lines, given turn by turn, name several writers."""
    most = _MOST * len(names)
    marked = [[line for line in lines if line_kinds(line) & WRITER] for lines in names]
    if sum(map(bool, marked)) > most:
        return len({_first_piece(lines[0]) for lines in marked if lines}) > 1
    # Where nothing marks a name, the sign is that someone writes twice.
    counts = Counter(_first_piece(lines[0]) for lines in names if lines)
    return 1 < max(counts.values(), default=0) <= most
