"""When a page was published and last updated.

`parse` reads dates in strings. `declared` and `shown` find them on a page, as sightings with
clues; `survey` vets these and has `ranking` weigh them; `choice` picks one and `reasons` says why.
"""

import datetime as dt

from ...page.page import Page
from ...records import Explanation
from .choice import choose
from .order import locale, settled
from .parse import parse_value
from .reasons import candidates, value_of
from .survey import EARLIEST, latest


def read(page: Page, field: str) -> dt.date | None:
    """The value of `date`, `modified_date`, `published_at` or `modified_at`."""
    return value_of(choose(page, field).winner, field)


def explain(page: Page, field: str) -> Explanation:
    choice = choose(page, field)
    return Explanation(field, value_of(choice.winner, field), candidates(page, field, choice))


def parse_date(text: str, page: Page) -> dt.date | None:
    """The first date in a short string or a `datetime` attribute, if it is a believable one."""
    if stamp := parse_value(text, locale(page)[0]):
        day = settled(stamp, page, [], latest(page)).day
        if EARLIEST <= day <= latest(page):
            return day
    return None
