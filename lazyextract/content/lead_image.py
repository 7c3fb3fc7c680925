"""The lead image of a page that declares none."""

from ..page.page import Page, once_per_page
from ..page.tree import describe
from ..records import Candidate
from .images import IMAGE_TAGS, read_image
from .media import placed_images


@once_per_page
def lead_image_candidates(page: Page) -> list[Candidate]:
    """The pictures in and near the content, the best first."""
    if not any(read_image(page, element) for element in page.tree.iter(*IMAGE_TAGS)):
        return []
    return [
        Candidate(image.src, "image in the content", describe(figure.element), 1 / rank)
        for rank, (figure, image) in enumerate(placed_images(page).items(), 1)
    ]
