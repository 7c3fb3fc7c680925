"""The dates in a page's body: in its text, and in the attributes of its elements."""

import datetime as dt
import re
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import NamedTuple

from ...page.page import Page, once_per_page
from ...page.tree import Element, describe
from ..headline import headline
from ..regions import SUBHEADINGS, UNDER_OTHER_HEADING
from .labels import other_sections
from .line import Line, line_around
from .order import locale
from .parse import Stamp, find_stamps, parse_value
from .places import Place, Places, names
from .sighting import TEXT, Role, Sighting, step
from .transcript import DATE_ATTRIBUTES, Transcript

IN_SERIES, OUTSIDE_STORY = "in a series", "outside the headline's article"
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
def _surroundings(page: Page) -> Transcript:
    """The text around the headline."""
    return Transcript(page.tree, headline(page), whole=False)


def days_nearby(page: Page) -> Iterator[dt.date]:
    """The days around the headline, without the cost of their clues."""
    transcript, lang = _surroundings(page), locale(page)[0]
    yield from (stamp.day for stamp in find_stamps(transcript.text, lang))
    for _, element in transcript.marked():
        if (value := element.get("datetime")) and (stamp := parse_value(value, lang)):
            yield stamp.day


def shown(page: Page, *, whole: bool) -> list[Sighting]:
    """The dates on the whole page, or only around its headline, in reading order."""
    heading, lang = headline(page), locale(page)[0]
    transcript = Transcript(page.tree, heading, whole=True) if whole else _surroundings(page)
    spots = [
        *islice(_in_attributes(transcript, lang), _MOST_DATES),
        *islice(_in_text(transcript, lang), _MOST_DATES),
    ]
    if not spots:
        return []
    spots.sort(key=lambda spot: spot.start)
    reader = _Reader(transcript, heading, lang)
    sightings = [reader.sighting(spot) for spot in spots]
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


class _Reader:
    """Reads the clues around each spot in one transcript."""

    def __init__(self, transcript: Transcript, heading: Element | None, lang: str) -> None:
        self._transcript, self._lang = transcript, lang
        self._has_headline = heading is not None
        self._places = Places(heading)
        sections = other_sections(transcript.text, transcript.headline_position)
        headings = (start for start in sections if transcript.owner(start).tag in SUBHEADINGS)
        self._story_end = next(headings, inf) if self._has_headline else inf

    def sighting(self, spot: _Spot) -> Sighting:
        start, end, element, stamp, attribute = spot
        line = line_around(self._transcript.text, start, end)
        if attribute:
            source, snippet = f"{describe(element)}[{attribute}]", element.get(attribute, "")
            kind = "datetime attribute" if attribute in _PRECISE_ATTRIBUTES else "other attribute"
        else:
            source, snippet, kind = describe(element), line.snippet(), TEXT
        said, called = line.label(), names(element)
        seen = Sighting(stamp, source, snippet, _role(said, called), [kind, *called])
        place = self._places.of(element)
        seen.rejection = self._ruled_out(seen, start, line, place)
        if not seen.rejection:
            seen.clues += [*sorted(place.regions), *line.clues(self._lang)]
            seen.clues += self._nearness(start, place)
            seen.clues += [f"labelled {said}"] if said else []
        return seen

    def _ruled_out(self, seen: Sighting, start: int, line: Line, place: Place) -> str:
        # Without a headline to go by, a time of day tells a story's header from the site's.
        is_above = (
            start < self._transcript.headline_position
            if self._has_headline
            else not seen.stamp.time
        )
        may_be_masthead = is_above and seen.role != "published"
        if region := self._places.ruled_out(place, may_be_masthead=may_be_masthead):
            return region
        if not seen.role and line.in_copyright():
            return "in a copyright line"
        if not seen.role and start > self._story_end:
            return UNDER_OTHER_HEADING
        is_bare = {TEXT, "named as a byline"}.issuperset(seen.clues)
        return line.ruled_out(has_role=bool(seen.role)) if is_bare else ""

    def _nearness(self, start: int, place: Place) -> list[str]:
        distance = start - self._transcript.headline_position
        characters = f"{step(abs(distance), _DISTANCES)} characters"
        if not self._has_headline:
            return [f"{characters} from the top"]
        return [
            *([OUTSIDE_STORY] if self._places.has_story and not place.in_story else []),
            f"{characters} {'below' if distance >= 0 else 'above'} the headline",
            f"{step(place.climb, _CLIMBS)} levels from the headline",
        ]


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
                seen.clues += [
                    IN_SERIES,
                    f"{'first' if seen is alike[0] else 'later'} in {trend} series",
                ]
