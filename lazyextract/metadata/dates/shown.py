"""The dates in a page's body, and the reasons why one of them cannot be the page's own."""

import datetime as dt
import re
from collections.abc import Iterator
from itertools import islice, takewhile

from ...page import regions
from ...page import vocabulary as kind
from ...page.blocks import shown_text
from ...page.headline import declared_titles
from ...page.languages import entries, pattern
from ...page.page import Page, once_per_page
from ...page.roles import HEADINGS
from ...schema.items import item_around
from ..sources import describes_other
from .calendars import weekday
from .candidates import DateCandidate, Kind, Role, locale
from .declared import event_days, is_in_head
from .parse import Stamp, find_stamps, parse_value
from .text import LABEL_REACH, TWO_DIGITS, YEAR, Context, PageText

BYLINE = kind.AUTHOR | kind.META | kind.INFO
_DATED = kind.DATE | kind.PUBLISHED | kind.MODIFIED
_NEVER = (
    regions.DISCUSSION | regions.UNDER_HEADING | kind.RELATED | kind.CODE | kind.CLOCK | kind.JOINED
)
_NOT_A_STORY = kind.AUTHOR | kind.PROFILE | kind.CATEGORY | kind.TAGS
# A page with more dates is a listing, and reading them all would only cost time.
_MOST_DATES = 300
_LONGEST_ATTRIBUTE, _SNIPPET_REACH = 50, 40
_LABEL_WORDS = 3  # at most, in a label that opens its line
# With more characters before it, and this many around it, a date is part of the story.
_DATELINE_LEAD, _SENTENCE = 40, 100
_BY_HEADLINE = 200  # characters from its start, too few to hold a story
_LONGEST_TEASER, _LARGEST_TEASER = 500, 30  # characters, and elements
_SHORTEST_TITLE = 20  # bytes of UTF-8, so that a Chinese title counts
_DATE_ATTRIBUTES = frozenset(
    """datetime content title data-date data-datetime data-time data-timestamp data-utime
    data-published data-published-at data-publish-date data-pubdate created-timestamp""".split()
)
_NEVER_DATED_TAGS = frozenset("a br img input li link p source td tr ul".split())
# A lower-case word beside the date, past a weekday's abbreviation or a comma.
_WORD_BEFORE = re.compile(r"\b[a-zà-ÿа-я]++ (?:[A-Z][a-z]{1,2}\.,? )?\Z")
_WORD_AFTER = re.compile(r",? [a-zà-ÿа-я]{2}")
_HOURS = re.compile(r"\D{1,8}+\d\d?[:.h]\d\d[ apmAPM.]{0,6}+[-–~] ?\d\d?[:.h]\d\d(?![.\d])")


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
    context = Context(text, node, stamp.start, stamp.end)
    if attribute:
        source: Kind = "datetime" if attribute in ("datetime", "content") else "attribute"
        snippet = text.page.nodes.get(node, attribute)
    else:
        before, after = context.before[-_SNIPPET_REACH:], context.after[:_SNIPPET_REACH]
        source, snippet = "text", f"{before}{text.text[stamp.start : stamp.end]}{after}".strip()
    date = DateCandidate(stamp, source, node, snippet, _role(context), attribute, context)
    checks = (_by_region, _by_words, _by_markup)
    date.rejection = next(filter(None, (check(date, context) for check in checks)), "")
    return date


def _role(context: Context) -> Role:
    """By its label, else by the nearest name that tells."""
    labelled = {"published": kind.PUBLISHED, "updated": kind.MODIFIED}.get(context.label, 0)
    for meaning in (labelled, *context.meanings):
        if meaning & (kind.PUBLISHED | kind.MODIFIED):
            return "published" if meaning & kind.PUBLISHED else "modified"
    return ""


def _by_region(date: DateCandidate, context: Context) -> str:
    kinds = context.kinds
    in_main, has_main = kinds & regions.IN_MAIN, context.text.headline_kinds & regions.IN_MAIN
    # An aside is the story's own only in its article, which some pages put below the headline.
    is_aside = kinds & kind.ASIDE and (has_main or not in_main)
    if is_aside and (date.role or not context.has_headline):  # a mere column may hold the byline
        nodes = context.page.nodes
        is_aside = any(
            nodes.tags[n] == "aside" or nodes.get(n, "role") == "complementary"
            for n in (context.node, *nodes.ancestors(context.node, 30))
        )
    if (is_aside or kinds & kind.SIDEBAR) and not kinds & regions.IN_STORY:
        return "in a sidebar"
    # Without a headline to go by, a time of day tells a story's header from the site's.
    is_above = context.distance < 0 if context.has_headline else not date.stamp.time
    in_header = kinds & kind.HEADER and not context.meanings[0] & kind.HEADER
    is_masthead = kinds & kind.MASTHEAD or (not in_main and (has_main or in_header))
    if is_above and is_masthead and date.role != "published":
        return "in the masthead"
    if not date.role and context.start > context.text.story_end:
        kinds |= regions.UNDER_HEADING
    return regions.region_name(kinds & _NEVER & ~(kind.COMMENT if _opens_thread(context) else 0))


