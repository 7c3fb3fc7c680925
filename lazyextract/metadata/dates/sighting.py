"""One appearance of a date on a page."""

import datetime as dt
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Literal

from .parse import Stamp

Role = Literal["published", "modified", ""]

# The kinds of source that the choice treats apart. A declared one is plainly about this page.
RULED, DECLARED, TEXT, URL = "site rule", "declared", "text", "url"
# Nearly all publishers' clocks run between these two distances from UTC.
_ZONE_SPAN = (dt.timedelta(hours=-8), dt.timedelta(hours=12))


@dataclass(slots=True)
class Sighting:
    """A date, where it stood, and what speaks for or against it."""

    stamp: Stamp
    source: str
    snippet: str
    role: Role = ""
    """What the page says that the date is, if it says."""
    clues: list[str] = field(default_factory=list)
    """The first names the kind of source; `ranking` has a weight for each."""
    rejection: str = ""
    """Why it can never be the answer."""
    score: float = 0.0

    def copy(self) -> "Sighting":
        return Sighting(
            self.stamp, self.source, self.snippet, self.role, [*self.clues], self.rejection
        )

    @property
    def kind(self) -> str:
        return self.clues[0]

    @property
    def day(self) -> dt.date:
        return self.stamp.day

    @property
    def moment(self) -> dt.datetime | None:
        return dt.datetime.combine(self.day, self.stamp.time) if self.stamp.time else None

    @property
    def has_zone(self) -> bool:
        return bool(self.stamp.time and self.stamp.time.tzinfo)

    @property
    def local_days(self) -> set[dt.date]:
        """The days that it may have been for the publisher: a time in UTC leaves that open."""
        moment = self.moment
        if moment is None or moment.utcoffset() != dt.timedelta():
            return {self.day}
        return {self.day, *((moment + shift).date() for shift in _ZONE_SPAN)}


def step(measure: int, bounds: tuple[int, ...]) -> str:
    """A measure as the words of a clue, such as "within 400"."""
    index = bisect_left(bounds, measure)
    return f"within {bounds[index]}" if index < len(bounds) else f"beyond {bounds[-1]}"
