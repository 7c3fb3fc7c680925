"""What an element's markup says about its part in a byline, and how its text reads."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import islice

from ..page import vocabulary as kind
from ..page.languages import phrases
from ..page.shown import is_unseen, pieces
from ..page.site import letters
from ..source.tree import Element, tidy
from .byline_words import BREAK
from .people import names_in

_NAMING_ATTRIBUTES = frozenset(("class", "id", "rel", "itemprop", "data-testid"))
_DETAILS = (
    kind.AVATAR | kind.FIGURE | kind.BIO | kind.SUMMARY | kind.DATE | kind.SHARE | kind.CONTROL
) | kind.LABEL
_FOLDER = re.compile(r"[/?&]_?([a-z]++)(?=[/=]([^?#]++))")
_SOCIAL_SITE = re.compile(r"youtube\.|bsky\.|facebook\.|creativecommons\.")
_LONGEST_VALUE = 300  # characters of an attribute that are read
_LONGEST_LINE = 600
_LONGEST_LEAD_IN = 30


class _Role(IntEnum):
    NONE = 0
    DETAIL = 1  # a portrait, date or job title
    ANY_NAME = 2
    AUTHOR = 3
    AUTHOR_NAME = 4


def is_marked(element: Element) -> bool:
    """Whether it is named after the author, or links to a person's page."""
    for key, value in element.items():
        if key == "href":
            if _is_profile_link(element):
                return True
        elif key in _NAMING_ATTRIBUTES and _names_author(value[:_LONGEST_VALUE]):
            return True
    return False


def names_of_authors(classes: set[str]) -> set[str]:
    """Those of these class attributes that mark an author."""
    if not kind.may_mean(" ".join(classes), kind.AUTHOR):
        return set()
    return {names for names in classes if _names_author(names[:_LONGEST_VALUE])}


def is_name_tag(element: Element) -> bool:
    """Whether an element within a byline holds just a name."""
    is_named = (
        _role(element) in (_Role.ANY_NAME, _Role.AUTHOR_NAME) or element.get("rel") == "author"
    )
    return (is_named or _is_profile_link(element)) and bool(names_in(line(element)))


def line(element: Element) -> str:
    """The text without details, with a break between elements that no comma or "and" joins."""
    if not len(element):
        return tidy((element.text or element.get("content", "")).strip()[:_LONGEST_LINE])
    text, joined = "", True
    for piece in pieces(element, _is_detail):
        if piece.isspace() or not (piece := tidy(piece)):
            continue
        joins = joined or piece[0] in ",;" or _joins(piece.partition(" ")[0])
        text += (" " if joins else BREAK) + piece
        joined = piece[-1] in ",;" or _joins(piece.rpartition(" ")[2])
        if len(text) > _LONGEST_LINE:
            break
    return text.strip()[:_LONGEST_LINE]


def text_before(element: Element) -> str:
    """The few words in front of an element, such as "Reviewed by"."""
    for step in (element, *islice(element.iterancestors(), 2)):
        previous, parent = step.getprevious(), step.getparent()
        if previous is not None and previous.tag == "figure":
            return ""
        if previous is None:
            text = "" if parent is None else (parent.text or "").strip()
        elif not (text := (previous.tail or "").strip()) and isinstance(previous.tag, str):
            text = tidy(" ".join(islice(previous.itertext(), 6))[:_LONGEST_LINE])
        if text:
            return text if len(text) < _LONGEST_LEAD_IN else ""
    return ""


def _joins(word: str) -> bool:
    return word == "/" or word.lower() in phrases("and") or word in phrases("and in names")


def _is_profile_link(element: Element) -> bool:
    """Whether it leads to an author's page, or to a member's that has the link's text in it."""
    href = element.get("href", "")[:_LONGEST_VALUE]
    for folder, name in _FOLDER.findall(href):
        if folder in phrases("people folder"):  # not only authors, so the name must match
            words, address = [letters(word) for word in line(element).split()], letters(name)
            if len(words) > 4 or not any(len(word) > 2 and word in address for word in words):
                continue
        elif not kind.meaning(folder) & kind.AUTHOR:
            continue
        return not _SOCIAL_SITE.search(href)
    return False


def _is_detail(element: Element) -> bool:
    if element.tag == "button":
        return _role(element) < _Role.AUTHOR
    return is_unseen(element) or element.tag in ("time", "sup") or _role(element) == _Role.DETAIL


def _role(element: Element) -> _Role:
    values = (value for key, value in element.items() if key in _NAMING_ATTRIBUTES)
    return _named_role(" ".join(values)[:_LONGEST_VALUE])


@lru_cache(maxsize=4096)
def _names_author(names: str) -> bool:
    return kind.may_mean(names, kind.AUTHOR) and _named_role(names) >= _Role.AUTHOR


@lru_cache(maxsize=4096)
def _named_role(names: str) -> _Role:
    """The last word of a name decides, so `author-card__name` is a name and not a card."""
    of_author = of_other = 0
    is_author = False
    for name in names.split():
        if kind.meaning(name) & kind.AUTHOR:
            is_author = True
            of_author |= kind.word_meanings(name)[-1]
        elif kind.meaning(name):
            of_other |= kind.word_meanings(name)[-1]
    last = of_author if is_author else of_other
    if last & kind.NAME:
        return _Role.AUTHOR_NAME if is_author else _Role.ANY_NAME
    return _Role.DETAIL if last & _DETAILS else _Role.AUTHOR if is_author else _Role.NONE
