"""The lead image: the declared one, else a large picture near the headline."""

from ..metadata.addresses import IMAGE_SOURCES, clean_address, judge_image
from ..metadata.choice import Field, Found
from ..page.page import Page
from ..records import Candidate


def _shown(page: Page) -> list[Found]:
    from .shown_images import shown_images  # most pages declare their image

    return shown_images(page)


LEAD_IMAGE = Field("image", *IMAGE_SOURCES, (0.2, _shown), clean=clean_address, judge=judge_image)


def lead_image_candidates(page: Page) -> list[Candidate]:
    return [found for found in LEAD_IMAGE.explain(page).candidates if found.score]
