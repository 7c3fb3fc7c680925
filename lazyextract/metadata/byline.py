"""Bylines on the visible page: by their markup or their "By", near the headline first."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ..page import vocabulary as kind
from ..page.headline import headline
from ..page.languages import pattern, phrases
from ..page.page import Page, once_per_page
from ..page.regions import ELSEWHERE, IN_STORY, elsewhere, main_part, region, region_name
from ..page.roles import HEADINGS
from ..page.selectors import Origin
from ..page.shown import shown_text
from ..schema.main_item import is_about_other
from ..source.tree import Element, tidy
from .byline_markup import is_marked, is_name_tag, line, names_of_authors, text_before
from .byline_words import LABEL, OTHER_CREDIT, YEAR, label_end
from .choice import Found
from .people import is_capitalised, long_organisation, looks_personal, names_in

_AFTER, _BEFORE, _BESIDE = 50, 25, 15  # elements that count as near the headline, or next to it
_MOST_LINES = 400  # elements further away that are searched for a "By"
_MOST_BYLINES = 12
_MOST_COAUTHORS = 30
_LONGEST_LINE = 150  # characters of a text that only its "By" makes a byline
_LONGEST_COAUTHOR = 75  # characters; a longer wrapper is a post, and the next one is a reply
_LARGEST_BYLINE = 60  # elements; more make a wrapper that is merely named after the author
_LATER = 0.7  # the weight of any byline after the first, which may be a reviewer's or a reply's
_MISPLACED = 0.7  # the weight of the story's byline in a box that is called something else
_MAY_HOLD_BYLINE = kind.SIDEBAR | kind.ASIDE | kind.TEASER | kind.AD | kind.CAPTION | kind.MENU
_FEWEST_HEADLINE_WORDS = 4
_LINE_TAGS = ("p", "em", "strong", "h3", "h4", "h5")
_WORDLESS = frozenset(("path", "svg", "g", "source", "script", "style"))


def near_headline(page: Page) -> Iterator[Found]:
    if (start := headline(page)) is not None:
        elements = chain(_following(start, _AFTER), _preceding(start, _BEFORE))
        yield from _ranked(page, _bylines(page, elements))


def anywhere(page: Page) -> Iterator[Found]:
    """Marked or labelled bylines at any distance from the headline."""
    scope = main_part(page)
    classes = set(scope.xpath("descendant::*/@class", smart_strings=False))
    wanted = names_of_authors(classes)
    marked = (e for e in scope.iter("*") if e.get("class") in wanted) if wanted else ()
    lines = islice(scope.iter(*_LINE_TAGS), _MOST_LINES)
    labelled = (e for e in lines if (text := e.text) and _may_open_with_label(text))
    return _ranked(page, _bylines(page, chain(islice(marked, _MOST_LINES), labelled)))


def unmarked(page: Page) -> Iterator[Found]:
    """A bare name under the headline, beside a date or a portrait with the same name."""
    if (start := headline(page)) is None:
        return
    elements = list(_following(start, _BESIDE))
    portraits = {tidy(e.get("alt", "")) for e in elements if e.tag == "img"}
    for element in elements:
        text = tidy((element.text or "").strip()[:_LONGEST_LINE])
        if not 0 < len(text) < _LONGEST_COAUTHOR or element.tag in ("h2", "h3", "dt"):
            continue
        is_credited = text in portraits or _is_beside_date(element)
        if is_credited and _is_only_names(text) and not elsewhere(page, element):
            yield Found([text], Origin(page, [element]))


def text_of(element: Element) -> str:
    """A byline's text, without its portrait, date and job title."""
    return _listed_names(element) or line(element) or shown_text(element)


def _is_only_names(text: str) -> bool:
    """Whether full names stand on their own, not as the words of a label or a date."""
    names = names_in(text)
    splits = [text.partition(name) for name in names]
    is_own = all(name and not re.match(r":| \d", after) for _, name, after in splits)
    return bool(names) and is_own and all(map(looks_personal, names))


def _is_beside_date(element: Element) -> bool:
    """A link beside a date does not count, since it more likely names a section."""
    parent = element.getparent()
    if parent is None or "a" in (element.tag, parent.tag) or len(parent) > 6:
        return False
    whole = line(parent)
    return bool(YEAR.search(whole if len(whole) < _LONGEST_LINE else element.text or ""))


