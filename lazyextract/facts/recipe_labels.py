"""The times and servings that a recipe shows beside their labels."""

import re
from collections.abc import Iterator
from functools import cache

from ..metadata.choice import Found
from ..page.languages import any_of, pattern
from ..page.page import Page
from ..page.selectors import Origin
from .durations import has_unit, minutes_in
from .recipe_rows import SHORT, Row

PLUS = " + "  # between durations that add up
_LONGEST_LINE = 150  # characters, with several labels
_LONGEST_DURATION = 25
_SUMMED, _UNLABELLED = 0.7, 0.5  # the weights of what is not called the total
_LAST_WORD = re.compile(r"\b([^\W\d]{3,20})[ -]\Z")
_DURATION_START = re.compile(r"\W*+(?:\w++\W++)?[\d¼-¾]")  # after a word such as "about"


def shown_times(page: Page, rows: list[Row]) -> Iterator[Found]:
    """A total; else the sum of the first of each part; else a duration on a line of its own."""
    parts: dict[str, tuple[str, Row]] = {}
    for label, value, row in _labelled_times(rows):
        if pattern("total time").fullmatch(label):
            yield Found(value, Origin(page, [row.block]))
        else:
            parts.setdefault(label[:4], (value, row))  # "prep" is "preparation" again
    if parts:
        values, places = zip(*parts.values(), strict=True)
        origin = Origin(page, [row.block for row in places])
        yield Found(PLUS.join(values), origin, _SUMMED, "the sum of its parts")
    for row in filter(_is_duration, rows):
        yield Found(row.text, Origin(page, [row.block]), _UNLABELLED, "has no label")
        break


def shown_servings(page: Page, rows: list[Row]) -> Iterator[Found]:
    for at, row in enumerate(rows):
        text = row.text
        if len(text) <= SHORT and pattern("servings").fullmatch(text.lower().rstrip(": ")):
            text = " ".join(cell.text for cell in rows[at : at + 2])
        if len(text) <= _LONGEST_LINE and (found := _servings().search(text)):
            yield Found(found[1] or found[2], Origin(page, [row.block]))


def _labelled_times(rows: list[Row]) -> Iterator[tuple[str, str, Row]]:
    """A label, and the duration after it on its line or on the next."""
    for at, row in enumerate(rows):
        text = row.text.lower().lstrip(" •*-")
        if len(text) > _LONGEST_LINE or not (":" in text or _time_label().match(text)):
            continue
        cut = _time_label().split(text)
        for before, label, rest in zip(cut[::2], cut[1::2], cut[2::2], strict=False):
            # "Time" is the total, but "Active time" is a part.
            word = _LAST_WORD.search(before)
            if word and " " not in label and not has_unit(word[1]):
                label = word[1] if pattern("total time").fullmatch(label) else label
            below = "".join(cell.text for cell in rows[at + 1 : at + 2])
            value = rest.strip(" :.") or below
            is_duration = len(value) <= SHORT and _DURATION_START.match(value) and has_unit(value)
            if is_duration and minutes_in(value):
                yield label, value.replace(PLUS, "; "), row


def _is_duration(row: Row) -> bool:
    if len(text := row.text.lower()) > _LONGEST_DURATION or not text[0].isdigit():
        return False
    return has_unit(text) and not pattern("reading time", "ago", "days").search(text)


@cache
def _time_label() -> re.Pattern[str]:
    """The first word of "cooking time" says which time it is."""
    label = any_of("total time", "part time")
    return re.compile(rf"({label})(?:(?: \w{{1,3}})? ?{label})?")


@cache
def _servings() -> re.Pattern[str]:
    label, count = any_of("servings"), r"\d{1,3}(?: ?(?:[-–]|to) ?\d{1,3})?"
    unit = r"(?: [^\W\d]++(?![: ]*+[:\d]))?"  # and not the next label
    return re.compile(rf"(?i){label}:? ?({count}{unit})|(?<![\d/])({count} ?{label})")
