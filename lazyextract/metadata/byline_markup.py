"""What an element's markup says about its part in a byline, and how its text reads."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import islice

from ..page.shown import is_unseen, pieces
from ..page.site import letters
from ..page.tree import Element, tidy
from .byline_words import AND, AND_OR_PART
from .people import BREAK, names_in
from .regions import name_words, own_names

_NAMING_ATTRIBUTES = frozenset(("class", "id", "rel", "itemprop", "data-testid"))
_AUTHOR = re.compile(
    r"auth?or(?!it|i[sz]|ing|ef)|by-?line|auteur|writer(?<!typewriter)|contributor|user-?name"
    r"|posted-?by|creator|verfasser"
)
_DETAILS = frozenset(
    """avatar image img photo picture bio description desc role job position designation date time
    social follow share twitter email label prefix tooltip location affiliation count initials
    btn posts""".split()
)
_PROFILE = re.compile(
    r"[/?&](?:(?P<author>(?:authors?|autor(?:en|es|in|e)?|auteurs?)/|_?author=)|(?:by|contributors?"
    r"|writers?|journalists?|staff|profiles?|people|members?|users?|u)/)(?P<name>[^?#]++)"
)
_SOCIAL_SITE = re.compile(r"youtube\.|bsky\.|facebook\.|creativecommons\.")
_JOINS = re.compile(rf"[,;/]|{AND}|{AND_OR_PART}")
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
        joins = joined or piece[0] in ",;" or _JOINS.fullmatch(piece.partition(" ")[0])
        text += (" " if joins else BREAK) + piece
        joined = piece[-1] in ",;" or bool(_JOINS.fullmatch(piece.rpartition(" ")[2]))
        if len(text) > _LONGEST_LINE:
            break
    return text.strip()[:_LONGEST_LINE]


def text_before(element: Element) -> str:
    """The few words in front of an element, such as "Reviewed by"."""
    for step in (element, *islice(element.iterancestors(), 2)):
        previous, parent = step.getprevious(), step.getparent()
        if previous is None:
            text = "" if parent is None else (parent.text or "").strip()
        elif not (text := (previous.tail or "").strip()) and isinstance(previous.tag, str):
            text = tidy(" ".join(islice(previous.itertext(), 6))[:_LONGEST_LINE])
        if text:
            return text if len(text) < _LONGEST_LEAD_IN else ""
    return ""


def _is_profile_link(element: Element) -> bool:
    """Whether it leads to an author's page, or to a member's that has the link's text in it."""
    href = element.get("href", "")[:_LONGEST_VALUE]
    if not (match := _PROFILE.search(href)) or _SOCIAL_SITE.search(href):
        return False
    if match["author"]:
        return True
    words, address = [letters(word) for word in line(element).split()], letters(match["name"])
    return len(words) < 5 and any(len(word) > 2 and word in address for word in words)


def _is_detail(element: Element) -> bool:
    if element.tag == "button":
        return _role(element) < _Role.AUTHOR
    return is_unseen(element) or element.tag in ("time", "sup") or _role(element) == _Role.DETAIL


def _role(element: Element) -> _Role:
    values = (value for key, value in element.items() if key in _NAMING_ATTRIBUTES)
    return _named_role(" ".join(values)[:_LONGEST_VALUE])


@lru_cache(maxsize=4096)
def _names_author(names: str) -> bool:
    return bool(_AUTHOR.search(names.lower())) and _named_role(names) >= _Role.AUTHOR


@lru_cache(maxsize=4096)
def _named_role(names: str) -> _Role:
    """In `author-card__name`, the last word tells."""
    endings = {name: words[-1] for name in own_names(names) if (words := name_words(name))}
    if of_author := {ending for name, ending in endings.items() if _AUTHOR.search(name.lower())}:
        if of_author & {"name", "username"}:
            return _Role.AUTHOR_NAME
        return _Role.DETAIL if of_author & _DETAILS else _Role.AUTHOR
    if {"name", "fn"} & set(endings.values()):
        return _Role.ANY_NAME
    return _Role.DETAIL if _DETAILS & set(endings.values()) else _Role.NONE