def _ranked(page: Page, bylines: Iterable[tuple[Element, Found]]) -> Iterator[Found]:
    first = None
    for element, found in islice(bylines, _MOST_BYLINES):
        kinds = region(page, element).kinds & ELSEWHERE
        if kinds and not _is_own_after_all(page, element, kinds):
            found = found.doubted(0, region_name(kinds))
        elif any(
            is_about_other(page, e)
            for e in (element, *islice(element.iterancestors(), 2))
            if "author" in e.get("itemprop", "")
        ):
            found = found.doubted(0, "the author of another item")
        elif found.weight and (names := names_in(found.raw[0])):
            if " " in names[0] and not (is_capitalised(names[0]) or long_organisation(names[0])):
                found = found.doubted(0, "not written like a name")
            elif (first := first or names) != names:
                found = found.doubted(_LATER, "not the first byline")
            else:
                others = _coauthors(element)
                found = Found([found.raw[0], *map(line, others)], Origin(page, [element, *others]))
            found = found.doubted(_MISPLACED, region_name(kinds)) if kinds else found
        yield found


def _is_own_after_all(page: Page, element: Element, kinds: int) -> bool:
    """Designs often put the byline in a box called a sidebar, a teaser or a caption.

    It is the story's if it stands in the story or by its headline, and names no other story.
    """
    if kinds & ~_MAY_HOLD_BYLINE:
        return False
    if not (region(page, element).kinds & IN_STORY or element in _above_text(page)):
        return False
    boxes = [e for e in islice(element.iterancestors(), 4) if region(page, e).kinds & kinds]
    inside = list(islice((boxes or [element])[-1].iter("*"), _LARGEST_BYLINE))
    if any(_is_other_headline(e) for e in inside):
        return False
    return not kinds & kind.CAPTION or not _credits_picture(element)


@once_per_page
def _above_text(page: Page) -> set[Element]:
    """The elements just before the headline, and those after it up to its second paragraph."""
    if (start := headline(page)) is None:
        return set()
    following = list(_following(start, _AFTER))
    paragraphs = (place for place, e in enumerate(following) if e.tag == "p" and _is_prose(e))
    return {*_preceding(start, _BESIDE), *following[: max(islice(paragraphs, 2), default=0) + 1]}


def _is_prose(paragraph: Element) -> bool:
    return len(shown_text(paragraph)) > _LONGEST_COAUTHOR and not is_marked(paragraph)


def _is_other_headline(element: Element) -> bool:
    if element.tag != "a" or is_marked(element):
        return False
    parent = element.getparent()
    is_heading = parent is not None and parent.tag in HEADINGS
    return shown_text(element).count(" ") >= (1 if is_heading else _FEWEST_HEADLINE_WORDS)


def _credits_picture(element: Element) -> bool:
    """Whether it stands by a picture that is no portrait, and links to no author's page."""
    if any(is_name_tag(link) for link in islice(element.iter("a"), 3)):
        return False
    for box in islice(element.iterancestors(), 3):
        if box.tag in ("article", "main", "body") or next(box.iter("h1"), None) is not None:
            break
        if (picture := next(box.iter("img", "video"), None)) is not None:
            is_named = (alt := picture.get("alt", "").strip()) and alt in line(element)
            return not (is_named or kind.meaning_of(picture) & (kind.AVATAR | kind.AUTHOR))
        if box.tag == "figure":
            return True
    return False


def _bylines(page: Page, elements: Iterable[Element]) -> Iterator[tuple[Element, Found]]:
    for element in elements:
        if is_marked(element):
            yield from _marked(page, element)
        elif (text := element.text) and _may_have_label(text):
            yield from _labelled(page, element, tidy(text))
        if (tail := element.tail) and _may_have_label(tail):
            yield from _labelled(page, next(element.iterancestors(), element), tidy(tail))


def _may_open_with_label(text: str) -> bool:
    return _may_have_label(text) and bool(LABEL.match(text.lstrip()))


def _may_have_label(text: str) -> bool:
    """A quick test, which few texts pass."""
    if not 0 < len(text := text.strip()) <= _LONGEST_LINE:
        return False
    words = text.lower().split()
    is_marked = ":" in text or not phrases("by", "by after verb", "author").isdisjoint(words)
    is_unspaced = not text.isascii() and max(text) > "\u0e00"
    return is_marked or (
        is_unspaced and bool(pattern("by", "author", "text", "reporter").search(text))
    )


