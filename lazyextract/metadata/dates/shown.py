"""The dates in a page's body: in its text, and in the attributes of its elements."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ...page.page import Page, once_per_page
from ...page.tree import Element, describe
from ..headline import headline
from .line import line_around
from .order import locale
from .parse import Stamp, find_stamps, parse_value
from .places import Places, names
from .sighting import Role, Sighting, step
from .transcript import DATE_ATTRIBUTES, Transcript

# A page with more dates is a listing, and reading them all would only cost time.
_MOST_DATES = 300
_PRECISE_ATTRIBUTES = ("datetime", "content")
_LONGEST_ATTRIBUTE = 50
_DIGITS = re.compile(r"\d\d")
# The upper bounds of the steps in which each measure is weighed.
_DISTANCES = (150, 400, 1000, 3000, 10000)
_CLIMBS = (1, 2, 4)


class _Spot(NamedTuple):
    start: int
    end: int
    element: Element
    stamp: Stamp
    attribute: str = ""


@once_per_page
def surroundings(page: Page) -> Transcript:
    """The text around the headline."""
    return Transcript(page.tree, headline(page), whole=False)


def shown(page: Page, *, whole: bool) -> list[Sighting]:
    """The dates on the whole page, or only around its headline, in reading order."""
    heading, lang = headline(page), locale(page)[0]
    transcript = Transcript(page.tree, heading, whole=True) if whole else surroundings(page)
    spots = [
        *islice(_in_attributes(transcript, lang), _MOST_DATES),
        *islice(_in_text(transcript, lang), _MOST_DATES),
    ]
    spots.sort(key=lambda spot: spot.start)
    places = Places(heading)
    sightings = [_sighting(spot, transcript, places, heading is not None, lang) for spot in spots]
    _note_order(spots, sightings, transcript.headline_position)
    return sightings


def _in_attributes(transcript: Transcript, lang: str) -> Iterator[_Spot]:
    for position, element in transcript.marked():
        for attribute, value in element.items():
            if attribute not in DATE_ATTRIBUTES or len(value) > _LONGEST_ATTRIBUTE:
                continue
            if attribute == "title" and not _DIGITS.search(value):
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


def _sighting(
    spot: _Spot, transcript: Transcript, places: Places, has_headline: bool, lang: str
) -> Sighting:
    element = spot.element
    line = line_around(transcript.text, spot.start, spot.end)
    if spot.attribute:
        source, snippet = f"{describe(element)}[{spot.attribute}]", element.get(spot.attribute, "")
        kind = "datetime attribute" if spot.attribute in _PRECISE_ATTRIBUTES else "other attribute"
    else:
        source, snippet, kind = describe(element), line.snippet(), "text"
    place, distance = places.of(element), spot.start - transcript.headline_position
    if rejection := place.ruled_out(above_headline=distance < 0):
        return Sighting(spot.stamp, source, snippet, "", [kind], rejection)

    said, called = line.label(), names(element)
    role = _role(said, called)
    clues = [kind, *called, *sorted(place.regions), *line.clues(lang)]
    if said:
        clues.append(f"labelled {said}")
    if spot.stamp.time:
        clues.append("has a time")
    if not (role or called or spot.attribute):
        rejection = line.ruled_out()
    if has_headline:
        side = "below" if distance >= 0 else "above"
        clues.append(f"{step(abs(distance), _DISTANCES)} characters {side} the headline")
        clues.append(f"{step(place.climb, _CLIMBS)} levels from the headline")
    else:
        clues.append(f"{step(distance, _DISTANCES)} characters from the top")
    return Sighting(spot.stamp, source, snippet, role, clues, rejection)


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
