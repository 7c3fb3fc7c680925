"""Finds where a note stands: the block that opens with its number, and how far it goes."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ...page.blocks import Box, Layout, TextBlock
from ...page.roles import HEADINGS
from ...page.runs import RunReader, outwards
from .marks import LABEL, NOTE_NAME, RAISED_DIGITS, Mark

LONGEST_NOTE = 20  # A link's target with more blocks than this is a section, not a note.
_SHORT_TITLE = 30  # A line with fewer characters, such as "Notes:", may serve as a heading.
_OPENING = re.compile(
    rf"[\^↑]?\s?(?:\[\s?\^?({LABEL})\s?\]|\(({LABEL})\)|(\d{{1,3}})(?![.,]?\d)|([*†‡§]{{1,3}}))[.:)]?"
)
_SERIES_TAGS = ("ul", "ol", "dl", "table", "tbody")


class Opening(NamedTuple):
    """The first line of a note: the index of its block, and of the line within that block."""

    position: int
    line: int = 0


class _Numbered(NamedTuple):
    opening: Opening
    label: str
    is_evident: bool
    """Whether the line looks like a note even without a mark that leads to it."""


def opening_label(text: str) -> str | None:
    found = _OPENING.match(text[:12].translate(RAISED_DIGITS))
    return found[found.lastindex or 0] if found else None


def without_opening(text: str) -> str:
    found = _OPENING.match(text[:12].translate(RAISED_DIGITS))
    return text[found.end() :].lstrip() if found else text


def numbered_notes(
    reader: RunReader, marks: list[Mark], known: Collection[object]
) -> dict[tuple[Mark, str], Opening]:
    """Find, for each mark that links to nothing, the next note with the same number.

    `known` holds the notes that other marks link to.
    """
    first_marks: dict[str, int] = {}
    for mark in reversed(marks):
        first_marks |= dict.fromkeys(mark.labels, mark.position)
    rules = _after_rules(reader.layout)
    by_label: dict[str, list[Opening]] = {}
    beside_known: dict[str, list[Opening]] = {}
    for series in _series(_numbered_lines(reader, marks[0].position + 1)):
        start = series[0].opening
        cited = sum(first_marks.get(note.label, start.position) < start.position for note in series)
        is_set_off = start.line or start.position in rules or _follows_title(reader.layout, start)
        # A list may be set off by a heading, an <hr> or a line break. Such a list holds notes if
        # most of its items have a mark. In any other list, every item must have one.
        is_notes = 2 * cited > len(series) if is_set_off else cited == len(series) > 1
        is_known = any(note.opening in known for note in series)
        for note in series:
            if is_notes or note.is_evident:
                by_label.setdefault(note.label, []).append(note.opening)
            elif is_known:
                beside_known.setdefault(note.label, []).append(note.opening)
    found = {}
    for mark in marks:
        for label in mark.labels:
            openings = by_label.get(label) or ([] if mark.names else beside_known.get(label, []))
            index = bisect_right(openings, mark.position, key=lambda opening: opening.position)
            if index < len(openings):
                found[mark, label] = openings[index]
    return found


def note_ends(layout: Layout, starts: list[int], marked: Collection[int]) -> dict[int, int]:
    """Map the first block of each note to the index after its last block.

    `marked` holds the indices of the blocks that have marks.
    """
    blocks, ends = layout.blocks, {}
    targets = set(layout.targets.values())
    rules = _after_rules(layout)
    has_long_notes = False
    for start, following in zip(starts, [*starts[1:], len(blocks)], strict=True):
        limit = min(following, start + LONGEST_NOTE)
        box = _own_box(blocks[start].box, start, limit)
        end = box.end if start == box.start and box.end <= limit else start + 1
        # Paragraphs that follow a note belong to it, if they lead up to the next note.
        around = box.parent if end - start == box.end - box.start and box.parent else box
        stop = end
        while stop < min(limit, around.end) and box.tag not in ("li", "tr", "aside"):
            block = blocks[stop]
            is_other = stop in targets or stop in marked or opening_label(block.text)
            if is_other or stop in rules or block.box.tag in HEADINGS:
                break
            stop += 1
        if end == start + 1 < stop and (box.tag == "dt" or is_only_label(blocks[start])):
            end = max(blocks[end].box.end if blocks[end].box.start == end else 0, end + 1)
        is_last = start == starts[-1]
        if end < stop and (has_long_notes if is_last else stop == following):
            end, has_long_notes = stop, True
        ends[start] = min(end, limit)
    return ends


def is_named_as_note(box: Box) -> bool:
    names = (f"{outer.classes} {outer.labels}" for outer in outwards(box, 4))
    return NOTE_NAME.search(" ".join(names)) is not None


def _after_rules(layout: Layout) -> set[int]:
    """Return the indices of the blocks that follow an `<hr>`."""
    return {inset.position for inset in layout.insets if layout.nodes.tags[inset.node] == "hr"}


def _own_box(box: Box, start: int, limit: int) -> Box:
    """Return the outermost box that opens with the note and holds no other note."""
    while box.tag != "li" and (outer := box.parent):
        if outer.start != start or outer.end > limit or outer.tag in _SERIES_TAGS:
            break
        box = outer
    return box


def is_only_label(block: TextBlock) -> bool:
    return not any(character.isalpha() for character in block.text[:_SHORT_TITLE])


def _numbered_lines(reader: RunReader, start: int) -> Iterator[_Numbered]:
    blocks = reader.layout.blocks
    numbers = {box.start: str(n) for box, n in reversed(reader.item_numbers().items())}
    for position, block in enumerate(blocks[start:], start):
        if block.box.tag in HEADINGS or block.box.tag == "pre":
            continue
        lines = block.text.split("\n")
        raised = _raised_openings(reader, block) if block.pieces else {}
        for line, text in enumerate(lines):
            label = raised.get(line) or opening_label(text)
            if not line and position in numbers and not (label and text[0] == "[") and not raised:
                is_aside = any(outer.tag == "aside" for outer in outwards(block.box, 4))
                is_near = is_aside and block.link_length < len(block.text) / 2
                yield _Numbered(
                    Opening(position), numbers[position], is_near or is_named_as_note(block.box)
                )
            elif label:
                is_typed = text[0] in "[*†‡¹²³⁴⁵⁶⁷⁸⁹" and len(text) > len(label) + 2
                is_evident = line in raised or is_typed or is_named_as_note(block.box)
                yield _Numbered(Opening(position, line), label, is_evident)


def _raised_openings(reader: RunReader, block: TextBlock) -> dict[int, str]:
    """Return the raised labels that open lines of the block, by the index of the line."""
    found, line, is_opening = {}, 0, True
    for span in reader.text_spans(block):
        if span.kind == "break":
            line, is_opening = line + 1, True
        elif is_opening and (text := span.text.strip(" \t\n\xa0[]().")):
            is_opening = False
            if "sup" in span.style.marks and re.fullmatch(LABEL, text):
                found[line] = text
    return found


def _series(lines: Iterator[_Numbered]) -> list[list[_Numbered]]:
    """Group the lines so that the numbers in each group count up."""
    found: list[list[_Numbered]] = []
    expecting: dict[str, list[_Numbered]] = {}
    for note in lines:
        series = expecting.pop(note.label, None)
        if not series or note.opening.position - series[-1].opening.position > LONGEST_NOTE:
            found.append(series := [])
        series.append(note)
        if note.label.isdecimal():
            expecting[str(int(note.label) + 1)] = series
    return found


def _follows_title(layout: Layout, opening: Opening) -> bool:
    before = layout.blocks[opening.position - 1]
    is_line = len(before.text) < _SHORT_TITLE and not before.text.endswith(".")
    return before.box.tag in HEADINGS or (is_line and before.box.tag not in ("li", "td", "th"))
