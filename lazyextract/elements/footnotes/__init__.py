"""Finds the footnote marks in the content, and the note that each leads to.

A mark is the reference in the text, such as a raised "1", and its label is the number or sign that
it shows. Marks and notes are found by structure. A mark leads to its note by an id, by standing
next to it, or only by having the same number. The note may lie anywhere on the page, in the content
or not.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import count, islice, pairwise

from lxml import etree

from ...lazy import lazy
from ...page.blocks import layout_of, read_layout
from ...page.page import Page
from ...page.roles import HEADINGS
from ...page.runs import Run, RunReader, Span
from ...source.nodes import Nodes
from ...source.tree import Element, plain
from .marks import (
    NOTE_NAME,
    RAISED_DIGITS,
    TYPED_MARK,
    Mark,
    fragment,
    labels_in,
    read_marks,
    with_typed_marks,
)
from .places import (
    LONGEST_NOTE,
    Opening,
    is_named_as_note,
    is_only_label,
    note_ends,
    numbered_notes,
    opening_label,
    without_opening,
)

NotePlace = Opening | Element
"""Where a note stands: among the page's blocks, or in an element that gave no block."""
Passage = tuple[Run, list[Span]]

_NOTE_ID = re.compile(r"fn|foot(?!er)|note|ftn|edn|cite|ref|bib", re.IGNORECASE)
_SAMPLE = 30  # Only this many elements of a note are searched for a link back to its mark.
_FEWEST_WORDS = 4  # An attribute with fewer words only describes the mark, and is not a note.
_BRACKETS = " \t\r\n\xa0[]().,:^↑"


@dataclass(slots=True, eq=False)
class Note:
    label: str
    passages: list[Passage]
    """The note's text, without its label and without the links back to its mark."""
    position: int | None
    """The index of its first block, if that is one of the page's blocks."""


@dataclass(slots=True)
class Footnotes:
    notes: list[Note] = field(default_factory=list)
    references: dict[Element, list[str]] = field(default_factory=dict)
    """The labels to write in place of each mark. The element of an inline note has an empty list,
    so nothing is written in its place."""
    citations: dict[int, list[str]] = field(default_factory=dict)
    """The labels to write after each link that keeps its text, such as "Reed 2019", by its node."""
    spans: dict[int, list[Span]] = field(default_factory=dict)
    """The spans that remain to be written for each block that was read here, by the block's
    index."""
    shortened: set[int] = field(default_factory=set)
    """The blocks that notes were taken out of."""


def find_footnotes(page: Page, reader: RunReader, runs: list[Run]) -> Footnotes:
    """Find the footnotes that `runs`, the runs of the main content, refer to."""
    found = Footnotes()
    marks: list[Mark] = []
    for run in filter(reader.may_have_marks, runs):
        spans = reader.spans(run)
        is_typed = run.block and TYPED_MARK.search(run.block.text)
        spans = found.spans[run.position] = with_typed_marks(spans) if is_typed else spans
        marks += read_marks(spans, run.position)
    if marks:
        _Finder(page, reader, {run.position for run in runs}, found).add(marks)
    return found


