"""Estimates the F1 of the selected content, with a logistic regression over a few signs."""

from math import exp, log, log1p
from operator import mul

from ..page.page import Page
from .declared_body import SCRIPT_DATA
from .model.cues import count_cues
from .model.words import Words
from .obstacles import find_obstacle
from .selection import Selection, select_content

# benchmarks/confidence.py fits these weights and prints them.
WEIGHTS = {
    "constant": 1.61,
    "expected": 0.46,
    "shortness": -1.43,
    "overruled": -1.9,
    "doubt": -0.39,
    "largest": -1.77,
    "paragraphs": 0.32,
    "blocks": -0.36,
    "scripts": -0.08,
    "cues": -0.52,
}
# Only the model estimates its own F1. UNJUDGED replaces that estimate where a site rule, gravity or
# JSON-LD chose the content, and LAST_RESORT where a fallback or a script's data did.
UNJUDGED, LAST_RESORT = 0.8, 0.05
OBSTACLE_FACTOR = 0.2  # The manual promises that a page with an obstacle scores no more than this.
_SHORT = 200  # Content counts as short below about this many bytes.


def confidence(page: Page) -> float:
    selection = select_content(page)
    if not selection.kept:
        return 0.0
    odds = sum(WEIGHTS[name] * value for name, value in signs(selection).items())
    return round((OBSTACLE_FACTOR if find_obstacle(page) else 1) / (1 + exp(-odds)), 3)


def signs(selection: Selection) -> dict[str, float]:
    """Measure a selection that is not empty, giving a value for each of the `WEIGHTS`."""
    blocks, probabilities = selection.layout.blocks, selection.probabilities
    sizes = [len(block.text.encode(errors="replace")) for block in blocks]
    kept_sizes = [sizes[index] for index in selection.kept]
    kept, nodes = sum(kept_sizes), selection.layout.nodes
    expected, overruled = selection.expected_f1, 0.0
    if expected is None:
        is_last_resort = "fallback" in selection.method or selection.method == SCRIPT_DATA
        expected = LAST_RESORT if is_last_resort else UNJUDGED
    else:
        overruled = sum(probabilities[index] * sizes[index] for index in selection.excluded)
    cues = count_cues(Words([block.text for block in selection.blocks])).tolist()
    return {
        "constant": 1,
        "expected": log((expected + 0.01) / (1.01 - expected)),
        "shortness": log1p(_SHORT / kept),
        "overruled": overruled / (overruled + kept),
        "doubt": log(1.002 - max(probabilities, default=expected)),
        "largest": max(kept_sizes) / kept,
        "paragraphs": sum(sizes[i] for i in selection.kept if blocks[i].box.tag == "p") / kept,
        "blocks": log(len(blocks)),
        # Where scripts dwarf the text, they probably hold the rest of the content.
        "scripts": log1p(sum(len(nodes.text(node)) for node in nodes.find(("script",))) / kept),
        # The words of appeals and small print suggest that more than the content was kept.
        "cues": log1p(sum(map(mul, cues, kept_sizes)) / kept),
    }
