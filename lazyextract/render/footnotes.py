"""Footnotes: short links in the content that point to a later block of the page."""

import re
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import unquote

from ..content.runs import Run
from ..page.blocks import Box, Layout
from ..page.roles import HEADINGS
from ..page.tree import Element, tidy

LONGEST_NOTE = 12  # blocks; a link to anything longer points to a section

_MARKER = re.compile(r"[\[(]?\s?(\d{1,4}|[a-z]|[ivx]{1,5}|[*†‡]{1,3}|note \d{1,3})\s?[\])]?")
_NOTE_NAME = re.compile(r"fn|foot|note|ftn|edn|cite", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Footnotes:
    references: dict[Element, str] = field(default_factory=dict)
    """The label for each link to a note."""
    notes: dict[Box, str] = field(default_factory=dict)
    """The label for each note."""


def find_footnotes(layout: Layout, runs: list[Run]) -> Footnotes:
    """Those that the kept `runs` refer to. A note that was not kept must be named as one."""
    found = Footnotes()
    links = {
        link: run
        for run in runs
        for span in run.spans
        if (link := span.style.link) is not None and "#" in link.get("href", "")
    }
    markers = {link: marker for link in links if (marker := _marker(link))}
    if not markers:
        return found
    targets = _targets(layout, runs[0].position)
    kept = {run.position for run in runs}
    taken: set[str] = set()
    for link, marker in markers.items():
        name = unquote(link.get("href", "").partition("#")[2])
        box = targets.get(name)
        if not box or box.start <= links[link].position or box.tag in HEADINGS:
            continue
        if kept.isdisjoint(range(box.start, box.end)) and not _NOTE_NAME.search(name):
            continue
        if box not in found.notes:
            label = marker.replace(" ", "-") if marker[0].isalnum() else "note"
            found.notes[box] = f"{label}-{len(taken)}x" if label in taken else label
            taken.add(found.notes[box])
        found.references[link] = found.notes[box]
    return found


def without_label(text: str, label: str) -> str:
    """A note's opening text without its own number, which the format writes anyway."""
    marker = _MARKER.match(text)
    if not marker or marker[1] != label or not label.isdigit():
        return text
    rest = text[marker.end() :].removeprefix(".")
    return rest.lstrip() if not rest or " " in (rest[0], marker[0][-1]) else text


def _marker(link: Element) -> str | None:
    marker = _MARKER.fullmatch(tidy("".join(islice(link.itertext(), 8))[:40]))
    if not marker:
        return None
    close = (*islice(link.iterancestors(), 1), *link[:1])
    names = " ".join(link.get(name, "") for name in ("class", "role", "rel"))
    fragment = link.get("href", "").partition("#")[2]
    is_raised = any(element.tag == "sup" for element in close)
    return marker[1] if is_raised or _NOTE_NAME.search(f"{names} {fragment}") else None


def _targets(layout: Layout, start: int) -> dict[str, Box]:
    """Boxes small enough to be a note, by their id or that of an anchor at their start."""
    targets: dict[str, Box] = {}
    for box in reversed(layout.boxes):  # children first
        if start < box.start and box.end - box.start <= LONGEST_NOTE:
            for element in islice(box.element.iter("*"), 4):
                for name in filter(None, (element.get("id"), element.get("name"))):
                    if element is box.element or name not in targets:
                        targets[name] = box
    return targets