class _Finder:
    def __init__(self, page: Page, reader: RunReader, kept: set[int], found: Footnotes) -> None:
        self.removed = page.removed if reader.layout.scan is page.scan else set()
        self.reader = reader
        self.layout = reader.layout
        self.kept = kept
        self.found = found

    def add(self, marks: list[Mark]) -> None:
        places = self._places(marks)
        own_labels = {place: label for (_, label), place in reversed(places.items())}
        backs = {name for mark, _ in places for name in _ids_around(mark)}
        passages = self._passages(list(own_labels), {mark.position for mark, _ in places})
        taken = {label.lower() for label in own_labels.values()}
        spare = (str(number) for number in count(1) if str(number) not in taken)
        notes: dict[NotePlace, Note] = {}
        used: set[str] = set()
        for (mark, label), place in places.items():
            if place not in notes:
                is_usable = label.isascii() and label.isalnum() and label.lower() not in used
                position = place.position if isinstance(place, Opening) else None
                text = _trimmed(passages[place], label, backs)
                notes[place] = Note(label if is_usable else next(spare), text, position)
                used.add(notes[place].label.lower())
            if mark.body is not None:
                self.found.references.setdefault(mark.body, [])
                self.found.shortened.add(mark.position)
            if notes[place].passages and (mark.labels or mark.body is not None):
                self.found.references.setdefault(mark.element, []).append(notes[place].label)
            elif notes[place].passages:
                link = self.layout.nodes.number(mark.element)
                self.found.citations.setdefault(link, []).append(notes[place].label)
        self.found.notes = [note for note in notes.values() if note.passages]
        # A label with no words after it turned out not to be a note, so it is put back in its
        # block.
        opened = {note.position for note in self.found.notes}
        for place, note in notes.items():
            if isinstance(place, Opening) and note.position not in opened:
                for run, spans in passages[place]:
                    self.found.spans[run.position] += spans

    def _places(self, marks: list[Mark]) -> dict[tuple[Mark, str], NotePlace]:
        """Return the place of the note for each mark and label that has one, in reading order."""
        linked = {mark: place for mark in marks if (place := self._linked(mark)) is not None}
        # If different numbers link to one place, that place is the whole list of notes.
        numbers = {(place, mark.labels[0]) for mark, place in linked.items() if mark.labels}
        sharing = Counter(place for place, label in numbers if label.isdecimal())
        places: dict[tuple[Mark, str], NotePlace] = {}
        for mark in marks:
            place = linked.get(mark)
            if place is None or (sharing[place] > 1 and not self._is_cited_again(mark)):
                place = self._beside(mark)
            if place is not None:
                places[mark, mark.labels[0] if mark.labels else ""] = place
        unlisted = [
            mark
            for mark in marks
            if mark.is_evident
            and not all(isinstance(places.get((mark, label)), Opening) for label in mark.labels)
        ]
        numbered = numbered_notes(self.reader, unlisted, set(places.values())) if unlisted else {}
        for key, listed in numbered.items():
            if key not in places or self._repeats(places[key], listed):
                places[key] = listed
        for mark in unlisted:
            if (tooltip := _tooltip(mark)) is not None:
                places.setdefault((mark, mark.labels[0]), tooltip)
        unread = {place for place in places.values() if not isinstance(place, Opening)}
        inner = {place for place in unread if not unread.isdisjoint(place.iterancestors())}
        places = {key: place for key, place in places.items() if place not in inner}
        whole = (m for m in marks if all((m, label) in places for label in m.labels or [""]))
        return {(m, label): places[m, label] for m in whole for label in m.labels or [""]}

    def _repeats(self, place: NotePlace, listed: Opening) -> bool:
        """Whether the inline note at `place` is only a preview of the note `listed`."""
        if isinstance(place, Opening):
            return False
        words = " ".join(islice(place.itertext(), _SAMPLE)).split()[1:_FEWEST_WORDS]
        blocks = self.layout.blocks[listed.position : listed.position + 2]
        return any(" ".join(words) in block.text for block in blocks)

    def _is_cited_again(self, mark: Mark) -> bool:
        """Whether a mark links to a list item. One item may be cited under several numbers."""
        target = self._targets.get(mark.names[0])
        return target is not None and self.layout.nodes.tags[target] == "li"

    @lazy
    def _targets(self) -> dict[str, int]:
        get, targets = self.layout.nodes.get, reversed(self.layout.targets)
        return {get(node, key): node for node in targets for key in ("name", "id")}

    @lazy
    def _skipped(self) -> set[int]:
        return set(self.layout.skipped).difference(self.removed)

    @lazy
    def _skipped_targets(self) -> dict[str, int]:
        """The nodes by id in the parts of the page that gave no blocks, such as a footer."""
        nodes, tags = self.layout.nodes, ("li", "p", "div", "span", "aside", "small", "template")
        inner = (node for outer in sorted(self._skipped) for node in nodes.find(tags, outer))
        return {nodes.get(node, "id"): node for node in inner}

    def _linked(self, mark: Mark) -> NotePlace | None:
        for name in mark.names:
            target = self._targets.get(name)
            if target is not None and self._is_note(mark, name, target):
                return Opening(self._start(mark, target))
            may_be_skipped = target is None and mark.is_evident and _NOTE_ID.search(name)
            if may_be_skipped and name in self._skipped_targets:
                return self.layout.nodes.element(self._skipped_targets[name])
        return None

    def _start(self, mark: Mark, target: int) -> int:
        """Return the index of the note's first block.

        That is the target's block, or the one before it if that one holds only the note's label.
        """
        position = self.layout.targets[target]
        is_labelled = self.layout.blocks[position - 1].text.strip(_BRACKETS) in mark.labels
        return position - 1 if is_labelled and position - 1 > mark.position else position

    def _is_note(self, mark: Mark, name: str, target: int) -> bool:
        blocks, position = self.layout.blocks, self.layout.targets[target]
        if position >= len(blocks) or (position <= mark.position and position in self.kept):
            return False
        box = blocks[position].box
        if box.tag in HEADINGS and not is_only_label(blocks[position]):
            return False
        if self.layout.nodes.tags[target] in ("figure", "table", "section", "ol", "ul", "img"):
            return False
        if box.node == target and box.end - box.start > LONGEST_NOTE:
            return False
        is_item = "li" in (box.tag, box.parent and box.parent.tag)
        if not mark.labels:
            return is_item or "biblio" in self.layout.nodes.get(target, "role")
        links = islice(box.element.iter("a"), _SAMPLE)
        if not set(_ids_around(mark)).isdisjoint(map(fragment, links)):
            return True
        is_numbered = opening_label(blocks[self._start(mark, target)].text) == mark.labels[0]
        if not mark.is_evident:
            return (is_item or is_numbered) and _NOTE_ID.search(name) is not None
        return bool(
            position in self.kept
            or is_item
            or _NOTE_ID.search(name)
            or is_numbered
            or is_named_as_note(box)
        )

    def _beside(self, mark: Mark) -> Element | None:
        """Return the note that stands in the mark's sentence, even if only a click reveals it."""
        if mark.body is not None or not (mark.labels and mark.is_evident):
            return mark.body
        outer = mark.cues[0]
        after = islice(outer.itersiblings("*"), 0 if (outer.tail or "").strip() else 2)
        for element in (*islice(outer.iterdescendants("*"), _SAMPLE), *after):
            is_skipped = (node := self.layout.nodes.number(element)) in self._skipped
            words = "".join(islice(element.itertext(), _SAMPLE)).split() if is_skipped else []
            if len(words) > 1 and self.layout.scan.hides(node):
                return element
        return None

    def _passages(
        self, places: list[NotePlace], marked: set[int]
    ) -> dict[NotePlace, list[Passage]]:
        """Return the text of each note, and take it out of the blocks that it stands in."""
        found: dict[NotePlace, list[Passage]] = {}
        lines: dict[int, list[int]] = {}
        for place in places:
            if isinstance(place, Opening):
                lines.setdefault(place.position, []).append(place.line)
            else:
                scan, node = self.layout.scan, self.layout.nodes.number(place)
                is_made_up = node < 0
                layout = layout_of(place) if is_made_up else read_layout(scan, node, self.removed)
                reader = RunReader(layout)
                runs = reader.runs(0, len(reader.layout.blocks))
                found[place] = [(run, reader.spans(run)) for run in runs if run.block]
        ends = note_ends(self.layout, sorted(lines), marked) if lines else {}
        for start, end in ends.items():
            runs = [run for run in self.reader.runs(start, end) if run.block]
            first, *rest = [
                (r, self.found.spans.get(r.position) or self.reader.spans(r)) for r in runs
            ]
            self.found.spans |= {run.position: [] for run in runs}
            self.found.shortened.add(start)
            numbers = sorted(lines[start])
            self.found.spans[start], *parts = _cut_at_lines(first[1], numbers)
            found |= {
                Opening(start, n): [(first[0], p)] for n, p in zip(numbers, parts, strict=True)
            }
            found[Opening(start, numbers[-1])] += rest
        return found


