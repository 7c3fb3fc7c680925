"""Durations as recipes write them: "PT1H30M", "1 hr 30 mins", "1½ Stunden", "1h30", "1:30"."""

import re
from fractions import Fraction
from functools import cache
from unicodedata import normalize

from ..page.languages import any_of, entries, pattern, phrases

LONGEST = 200  # characters that are read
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
    """The first duration in a text. Of a range, the longer end; a number alone is minutes.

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
        elif last and (value := _value(part["number"])) < 60:  # "1h30", "an hour and a half"
            total += value * last if value < 1 else value * (last == 60)
            break
    return round(total) or None


def has_unit(text: str) -> bool:
    return pattern(*_UNITS).search(text.lower()) is not None


def _with_digits(text: str) -> str:
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text[:LONGEST])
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
    """What may stand between the hours and the minutes."""
    words = "|".join(map(re.escape, sorted(phrases("and", "and in names"))))
    return re.compile(rf"[\s.,]*+(?:{words})?\s*+")
