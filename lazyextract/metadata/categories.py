"""The sections of the site that a page is filed under: as declared, else from its breadcrumbs."""

import re
from collections.abc import Iterator
from itertools import islice

from ..page import vocabulary as kind
from ..page.blocks import shown_text
from ..page.headline import declared_titles
from ..page.languages import phrases
from ..page.page import Page
from ..page.regions import DISCUSSION, OTHER_STORY, region
from ..page.selectors import Origin
from ..page.site import is_site_name, letters
from ..schema.items import Item, of_type
from ..schema.main_item import subjects
from ..source.tree import plain
from ..urls import is_home_page
from .choice import Field, Found, Rejected
from .sources import declared, meta
from .title import TITLE

_LONGEST_NAME = 80  # characters
_MOST_CRUMBS = 12  # More links than this make a menu.
_MOST_BOXES = 5000  # Breadcrumbs stand near the top, so only the first boxes are searched.
_PATH_MARK = re.compile(r" ?[>»›] ?| / ")
_NOT_ITS_OWN = kind.SIDEBAR | kind.RELATED | kind.TEASER | kind.MENU | DISCUSSION | OTHER_STORY


def _names(page: Page, raw: list[str]) -> list[str]:
    """The distinct names of sections. A path such as "Garden > Gates" is split into its parts."""
    names: dict[str, str] = {}
    for name in (part.strip() for text in raw for part in _PATH_MARK.split(plain(text))):
        is_name = any(map(str.isalpha, name)) and len(name) <= _LONGEST_NAME and "://" not in name
        if is_name and name.lower() not in phrases("home", "no category"):
            names.setdefault(name.casefold(), name)
    found = list(names.values())
    if len(found) > 1:  # Breadcrumbs may begin with the site and end with this page.
        found = found[is_site_name(page, found[0]) : len(found) - _is_title(page, found[-1])]
    if not found:
        raise Rejected("names no section")
    return found


def _sections(page: Page, crumbs: list[tuple[str, str]]) -> slice:
    """The slice of the (name, address) breadcrumbs between the home page and this page."""
    if not crumbs:
        return slice(0)
    is_home = is_home_page(crumbs[0][1]) or is_site_name(page, crumbs[0][0])
    return slice(is_home, len(crumbs) - _is_this_page(page, *crumbs[-1]))


def _is_this_page(page: Page, name: str, href: str) -> bool:
    address = (page.absolute(href) or "").partition("#")[0].rstrip("/")
    is_own = not address or href.startswith("#") or address == (page.address or "").rstrip("/")
    return is_own or _is_title(page, name)


def _is_title(page: Page, name: str) -> bool:
    own = letters(plain(name))
    titles = [TITLE.read(page) or "", *(title for title, _ in declared_titles(page))]
    # A breadcrumb often cuts a long title short, so most of a title is enough.
    return any(
        key == own or (key.startswith(own) and 2 * len(own) > len(key))
        for key in map(letters, titles)
    )


def _declared_trails(page: Page) -> Iterator[Found]:
    held = (trail for subject in subjects(page) for trail in subject.items("breadcrumb"))
    for trails in (of_type(page, "BreadcrumbList"), held):
        for trail in islice(trails, _MOST_CRUMBS):
            crumbs = sorted(trail.items("itemListElement")[:_MOST_CRUMBS], key=_position)
            named = [(crumb.text("name", "item"), _address(crumb)) for crumb in crumbs]
            if not any(address for _, address in named):
                named = [(name, "?") for name, _ in named]
            names = [name for name, _ in named[_sections(page, named)]]
            yield Found(names, trail.source("itemListElement"))


def _position(crumb: Item) -> int:
    return int(text) if (text := crumb.text("position")[:4]).isdecimal() else 0


def _address(crumb: Item) -> str:
    identifiers = (item.identifier for item in crumb.items("item"))
    links = (element.get("href") for element in crumb.elements("item"))
    written = crumb.text("item", "url", inner=("url",))
    return written or next(filter(None, (*identifiers, *links)), "")


def _category_links(page: Page) -> Iterator[Found]:
    nodes = page.nodes
    marked = [a for a in nodes.find(("a",)) if "category" in nodes.get(a, "rel").split()]
    links = [a for a in marked[: _MOST_CRUMBS * 4] if not region(page, a).kinds & _NOT_ITS_OWN]
    if 0 < len(links) <= _MOST_CRUMBS:
        yield Found([shown_text(page.scan, a) for a in links], Origin(page, links))


def _shown_trail(page: Page) -> Iterator[Found]:
    nodes, scan = page.nodes, page.scan
    trails = (
        box
        for box in nodes.find(("nav", "ol", "ul", "div", "p", "span"))[:_MOST_BOXES]
        if (scan.meaning(box) | kind.meaning(nodes.get(box, "aria-label"))) & kind.BREADCRUMB
    )
    for box in islice(trails, _MOST_CRUMBS):
        if 0 < len(links := nodes.find(("a",), box)) <= _MOST_CRUMBS:
            names = [shown_text(scan, a, hidden=True) for a in links]
            hrefs = [nodes.get(a, "href") for a in links]
            own = _sections(page, list(zip(names, hrefs, strict=True)))
            if links[own]:
                yield Found(names[own], Origin(page, links[own]))
            return


CATEGORIES = Field(
    "categories",
    (0.9, meta("article:section", "og:article:section", many=True)),
    (0.8, declared("articleSection", "category", many=True)),
    (0.7, meta("parsely-section", "product:category", "category", "section", many=True)),
    (0.6, _category_links),
    (0.5, _declared_trails),
    (0.4, _shown_trail),
    clean=_names,
    many=True,
)