def _tooltip(mark: Mark) -> Element | None:
    """Make an element for a note that stands in an attribute of the mark."""
    if not any(NOTE_NAME.search(c.get("class", "")) for c in mark.cues):
        return None
    for name, value in (item for cue in mark.cues for item in cue.items()):
        if "note" not in name and fragment(mark.element):
            continue  # Such an attribute only describes the link's target.
        fewest = 2 if "note" in name else _FEWEST_WORDS
        is_prose = value.count(" ") + 1 >= fewest and not value.startswith(("{", "["))
        if is_prose and (name == "title" or name.startswith("data-")):
            note = etree.Element("p")
            note.text = plain(value)
            return note
    return None


def _ids_around(mark: Mark) -> list[str]:
    """Return the ids that a link back to the mark may name."""
    near = (*mark.cues, *mark.element[:1], mark.element.getprevious())
    names = (each.get(key) for each in near if each is not None for key in ("id", "name"))
    return list(filter(None, names))


def _cut_at_lines(spans: list[Span], numbers: list[int]) -> list[list[Span]]:
    """Split the spans in front of each of the lines whose indices are in `numbers`."""
    starts = [0, *(index + 1 for index, span in enumerate(spans) if span.kind == "break")]
    cuts = [0, *(starts[min(number, len(starts) - 1)] for number in numbers), len(spans)]
    return [spans[start:end] for start, end in pairwise(cuts)]


