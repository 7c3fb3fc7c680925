"""The dates in a page's body: in its text, and in the attributes of its elements."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ...page.page import Page
from ...page.tree import Element, describe
from ..headline import headline
from .labels import has_byline, label
from .order import locale
from .parse import Stamp, find_stamps, parse_value
from .places import Places, names
from .sighting import Role, Sighting
from .transcript import DATE_ATTRIBUTES, Transcript

NEVER = ("in a comment", "in a sidebar", "in the masthead")
# A page with more dates is a listing, and reading them all would only cost time.
_MOST_DATES = 300
# How much of a date's line is read on each side, and how much of that can be its label.
_LINE_REACH, _LABEL_REACH = 160, 36
_LONGEST_ATTRIBUTE = 50
# The upper bounds of the steps in which each measure is weighed.
_DISTANCES = (150, 400, 1000, 3000, 10000)
_LINE_LENGTHS = (3, 25, 60, 120)
_CLIMBS = (1, 2, 4)


class _Spot(NamedTuple):
    start: int
    end: int
    element: Element
    stamp: Stamp
    attribute: str = ""


def shown(page: Page, *, whole: bool) -> list[Sighting]:
    """The dates on the whole page, or only around its headline, in reading order."""
    heading, lang = headline(page), locale(page)[0]
    if heading is None and not whole:
        return []
    transcript = Transcript(page.tree, heading, whole=whole)
    spots = [
        *islice(_in_attributes(transcript, lang), _MOST_DATES),
        *islice(_in_text(transcript, lang), _MOST_DATES),
    ]
    spots.sort(key=lambda spot: spot.start)
    places = Places(heading)
    sightings = [_sighting(spot, transcript, places, heading is not None) for spot in spots]
    _note_order(spots, sightings, transcript.headline_position)
    return sightings


def _in_attributes(transcript: Transcript, lang: str) -> Iterator[_Spot]:
    for position, element in transcript.marked():
        for attribute, value in element.items():
            if attribute not in DATE_ATTRIBUTES or len(value) > _LONGEST_ATTRIBUTE:
                continue
            if attribute == "content" and not _is_date_property(element):
                continue
            stamp = parse_value(value, lang)
            if stamp and (attribute != "title" or stamp.form != "epoch"):
                yield _Spot(position + 1, position + 1, element, stamp, attribute)
                break


def _is_date_property(element: Element) -> bool:
    parent = element.getparent()
    name = element.get("itemprop") or element.get("property") or ""
    return "date" in name.lower() and parent is not None and parent.tag != "head"


def _in_text(transcript: Transcript, lang: str) -> Iterator[_Spot]:
    for stamp in find_stamps(transcript.text, lang):
        yield _Spot(stamp.start, stamp.end, transcript.owner(stamp.start), stamp)


def _sighting(spot: _Spot, transcript: Transcript, places: Places, has_headline: bool) -> Sighting:
    text, element = transcript.text, spot.element
    above, _, before = text[max(0, spot.start - _LINE_REACH) : spot.start].rpartition("\n")
    after, _, below = text[spot.end : spot.end + _LINE_REACH].partition("\n")
    written = text[spot.start : spot.end]
    place = places.of(element)
    if spot.attribute:
        source, snippet = f"{describe(element)}[{spot.attribute}]", element.get(spot.attribute, "")
        clues = [
            "datetime attribute" if spot.attribute in ("datetime", "content") else "other attribute"
        ]
    else:
        source, snippet = describe(element), f"{before[-40:]}{written}{after[:40]}".strip()
        clues = ["text"]
    if regions := [region for region in NEVER if region in place.regions]:
        return Sighting(spot.stamp, source, snippet, "", clues, regions[0])
    if any(mark in before[-_LABEL_REACH:].lower() for mark in ("©", "copyright")) and not label(
        before
    ):
        return Sighting(spot.stamp, source, snippet, "", clues, "in a copyright line")

    line_above = above.rpartition("\n")[2]
    said = label(before[-_LABEL_REACH:] if before or len(line_above) > _LABEL_REACH else line_above)
    called = names(element)
    rest = len(before) + max(0, len(after) - (20 if spot.attribute else 0))
    clues += [*called, *sorted(place.regions), f"line {_step(rest, _LINE_LENGTHS)}"]
    distance = spot.start - transcript.headline_position
    if has_headline:
        side = "below" if distance >= 0 else "above"
        clues.append(f"{_step(abs(distance), _DISTANCES)} characters {side} the headline")
        clues.append(f"{_step(place.climb, _CLIMBS)} levels from the headline")
    else:
        clues.append(f"{_step(distance, _DISTANCES)} characters from the top")
    facts = {
        f"labelled {said}": said,
        "beside a byline": has_byline(
            f"{line_above[-60:] if len(line_above) < 60 else ''} {before[-60:]} {after[:40]} {below[:12]}"
        ),
        "has a time": spot.stamp.time,
        "opens its line": not before,
        "in brackets": before.endswith(("(", "[")),
        "spans lines": "\n" in written,
        "short year": written and str(spot.stamp.day.year) not in written and written.isascii(),
    }
    clues += [clue for clue, holds in facts.items() if holds]
    return Sighting(spot.stamp, source, snippet, _role(said, called), clues)


def _role(said: str, called: list[str]) -> Role:
    for hint in (said, *called):
        if hint.endswith("published"):
            return "published"
        if hint.endswith("modified"):
            return "modified"
    return ""


def _note_order(spots: list[_Spot], sightings: list[Sighting], headline_position: int) -> None:
    """Mark the first date below the headline, and dates that look alike, as those of a list do."""
    kept = [(spot, seen) for spot, seen in zip(spots, sightings, strict=True) if not seen.rejection]
    below = [seen for spot, seen in kept if spot.start >= headline_position]
    for seen in below:
        if seen.day != below[0].day:
            break
        seen.clues.append("first below the headline")
    series: dict[tuple[object, ...], list[Sighting]] = {}
    for spot, seen in kept:
        parent = spot.element.getparent()
        looks = [
            (part.tag, part.get("class")) for part in (spot.element, parent) if part is not None
        ]
        series.setdefault((spot.attribute, seen.role, *looks), []).append(seen)
    for alike in series.values():
        days = [seen.day for seen in alike]
        if len(set(days)) > 1:
            trend = "a rising" if days == sorted(days) else "a"
            for seen in alike:
                seen.clues.append(f"{'first' if seen is alike[0] else 'later'} in {trend} series")


def _step(value: int, bounds: tuple[int, ...]) -> str:
    index = bisect_left(bounds, value)
    return f"within {bounds[index]}" if index < len(bounds) else f"beyond {bounds[-1]}"
