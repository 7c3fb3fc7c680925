"""The dates that a page states for machines: in meta tags, JSON-LD, its address and scripts."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from ...page.page import Page, once_per_page
from .order import locale
from .parse import LONGEST_VALUE, parse_value
from .sighting import DECLARED, RULED, URL, Role, Sighting

_PUBLISHED_NAME = re.compile(
    r"publi(?:sh|cat)|pub.?(?:date|time)|date.?pub|issued|release.?date|posted|post.?date"
    r"|citation_(?:online_)?date|sailthru.date"
)
_MODIFIED_NAME = re.compile(r"modif|updat|last.?mod|mod.?date|revis(?:ed|ion.date)|edited")
_DATE_NAME = re.compile(r"(?<![a-z])date|date$|created|creation|timestamp")
_NOT_A_DATE_NAME = re.compile(r"publisher|expir|valid|upload|event|start|end_|(?<![a-z])id$|video")
_JSON_LD_KEYS: dict[str, Role] = {
    "datePublished": "published",
    "dateCreated": "published",
    "dateModified": "modified",
    "uploadDate": "",
}
_STORY_TYPE = re.compile(r"Article|Posting|Recipe|Report|Review|Question|HowTo|Episode|Blog|News")
_DAY_IN_ADDRESS = re.compile(
    r"""(?<![0-9a-zA-Z])(?:
        (?P<year>(?:19|20)\d\d) (?P<mark>[-/_.]?) (?P<month>\d\d|(?<=/)(?:\d|[a-zA-Z]{3}))
        (?P=mark) (?P<day>\d\d|(?<=/)\d(?=/))
      | \d\d-\d\d-20\d\d
    )(?!\d)""",
    re.VERBOSE,
)
_MONTH_IN_ADDRESS = re.compile(r"/((?:19|20)\d\d)[-/]?(\d\d)/")
# Begins with a literal, in "publish" or "pubDate", so that megabytes of script are scanned fast.
_IN_SCRIPT = re.compile(
    r"ub(?<=[pP]ub)(?:lish|licat|_?[dD]ate)\w{0,16}+"
    r"""\\?["']?\s?[:=]\s?\\?["']?([\w ,:+./-]{8,40}+)"""
)
# More than a few dates of one kind describe a list of other pages.
_MOST_OF_A_KIND = 8
_LONGEST_NAME = 80


def ruled(page: Page, field: str, role: Role) -> Iterator[Sighting]:
    """What the site rules for `field` find."""
    for selector in page.selectors(field):
        for value in selector.values(page.tree)[:_MOST_OF_A_KIND]:
            yield from _sighted(page, value, f"rule {selector}", role, RULED)


def declared(page: Page) -> list[Sighting]:
    """The dates in JSON-LD, meta tags and the address, the most trusted first."""
    # Each survey adds clues of its own.
    return [sighting.copy() for sighting in _declared(page)]


@once_per_page
def _declared(page: Page) -> list[Sighting]:
    in_json_ld = list(_in_json_ld(page))
    stories = [seen for seen in in_json_ld if "story" in seen.clues]
    others = [seen for seen in in_json_ld if "story" not in seen.clues]
    return [*stories, *_in_meta(page), *others, *_in_address(page.address, URL)]


def hinted(page: Page) -> Iterator[Sighting]:
    """Dates that are only worth reading where the page declares none."""
    yield from _in_address(page.meta_content("og:image"), "image address")
    scripts = (
        script.text or ""
        for script in page.tree.iter("script")
        if "ld+" not in script.get("type", "")
    )
    matches = (found for script in scripts for found in _IN_SCRIPT.finditer(script))
    sightings = [
        sighting
        for found in islice(matches, _MOST_OF_A_KIND)
        for sighting in _sighted(page, found[1], "script", "published", "script")
    ]
    if len({sighting.day for sighting in sightings}) > 1:
        for sighting in sightings:
            sighting.clues.append("one of several in scripts")
    yield from sightings[:2]


def month_in(address: str | None) -> tuple[int, int] | None:
    """The year and month in an address such as /2024/03/ferry."""
    found = _MONTH_IN_ADDRESS.search(address or "")
    return (int(found[1]), int(found[2])) if found else None


@lru_cache(maxsize=4096)
def _name_role(name: str) -> Role | None:
    """What a meta tag with this name holds, or None if it is not the page's date."""
    if _NOT_A_DATE_NAME.search(name):
        return None
    if _MODIFIED_NAME.search(name):
        return "modified"
    if _PUBLISHED_NAME.search(name):
        return "published"
    return "" if _DATE_NAME.search(name) else None


def _in_meta(page: Page) -> Iterator[Sighting]:
    named = [
        (name, role) for name in page.meta if (role := _name_role(name[:_LONGEST_NAME])) is not None
    ]
    for name, role in sorted(named, key=lambda pair: not pair[0].startswith("article:")):
        element = page.meta[name][0]
        key = next(
            key for key, value in element.items() if key != "content" and name in value.lower()
        )
        # Microdata may describe a teaser or a comment, so it is judged by where it stands.
        parent = element.getparent()
        if key == "itemprop" and parent is not None and parent.tag != "head":
            continue
        # Servers and caches write http-equiv, often with the time of the request.
        clue = "http-equiv" if key == "http-equiv" else DECLARED if role else "meta date"
        yield from _sighted(page, element.get("content", ""), f"meta[{key}={name}]", role, clue)


def _in_json_ld(page: Page) -> Iterator[Sighting]:
    items = [*page.json_ld, *(item.get("mainEntity") for item in page.json_ld)]
    dated = [item for item in items if isinstance(item, dict) and item.keys() & _JSON_LD_KEYS]
    for item in dated[:_MOST_OF_A_KIND]:
        kind = _first(item.get("@type")) or "Thing"
        if _STORY_TYPE.search(kind) or kind.endswith("Page") or kind == "Thing":
            clues = [DECLARED] if kind.endswith("Page") else [DECLARED, "story"]
        else:
            clues = ["JSON-LD of another thing"]
        for key, role in _JSON_LD_KEYS.items():
            if key == "dateCreated" and item.get("datePublished"):
                continue  # The day of the first draft.
            source = f"json-ld {kind}.{key}"
            for sighting in _sighted(page, _first(item.get(key)), source, role, *clues):
                sighting.rejection = "in a comment" if kind == "Comment" else ""
                yield sighting


def _first(value: Any) -> str:
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, dict):
        value = value.get("@value")
    return str(value) if isinstance(value, str | int) else ""


def _in_address(address: str | None, source: str) -> Iterator[Sighting]:
    # An archive's address has the day of the copy first, then the address of the original.
    address = address and address.rpartition("://")[2]
    if address and (found := _DAY_IN_ADDRESS.search(address)):
        written = "-".join(found.group("year", "month", "day")) if found["year"] else found[0]
        if stamp := parse_value(written):
            yield Sighting(stamp, source, address[:LONGEST_VALUE], "", [source])


def _sighted(page: Page, value: str, source: str, role: Role, *clues: str) -> Iterator[Sighting]:
    if value and (stamp := parse_value(value, locale(page)[0])):
        yield Sighting(stamp, source, value.strip()[:LONGEST_VALUE], role, list(clues))
