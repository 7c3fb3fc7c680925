"""Explains why each block is in `text` or not."""

from itertools import accumulate

from ..page.blocks import Box
from ..page.page import Page
from ..page.selectors import selector_for
from ..records import Candidate, TextExplanation
from .confidence import confidence
from .obstacles import find_obstacle
from .selection import Selection, select_content

_LARGE = 0.08  # A container gets a label if it holds this share of the page's text.
_WHOLE_PAGE = ("", "html", "body")
_WRAPPER = 0.9  # A container gets no label if one child holds this share of its text.


def explain_text(page: Page, text: str) -> TextExplanation:
    """Explain `text`, with a candidate for each block.

    In front of those stands one that names the method and the content's container.
    """
    selection = select_content(page)
    layout, kept, top = selection.layout, set(selection.kept), _top_box(selection)

    def selector(box: Box) -> str:
        # Text from a page's JSON-LD or from a fallback's own tree stands nowhere on the page.
        return selector_for(page, box.node) if layout.nodes is page.nodes else ""

    notes = [f"kept {len(kept)} of {len(layout.blocks)} blocks"]
    if not selection.method.startswith("site rule"):
        notes += [f"the site rule {rule} found nothing" for rule in page.selectors("content")]
    if obstacle := find_obstacle(page):
        notes.append(f"obstacle: {obstacle.name}")
    container = selector(top) if top else ""
    candidates = [Candidate(text, selection.method, container, confidence(page), "; ".join(notes))]
    for index, block in enumerate(layout.blocks):
        score = selection.probabilities[index] if selection.probabilities else float(index in kept)
        reason = selection.excluded.get(index)
        note = "kept" if index in kept else f"dropped: {reason}" if reason else "dropped"
        candidates.append(Candidate(block.text, selector(block.box), "", score, note))
    containers = [(box.start, box.end, selector(box)) for box in _large_boxes(selection, top)]
    tags = [block.box.tag for block in layout.blocks]
    return TextExplanation("text", text, candidates, selection.threshold, tags, containers)


def _top_box(selection: Selection) -> Box | None:
    if (element := selection.top_node) is None:
        return None
    node = selection.layout.nodes.number(element)
    return next(box for box in reversed(selection.layout.boxes) if box.node == node)


def _large_boxes(selection: Selection, top: Box | None) -> list[Box]:
    """Return the containers that a site rule might name, with parents before their children."""
    layout = selection.layout
    ends = [0, *accumulate(len(block.text) for block in layout.blocks)]

    def size(box: Box) -> int:
        return ends[box.end] - ends[box.start]

    groups = [box for box in layout.boxes if box.end - box.start > 1 and box.tag not in _WHOLE_PAGE]
    wrappers = {
        box.parent for box in groups if box.parent and size(box) >= _WRAPPER * size(box.parent)
    }
    large = {box for box in groups if size(box) >= _LARGE * ends[-1]} - wrappers
    return [box for box in groups if box in large or box is top]
