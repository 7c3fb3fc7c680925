"""How likely it is that the selected content is right."""

from ..page.page import Page
from .declared_body import SCRIPT_DATA
from .obstacles import find_obstacle
from .selection import Selection, select_content

UNJUDGED = 0.8  # for content that a rule or a heuristic chose, which gives no probabilities
FALLBACK = 0.3  # where the model saw nothing
HALF_SURE = 60  # bytes of content that halve the confidence: scraps are seldom the content
OBSTACLE_FACTOR = 0.2
OVERRULED_LOSS = 0.25  # at most, where rules dropped what the model liked, such as other stories


def confidence(page: Page) -> float:
    """The F1 that the model expects of itself, lowered for scraps, notices and disagreement."""
    selection = select_content(page)
    size = sum(len(block.text.encode()) for block in selection.blocks)
    value = selection.expected_f1
    if value is None:
        is_last_resort = "fallback" in selection.method or selection.method == SCRIPT_DATA
        value = FALLBACK if is_last_resort else UNJUDGED
    value *= size / (size + HALF_SURE)
    if overruled := _overruled_size(selection):
        value *= 1 - OVERRULED_LOSS * overruled / (overruled + size)
    if size and find_obstacle(page):
        value *= OBSTACLE_FACTOR
    return round(value, 3)


def _overruled_size(selection: Selection) -> float:
    """The bytes that the model expects to be content among those that a rule dropped."""
    blocks, probabilities = selection.layout.blocks, selection.probabilities
    dropped = selection.excluded if probabilities else ()
    return sum(probabilities[index] * len(blocks[index].text.encode()) for index in dropped)
