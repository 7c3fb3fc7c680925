"""Reads a recipe's times and servings.

A time may be written as "PT1H30M", "1 hr 30 mins", "1½ Stunden" or "1:30".
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from unicodedata import normalize

from ..metadata.choice import Found
from ..page.languages import any_of, entries, pattern, phrases
from ..page.page import Page
from .parts import origin
from .recipe_lists import SHORT, Row

PLUS = " + "  # This joins durations that add up.
# A line with times has at most this many characters. It may hold several labels.
_LONGEST_LINE = 150
_LONGEST_DURATION = 25
_SUMMED, _UNLABELLED = 0.7, 0.5  # A sum of parts and a time with no label have these weights.
_LAST_WORD = re.compile(r"\b([^\W\d]{3,20})[ -]\Z")
_DURATION_START = re.compile(r"\W*+(?:\w++\W++)?[\d¼-¾]")  # A word such as "about" may come first.
_LONGEST = 200  # Only this many characters of a duration are read.
_UNITS = {"days": 1440, "hours": 60, "minutes": 1}
_DECIMAL = r"\d{1,7}(?:[.,]\d{1,7})?"
_NUMBER = rf"(?:\d{{1,3}} )?\d{{1,2}}/[1-9]\d?|{_DECIMAL}"
_ISO = re.compile(
    rf"p(?:0y)?(?:0m(?=[\dt]))?(?:({_DECIMAL})w)?(?:({_DECIMAL})d)?t?"
    rf"(?:({_DECIMAL})h)?(?:({_DECIMAL})m?)??(?:({_DECIMAL})s)?"
)
_ISO_SECONDS = (604_800, 86_400, 3600, 60, 1)
_CLOCK = re.compile(r"(\d{1,2}):([0-5]\d)(?!\d)")


def minutes_in(text: str) -> int | None:
    """The first duration in a text. A range gives its longer end, and a bare number is minutes.

    >>> [minutes_in(text) for text in ("P0DT1H30M", "1 1/2 hours", "20-25 min", "half an hour")]
    [90, 90, 25, 30]
    """
    text = _with_digits(text)
    if iso := _ISO.fullmatch(text):
        parts = zip(iso.groups(), _ISO_SECONDS, strict=True)
        return round(sum(_value(number) * size for number, size in parts if number) / 60) or None
    if clock := _CLOCK.search(text):
        return 60 * int(clock[1]) + int(clock[2]) or None
    if re.fullmatch(_DECIMAL, text):
        return round(_value(text)) or None
    total, last, end = Fraction(0), 0, 0
    for part in _part().finditer(text):
        size = next((size for unit, size in _UNITS.items() if part[unit]), 0)
        is_next = not last or (size < last and _joint().fullmatch(text[end : part.start()]))
        if not is_next:
            break
        if size:
            total, last, end = total + _value(part["number"]) * size, size, part.end()
        # The last number may lack its unit, as in "1h30" and "an hour and a half".
        elif last and (value := _value(part["number"])) < 60:
            total += value * last if value < 1 else value * (last == 60)
            break
    return round(total) or None


def shown_times(page: Page, rows: list[Row]) -> Iterator[Found]:
    """The total time, then the sum of the partial times, then a duration without a label."""
    parts: dict[str, tuple[str, Row]] = {}
    for label, value, row in _labelled_times(rows):
        if pattern("total time").fullmatch(label):
            yield Found(value, origin(page, row.block))
        else:
            parts.setdefault(label[:4], (value, row))  # "Prep" and "preparation" are one part.
    if parts:
        values, places = zip(*parts.values(), strict=True)
        source = origin(page, *(row.block for row in places))
        yield Found(PLUS.join(values), source, _SUMMED, "the sum of its parts")
    for row in filter(_is_duration, rows):
        yield Found(row.text, origin(page, row.block), _UNLABELLED, "has no label")
        break


def shown_servings(page: Page, rows: list[Row]) -> Iterator[Found]:
    for at, row in enumerate(rows):
        text = row.text
        if len(text) <= SHORT and pattern("servings").fullmatch(text.lower().rstrip(": ")):
            text = " ".join(cell.text for cell in rows[at : at + 2])
        if len(text) <= _LONGEST_LINE and (found := _servings().search(text)):
            yield Found(found[1] or found[2], origin(page, row.block))


def _labelled_times(rows: list[Row]) -> Iterator[tuple[str, str, Row]]:
    """Yield each time's label, the duration after it on the same or the next line, and the row."""
    for at, row in enumerate(rows):
        text = row.text.lower().lstrip(" •*-")
        if len(text) > _LONGEST_LINE or not (":" in text or _time_label().match(text)):
            continue
        cut = _time_label().split(text)
        for before, label, rest in zip(cut[::2], cut[1::2], cut[2::2], strict=False):
            # "Time" is the total, but "Active time" is a part.
            word = _LAST_WORD.search(before)
            if word and " " not in label and not _has_unit(word[1]):
                label = word[1] if pattern("total time").fullmatch(label) else label
            below = "".join(cell.text for cell in rows[at + 1 : at + 2])
            value = rest.strip(" :.") or below
            is_duration = len(value) <= SHORT and _DURATION_START.match(value) and _has_unit(value)
            if is_duration and minutes_in(value):
                yield label, value.replace(PLUS, "; "), row


