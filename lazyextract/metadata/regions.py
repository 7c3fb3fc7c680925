"""The parts of a page that speak of something other than its own story."""

import re
from functools import lru_cache
from itertools import islice

from ..page.headline import headline
from ..page.page import Page, once_per_page
from ..page.shown import shown_text
from ..page.tree import Element

_BY_TAG = {
    "nav": "in a menu",
    "aside": "in a sidebar",
    "figcaption": "in a caption",
    "blockquote": "in a quotation",
    "template": "not shown",
    "select": "not shown",
    "svg": "not shown",
    "script": "not shown",
    "style": "not shown",
    "pre": "in code",
}
_BY_WORD = {
    word: region
    for region, words in {
        "in a comment": "comment comments commentlist kommentar kommentare comentarios commentaires"
        " disqus respond responses replies reply review reviews testimonial testimonials",
        "in a sidebar": "sidebar",
        "in a menu": "menu nav navbar navigation megamenu dropdown breadcrumb breadcrumbs",
        "in a teaser": "related recommended recommendations teaser teasers trending popular recent"
        " latest similar carousel slider promo",
        "in a caption": "caption",
        "in a quotation": "quote quotes blockquote customers",
        "in a dialog": "modal popup cookie consent newsletter login",
        "in a tag cloud": "tagcloud cloud",
    }.items()
    for word in words.split()
}
_BY_ROLE = {"complementary": "in a sidebar", "navigation": "in a menu", "comment": "in a comment"}
OTHER_SECTION = r"""(?:\d{1,4}\s)?(?:
    (?:readers?'?\s)?comments?|responses?|replies|kommentare?|commentaires|coment[aá]rios|commenti
    |reacties|комментарии|コメント|(?:thoughts?\son|(?:responses?|replies)\sto|comments?\son)\s[“"].*+
    |(?:related|more|recent|latest|popular)\s(?:posts|articles|stories|news)|most\s(?:read|popular)
    |you\s(?:may|might)\salso\slike|upcoming\sevents
)[ \d():]{0,8}"""
"""The heading of the comments or of a list of other stories, as a verbose pattern."""
UNDER_OTHER_HEADING = "under the heading of comments or other stories"
SUBHEADINGS = ("h2", "h3", "h4")
_OTHER_HEADING = re.compile(OTHER_SECTION, re.VERBOSE | re.IGNORECASE)
_HEADING_REACH = 10  # siblings; the story may go on after a list of others
_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]++")
_NOT_ITS_OWN = ("has-", "no-", "with-", "tag-", "category-", "is-", "text-")
_LONGEST_NAME = 300


def region_of(page: Page, element: Element) -> str:
    """Such as "in a comment", or "" for the story itself."""
    return _regions(page).of(element)


@once_per_page
def _regions(page: Page) -> "_Regions":
    return _Regions(headline(page))


class _Regions:
    """Finds the region of elements, reading each ancestor once. What holds the headline is none."""

    def __init__(self, headline: Element | None) -> None:
        around = [] if headline is None else [headline, *headline.iterancestors()]
        self._known = dict.fromkeys(around, "")
        self._story = next((element for element in around if element.tag == "article"), None)

    def of(self, element: Element) -> str:
        path = []
        step: Element | None = element
        while step is not None and step not in self._known:
            path.append(step)
            step = step.getparent()
        region = "" if step is None else self._known[step]
        for step in reversed(path):
            region = self._known[step] = region or self._own(step)
        return region

    def _own(self, element: Element) -> str:
        tag = element.tag
        if tag in ("html", "body", "main"):
            return ""
        if tag == "article" and self._story is not None:
            return "in another story"
        return (
            _BY_TAG.get(str(tag))
            or _BY_ROLE.get(element.get("role") or element.get("itemprop", ""))
            or _named(f"{element.get('id', '')} {element.get('class', '')}"[:_LONGEST_NAME])
            or (UNDER_OTHER_HEADING if follows_other_heading(element) else "")
        )


def follows_other_heading(element: Element) -> bool:
    """Whether the last heading among its siblings opens the comments or other stories."""
    if element.tag in ("footer", *SUBHEADINGS):
        return False
    for sibling in islice(element.itersiblings(preceding=True), _HEADING_REACH):
        if sibling.tag in SUBHEADINGS:
            return bool(_OTHER_HEADING.fullmatch(shown_text(sibling)))
    return False


def own_names(names: str) -> list[str]:
    """The classes that say what an element is, unlike `has-sidebar` or `text-caption`."""
    return [name for name in names.split() if not name.startswith(_NOT_ITS_OWN)]


def name_words(name: str) -> list[str]:
    """The words of a class or id, as in `post-authorName`."""
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=4096)
def _named(name: str) -> str:
    return next(filter(None, map(_BY_WORD.get, name_words(" ".join(own_names(name))))), "")
