"""The pictures that could lead a page which declares none: large ones near its headline."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from ..elements.pictures import IMAGE_TAGS, read_image
from ..metadata.addresses import IMAGE_SOURCES, clean_address, judge_image
from ..metadata.choice import Field, Found
from ..page import vocabulary as kind
from ..page.headline import headline
from ..page.page import Page
from ..page.regions import DISCUSSION, HIDDEN, OTHER_STORY, UNDER_HEADING, region
from ..page.selectors import Origin
from ..records import Candidate, Image
from ..source.tree import Element
from ..urls import is_home_page, is_image_file

FULL_SIZE = 600  # pixels on the longer side; a larger picture is no likelier to lead
UNKNOWN_SIZE = 0.7  # what a picture earns that does not say how large it is
SMALLEST = 150  # pixels on the longer side, below which a picture cannot stand for a page
STRIP = 3.5  # one side this many times the other makes a banner or a divider
DRAWING = 0.3  # what is left to such a strip, or to an SVG or GIF, mostly diagrams and ornaments
ABOVE = 0.8  # for a picture above the headline, which may belong to the site instead
LINKED = 0.4  # for one that leads to another page, as a teaser's does
ELSEWHERE = 0.3  # for one in a sidebar, a teaser or the like
FURTHER_OUT = 0.9  # for each box around the headline that the picture is outside of
FREE_CLIMB = 3  # such boxes that cost nothing, since they hold little but the headline
HALF_DEPTH = 10  # paragraphs and pictures between the headline and a picture that halve its score
ENOUGH = 0.08
_PICTURES_ABOVE, _MOST_BELOW = 4, 150
_OF_THE_SITE = (
    kind.MENU | kind.MASTHEAD | kind.LOGO | kind.FOOTER | kind.CONSENT | kind.UNSEEN
) | (kind.RELATED | kind.AD | kind.AVATAR | kind.COMMENTS | UNDER_HEADING)
# Sites also give these names to the box of a story's own picture.
_DOUBTFUL = kind.SIDEBAR | kind.TEASER | kind.APPEAL | DISCUSSION | OTHER_STORY | HIDDEN


def _shown(page: Page) -> list[Found]:
    """The best first."""
    found, best = [], ENOUGH
    for element, nearness in _near_headline(page):
        if nearness < best / 2:
            break
        kinds, climb = region(page, element)
        if kinds & _OF_THE_SITE or _is_removed(page, element):
            continue
        if not (image := read_image(page, element)):
            continue
        weight = nearness * _looks(image) * _by_link(page, element)
        weight *= FURTHER_OUT ** max(climb - FREE_CLIMB, 0)
        weight *= ELSEWHERE if kinds & _DOUBTFUL else 1
        if weight >= ENOUGH and not _is_counter(element, image):
            size = f"{image.width} × {image.height}" if image.width and image.height else ""
            lazy = (k for k, v in element.items() if "data-" in k and page.absolute(v) == image.src)
            found.append(Found(image.src, Origin(page, [element], next(lazy, None)), weight, size))
            best = max(best, weight)
    return sorted(found, key=lambda one: -one.weight)


def _near_headline(page: Page) -> Iterator[tuple[Element, float]]:
    """The last pictures above the headline and those below it, each with a weight that falls."""
    start = headline(page)
    elements = page.tree.iter(*IMAGE_TAGS, "p", *([] if start is None else [str(start.tag)]))
    above: deque[Element] = deque(maxlen=_PICTURES_ABOVE)
    if start is not None:
        for element in elements:
            if element is start:
                break
            if element.tag in IMAGE_TAGS:
                above.append(element)
    yield from ((element, ABOVE) for element in reversed(above))
    own = (element for element in elements if element.tag in IMAGE_TAGS or element.tag == "p")
    for depth, element in enumerate(islice(own, _MOST_BELOW)):
        if element.tag != "p":
            yield element, 1 / (1 + depth / HALF_DEPTH)


def _is_counter(element: Element, image: Image) -> bool:
    """What a `<noscript>` loads for a site's statistics is no picture file, and has no size."""
    is_bare = not (image.width or image.alt or is_image_file(image.src))
    return is_bare and next(element.iterancestors("noscript"), None) is not None


def _is_removed(page: Page, element: Element) -> bool:
    around = map(page.nodes.number, (element, *element.iterancestors())) if page.removed else ()
    return not page.removed.isdisjoint(around)


def _by_link(page: Page, element: Element) -> float:
    """A link home marks the site's banner. One to the picture's file or this page is harmless."""
    href = next((a.get("href", "") for a in element.iterancestors("a")), "")
    if is_home_page(href):
        return 0
    is_own = href.startswith(("#", "javascript:", page.address or "#")) or is_image_file(href)
    return 1 if is_own or not href else LINKED


def _looks(image: Image) -> float:
    """From 0 to 1, how well its size, shape and format suit a lead image."""
    sides = [side for side in (image.width, image.height) if side]
    if sides and max(sides) < SMALLEST:
        return 0
    size = min(max(sides) / FULL_SIZE, 1) if sides else UNKNOWN_SIZE
    is_strip = bool(sides) and max(sides) > STRIP * min(sides)
    is_drawing = image.src.partition("?")[0].lower().endswith((".svg", ".gif"))
    return size * (DRAWING if is_strip or is_drawing else 1)


LEAD_IMAGE = Field("image", *IMAGE_SOURCES, (0.2, _shown), clean=clean_address, judge=judge_image)


def lead_image_candidates(page: Page) -> list[Candidate]:
    return [found for found in LEAD_IMAGE.explain(page).candidates if found.score]