def _marked(page: Page, element: Element) -> Iterator[tuple[Element, Found]]:
    inside = list(islice(element.iterdescendants("*"), _LARGEST_BYLINE))
    if len(inside) < _LARGEST_BYLINE and element.tag != "article":
        tag = next(filter(is_name_tag, inside), element)
        if tag is not element and not _lists_more(element, tag):
            element = tag
        if text := _listed_names(element) or line(element):
            found = Found([text], Origin(page, [element]))
            yield element, _unless_other_credit(found, element)


def _listed_names(element: Element) -> str:
    """The items of a list of authors. In other lists, the second item is a job or a section."""
    if element.tag not in ("ul", "ol") or "authors" not in element.get("class", ""):
        return ""
    return "; ".join(map(line, element.findall("li")))


def _lists_more(byline: Element, tag: Element) -> bool:
    """Whether the byline joins the tagged name to others, as in "Ada Reed and <a>Li Wei</a>"."""
    names = names_in(line(byline))
    return len(names) > 1 and line(tag) in names and all(map(looks_personal, names))


def _labelled(page: Page, element: Element, text: str) -> Iterator[tuple[Element, Found]]:
    """The byline that begins with `text`, if that is a "By" or has one after its date."""
    if not (end := label_end(text + " ")):
        return
    label, rest = text[:end].strip(), text[end:]
    whole, parent = line(element), element.getparent()
    if not rest and whole == text and parent is not None:
        whole = line(element := parent)
    byline = whole[max(whole.find(text), 0) :]
    if not (names := names_in(byline)):
        return
    found = Found([byline], Origin(page, [element]))
    if rest and not _opens_with_name(
        rest, names[0], is_bare=label.isalpha(), is_dated=bool(YEAR.search(whole))
    ):
        found = found.doubted(0, "reads like prose")
    yield element, _unless_other_credit(found, element) if whole.startswith(text) else found


def _opens_with_name(text: str, name: str, is_bare: bool, is_dated: bool) -> bool:
    """A bare "By" also opens prose, as in "By Monday we", so it takes more than "Posted by"."""
    if looks_personal(name):
        return text.startswith(name.split()[0]) or (not is_bare and name.lower() == name.upper())
    if long_organisation(name):
        return text.removeprefix("the ").startswith(name)
    if is_bare:
        return text == name and (is_dated or not name.islower())
    return text == name or (is_dated and " " not in name)


def _unless_other_credit(found: Found, element: Element) -> Found:
    if found.raw[0].startswith(("–", "—")) and not LABEL.match(found.raw[0][1:].lstrip(" ¦")):
        return found.doubted(0, "follows a quotation")
    credit = OTHER_CREDIT.search(before := text_before(element))
    # After "Photo: Li Wei", a "By" begins a credit of its own.
    if credit and not (LABEL.match(found.raw[0]) and names_in(before[credit.end() :])):
        return found.doubted(0, "credited with something else")
    return found


def _coauthors(element: Element) -> list[Element]:
    """Name tags like this one, in short wrappers like its own that follow it."""
    wrappers = (element, *islice(element.iterancestors(), 3)) if is_name_tag(element) else ()
    for wrapper in wrappers:
        if _shape(wrapper) not in map(_shape, islice(wrapper.itersiblings("*"), 3)):
            continue
        if len(text := line(wrapper)) > _LONGEST_COAUTHOR or YEAR.search(text):
            break
        if twins := list(_twins(element, wrapper)):
            return twins
    return []


def _twins(element: Element, wrapper: Element) -> Iterator[Element]:
    for sibling in islice(wrapper.itersiblings("*"), _MOST_COAUTHORS):
        text = line(sibling)
        if _shape(sibling) != _shape(wrapper):
            if len(text) > len("and"):
                return
            continue
        inside = islice(sibling.iter("*"), _LARGEST_BYLINE)
        twin = next((e for e in inside if _shape(e) == _shape(element) and is_name_tag(e)), None)
        if twin is None or OTHER_CREDIT.search(f"{text_before(twin)} {text}"):
            return
        yield twin


def _shape(element: Element) -> tuple[object, str | None]:
    return element.tag, element.get("class")


def _following(start: Element, count: int) -> Iterator[Element]:
    steps = chain([start], start.iterancestors())
    later = (e for step in steps for sibling in step.itersiblings("*") for e in sibling.iter("*"))
    return islice((element for element in later if element.tag not in _WORDLESS), count)


def _preceding(start: Element, count: int) -> Iterator[Element]:
    steps = (start, *islice(start.iterancestors(), 3))
    siblings = (sibling for step in steps for sibling in step.itersiblings("*", preceding=True))
    return islice((element for sibling in siblings for element in sibling.iter("*")), count)
