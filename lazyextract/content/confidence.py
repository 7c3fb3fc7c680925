"""How likely it is that the selected content is right."""

from ..page.page import Page
from .declared_body import SCRIPT_DATA
from .page_type.no_content import why_no_content
from .selection import select_content

UNJUDGED = 0.8  # for content that a rule or a heuristic chose, which gives no probabilities
FALLBACK = 0.3  # where the model saw nothing
HALF_SURE = 60  # bytes of content that halve the confidence: scraps are seldom the content
NOTICE = 1500  # bytes; an error or login page says less than this
NOTICE_FACTOR = 0.2


def confidence(page: Page) -> float:
    """The F1 that the model expects of itself, lowered for scraps and for notices."""
    selection = select_content(page)
    size = sum(len(block.text.encode()) for block in selection.blocks)
    value = selection.expected_f1
    if value is None:
        is_last_resort = "fallback" in selection.method or selection.method == SCRIPT_DATA
        value = FALLBACK if is_last_resort else UNJUDGED
    value *= size / (size + HALF_SURE)
    if 0 < size < NOTICE and why_no_content(page):
        value *= NOTICE_FACTOR
    return round(value, 3)
