"""Months, weekdays, eras and calendars. scripts/make_month_names.py writes the table of names."""

import datetime as dt
import json
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

_Table = dict[str, dict[str, dict[str, int]]]

_SEPARATORS = re.compile(r"[\s.,،/'’-]+")
_ACCENTS = re.compile("[\u0300-\u036f\u0653-\u0655\u200c-\u200f]")
# These are ordinal endings, and the small words between a day, its month and its year.
_FILLERS = frozenset("st nd rd th er o a e of de del d di m g gada го ko ren พ ศ".split())
# These spellings are in common use, but CLDR lacks them.
_MORE_MONTHS = {"sept": 9, "maerz": 3, "mrz": 3, "febr": 2, "fevr": 2, "nopember": 11}
_PERSIAN_MONTHS = "فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند"
# For each Japanese or Taiwanese era, this is the Gregorian year before the era's year 1.
_ERAS = {"令和": 2018, "平成": 1988, "民國": 1911, "民国": 1911}
_ERA_INITIALS = {"R": "令和", "H": "平成"}
# These regions have language codes of their own, because Taiwan has its own count of years, and
# Hong Kong, unlike China, writes the day first.
TAIWANESE, OF_HONG_KONG = "zh-tw", "zh-hk"
# Taiwan mostly writes these years without the name of the era, and Thailand without the century.
_REPUBLIC_YEARS, _SHORT_BUDDHIST_YEARS = range(80, 150), range(50, 80)
_BUDDHIST_YEARS, _BUDDHIST_LEAD = range(2500, 2700), 543
_PERSIAN_YEARS = range(1370, 1450)
# A number above this is not a year. It is a part number, or the 9999 that stands for never.
_LAST_YEAR = 2999
# Two-digit years from this one on are in the twentieth century.
_CENTURY_PIVOT = 80


def key(phrase: str) -> str:
    """A name without case, accents, punctuation and the small words around it."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", phrase).casefold())
    return " ".join(word for word in _SEPARATORS.split(plain) if word and word not in _FILLERS)


@lru_cache(maxsize=4096)
def month(phrase: str, lang: str) -> int | None:
    """The number of the month with this name, from 1.

    The name is looked up in the page's language first, and then in all the others.
    """
    name = key(phrase).removeprefix("ב")  # Hebrew writes "in" as a prefix of the month.
    own = _table()["months"].get(lang, {}).get(name)
    return own or _months_in_any_language().get(name) or _MORE_MONTHS.get(name)


@lru_cache(maxsize=4096)
def weekday(word: str, lang: str) -> int | None:
    """The weekday, from Monday as 0, in the page's language or in English."""
    name, weekdays = key(word), _table()["weekdays"]
    return weekdays.get(lang, {}).get(name, weekdays["en"].get(name))


def full_year(digits: str, before: str, lang: str) -> int | None:
    """The year that the digits mean. The text `before` them may end in the name of an era."""
    year, era = int(digits), before.rstrip()[-2:]
    if len(digits) == 4:
        return year - _BUDDHIST_LEAD if year in _BUDDHIST_YEARS else year
    if lang == "ja":
        era = _ERA_INITIALS.get(before[-1:], era)
    if era in _ERAS:
        return _ERAS[era] + year
    if year in _REPUBLIC_YEARS and (len(digits) == 3 or lang == TAIWANESE):
        return _ERAS["民國"] + year
    if year in _SHORT_BUDDHIST_YEARS and lang == "th":
        return _BUDDHIST_YEARS.start + year - _BUDDHIST_LEAD
    return year + (1900 if year >= _CENTURY_PIVOT else 2000) if len(digits) == 2 else None


def real_day(year: int, month: int, day: int, lang: str) -> dt.date | None:
    """The day, or None if the calendar has no such day."""
    if lang == "fa" and year in _PERSIAN_YEARS:
        return _persian_day(year, month, day)
    try:
        return dt.date(year, month, day) if year <= _LAST_YEAR else None
    except ValueError:
        return None


def _persian_day(year: int, month: int, day: int) -> dt.date | None:
    # The first six months have 31 days, and the others 30 until the year ends.
    if not (1 <= month <= 12 and 1 <= day <= (31 if month <= 6 else 30)):
        return None
    found = _persian_new_year(year) + dt.timedelta(30 * (month - 1) + min(month - 1, 6) + day - 1)
    return found if found < _persian_new_year(year + 1) else None


def _persian_new_year(year: int) -> dt.date:
    # Eight years in every 33 are leap years.
    return dt.date(622, 3, 21) + dt.timedelta(365 * (year - 1) + (8 * year + 21) // 33)


@cache
def _table() -> _Table:
    table: _Table = json.loads(Path(__file__).with_name("words.json").read_bytes())
    for names in (table["months"], table["weekdays"]):
        names["no"] = names["nb"]
        names[TAIWANESE] = names[OF_HONG_KONG] = names.get("zh", {})
    persian = enumerate(_PERSIAN_MONTHS.split(), 1)
    table["months"]["fa"] |= {key(name): number for number, name in persian}
    return table


@cache
def _months_in_any_language() -> dict[str, int]:
    languages = reversed(_table()["months"].values())
    return {name: number for names in languages for name, number in names.items()}
