"""Whether 03/08/2023 is in March or in August."""

import datetime as dt
import re

from ...page.page import Page, once_per_page
from ...page.urls import host_of
from .parse import Stamp

_MONTH_FIRST_REGIONS = ("us", "ph")
# Country domains that are sold to the whole world say nothing about a site's readers.
_GENERIC_DOMAINS = ("ai", "cc", "co", "fm", "io", "me", "tv")
_LOCALE = re.compile(r"\s*([a-z]{2,3})\b(?:-([a-z]{2})\b)?")


@once_per_page
def locale(page: Page) -> tuple[str, str]:
    """The language and region, as given or declared. Detection would cost more than the date."""
    tags = (
        page.given_lang,
        page.tree.get("lang") or page.tree.get("xml:lang"),
        page.meta_content("content-language"),
        page.meta_content("og:locale"),
    )
    matches = (_LOCALE.match(tag.lower().replace("_", "-")) for tag in tags if tag)
    found = [(match[1], match[2] or "") for match in matches if match]
    lang = found[0][0] if found else ""
    return lang, next((region for other, region in found if region and other == lang), "")


def settled(
    stamp: Stamp, page: Page, others: list[Stamp], latest: dt.date, updated: dt.date = dt.date.max
) -> Stamp:
    """The stamp with one reading; `others` are the page's dates that have only one."""
    if not stamp.swapped:
        return stamp
    days, forms = {other.day for other in others}, [other.form for other in others]
    # Each piece of evidence is above 0 for month-first; the first that takes a side decides.
    evidence = (
        (stamp.swapped in days) - (stamp.day in days),
        forms.count("month-first") - forms.count("day-first"),
        (stamp.day > latest) - (stamp.swapped > latest),
        stamp.form != "dotted" and (stamp.day > updated) - (stamp.swapped > updated),
        stamp.form != "dotted" and _writes_month_first(page),
    )
    month_first = next(filter(None, evidence), 0) > 0
    return stamp._replace(day=stamp.swapped if month_first else stamp.day, swapped=None)


@once_per_page
def _writes_month_first(page: Page) -> bool:
    lang, region = locale(page)
    domain = (host_of(page.address) or "").rpartition(".")[2]
    # Many themes say en-US wherever they are used, so a country's domain counts for more.
    if len(domain) == 2 and domain not in _GENERIC_DOMAINS:
        region = domain
    return lang in ("en", "fil", "") and region in ("", *_MONTH_FIRST_REGIONS)
