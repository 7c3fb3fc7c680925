"""When a page was published and last updated.

`parse` reads dates in strings. `declared` and `shown` find them on a page, as sightings with
clues; `survey` vets these and has `ranking` weigh them; `choice` picks one and `reasons` says why.
"""

import datetime as dt
from typing import Any

from ...page.page import Page
from ...records import Explanation
from .choice import choose
from .order import locale, settled
from .parse import parse_value
from .reasons import candidates, value_of
from .survey import EARLIEST, latest


class DateTable:
    def __init__(self, field: str) -> None:
        self.field = field

    def read(self, page: Page) -> Any:
        return value_of(choose(page, self.field).winner, self.field)

    def explain(self, page: Page) -> Explanation:
        field, choice = self.field, choose(page, self.field)
        return Explanation(field, value_of(choice.winner, field), candidates(page, field, choice))


DATE, PUBLISHED_AT = DateTable("date"), DateTable("published_at")
MODIFIED_DATE, MODIFIED_AT = DateTable("modified_date"), DateTable("modified_at")


def parse_date(text: str, page: Page) -> dt.date | None:
    """The first date in a short string or a `datetime` attribute, if it is a believable one."""
    if stamp := parse_value(text, locale(page)[0]):
        day = settled(stamp, page, [], latest(page)).day
        if EARLIEST <= day <= latest(page):
            return day
    return None
