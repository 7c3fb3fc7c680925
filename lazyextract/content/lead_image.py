"""Chooses the lead image: the declared one, or else a large picture near the headline."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from ..elements.pictures import IMAGE_TAGS, read_image
from ..metadata.basics import IMAGE_SOURCES, clean_address, judge_image
from ..metadata.choice import Field, Found
from ..page import vocabulary as kind
from ..page.headline import headline
from ..page.page import Page
from ..page.regions import DISCUSSION, HIDDEN, OTHER_STORY, UNDER_HEADING, region
from ..page.selectors import Origin
from ..records import Image
from ..urls import is_home_page, is_image_file

FULL_SIZE = 600  # With more pixels on its longer side, a picture scores no higher.
UNKNOWN_SIZE = 0.7  # This is the score of a picture that declares no size.
SMALLEST = 150  # With fewer pixels on its longer side, a picture cannot stand for a page.
STRIP = 3.5  # A picture with one side this many times the other is a banner or a divider.
# This is the factor for such a strip, and for an SVG or GIF, which is seldom a photo.
DRAWING = 0.3
ABOVE = 0.8  # This is the factor for a picture above the headline, which may be the site's.
LINKED = 0.4  # This is the factor for one that links to another page, as a teaser's does.
ELSEWHERE = 0.3  # This is the factor for one in a sidebar, a teaser or the like.
FURTHER_OUT = 0.9  # This factor applies for each box that holds the headline but not the picture.
FREE_CLIMB = 3  # The first few such boxes cost nothing, since they hold little but the headline.
HALF_DEPTH = 10  # This many paragraphs and pictures after the headline halve the score.
LOWEST_SCORE = 0.08
_PICTURES_ABOVE, _MOST_BELOW = 4, 150
_OF_THE_SITE = (
    kind.MENU | kind.MASTHEAD | kind.LOGO | kind.FOOTER | kind.CONSENT | kind.UNSEEN
) | (kind.RELATED | kind.AD | kind.AVATAR | kind.COMMENTS | UNDER_HEADING)
# These regions only lower the score, because sites also give their names to the box of a story's
# own picture.
_DOUBTFUL = kind.SIDEBAR | kind.TEASER | kind.APPEAL | DISCUSSION | OTHER_STORY | HIDDEN


def _shown(page: Page) -> list[Found]:
    """Return the pictures that could lead the page, the best first."""
    found, best = [], LOWEST_SCORE
    nodes = page.nodes
    for node, nearness in _near_headline(page):
        if nearness < best / 2:
            break
        kinds, climb = region(page, node)
        if kinds & _OF_THE_SITE or any(nodes.holds(outer, node) for outer in page.removed):
            continue
        if not (image := read_image(page, element := nodes.element(node))):
            continue
        weight = nearness * _suitability(image) * _link_factor(page, node)
        weight *= FURTHER_OUT ** max(climb - FREE_CLIMB, 0)
        weight *= ELSEWHERE if kinds & _DOUBTFUL else 1
        # A tracking pixel in a <noscript> has no size, description or file type.
        is_bare = not (image.width or image.alt or is_image_file(image.src))
        if weight >= LOWEST_SCORE and not (is_bare and nodes.closest(node, ("noscript",)) >= 0):
            size = f"{image.width} × {image.height}" if image.width and image.height else ""
            lazy = (k for k, v in element.items() if "data-" in k and page.absolute(v) == image.src)
            found.append(Found(image.src, Origin(page, [node], next(lazy, None)), weight, size))
            best = max(best, weight)
    return sorted(found, key=lambda one: -one.weight)


def _near_headline(page: Page) -> Iterator[tuple[int, float]]:
    """Yield the last pictures above the headline and those below it, with falling weights."""
    nodes, start = page.nodes, headline(page)
    pictures = nodes.find(IMAGE_TAGS)
    above = pictures[: bisect_left(pictures, start)][-_PICTURES_ABOVE:]
    yield from ((node, ABOVE) for node in reversed(above))
    parts = nodes.find((*IMAGE_TAGS, "p"))
    for depth, node in enumerate(parts[bisect_right(parts, start) :][:_MOST_BELOW]):
        if nodes.tags[node] != "p":
            yield node, 1 / (1 + depth / HALF_DEPTH)


def _link_factor(page: Page, node: int) -> float:
    """Weigh a picture by its link. A link home marks the site's banner, and scores nothing."""
    link = page.nodes.closest(node, ("a",))
    href = page.nodes.get(link, "href") if link >= 0 else ""
    if is_home_page(href):
        return 0
    is_own = href.startswith(("#", "javascript:", page.address or "#")) or is_image_file(href)
    return 1 if is_own or not href else LINKED


def _suitability(image: Image) -> float:
    """Score from 0 to 1 how well a picture's size, shape and format suit a lead image."""
    sides = [side for side in (image.width, image.height) if side]
    if sides and max(sides) < SMALLEST:
        return 0
    size = min(max(sides) / FULL_SIZE, 1) if sides else UNKNOWN_SIZE
    is_strip = bool(sides) and max(sides) > STRIP * min(sides)
    is_drawing = image.src.partition("?")[0].lower().endswith((".svg", ".gif"))
    return size * (DRAWING if is_strip or is_drawing else 1)


LEAD_IMAGE = Field("image", *IMAGE_SOURCES, (0.2, _shown), clean=clean_address, judge=judge_image)
