"""Naming elements by CSS selectors that a site rule could use. Only explanations pay for this."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..source.tree import Element
from .page import Page, once_per_page

_ATTRIBUTES = ("property", "name", "itemprop", "rel", "http-equiv")
# A name with a long number in it is one post's, and of no use on the site's other pages.
_REUSABLE_NAME = r"(?!.*\d{3})[A-Za-z_][\w-]{0,60}"
_PLAIN_VALUE = r"[\w:. /-]{1,80}"


class Origin(NamedTuple):
    """Where a value stands. `str()` builds its selector, so keep it as it is until explaining."""

    page: Page
    nodes: Sequence[int]
    attribute: str | None = None

    def __str__(self) -> str:
        elements = map(self.page.nodes.element, self.nodes)
        return selector_for(self.page, *elements, attribute=self.attribute)


def selector_for(page: Page, *elements: Element, attribute: str | None = None) -> str:
    """A selector that matches these elements and no others, such as `p.byline a[rel="author"]`."""
    wanted = list(dict.fromkeys(elements))
    css = _shared(page, wanted) or ", ".join(_path(page, element) for element in wanted)
    return f"{css}::attr({attribute})" if attribute else css


def _shared(page: Page, elements: list[Element]) -> str | None:
    """One simple selector for them all: on the whole page, or below a unique ancestor."""
    first, wanted = elements[0], set(elements)
    counts, unique = _index(page)
    names = [name for name in _names(first) if all(name in _names(e) for e in elements[1:])]
    if whole := next((name for name in names if counts[name] == len(wanted)), None):
        return whole
    for outer in first.iterancestors():
        if anchor := unique.get(outer):
            for name in names:
                inside = (e for e in outer.iterdescendants(str(first.tag)) if name in _names(e))
                if name != "*" and set(islice(inside, len(wanted) + 1)) == wanted:
                    return f"{anchor} {name}"
            if len(wanted) == 1:
                break
    return None


def _path(page: Page, element: Element) -> str:
    """From the nearest ancestor that is unique, child by child."""
    steps, unique = [], _index(page)[1]
    for step in (element, *element.iterancestors()):
        if (name := unique.get(step)) or step is page.tree:
            steps.append(name or _names(step)[-1])
            break
        steps.append(_steps(page)[step])
    return " > ".join(reversed(steps))


def _names(element: Element) -> list[str]:
    """The simple selectors that match it, the most telling first and its bare tag last."""
    tag = str(element.tag)
    if not re.fullmatch(r"[a-z][a-z\d-]*+", tag):
        return ["*"]
    return [*(tag + mark for mark in _marks(element)), tag]


def _marks(element: Element) -> Iterator[str]:
    for key in _ATTRIBUTES:
        if re.fullmatch(_PLAIN_VALUE, value := element.get(key, "")):
            yield f'[{key}="{value}"]'
    if re.fullmatch(_REUSABLE_NAME, identifier := element.get("id", "")):
        yield f"#{identifier}"
    for name in dict.fromkeys(re.split(r"[ \t\r\n]++", element.get("class", ""))):
        if re.fullmatch(_REUSABLE_NAME, name):
            yield f".{name}"


@once_per_page
def _index(page: Page) -> tuple[Counter[str], dict[Element, str]]:
    """How many elements each simple selector matches, and the elements that have a unique one."""
    named = {element: _names(element) for element in page.tree.iter("*")}
    counts = Counter(name for names in named.values() for name in names)
    counts["*"] = 0
    return counts, {e: name for e in named for name in reversed(named[e]) if counts[name] == 1}


@once_per_page
def _steps(page: Page) -> dict[Element, str]:
    """For each element, a selector that tells it from its siblings."""
    found = {}
    for parent in page.tree.iter("*"):
        children = {child: _names(child) for child in parent.iterchildren("*")}
        counts = Counter(name for names in children.values() for name in {*names, "*"})
        for place, (child, (name, *_)) in enumerate(children.items(), 1):
            found[child] = name if counts[name] == 1 else f"{name}:nth-child({place})"
    return found
