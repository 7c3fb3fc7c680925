"""One appearance of a date on a page."""

import datetime as dt
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Literal

from .parse import Stamp

Role = Literal["published", "modified", ""]

# The kinds of source that the choice treats apart. A declared one is plainly about this page.
RULED, DECLARED, TEXT, URL = "site rule", "declared", "text", "url"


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


def step(measure: int, bounds: tuple[int, ...]) -> str:
    """A measure as the words of a clue, such as "within 400"."""
    index = bisect_left(bounds, measure)
    return f"within {bounds[index]}" if index < len(bounds) else f"beyond {bounds[-1]}"
