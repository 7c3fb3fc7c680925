"""Finds the dates in a page's body, each with the text and the elements that surround it."""

import datetime as dt
from itertools import islice

from ...page.page import Page, once_per_page
from .candidates import DateCandidate, Kind, language
from .parse import Stamp, find_stamps
from .text import BYLINE, DATED, MOST_DATES, Context, PageText

_SNIPPET_REACH = 40


def shown(page: Page, *, whole: bool) -> list[DateCandidate]:
    """The dates on the whole page, or only around its headline, in reading order."""
    return list(map(_candidate, _on_page(page) if whole else _by_headline(page)))


def days_by_headline(page: Page) -> set[dt.date]:
    """Every day that a date around the headline could mean.

    This is quick, since no `Context` is built.
    """
    text, in_text = _headline_text(page)
    stamps = [*in_text, *(stamp for stamp, _, _ in text.in_attributes)]
    return {day for stamp in stamps for day in (stamp.day, stamp.swapped) if day}


def shows_update(page: Page) -> bool:
    return any(context.role == "modified" for context in _on_page(page))


@once_per_page
def _on_page(page: Page) -> list[Context]:
    return _contexts(*_read(page, whole=True))


@once_per_page
def _by_headline(page: Page) -> list[Context]:
    return _contexts(*_headline_text(page))


@once_per_page
def _headline_text(page: Page) -> tuple[PageText, list[Stamp]]:
    return _read(page, whole=False)


def _read(page: Page, *, whole: bool) -> tuple[PageText, list[Stamp]]:
    lang = language(page)
    text = PageText(page, lang, whole)
    return text, list(islice(find_stamps(text.text, lang), MOST_DATES))


def _contexts(text: PageText, in_text: list[Stamp]) -> list[Context]:
    found = []
    for stamp, node, attribute in text.in_attributes:
        start = text.position(node)
        found.append(Context(text, stamp._replace(start=start, end=start), node, attribute))
    found += [Context(text, stamp, text.holder(stamp.start), None) for stamp in in_text]
    return sorted(found, key=lambda context: context.stamp.start)


def _candidate(context: Context) -> DateCandidate:
    text, stamp, node, attribute = context.text, context.stamp, context.node, context.attribute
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