def _trimmed(passages: list[Passage], label: str, backs: set[str]) -> list[Passage]:
    """Remove the note's label and its links back to the mark. Each output format writes its own."""
    trimmed: list[Passage] = []
    for run, spans in passages:
        if run.box.tag == "dt" and len(passages) > 1 and spans and spans[0].text.startswith("..."):
            continue  # LaTeX2HTML repeats the words in front of the mark here.
        nodes = run.box.scan.nodes
        if not trimmed:
            spans = _without_label(nodes, spans, label, is_item=run.box.tag == "li")
        spans = [span for span in spans if not _leads_back(nodes, span, backs)]
        if any(span.kind == "media" or span.text.strip(_BRACKETS) for span in spans):
            trimmed.append((run, spans))
    return trimmed


def _linked_id(nodes: Nodes, span: Span) -> str:
    return fragment(nodes.element(span.style.link)) if span.style.link >= 0 else ""


def _leads_back(nodes: Nodes, span: Span, backs: set[str]) -> bool:
    if not (name := _linked_id(nodes, span)):
        return False
    is_sign = not any(map(str.isalnum, span.text[:10])) and not span.text.isspace()
    is_simple = len(nodes.children(span.style.link)) < 2
    return (name in backs and len(span.text) < _SAMPLE) or (is_sign and is_simple)


def _without_label(nodes: Nodes, spans: list[Span], label: str, is_item: bool) -> list[Span]:
    start = 0
    for index, span in enumerate(spans):
        text = span.text.strip(_BRACKETS).translate(RAISED_DIGITS)
        is_backlink = _linked_id(nodes, span) and labels_in(text)
        if span.kind in ("media", "formula") or (text and text != label and not is_backlink):
            break
        start = index + 1 if text or start or span.text.strip() in ("^", "↑") else 0
    else:
        return []
    # A bracket before the first word belongs to the note, and not to its label.
    while start and spans[start - 1].text.strip() in ("(", "["):
        start -= 1
    first, *rest = spans[start:]
    text = first.text.lstrip()
    if start:
        text = text.lstrip("]).:").lstrip() if text[:1] in "]).:" else text
    elif opening_label(text) == label and not (is_item and text[0].isdigit()):
        text = without_opening(text)
    return [first.with_text(text), *rest]
