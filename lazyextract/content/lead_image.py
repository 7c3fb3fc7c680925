"""The lead image of a page that declares none: a large picture at or near the content's top."""

from bisect import bisect_left

from ..metadata.addresses import IMAGE
from ..page.page import Page, once_per_page
from ..page.tree import Element, describe
from ..records import Candidate, Explanation, Image

FULL_SIZE = 600  # pixels on the longer side; a larger picture is no likelier to lead
UNKNOWN_SIZE = 0.7  # what a picture earns that does not say how large it is
SMALLEST = 150  # pixels on the longer side, below which a picture cannot stand for a page
STRIP = 3.5  # one side this many times the other makes a banner or a divider
DRAWING = 0.3  # what is left to such a strip, or to an SVG or GIF, mostly diagrams and ornaments
ABOVE = 0.8  # for a picture outside the content, which may belong to the site instead
HALF_DEPTH = 10  # blocks of content above a picture that halve its score
ENOUGH = 0.2  # what a picture outside the content needs


class _LeadImage:
    def read(self, page: Page) -> str | None:
        image: str | None = IMAGE.read(page) or self.explain(page).value
        return image

    def explain(self, page: Page) -> Explanation:
        found = IMAGE.explain(page)
        if (
            not found.value
            and not page.options.head_only
            and (shown := lead_image_candidates(page))
        ):
            return Explanation("image", shown[0].value, [*shown, *found.candidates])
        return found


LEAD_IMAGE = _LeadImage()


@once_per_page
def lead_image_candidates(page: Page) -> list[Candidate]:
    """The acceptable pictures, the best first."""
    from .figures import figures_above
    from .images import IMAGE_TAGS, read_image
    from .media import placed_images
    from .selection import select_content

    pictures = (read_image(page, element) for element in page.tree.iter(*IMAGE_TAGS))
    if not any(image and _looks(image) for image in pictures):
        return []  # which spares the scoring of the content
    kept = select_content(page).kept
    found: dict[str, Candidate] = {}
    for figure, image in placed_images(page).items():
        depth = bisect_left(kept, figure.run.position)
        if score := _looks(image) / (1 + depth / HALF_DEPTH):
            found[image.src] = _candidate(figure.element, image, "image in the content", score)
    for figure in reversed(figures_above(page, IMAGE_TAGS)):
        above = read_image(page, figure.element)
        if above and (score := ABOVE * _looks(above)) > ENOUGH:
            found.setdefault(
                above.src, _candidate(figure.element, above, "image above the content", score)
            )
    return sorted(found.values(), key=lambda candidate: -candidate.score)


def _looks(image: Image) -> float:
    """From 0 to 1, how well its size, shape and format suit a lead image."""
    sides = [side for side in (image.width, image.height) if side]
    if sides and max(sides) < SMALLEST:
        return 0
    size = min(max(sides) / FULL_SIZE, 1) if sides else UNKNOWN_SIZE
    is_strip = bool(sides) and max(sides) > STRIP * min(sides)
    is_drawing = image.src.partition("?")[0].lower().endswith((".svg", ".gif"))
    return size * (DRAWING if is_strip or is_drawing else 1)


def _candidate(element: Element, image: Image, source: str, score: float) -> Candidate:
    size = f"{image.width} × {image.height}" if image.width and image.height else "size not given"
    return Candidate(image.src, source, describe(element), round(score, 3), size)
