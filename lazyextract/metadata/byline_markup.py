"""What an element's markup says about its part in a byline, and how its text reads."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import islice

from ..page.shown import is_unseen, pieces
from ..page.tree import Element, tidy
from .byline_words import AND
from .people import BREAK
from .regions import name_words, own_names
from .site import letters

_NAMING_ATTRIBUTES = frozenset(("class", "id", "rel", "itemprop", "data-testid"))
_AUTHOR = re.compile(
    r"auth?or(?!it|i[sz]|ing|ef)|by-?line|auteur|(?<!type)writer|contributor|user-?name|posted-?by"
    r"|creator|verfasser",
    re.IGNORECASE,
)
_DETAILS = frozenset(
    """avatar image img photo picture bio description desc role job position designation date time
    social follow share twitter email label prefix tooltip location affiliation count initials
    btn posts""".split()
)
_PROFILE = re.compile(
    r"(?:/(?:(authors?|autor(?:en|es|in|e)?|auteurs?)|by|contributors?|writers?|journalists?|staff"
    r"|profiles?|people|members?|users?|u)/|[?&]_?(author)=)([^?#]++)"
)
_SOCIAL_SITE = re.compile(r"youtube\.|bsky\.|facebook\.|creativecommons\.")
_JOINS = re.compile(rf"[,;/]|{AND}")
_LONGEST_LEAD_IN = 30  # characters


class Role(IntEnum):
    NONE = 0
    DETAIL = 1
    """A portrait, date or job title."""
    ANY_NAME = 2
    AUTHOR = 3
    NAME = 4
    """The author's name and nothing else."""


def role(element: Element) -> Role:
    found = Role.NONE
    for key, value in element.items():
        if key in _NAMING_ATTRIBUTES:
            found = max(
                found, Role.NAME if (key, value) == ("rel", "author") else _role(value[:300])
            )
    return found


def is_profile_link(element: Element) -> bool:
    """Whether it leads to an author's page, or to a member's that has the link's text in it."""
    href = element.get("href", "")[:300] if element.tag == "a" else ""
    if not href or not (match := _PROFILE.search(href)) or _SOCIAL_SITE.search(href):
        return False
    words = line(element).split()
    return bool(match[1] or match[2]) or any(
        len(w) > 2 and w in letters(match[3])
        for w in map(letters, words[:3] if len(words) < 5 else ())
    )


def line(element: Element) -> str:
    """The text without details, with a break between elements that no comma or "and" joins."""
    if not len(element):
        return tidy((element.text or element.get("content", ""))[:1000])
    text, joined = "", True
    for piece in filter(None, map(tidy, pieces(element, _is_detail))):
        joins = joined or piece[0] in ",;" or _JOINS.fullmatch(piece.partition(" ")[0])
        text += (" " if joins else BREAK) + piece
        joined = piece[-1] in ",;" or bool(_JOINS.fullmatch(piece.rpartition(" ")[2]))
        if len(text) > 1000:
            break
    return text.strip()


def text_before(element: Element) -> str:
    """The few words in front of an element, such as "Reviewed by"."""
    for step in (element, *islice(element.iterancestors(), 2)):
        previous, parent = step.getprevious(), step.getparent()
        if previous is not None:
            text = (previous.tail or "").strip() or line(previous)
        else:
            text = "" if parent is None else (parent.text or "").strip()
        if text:
            return text if len(text) < _LONGEST_LEAD_IN else ""
    return ""


def _is_detail(element: Element) -> bool:
    if element.tag == "button":
        return role(element) < Role.AUTHOR
    return is_unseen(element) or element.tag in ("time", "sup") or role(element) == Role.DETAIL


@lru_cache(maxsize=8192)
def _role(names: str) -> Role:
    """In `author-card__name`, the last word tells."""
    endings = {name: words[-1] for name in own_names(names) if (words := name_words(name))}
    if of_author := {ending for name, ending in endings.items() if _AUTHOR.search(name)}:
        if of_author & {"name", "username"}:
            return Role.NAME
        return Role.DETAIL if of_author & _DETAILS else Role.AUTHOR
    if {"name", "fn"} & set(endings.values()):
        return Role.ANY_NAME
    return Role.DETAIL if _DETAILS & set(endings.values()) else Role.NONE
