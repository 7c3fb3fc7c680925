"""Turning a year, month and day as written into a day of the Gregorian calendar."""

import datetime as dt

# The year before each Japanese or Taiwanese era's first.
_ERAS = {"令和": 2018, "平成": 1988, "民國": 1911, "民国": 1911}
_BUDDHIST_YEARS, _BUDDHIST_LEAD = range(2500, 2700), 543
_PERSIAN_YEARS = range(1370, 1450)
# A later "year" is a part number, or the 9999 that stands for never.
_LAST_YEAR = 2999
# Two-digit years from this one on are in the twentieth century.
_CENTURY_PIVOT = 80


def full_year(digits: str, era: str) -> int | None:
    """The year that the digits mean, where `era` is the two characters before them."""
    year = int(digits)
    if len(digits) == 4:
        return year - _BUDDHIST_LEAD if year in _BUDDHIST_YEARS else year
    if era in _ERAS:
        return _ERAS[era] + year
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
    # Six months of 31 days, then 30 each until the year ends.
    if not (1 <= month <= 12 and 1 <= day <= (31 if month <= 6 else 30)):
        return None
    found = _persian_new_year(year) + dt.timedelta(30 * (month - 1) + min(month - 1, 6) + day - 1)
    return found if found < _persian_new_year(year + 1) else None


def _persian_new_year(year: int) -> dt.date:
    # Eight years in every 33 are leap years.
    return dt.date(622, 3, 21) + dt.timedelta(365 * (year - 1) + (8 * year + 21) // 33)
