"""The parts of a page that speak of something other than its own story."""

import re
from functools import lru_cache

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
        " disqus respond review reviews testimonial testimonials",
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
_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]++")
_NOT_ITS_OWN = ("has-", "no-", "with-", "tag-", "category-", "is-", "text-")
_LONGEST_NAME = 300


class Regions:
    """Finds the region of elements, reading each ancestor once. What holds the headline is none."""

    def __init__(self, headline: Element | None) -> None:
        around = [] if headline is None else [headline, *headline.iterancestors()]
        self._known = dict.fromkeys(around, "")
        self._story = next((element for element in around if element.tag == "article"), None)

    def of(self, element: Element) -> str:
        """Such as "in a comment", or "" for the story itself."""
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
        return _BY_TAG.get(str(tag)) or _named(
            f"{element.get('id', '')} {element.get('class', '')}"[:_LONGEST_NAME]
        )


def own_names(names: str) -> list[str]:
    """The classes that say what an element is, unlike `has-sidebar` or `text-caption`."""
    return [name for name in names.split() if not name.startswith(_NOT_ITS_OWN)]


def name_words(name: str) -> list[str]:
    """The words of a class or id, as in `post-authorName`."""
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=4096)
def _named(name: str) -> str:
    return next(filter(None, map(_BY_WORD.get, name_words(" ".join(own_names(name))))), "")