def _by_words(date: DateCandidate, context: Context) -> str:
    page, before, after = context.text.page, context.before, context.after
    lead = (before[-LABEL_REACH:] + (after[:10] if date.attribute else "")).lower()
    if not date.role:
        if "©" in lead or "copyright" in lead:
            return "in a copyright line"
        if context.kinds & kind.EVENT or _HOURS.match(after) or date.day in event_days(page):
            return "the time of an event"
    if context.label == "updated" and pattern("site").search(lead or context.above.lower()):
        return "the site's last update, not this page's"
    if date.role != "published" and _is_labelled_otherwise(context):
        return "labelled as another kind of date"
    if date.attribute or context.named & _DATED:
        return ""
    if _is_in_sentence(context) and not context.has_byline:
        # "Posted on 5 March 2024 in News" and "(updated 5 March 2024)" open with their label.
        opens = before.rpartition("(")[2].count(" ") <= _LABEL_WORDS
        # "This entry was posted on" speaks of the page; "The novel was published on" does not.
        if not date.role or not (opens or pattern("this page").search(before[-60:].lower())):
            return "mentioned in a sentence"
    if page.options.date_search == "fast" and not (context.label or context.named & BYLINE):
        return "bare text, which a fast search leaves out"
    return ""


def _by_markup(date: DateCandidate, context: Context) -> str:
    page = context.text.page
    nodes = page.nodes
    for node in context.around[:2]:
        names = map(
            kind.meaning, f"{nodes.get(node, 'class')} {nodes.get(node, 'itemprop')}".split()
        )
        if not date.role and any(one & kind.DATE and one & kind.OTHER_DATE for one in names):
            return "named as another kind of date"
        item = item_around(page, nodes.element(node)) if describes_other(page, node) else None
        if item and (item.is_a("Review") or not _opens_thread(context)):
            return "a property of another item, such as a review"
    boxes = takewhile(
        lambda box: nodes.ends[box] - box <= _LARGEST_TEASER,
        context.around if context.has_headline and context.climb else (),
    )
    return "beside the link to another story" if any(_is_teaser(b, context) for b in boxes) else ""


def _opens_thread(context: Context) -> bool:
    """Whether a "comment" has no story above it, and so is the first post."""
    is_elsewhere = context.is_outside_story or context.kinds & kind.REVIEW
    return context.has_headline and 0 <= context.distance <= _BY_HEADLINE and not is_elsewhere


def _is_labelled_otherwise(context: Context) -> bool:
    """By a known phrase, or by any label with a colon or in a cell that is no dateline's."""
    lead, lang = (context.before or context.above).rstrip(), locale(context.text.page)[0]
    if not lead or "a" in context.tags:  # a permalink, whatever it is called
        return False
    if context.label:
        return context.label == "other" and not context.has_byline
    nodes = context.page.nodes
    cells = (one for one in context.around if nodes.tags[one] in ("dd", "td"))
    follows_cell = any(nodes.previous(cell) >= 0 for cell in islice(cells, 1))
    in_cell = follows_cell and not context.before and not TWO_DIGITS.search(lead)
    if not (in_cell or context.before.rstrip().endswith((":", "："))):
        return False
    # In a language that we do not know, the label may well say "published".
    return lang in ("", *entries()) and not context.has_byline and weekday(lead[:-1], lang) is None


def _is_in_sentence(context: Context) -> bool:
    before, after = context.before, context.after
    length = len(before) + len(after)
    follows_word, precedes_word = _WORD_BEFORE.search(before[-20:]), _WORD_AFTER.match(after)
    shapes = (
        length > _SENTENCE and (len(before) > _DATELINE_LEAD or follows_word),
        precedes_word and length > (_DATELINE_LEAD if follows_word else _SENTENCE) and before,
        follows_word and after.startswith(".") and before.count(" ") > _LABEL_WORDS,
    )
    return any(shapes)


def _is_teaser(box: int, context: Context) -> bool:
    """Whether it is short, and is headed or largely filled by a link to another story."""
    nodes, scan = context.page.nodes, context.page.scan
    for link in nodes.find(("a",), box):
        title, href = shown_text(scan, link), nodes.get(link, "href", "#")
        if len(title.encode()) < _SHORTEST_TITLE or "#" in href:
            continue
        if nodes.first(HEADINGS, link) < 0 and HEADINGS.isdisjoint(
            nodes.tags[n] for n in nodes.ancestors(link, 3)
        ):
            # A byline is largely links too, and a date may be a link to its own page.
            is_near = abs(context.distance) <= _BY_HEADLINE and not context.kinds & kind.ASIDE
            is_dateline = is_near or context.label or YEAR.search(title)
            if is_dateline or context.has_byline or 3 * len(title) < len(shown_text(scan, box)):
                continue
        about = scan.meaning(link) | kind.meaning(href.rstrip("/").rpartition("/")[0])
        is_own = any(title[:LABEL_REACH] in own for own, _ in declared_titles(context.text.page))
        if not is_own and not about & _NOT_A_STORY:
            return len(shown_text(scan, box)) <= _LONGEST_TEASER
    return False
