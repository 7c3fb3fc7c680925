"""Bylines on the visible page: by their markup or their "By", near the headline first."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ..page.page import Page, once_per_page
from ..page.tree import Element, describe, tidy
from .byline_markup import Role, is_profile_link, line, role, text_before
from .byline_words import LABEL, OTHER_CREDIT
from .choice import Found
from .headline import headline
from .people import is_capitalised, label_end, looks_personal, names_in
from .regions import Regions

_AFTER, _BEFORE, _BESIDE = 150, 25, 15  # elements that count as near the headline, or next to it
_MOST_ELEMENTS = 3000  # that are searched for a "By"
_MOST_BYLINES = 30
_MOST_COAUTHORS = 30
_LONGEST_LINE = 150  # characters of a text that only its "By" makes a byline
_LARGEST_BYLINE = 60  # elements; more make a wrapper that is merely named after the author
_LATER = 0.7  # the weight of any byline after the first, which may be a reviewer's or a reply's
_MARKED = (
    "//@class[contains(., 'uthor') or contains(., 'yline') or contains(., 'utor') or contains(., 'username')]",
    "//@itemprop[. = 'author']",
    "//a/@rel[. = 'author']",
)
_WORDLESS = frozenset(("path", "svg", "g", "source", "script", "style"))
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def near_headline(page: Page) -> Iterator[Found]:
    if (start := headline(page)) is not None:
        return _ranked(page, _bylines(chain(_following(start, _AFTER), _preceding(start, _BEFORE))))
    return iter(())


def anywhere(page: Page) -> Iterator[Found]:
    """Elsewhere on the page, where many bylines alike are those of a list of stories."""
    marked = (attribute.getparent() for path in _MARKED for attribute in page.tree.xpath(path))
    texts = islice(
        page.tree.iter("p", "span", "div", "em", "strong", "b", "h3", "h4"), _MOST_ELEMENTS
    )
    labelled = (e for e in texts if (text := e.text) and LABEL.match(text[:_LONGEST_LINE].lstrip()))
    return _ranked(page, _bylines(chain(marked, labelled)))


def unmarked(page: Page) -> Iterator[Found]:
    """A bare name under the headline, beside a date or a portrait with the same name."""
    if (start := headline(page)) is None:
        return
    elements = list(_following(start, _BESIDE))
    portraits = {tidy(e.get("alt", "")) for e in elements if e.tag == "img"}
    for element in elements:
        text = tidy(element.text or "")[:_LONGEST_LINE]
        names, parent = names_in(text), element.getparent()
        if not names or parent is None or not all(map(looks_personal, names)):
            continue
        whole = line(parent)
        is_dated = _YEAR.search(text) or (len(whole) < _LONGEST_LINE and _YEAR.search(whole))
        is_plain = element.tag not in ("a", "dt") and parent.tag != "a"
        if (
            element.tag not in ("h2", "h3")
            and (text in portraits or (is_dated and is_plain))
            and not _regions(page).of(element)
        ):
            yield Found([text], f"text of {describe(element)}")


def _ranked(page: Page, bylines: Iterable[tuple[Element, Found]]) -> Iterator[Found]:
    first = None
    for element, found in islice(bylines, _MOST_BYLINES):
        names = names_in(found.raw[0])
        if region := _regions(page).of(element):
            found = found.doubted(0, region)
        elif names and " " in names[0] and not is_capitalised(names[0]):
            found = found.doubted(0, "not written like a name")
        elif names and found.weight and (first := first or names) != names:
            found = found.doubted(_LATER, "not the first byline")
        yield found


@once_per_page
def _regions(page: Page) -> Regions:
    return Regions(headline(page))


def _bylines(elements: Iterable[Element]) -> Iterator[tuple[Element, Found]]:
    for element in elements:
        if role(element) >= Role.AUTHOR or is_profile_link(element):
            if found := _marked(element):
                yield element, found
        elif found := _labelled(element, element.text):
            yield element, found
        if (tail := element.tail) and (parent := element.getparent()) is not None:
            if found := _labelled(parent, tail):
                yield parent, found


def _marked(element: Element) -> Found | None:
    inside = list(islice(element.iterdescendants("*"), _LARGEST_BYLINE))
    if len(inside) == _LARGEST_BYLINE:
        return None
    element = next(filter(_is_name_tag, inside), element)
    if not (text := line(element)):
        return None
    found = Found([text, *map(line, _coauthors(element))], describe(element))
    if OTHER_CREDIT.search(text_before(element)):
        return found.doubted(0, "credited with something else")
    return found


def _is_name_tag(element: Element) -> bool:
    """Whether an element within a byline holds just a name."""
    is_named = role(element) in (Role.ANY_NAME, Role.NAME) or is_profile_link(element)
    return is_named and bool(names_in(line(element)))


def _coauthors(element: Element) -> list[Element]:
    """Elements like this one, in short wrappers like its own that follow it."""
    for wrapper in (element, *islice(element.iterancestors(), 3)):
        if len(text := line(wrapper)) > _LONGEST_LINE // 2 or _YEAR.search(text):
            break
        if twins := list(_twins(element, wrapper)):
            return twins
    return []


def _twins(element: Element, wrapper: Element) -> Iterator[Element]:
    for sibling in islice(wrapper.itersiblings("*"), _MOST_COAUTHORS):
        text = line(sibling)
        if _look(sibling) != _look(wrapper):
            if len(text) > len("and"):
                return
            continue
        alike = (
            e for e in islice(sibling.iter("*"), _LARGEST_BYLINE) if _look(e) == _look(element)
        )
        twin = next(filter(_is_name_tag, alike), None)
        if twin is None or OTHER_CREDIT.search(f"{text_before(twin)} {text}"):
            return
        yield twin


def _look(element: Element) -> tuple[object, str | None]:
    return element.tag, element.get("class")


def _labelled(element: Element, text: str | None) -> Found | None:
    """The byline that begins with `text`, if that is a "By" or has one after its date."""
    if not text or text.isspace() or len(text := tidy(text[:1000])) > _LONGEST_LINE:
        return None
    if not (end := label_end(text + " ")):
        return None
    whole, parent = line(element), element.getparent()
    is_set_apart = end >= len(text)
    if is_set_apart and whole == text and parent is not None:
        whole = line(parent)
    byline = whole[max(whole.find(text), 0) :]
    if not (names := names_in(byline)):
        return None
    found = Found([byline], f"text of {describe(element)}")
    if whole.startswith(text) and OTHER_CREDIT.search(text_before(element)):
        return found.doubted(0, "credited with something else")
    # "By Monday" and "by hand" are prose, unless the label is more than a "By".
    is_plain_label = ":" in text[:end] or " " in text[:end].strip()
    is_all = text[end:] == names[0] and (is_plain_label or names[0] != names[0].lower())
    if not (
        is_set_apart
        or is_all
        or (looks_personal(names[0]) and text[end:].startswith(names[0].split()[0]))
        or (is_plain_label and " " not in names[0] and _YEAR.search(whole))
    ):
        return found.doubted(0, "not written like a name")
    return found


def _following(start: Element, count: int) -> Iterator[Element]:
    steps = chain([start], start.iterancestors())
    later = (e for step in steps for sibling in step.itersiblings("*") for e in sibling.iter("*"))
    return islice((element for element in later if element.tag not in _WORDLESS), count)


def _preceding(start: Element, count: int) -> Iterator[Element]:
    steps = (start, *islice(start.iterancestors(), 3))
    siblings = (sibling for step in steps for sibling in step.itersiblings("*", preceding=True))
    return islice((element for sibling in siblings for element in sibling.iter("*")), count)
