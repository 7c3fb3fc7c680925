"""Finds the dates in a page's body, each with the text and the elements that surround it."""

import datetime as dt
from collections.abc import Iterator
from itertools import islice

from ...page.page import Page, once_per_page
from .candidates import DateCandidate, Kind, locale
from .declared import is_in_head
from .parse import Stamp, find_stamps, parse_value
from .text import BYLINE, DATED, TWO_DIGITS, Context, PageText

_DATE_ATTRIBUTES = frozenset(
    """datetime content title data-date data-datetime data-time data-timestamp data-utime
    data-published data-published-at data-publish-date data-pubdate created-timestamp""".split()
)
_NEVER_DATED_TAGS = frozenset("a br img input li link p source td tr ul".split())
_MOST_DATES = 300  # A page with more dates is a listing, and reading on would only cost time.
_LONGEST_ATTRIBUTE, _SNIPPET_REACH = 50, 40


def shown(page: Page, *, whole: bool) -> list[DateCandidate]:
    """The dates on the whole page, or only around its headline, in reading order."""
    text, lang = PageText(page, whole=True) if whole else _by_headline(page), locale(page)[0]
    in_text = ((stamp, text.holder(stamp.start), None) for stamp in find_stamps(text.text, lang))
    found = [*islice(_in_attributes(text, lang), _MOST_DATES), *islice(in_text, _MOST_DATES)]
    return [_candidate(text, *one) for one in sorted(found, key=lambda one: one[0].start)]


def days_by_headline(page: Page) -> Iterator[dt.date]:
    """The days around the headline, without the cost of their context."""
    text, lang = _by_headline(page), locale(page)[0]
    yield from (stamp.day for stamp in find_stamps(text.text, lang))
    yield from (stamp.day for stamp, _, _ in _in_attributes(text, lang))


@once_per_page
def _by_headline(page: Page) -> PageText:
    return PageText(page, whole=False)


def _in_attributes(text: PageText, lang: str) -> Iterator[tuple[Stamp, int, str | None]]:
    nodes = text.page.nodes
    for node in nodes.having_any(_DATE_ATTRIBUTES, text.span.start, text.span.stop):
        for attribute in () if nodes.tags[node] in _NEVER_DATED_TAGS else nodes.keys(node):
            if attribute not in _DATE_ATTRIBUTES:
                continue
            if attribute == "content":
                name = nodes.get(node, "itemprop") or nodes.get(node, "property")
                if "date" not in name.lower() or is_in_head(nodes, node):
                    continue
            value = nodes.get(node, attribute)
            may_be_date = len(value) <= _LONGEST_ATTRIBUTE and TWO_DIGITS.search(value)
            stamp = may_be_date and parse_value(value, lang)
            if stamp and (attribute != "title" or stamp.form != "epoch") and text.is_read(node):
                position = text.position(node)
                yield stamp._replace(start=position, end=position), node, attribute
                break


def _candidate(text: PageText, stamp: Stamp, node: int, attribute: str | None) -> DateCandidate:
    context = Context(text, stamp, node, attribute)
    if attribute:
        source: Kind = "datetime" if attribute in ("datetime", "content") else "attribute"
        snippet = text.page.nodes.get(node, attribute)
    else:
        before, after = context.before[-_SNIPPET_REACH:], context.after[:_SNIPPET_REACH]
        source, snippet = "text", f"{before}{text.text[stamp.start : stamp.end]}{after}".strip()
    date = DateCandidate(stamp, source, node, snippet, context.role, attribute, context)
    is_marked = attribute or context.label or context.named & (DATED | BYLINE)
    if not is_marked and text.page.options.date_search == "fast":
        date.rejection = "bare text, which a fast search leaves out"
    return date
