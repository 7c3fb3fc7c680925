"""What the elements around a date say about it."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from ...page.roles import HEADINGS, is_hidden
from ...page.tree import Element
from ..regions import UNDER_OTHER_HEADING, follows_other_heading, name_words

# Parts of a page, by a word in a class or id.
_REGIONS = {
    "in a comment": r"comments?|commentlist|kommentare?|comentarios?|commentaires?|reviews?"
    r"|reply|^replies|responses",
    "in a sidebar": r"sidebar\d?|sidecol|widget area",
    "in the masthead": r"masthead|topbar|top bar|site header",
    "in a header": r"^header$",
    "on a clock": r"today|current ?(?:date|time)",
    "among related stories": r"related|recommend\w*|similar|popular|trending",
    "in a teaser": r"recent|latest|teasers?|prev|next|previous|more",
    "in a footer": r"footer|colophon",
    "in a widget": r"widget|aside|rail|menu|nav|navigation",
    "in a card": r"cards?|items?|list|grid|slider|carousel",
    "in a caption": r"caption|credits?|figure|image|photo",
    "in an event": r"events?|calendar|termine?",
    "in references": r"references?|footnotes?|citations?|cite|sources?",
    "in a profile": r"user|profile|member",
    "in a member's details": r"joined|join ?date",
}
_REGION_TAGS = {
    "aside": "in an aside",
    "footer": "in a footer",
    "figcaption": "in a caption",
    "figure": "in a caption",
    "blockquote": "in a quote",
    "li": "in a list",
    "td": "in a table",
    "a": "in a link",
    "pre": "in code",
    "code": "in code",
    "header": "in a header",
    "comment": "in a comment",
    **dict.fromkeys(HEADINGS, "in a heading"),
}
# What a `role` or `itemprop` makes of an element.
_ROLE_TAGS = {
    "banner": "header",
    "complementary": "aside",
    "contentinfo": "footer",
    "comment": "comment",
}
# What an element, or one close around it, is called.
_NAMES = {
    "named as published": r"\w*publi(?:sh|cat)\w*|(?:pub|entry|post) ?date|posted\w*|created",
    "named as modified": r"\w*(?:modified|updated?|lastmod|edited)",
    "named as a date": r"date\w*|\w*(?<!up)date|time|timestamp|\w*datum|fecha",
    "named as a byline": r"\w*meta|metadata|byline|author|\w*info|submitted|details",
}
_NEVER = (
    "in a comment",
    "among related stories",
    "on a clock",
    "in code",
    "in a member's details",
    UNDER_OTHER_HEADING,
)
_MAIN_TAGS = ("article", "main")
_NO_REGIONS: frozenset[str] = frozenset()
# Classes such as "has-sidebar", "sidebar-layout" and "date-and-comments" tell of something else.
_INCIDENTAL = re.compile(
    r"^(?:has|no|with|tag|category)[-_]"
    r"|^(?=.*sidebar).*(?:layout|content|main|post|story|article|single|wrap)"
    r"|^(?!comment)(?=.*comment).*(?:date|meta|head)",
    re.IGNORECASE,
)
_NAME_REACH = 3
_LONGEST_NAME = 200


class Place(NamedTuple):
    """Where an element stands, seen from the headline."""

    regions: frozenset[str] = frozenset()
    """The parts of the page that hold the element but not the headline."""
    climb: int = 0
    """The steps up from the headline to the first element that holds both."""
    in_story: bool = False
    """Whether the element is in the headline's own `<article>`."""
    in_main: bool = False
    """Whether the element is in any `<article>` or `<main>`."""


class Places:
    """Finds the place of elements, reading each ancestor only once."""

    def __init__(self, headline: Element | None) -> None:
        shared = [] if headline is None else [headline, *headline.iterancestors()]
        self._known: dict[Element, Place] = {}
        in_story = in_main = False
        for climb, element in reversed(list(enumerate(shared))):
            in_story |= element.tag == "article"
            in_main |= element.tag in _MAIN_TAGS
            regions = _NO_REGIONS if climb else frozenset({"in the headline"})
            self._known[element] = Place(regions, climb, in_story, in_main)
        self.has_story, self._has_main = in_story, in_main

    def ruled_out(self, place: Place, *, may_be_masthead: bool) -> str:
        """The part of the page that keeps a date here from being the page's own, if any."""
        regions = place.regions
        # An aside is the story's own only in its article, which some pages put below the headline.
        is_aside = "in an aside" in regions and (self._has_main or not place.in_main)
        if (is_aside or "in a sidebar" in regions) and not place.in_story:
            return "in a sidebar"
        is_site_header = not place.in_main and (self._has_main or "in a header" in regions)
        if may_be_masthead and (is_site_header or "in the masthead" in regions):
            return "in the masthead"
        return next((region for region in _NEVER if region in regions), "")

    def of(self, element: Element) -> Place:
        path = []
        ancestor: Element | None = element
        while ancestor is not None and ancestor not in self._known:
            path.append(ancestor)
            ancestor = ancestor.getparent()
        place = Place() if ancestor is None else self._known[ancestor]
        for step in reversed(path):
            regions, climb, in_story, in_main = place
            in_main |= step.tag in _MAIN_TAGS and "in an aside" not in regions
            place = self._known[step] = Place(regions | _regions(step), climb, in_story, in_main)
        return place


def names(element: Element) -> list[str]:
    """What the element and its nearest ancestors are called; the nearest role comes first."""
    found = ["named as a date"] if element.tag == "time" else []
    step: Element | None = element
    for _ in range(_NAME_REACH):
        if step is None or step.tag == "body":
            break
        found += _names_in(f"{step.get('itemprop', '')} {_name(step)}")
        step = step.getparent()
    return list(dict.fromkeys(found))


def _regions(element: Element) -> frozenset[str]:
    if element.tag in ("html", "body"):
        return frozenset()
    stands_for = _ROLE_TAGS.get(element.get("role") or element.get("itemprop", ""))
    regions = _regions_in(stands_for or str(element.tag), _name(element))
    if follows_other_heading(element):
        regions |= {UNDER_OTHER_HEADING}
    return regions | {"hidden"} if is_hidden(element) else regions


def _name(element: Element) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}"[:_LONGEST_NAME]


@lru_cache(maxsize=4096)
def _regions_in(tag: str, name: str) -> frozenset[str]:
    own = (part for part in name.split() if not _INCIDENTAL.match(part))
    regions = set(_matching(_REGIONS, " ".join(own)))
    return frozenset({*regions, _REGION_TAGS[tag]} if tag in _REGION_TAGS else regions)


@lru_cache(maxsize=4096)
def _names_in(name: str) -> tuple[str, ...]:
    return _matching(_NAMES, name)


def _matching(table: dict[str, str], name: str) -> tuple[str, ...]:
    words = " ".join(name_words(name))
    keys = list(table)
    found = _any_of(*table.values()).finditer(words)
    return tuple(keys[index - 1] for index in sorted({match.lastindex or 0 for match in found}))


@cache
def _any_of(*patterns: str) -> re.Pattern[str]:
    groups = "|".join(f"({pattern})" for pattern in patterns)
    return re.compile(rf"(?<![a-z])(?:{groups})\b")
