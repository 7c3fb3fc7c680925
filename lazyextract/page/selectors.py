"""Naming elements by CSS selectors that a site rule could use. Only explanations pay for this."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from .page import Page, once_per_page
from .tree import Element

_ATTRIBUTES = ("property", "name", "itemprop", "rel", "http-equiv")
# A name with a long number in it is one post's, and of no use on the site's other pages.
_REUSABLE_NAME = r"(?!.*\d{3})[A-Za-z_][\w-]{0,60}"
_PLAIN_VALUE = r"[\w:. /-]{1,80}"


class Origin(NamedTuple):
    """Where a value stands. `str()` builds its selector, so keep it as it is until explaining."""

    page: Page
    elements: Sequence[Element]
    attribute: str | None = None

    def __str__(self) -> str:
        return selector_for(self.page, *self.elements, attribute=self.attribute)


def selector_for(page: Page, *elements: Element, attribute: str | None = None) -> str:
    """A selector that matches these elements and no others, such as `p.byline a[rel="author"]`."""
    wanted = list(dict.fromkeys(elements))
    css = _shared(page, wanted) or ", ".join(_path(page, element) for element in wanted)
    return f"{css}::attr({attribute})" if attribute else css


def _shared(page: Page, elements: list[Element]) -> str | None:
    """One simple selector for them all: on the whole page, or below a unique ancestor."""
    first, wanted = elements[0], set(elements)
    counts = _counts(page)
    names = [name for name in _names(first) if all(name in _names(e) for e in elements[1:])]
    if whole := next((name for name in names if counts[name] == len(wanted)), None):
        return whole
    for outer in first.iterancestors():
        if anchor := _unique_name(page, outer):
            for name in names:
                inside = (e for e in outer.iterdescendants(str(first.tag)) if name in _names(e))
                if name != "*" and set(islice(inside, len(wanted) + 1)) == wanted:
                    return f"{anchor} {name}"
            if len(wanted) == 1:
                break
    return None


def _path(page: Page, element: Element) -> str:
    """From the nearest ancestor that is unique, child by child."""
    steps = []
    for step in (element, *element.iterancestors()):
        if (name := _unique_name(page, step)) or step is page.tree:
            steps.append(name or _names(step)[-1])
            break
        place, is_alone = _positions(page)[step]
        steps.append(_names(step)[0] + ("" if is_alone else f":nth-child({place})"))
    return " > ".join(reversed(steps))


def _unique_name(page: Page, element: Element) -> str | None:
    return next((name for name in _names(element) if _counts(page)[name] == 1), None)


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
def _counts(page: Page) -> Counter[str]:
    """How many elements each simple selector matches."""
    counts = Counter(name for element in page.tree.iter("*") for name in _names(element))
    counts["*"] = 0
    return counts


@once_per_page
def _positions(page: Page) -> dict[Element, tuple[int, bool]]:
    """Each element's place among its siblings, and whether its first name tells it from them."""
    found = {}
    for parent in page.tree.iter("*"):
        children = {child: _names(child) for child in parent.iterchildren("*")}
        counts = Counter(name for names in children.values() for name in {*names, "*"})
        for place, (child, names) in enumerate(children.items(), 1):
            found[child] = place, counts[names[0]] == 1
    return found
