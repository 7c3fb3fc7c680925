"""Why each block is in `text` or not."""

from ..page.page import Page
from ..records import Candidate
from ..source.tree import describe
from .confidence import confidence
from .selection import select_content


def text_candidates(page: Page, text: str) -> list[Candidate]:
    """First the method and its container, then every block in page order."""
    selection = select_content(page)
    container, kept = selection.top_node, set(selection.kept)
    notes = [f"kept {len(kept)} of {len(selection.layout.blocks)} blocks"]
    if not selection.method.startswith("site rule"):
        notes += [f"the site rule {rule} found nothing" for rule in page.selectors("content")]
    snippet = "" if container is None else describe(container)
    candidates = [Candidate(text, selection.method, snippet, confidence(page), "; ".join(notes))]
    for index, block in enumerate(selection.layout.blocks):
        score = selection.probabilities[index] if selection.probabilities else float(index in kept)
        reason = selection.excluded.get(index)
        note = "kept" if index in kept else f"dropped: {reason}" if reason else "dropped"
        candidates.append(Candidate(block.text, describe(block.box.element), "", score, note))
    return candidates
