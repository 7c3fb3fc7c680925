"""Bylines on the visible page: by their markup or their "By", near the headline first."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from ..page.page import Page, once_per_page
from ..page.shown import is_unseen, pieces
from ..page.tree import Element, describe, tidy
from .choice import Found
from .headline import headline
from .people import BREAK, LABEL, OTHER_CREDIT, label_end, looks_personal, names_in
from .regions import Regions, name_words

_AFTER, _BEFORE = 150, 25  # elements around the headline that count as near it
_MOST_BYLINES = 30
_LONGEST_LINE = 150  # characters of a text that only its "By" makes a byline
_LARGEST_BYLINE = 60  # elements
_AUTHOR = re.compile(
    r"auth?or(?!it|iz|is)|byline|by-line|auteur|writer|contributor|user-?name|posted-?by|creator|verfasser",
    re.I,
)
_PROFILE = re.compile(
    r"/(?:authors?|autor(?:en|es|in|e)?|auteurs?|by|contributors?|writers?|journalists?|staff|profiles?|people|members?|users?|u)/[^/?#]|[?&]author="
)
_DETAIL = frozenset(
    """avatar image img photo picture bio description desc role job position designation date time
    social follow share twitter email label prefix tooltip location affiliation count initials""".split()
)
_JOINS = re.compile(r"[,&/]|and|und|et|y|e|og|och|en|и")
_MARKED_ANYWHERE = "//@class[contains(., 'uthor') or contains(., 'yline') or contains(., 'utor') or contains(., 'username')] | //@itemprop[. = 'author'] | //a/@rel[. = 'author']"


def near_headline(page: Page) -> Iterator[Found]:
    start = headline(page)
    if start is None:
        return
    yield from _bylines(page, _following(start, _AFTER))
    yield from _bylines(page, _preceding(start, _BEFORE))


def anywhere(page: Page) -> Iterator[Found]:
    for path in _MARKED_ANYWHERE.split(" | "):
        yield from _bylines(page, (attribute.getparent() for attribute in page.tree.xpath(path)))


def labelled_anywhere(page: Page) -> Iterator[Found]:
    for element in islice(
        page.tree.iter("p", "span", "div", "em", "i", "strong", "b", "li", "td", "h3", "h4", "h5"),
        3000,
    ):
        text = element.text
        if text and len(text) < _LONGEST_LINE and LABEL.match(text.lstrip()):
            if found := _labelled(element, text):
                yield _placed(page, element, found)


def _bylines(page: Page, elements: Iterator[Element]) -> Iterator[Found]:
    found = ((element, byline) for element in elements if (byline := _byline(element)))
    return (_placed(page, element, byline) for element, byline in islice(found, _MOST_BYLINES))


def _placed(page: Page, element: Element, found: Found) -> Found:
    region = _regions(page).of(element)
    return found.doubted(0, region) if region else found


@once_per_page
def _regions(page: Page) -> Regions:
    return Regions(headline(page))


def _byline(element: Element) -> Found | None:
    if _is_marked(element):
        if next(islice(element.iter(), _LARGEST_BYLINE, None), None) is not None:
            return None
        return _marked(element)
    if element.tag == "a" and _PROFILE.search(element.get("href", "")):
        found = _marked(element)
        return found and found._replace(
            weight=found.weight * 0.9, source=f"{found.source} to a profile"
        )
    for owner, text in ((element, element.text), (element.getparent(), element.tail)):
        if (
            text
            and owner is not None
            and 1 < len(text := text.strip()) < _LONGEST_LINE
            and label_end(text + " ")
        ):
            return _labelled(owner, text)
    return None


def _marked(element: Element) -> Found | None:
    inner = [e for e in element.iterdescendants("*") if _is_name_tag(e)]
    if inner:
        element = inner[0]
    text = _line(element) or element.get("content", "")
    if not text:
        return None
    texts = [text, *map(_line, _fellows(element))]
    found = Found(texts, describe(element))
    if OTHER_CREDIT.search(_lead_in(element)):
        return found.doubted(0, "credited with something else")
    return found


def _fellows(element: Element) -> Iterator[Element]:
    """The co-authors: elements like this one, in wrappers like its own that follow it."""
    look = element.tag, element.get("class")
    for wrapper in (element, *islice(element.iterancestors(), 3)):
        found = False
        for sibling in islice(wrapper.itersiblings("*"), 30):
            if (sibling.tag, sibling.get("class")) != (wrapper.tag, wrapper.get("class")):
                if len(line := _line(sibling)) > 3:
                    break
                continue
            twins = (
                e for e in islice(sibling.iter(element.tag), 20) if (e.tag, e.get("class")) == look
            )
            twin = next(twins, None)
            if (
                twin is None
                or not _is_name_tag(twin)
                or OTHER_CREDIT.search(_lead_in(twin) + _line(sibling))
            ):
                break
            found = True
            yield twin
        if found or len(_line(wrapper)) > _LONGEST_LINE:
            return


def _lead_in(element: Element) -> str:
    """The few words in front of an element."""
    for step in (element, *islice(element.iterancestors(), 2)):
        previous, parent = step.getprevious(), step.getparent()
        if previous is not None:
            text = (previous.tail or "").strip() or _line(previous)
        else:
            text = (parent.text or "").strip() if parent is not None else ""
        if text:
            return text if len(text) < 30 else ""
    return ""


def _labelled(element: Element, label: str) -> Found | None:
    line = _line(element)
    parent = element.getparent()
    if not line[label_end(line + " ") :].strip(" |") and parent is not None:
        line = _line(parent)
    line = line[max(line.find(tidy(label)), 0) :]
    names = names_in(line)
    if not names:
        return None
    found = Found([line], f"text of {describe(element)}")
    if OTHER_CREDIT.search(_lead_in(element)) and label == element.text:
        return found.doubted(0, "credited with something else")
    is_set_apart = not tidy(label)[label_end(tidy(label) + " ") :] and len(names[0].split()) < 4
    if looks_personal(names[0]) or is_set_apart:
        return found
    return found.doubted(0.5 if names[0].istitle() else 0, "not written like a name")


def _line(element: Element) -> str:
    """The text, with a break between elements unless a comma or an "and" joins them."""
    if not len(element):
        return tidy((element.text or "")[:1000])
    line, joined = "", True
    for piece in filter(None, map(tidy, pieces(element, _is_detail))):
        words = piece.split()
        joins = piece[0] in ",&" or bool(_JOINS.fullmatch(words[0]))
        line += (" " if joined or joins else BREAK) + piece
        joined = piece[-1] in ",&" or bool(_JOINS.fullmatch(words[-1]))
    return line.strip()


def _is_detail(element: Element) -> bool:
    return (
        is_unseen(element) or element.tag == "time" or _role(element.get("class", "")) == "detail"
    )


def _is_marked(element: Element) -> bool:
    for key, value in element.items():
        if key in ("class", "id", "rel", "itemprop", "data-testid") and _role(value) in (
            "author",
            "name",
        ):
            return True
    return False


def _is_name_tag(element: Element) -> bool:
    """Whether an element within a byline holds just a name."""
    named = (
        element.get("itemprop") == "name"
        or element.get("rel") == "author"
        or _role(element.get("class", "")) in ("name", "any name")
        or bool(_PROFILE.search(element.get("href", "")))
    )
    return named and bool(names_in(_line(element) or element.get("content", "")))


@lru_cache(maxsize=8192)
def _role(name: str) -> str:
    """What a class says: `author`, an author's `name`, `any name`, a byline's `detail`, or nothing."""
    words = name_words(name[:300])
    own = [
        part
        for part in name[:300].split()
        if _AUTHOR.search(part) and not part.startswith(("has-", "no-", "tag-", "category-"))
    ]
    if own:
        endings = {words[-1] for part in own if (words := name_words(part))}
        if endings & {"name", "username"}:
            return "name"
        return "detail" if endings & _DETAIL else "author"
    if "name" in words or "fn" in words:
        return "any name"
    return "detail" if words and words[-1] in _DETAIL else ""


def _following(start: Element, count: int) -> Iterator[Element]:
    steps = (start, *start.iterancestors())
    later = (e for step in steps for sibling in step.itersiblings("*") for e in sibling.iter("*"))
    return islice(
        (e for e in later if e.tag not in ("path", "svg", "g", "img", "source", "script", "style")),
        count,
    )


def _preceding(start: Element, count: int) -> Iterator[Element]:
    steps = (start, *islice(start.iterancestors(), 3))
    siblings = (sibling for step in steps for sibling in step.itersiblings("*", preceding=True))
    return islice((e for sibling in siblings for e in sibling.iter("*")), count)
