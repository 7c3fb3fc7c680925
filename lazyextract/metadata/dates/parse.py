"""Finds the dates in a string."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from . import calendars
from .calendars import TAIWANESE, full_year, real_day
from .times import time_beside

# Only this many characters of an attribute, or of a declared value, are searched for a date.
LONGEST_VALUE = 300
# At most this many numbers that look like the start of a date are tried. A text with more is a
# table of data, and the rest of it is not read.
_MOST_ATTEMPTS = 10_000

_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?+)", r"(?P<month>\d\d?+)", r"(?P<year>\d{4})"
_ANY_YEAR = r"(?P<year>\d{4}|\d\d(?![-/.]\d))"
_NAME = r"(?P<name>\D{2,28}+)"
_BEFORE_YEAR = r"(?:\s?[,./-]\s?|\sdel?\s|\s)"
# A "|" or "·" separates the parts of a date only before a four-digit year, since "10 | 11 | 12" is
# a row of page numbers.
_BAR = r"[|·](?=\s?\d\d\s?[|·]\s?\d{4})"
_ORDINAL = r"(?i:\s?(?:st|nd|rd|th))?"
_THAI_YEAR = r"(?<=[ก-๛]..)[5-7]\d(?![:.]\d)"  # This Buddhist year lacks its century.
# In these languages, 24.03.15 begins with the year.
_YEAR_FIRST = ("ja", "ko", "zh", TAIWANESE)
# Each form is matched from the date's first digit. For "month-day" and "unix", `_read` then looks
# for the month's name before that digit.
_FORMS = {
    "year-first": rf"(?P<year>\d{{4}}|1[0-4]\d)(?P<mark>[-/.])\s?{_MONTH}(?P=mark)\s?{_DAY}",
    "numeric": rf"{_DAY}\s?(?P<mark>[-/.]|{_BAR})\s?{_MONTH}\s?(?P=mark)\s?{_ANY_YEAR}",
    "cjk": rf"(?P<year>\d{{1,4}}+)\s?[年년]\s?{_MONTH}\s?[月월]\s?{_DAY}\s?[日일号]?",
    "vietnamese": rf"{_DAY},?\s(?i:tháng|thg)\s?{_MONTH}(?:,|\snăm)?\s{_YEAR}",
    "day-month": rf"{_DAY}{_NAME}(?P<year>\d{{4}}|(?<=[-'’])\d\d|{_THAI_YEAR})",
    "month-day": rf"{_DAY}{_ORDINAL}{_BEFORE_YEAR}(?:{_YEAR}|(?<=,\s)['’](?P<short>\d\d))",
    "unix": rf"{_DAY}(?=\s\d\d:\d\d:\d\d\s(?:[A-Z]{{3,4}}\s|[+-]\d{{4}}\s)?{_YEAR})",
    "year-month": rf"{_YEAR}(?P<name>[^\d\n]{{2,20}}+){_DAY}(?!{_ORDINAL},?\s\d{{4}}|:)",
    "latvian": rf"{_YEAR}\.\s?gada\s{_DAY}(?P<name>\.\s?\w{{3,12}}+)",
}
# These are the digits in common use on the web. A search for them is faster than one for `\d`.
_DIGIT = "[0-9٠-٩۰-۹०-९০-৯๐-๙０-９]"
PART_OF_DATE = re.compile(
    rf"{_DIGIT}(?:(?<!\d\d)(?<![03-9])\d{{3}}(?!\d)|\s?[-/.年년]\s?\d\d?\s?[-/.月월]"
    r"|(?<=[-'’].)\d(?!\d)|(?<=[ก-๛]...)\d(?!\d))"
)
"""Matches a year or a run of numbers. Every date has one, even if markup splits it into pieces."""
_WORD_BEFORE = re.compile(r"(?<![^\W\d])[^\s\d.,:|/(\[>-]{1,20}+[\s.,/-]{0,3}+\Z")
_WORD_AFTER = re.compile(r"[\s,(（]{1,3}+(\w{1,12})")
_BUILD_SUFFIX = re.compile(r"\.\d++(?![:.]\d)|[-+][a-z]")
_ISO = re.compile(r"20\d\d-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]0\d:?\d\d)?")
_EPOCH = re.compile(r"(\d{9,10})(?:\d{3}|\.\d{1,9})?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:(T?)(\d\d):?(\d\d):?(\d\d)?(Z|[+-][\d:]{2,5})?)?")


class Stamp(NamedTuple):
    """A date as written, and where it stands in its string."""

    day: dt.date
    time: dt.time | None = None
    form: str = "year-first"
    start: int = 0
    end: int = 0
    swapped: dt.date | None = None
    """The date with day and month swapped, if the string allows both orders. `day` then has the
    day-first reading."""


def parse_value(value: str, lang: str = "") -> Stamp | None:
    """The first date in a short string, which may also be a Unix timestamp or like 20240305."""
    return _parse_tidy(" ".join(value.strip()[:LONGEST_VALUE].split()), lang)


@lru_cache(maxsize=256)  # A page often repeats one date in many tags.
def _parse_tidy(value: str, lang: str) -> Stamp | None:
    if _ISO.fullmatch(value):  # This is the usual case, and `datetime` parses it faster.
        with suppress(ValueError):
            moment = dt.datetime.fromisoformat(value).replace(microsecond=0)
            return Stamp(moment.date(), moment.timetz(), end=len(value))
    if compact := _COMPACT.fullmatch(value):
        year, month, day, _, hour, minute, second, zone = compact.groups("")
        spelled = f"{year}-{month}-{day}T{hour}:{minute}:{second or '00'}{zone}"
        if stamp := next(find_stamps(spelled), None):
            return stamp._replace(end=len(value))
    if epoch := _EPOCH.fullmatch(value):
        moment = dt.datetime.fromtimestamp(int(epoch[1]), dt.UTC)
        return Stamp(moment.date(), moment.timetz(), "epoch", 0, len(value))
    return next(find_stamps(value, lang), None)


def find_stamps(text: str, lang: str = "") -> Iterator[Stamp]:
    """Yield every valid date in the text that includes its year, in order."""
    position = 0
    for _ in range(_MOST_ATTEMPTS):
        if not (number := _start().search(text, position)):
            return
        position = number.end()
        for form, pattern in _patterns().items():
            found = pattern.match(text, number.start())
            if found and (stamp := _read(form, found, lang)):
                yield stamp._replace(time=time_beside(text, stamp.start, stamp.end, stamp.day))
                position = stamp.end
                break


def _read(form: str, found: re.Match[str], lang: str) -> Stamp | None:
    text, (start, end), parts = found.string, found.span(), found.groupdict()
    if form in ("month-day", "unix"):
        if not (name := _word_before(text, start)):
            return None
        start, parts["name"] = name.start(), name[0]
    is_short = form == "numeric" and len(parts["year"]) == 2 and int(parts["month"]) <= 12
    if is_short and lang in _YEAR_FIRST:
        form, parts["year"], parts["day"] = "year-first", parts["day"], parts["year"]
    month = calendars.month(parts["name"], lang) if "name" in parts else int(parts["month"])
    year = full_year(parts["year"] or parts["short"], text[max(0, start - 3) : start], lang)
    if len(parts["year"] or "") == 3 and not _is_chinese(text, start, end, lang):
        return None
    if not month or not year:
        return None
    if parts.get("mark") and _is_in_longer_number(text, start, end, parts["mark"]):
        return None
    if form == "numeric":
        return _numeric(found, year, lang)
    day = real_day(year, month, int(parts["day"]), lang)
    return Stamp(day, None, form, start, end) if day else None


def _is_chinese(text: str, start: int, end: int, lang: str) -> bool:
    """Whether "113/05/21" can be in the calendar of Taiwan, by the language or the words nearby."""
    nearby = text[max(0, start - 20) : end + 20]
    is_han = any("\u4e00" <= one <= "\u9fff" for one in nearby)
    return lang.startswith("zh") or (lang != "ja" and is_han)


def _is_in_longer_number(text: str, start: int, end: int, mark: str) -> bool:
    """Whether a date is part of a longer number: "v24.3.15", "2024.03.15.2" or "10.1.12.24"."""
    before, after = text[max(0, start - 2) : start], text[end : end + 5]
    if before[1:] == mark and before[0].isdigit():
        return True
    return mark == "." and bool(before.lstrip() in ("v", "V") or _BUILD_SUFFIX.match(after))


def _numeric(found: re.Match[str], year: int, lang: str) -> Stamp | None:
    text, (start, end) = found.string, found.span()
    first, second = int(found["day"]), int(found["month"])
    day_first = real_day(year, second, first, lang)
    month_first = real_day(year, first, second, lang)
    if day_first and month_first and day_first != month_first:
        weekday = _weekday_beside(text, start, end, lang)
        if (day_first.weekday() == weekday) == (month_first.weekday() == weekday):
            form = "dotted" if found["mark"] == "." else "numeric"
            return Stamp(day_first, None, form, start, end, month_first)
        if day_first.weekday() != weekday:
            day_first = None
    if day_first:
        return Stamp(day_first, None, "day-first" if first != second else "numeric", start, end)
    return Stamp(month_first, None, "month-first", start, end) if month_first else None


def _weekday_beside(text: str, start: int, end: int, lang: str) -> int | None:
    before, after = _word_before(text, start), _WORD_AFTER.match(text, end)
    weekday = calendars.weekday(before[0], lang) if before else None
    return calendars.weekday(after[1], lang) if weekday is None and after else weekday


def _word_before(text: str, position: int) -> re.Match[str] | None:
    return _WORD_BEFORE.search(text, max(0, position - 24), position)


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {form: re.compile(rf"{pattern}(?!(?<=\d)\d)") for form, pattern in _FORMS.items()}


@cache
def _start() -> re.Pattern[str]:
    """A pattern that finds the first digit of a date in any form.

    It begins with that digit, which lets the regex engine skip other text quickly.
    """
    any_form = re.sub(r"\?P<\w+>", "?:", "|".join(_FORMS.values())).replace("(?P=mark)", "[-/.|·]")
    return re.compile(rf"{_DIGIT}(?<!\d\d)(?<=(?={any_form}).)")
