"""The time of day and the zone that stand beside a date."""

import datetime as dt
import re
from functools import cache

# The zones are listed by hours east of UTC. CST, IST and BST are left out, because each of them
# names several zones.
_ZONE_NAMES = (
    "-10 HST, -9 AKST, -8 PST AKDT, -7 MST PDT, -6 MDT, -5 EST CDT, -4 EDT, -3 BRT, "
    "0 Z UT UTC GMT WET, 1 WEST CET MEZ WAT, 2 CEST MESZ EET CAT SAST, 3 EEST MSK МСК EAT, 5 PKT, "
    "7 WIB, 8 WITA HKT SGT PHT AWST, 9 WIT JST KST, 9.5 ACST, 10 AEST, 10.5 ACDT, 11 AEDT, "
    "12 NZST, 13 NZDT"
)
_ZONES = {
    name: dt.timezone(dt.timedelta(hours=float(hours)))
    for hours, *names in map(str.split, _ZONE_NAMES.split(","))
    for name in names
}
# These mean standard or summer time, whichever is in force.
_REGIONS = {"ET": "America/New_York", "CT": "America/Chicago", "PT": "America/Los_Angeles"}
_MORNING = ("a", "午前", "上午", "오전")
_LARGEST_OFFSET = dt.timedelta(hours=14)

# "19.45" is a time unless it is a price or a part of a date, which the next characters show.
_DOT = r"\.(?=\d\d(?:\s?(?:Uhr|uur|h\b|(?i:[ap]\.?m\b)|[A-Z]{2,3}[TBZ]\b|UTC|[|\n)]|\Z)))"
_DOT += r"|(?:(?<=kl[.o]\s\d\d)|(?<=kl[.o]\s\d)|(?<=kl\s\d\d))\."
_TIME = r"""
    (?:(?P<half_before>午前|午後|上午|下午|오전|오후)\s?)?
    (?<![\d:$€£])(?<!\d\.)(?P<hour>\d\d?)
    (?:(?:[:h時时]|시\s?|\sh\s|{_DOT})
        (?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d{1,9}+)?)?(?!\d)
      | (?=\s?(?i:[ap]\.?m)\b))
    (?:\s?(?P<half>(?i:[ap]))\.?\s?[mM]\b\.?|\s?(?:Uhr|uur|hr?s?\b|[分분]))?
    (?:,?\s?\(?(?P<zone>[A-ZМСК]{1,4}+)(?![a-z]))?
    (?:\s?(?P<sign>[+−-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?(?!\d))?
""".replace("{_DOT}", _DOT)
# A few characters may stand between a date and its time, such as "T", " at " or " (Tue) ".
_LINK = r"[^\d\n]{0,12}?"
_LOOK_BEHIND = 40


def time_beside(text: str, start: int, end: int, day: dt.date) -> dt.time | None:
    """The time that follows or precedes the date in `text[start:end]`."""
    after, before = _patterns()
    found = after.match(text, end) or before.search(text, max(0, start - _LOOK_BEHIND), start)
    if not found:
        return None
    hour = int(found["hour"])
    if (half := found["half"] or found["half_before"]) and hour <= 12:
        hour = hour % 12 + (0 if half.lower() in _MORNING else 12)
    minute, second = int(found["minute"] or 0), int(found["second"] or 0)
    try:
        return dt.time(hour, minute, second, tzinfo=_zone(found, day, hour))
    except ValueError:
        return None


def _zone(found: re.Match[str], day: dt.date, hour: int) -> dt.tzinfo | None:
    name = found["zone"]
    # "10:00-11:30" is a range, whereas an offset follows seconds, a zone's name or a "T".
    is_offset = found["sign"] == "+" or found["second"] or name or found[0].startswith("T")
    if found["sign"] and is_offset:
        offset = dt.timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        if offset > _LARGEST_OFFSET:
            return None
        return dt.timezone(offset if found["sign"] == "+" else -offset)
    if name in _REGIONS:
        return _zone_in_force(_REGIONS[name], dt.datetime.combine(day, dt.time(hour)))
    return _ZONES.get(name)


def _zone_in_force(region: str, moment: dt.datetime) -> dt.tzinfo | None:
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    try:
        return dt.timezone(ZoneInfo(region).utcoffset(moment) or dt.timedelta())
    except ZoneInfoNotFoundError:  # Windows has no zone database of its own.
        return None


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    before = rf"{_TIME}[^\d\n]{{1,16}}+\Z"
    return re.compile(_LINK + _TIME, re.VERBOSE), re.compile(before, re.VERBOSE)
