"""The names of months and weekdays, from the table that scripts/make_month_names.py writes."""

import json
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

_Table = dict[str, dict[str, dict[str, int]]]

_SEPARATORS = re.compile(r"[\s.,،/'’-]+")
_ACCENTS = re.compile("[\u0300-\u036f\u0653-\u0655\u200c-\u200f]")
# Ordinal endings, and the small words between a day, its month and its year.
_FILLERS = frozenset("st nd rd th er o a e of de del d di m g gada го ko ren พ ศ".split())
# Spellings in common use that CLDR lacks.
_MORE_MONTHS = {"sept": 9, "maerz": 3, "mrz": 3, "febr": 2, "fevr": 2, "nopember": 11}
_PERSIAN_MONTHS = "فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند"


def key(phrase: str) -> str:
    """A name without case, accents, punctuation and the small words around it."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", phrase).casefold())
    return " ".join(word for word in _SEPARATORS.split(plain) if word and word not in _FILLERS)


@lru_cache(maxsize=4096)
def month(phrase: str, lang: str) -> int | None:
    """The month, from 1, in the page's language if it has the name, else in any other."""
    name = key(phrase).removeprefix("ב")  # Hebrew joins "in" to the month.
    own = _table()["months"].get(lang, {}).get(name)
    return own or _months_in_any_language().get(name) or _MORE_MONTHS.get(name)


@lru_cache(maxsize=4096)
def weekday(word: str, lang: str) -> int | None:
    """The weekday, from Monday as 0, in the page's language or in English."""
    name, weekdays = key(word), _table()["weekdays"]
    return weekdays.get(lang, {}).get(name, weekdays["en"].get(name))


@cache
def _table() -> _Table:
    table: _Table = json.loads(Path(__file__).with_name("words.json").read_bytes())
    for names in (table["months"], table["weekdays"]):
        names["no"] = names["nb"]
    persian = enumerate(_PERSIAN_MONTHS.split(), 1)
    table["months"]["fa"] |= {key(name): number for number, name in persian}
    return table


@cache
def _months_in_any_language() -> dict[str, int]:
    languages = reversed(_table()["months"].values())
    return {name: number for names in languages for name, number in names.items()}