def _is_duration(row: Row) -> bool:
    if len(text := row.text.lower()) > _LONGEST_DURATION or not text[0].isdigit():
        return False
    return _has_unit(text) and not pattern("reading time", "ago", "days").search(text)


@cache
def _time_label() -> re.Pattern[str]:
    """Matches a label such as "cooking time", and captures the word that says which time."""
    label = any_of("total time", "part time")
    return re.compile(rf"({label})(?:(?: \w{{1,3}})? ?{label})?")


@cache
def _servings() -> re.Pattern[str]:
    label, count = any_of("servings"), r"\d{1,3}(?: ?(?:[-–]|to) ?\d{1,3})?"
    # A unit may follow the count, unless that word is the next label.
    unit = r"(?: [^\W\d]++(?![: ]*+[:\d]))?"
    return re.compile(rf"(?i){label}:? ?({count}{unit})|(?<![\d/])({count} ?{label})")


def _has_unit(text: str) -> bool:
    return pattern(*_UNITS).search(text.lower()) is not None


def _with_digits(text: str) -> str:
    """The text in lower case, with digits for fractions and for words such as "two"."""
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text[:_LONGEST])
    text = " ".join(normalize("NFKC", text).replace("⁄", "/").lower().split())
    text = pattern("half").sub("1/2", text)
    text = pattern("numbers").sub(lambda word: str(_numbers()[word[0]]), text)
    text = re.sub(rf"\b(?:an?|1) (?=1/2$)|(?<=\d) {any_of('and')} (?:an? )?(?=1/2)", " ", text)
    return " ".join(re.sub(rf"\ban? (?={any_of(*_UNITS)})", "1 ", text).split())


def _value(number: str) -> Fraction:
    return sum(map(Fraction, number.replace(",", ".").split()), Fraction(0))


@cache
def _numbers() -> dict[str, int]:
    lists = (entry["numbers"].split(", ") for entry in entries().values() if "numbers" in entry)
    return {word: value for words in lists for value, word in enumerate(words, 1)}


@cache
def _part() -> re.Pattern[str]:
    units = "|".join(f"(?P<{unit}>{any_of(unit)})" for unit in _UNITS)
    return re.compile(rf"(?P<number>{_NUMBER})[ -]?(?:{units})?")


@cache
def _joint() -> re.Pattern[str]:
    """A pattern for what may stand between the hours and the minutes."""
    words = "|".join(map(re.escape, sorted(phrases("and", "and in names"))))
    return re.compile(rf"[\s.,]*+(?:{words})?\s*+")
