"""The dates that a page states for machines: in meta tags, JSON-LD, its address and scripts."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from ...page.page import Page, once_per_page
from ...page.regions import DISCUSSION
from ...page.vocabulary import OTHER_DATE, RELATED, TEASER, meaning
from ...schema.items import JSON_LD, rule_values
from ...schema.main_item import STORIES, describes_other, judged_items
from .candidates import DateCandidate, Kind, language
from .parse import LONGEST_VALUE, parse_value
from .text import Role

_PUBLISHED_NAME = re.compile(
    r"publi(?:sh|cat)|pub.?(?:date|time)|date.?pub|issued|release.?date|posted|post.?date"
    r"|citation_(?:online_)?date|sailthru.date"
)
_MODIFIED_NAME = re.compile(r"modif|updat|last.?mod|mod.?date|revis(?:ed|ion.date)|edited")
_DATE_NAME = re.compile(r"(?<![a-z])date|date$|created|creation|timestamp")
_NOT_A_DATE_NAME = re.compile(r"publisher|upload|(?<![a-z])id$|video")
_PROPERTIES: dict[str, Role] = {
    "datePublished": "published",
    "datePosted": "published",
    "dateCreated": "published",
    "dateModified": "modified",
    "uploadDate": "",
}
_DAY_IN_ADDRESS = re.compile(
    r"""(?<![0-9a-zA-Z])(?:
        (?P<year>(?:19|20)\d\d) (?P<mark>[-/_.]?) (?P<month>\d\d|(?<=/)(?:\d|[a-zA-Z]{3,10}))
        (?P=mark) (?P<day>\d\d|(?<=/)\d(?=/))
      | \d\d-\d\d-20\d\d
    )(?!\d)""",
    re.VERBOSE,
)
# Eight digits in an address are an identifier, not a date, if they follow one of these words or are
# the value of a query key that names no date.
_IDENTIFIER = re.compile(
    r"(?i)[?&](?!\w{0,20}(?:dat|day|ymd))\w++=\Z"
    r"|[/_-](?:id|nr|p|t|item|sku|good|job|thread|topic|th?ema|prod[ou][a-z]{2,5}|to[vw]ar|urun)"
    r"s?[/_-]\Z"
)
# This pattern begins with the literal "ub" of "publish" and "pubDate", which lets it search
# megabytes quickly.
_IN_SCRIPT = re.compile(
    r"ub(?<=[pP]ub)(?:lish(?!er)|licat|_?[dD]ate)(\w{0,16}+)(?<![iI][dD])"
    r"""(?:\\?["']|&quot;)?\s?[:=]\s?(?:\\?["']|&quot;)?([\w ,:+./-]{8,40}+)"""
)
_OPEN_OBJECT = re.compile(r"""(?<!\w)(\w++)\\?["']?:\s?\[?\s?\{[^{}]*+\Z""")
_OTHER_THINGS = OTHER_DATE | DISCUSSION | RELATED | TEASER
# The key of the object around a script's date is looked for in this many characters before the
# date.
_OBJECT_REACH = 400
# Only this many dates of one kind are read, since more would describe a list of other pages.
_MOST_OF_A_KIND = 8
_LONGEST_NAME = 80


def ruled(page: Page, field: str, role: Role) -> Iterator[DateCandidate]:
    """What the site rules for `field` find."""
    for selector in page.selectors(field):
        for value in rule_values(page, selector)[:_MOST_OF_A_KIND]:
            yield from _parsed(page, value, "rule", f"rule {selector}", role)


def declared(page: Page) -> list[DateCandidate]:
    """The dates in JSON-LD, meta tags and the address, the most trusted first."""
    # The dates are copied, because scoring changes them: a date's score, and whether its day or its
    # month comes first, depend on the other dates.
    return [date.copy() for date in _declared(page)]


def hinted(page: Page) -> Iterator[DateCandidate]:
    """The dates in scripts and in the image's address, which matter only if none is declared."""
    for image in page.meta.get("og:image", [])[:1]:
        # The query is ignored, since a date there is the version of a file or the time of a build.
        path = page.nodes.get(image, "content").partition("?")[0]
        yield from _in_address(path, "image_url", image)
    nodes = page.nodes
    scripts = (node for node in nodes.find(("script",)) if "ld+" not in nodes.get(node, "type"))
    matches = (found for script in scripts for found in _IN_SCRIPT.finditer(nodes.text(script)))
    dates = [
        date
        for found in islice(matches, _MOST_OF_A_KIND)
        if not meaning(f"{_enclosing_key(found)} {found[1]}") & _OTHER_THINGS
        for date in _parsed(page, found[2], "script", "script", "published")
    ]
    yield from {date.day: date for date in reversed(dates)}.values()


@once_per_page
def event_days(page: Page) -> set[object]:
    """The days on which the page's declared events begin and end."""
    events = (item for item, _, _ in judged_items(page, "json-ld") if item.is_a("Event"))
    values = (event.text(key, inner=()) for event in events for key in ("startDate", "endDate"))
    return {stamp.day for value in values if (stamp := parse_value(value))}


@once_per_page
def _declared(page: Page) -> list[DateCandidate]:
    of_story: list[DateCandidate] = []
    of_others: list[DateCandidate] = []
    for item, is_subject, _ in judged_items(page, *JSON_LD)[: 2 * _MOST_OF_A_KIND]:
        if "date" not in " ".join((*item.node, *item.definition)).lower():
            continue
        is_story = item.is_a(*STORIES, "Review", "Episode", "JobPosting", "RealEstateListing")
        is_own = is_story or item.is_a("WebPage") or not item.types
        kind: Kind = "declared" if is_subject and is_own else "other_item"
        for key, role in _PROPERTIES.items():
            value = item.text(key, inner=())
            # Beside a date of publication, dateCreated is the day of the first draft.
            if value and not (key == "dateCreated" and item.entries("datePublished")):
                for date in _parsed(page, value, kind, item.source(key), role):
                    date.doubts = () if is_subject else ("not_the_subject",)
                    (of_story if is_story else of_others).append(date)
    return [*of_story, *_in_meta(page), *of_others, *_in_address(page.address, "url", "url")]


def _in_meta(page: Page) -> Iterator[DateCandidate]:
    named = [(n, role) for n in page.meta if (role := _name_role(n[:_LONGEST_NAME])) is not None]
    for name, role in sorted(named, key=lambda pair: not pair[0].startswith("article:")):
        node, nodes = page.meta[name][0], page.nodes
        # Microdata in the body may describe a teaser or a comment. It is left to shown.py, where a
        # date is judged by its place on the page.
        is_in_body = node and nodes.tags[nodes.parents[node]] != "head"
        if is_in_body and name in nodes.get(node, "itemprop").lower().split():
            continue
        if nodes.get(node, "property") and describes_other(page, node):
            continue
        # Servers and caches write http-equiv, often with the time of the request.
        kind: Kind = "header" if nodes.get(node, "http-equiv") else "declared" if role else "meta"
        yield from _parsed(page, nodes.get(node, "content"), kind, node, role)


def _enclosing_key(found: re.Match[str]) -> str:
    key = _OPEN_OBJECT.search(found.string, max(0, found.start() - _OBJECT_REACH), found.start())
    return key[1] if key else ""


@lru_cache(maxsize=4096)
def _name_role(name: str) -> Role | None:
    """The role of the date in a meta tag with this name, or None if it is not the page's date."""
    role: Role
    if _MODIFIED_NAME.search(name):
        role = "modified"
    elif _PUBLISHED_NAME.search(name):
        role = "published"
    elif _DATE_NAME.search(name):
        role = ""
    else:
        return None
    return None if _NOT_A_DATE_NAME.search(name) or meaning(name) & OTHER_DATE else role


def _in_address(address: str | None, kind: Kind, source: str | int) -> Iterator[DateCandidate]:
    # A web archive's address has the day of the copy and then the original address. Only the
    # original is read.
    address = address and address.rpartition("://")[2]
    if address and (found := _DAY_IN_ADDRESS.search(address)):
        written = "-".join(found.group("year", "month", "day")) if found["year"] else found[0]
        if stamp := parse_value(written):
            date = DateCandidate(stamp, kind, source, address[:LONGEST_VALUE], attribute="content")
            is_number = found[0].isdigit() and _IDENTIFIER.search(address, 0, found.start())
            date.doubts = ("identifier",) if is_number else ()
            yield date


def _parsed(
    page: Page, value: str, kind: Kind, source: str | int, role: Role
) -> Iterator[DateCandidate]:
    if stamp := parse_value(value, language(page)):
        yield DateCandidate(stamp, kind, source, value.strip()[:LONGEST_VALUE], role, "content")
