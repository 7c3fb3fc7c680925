"""An explanation as plain text."""

from ..page.tree import tidy
from ..records import Candidate, Explanation

WIDTH = 60  # characters of a value or a snippet that are shown


def explanation_text(explanation: Explanation) -> str:
    """The value, then a line for each candidate, with a star at the winner."""
    heading = f"{explanation.field}: {shown(explanation.value, 100) or 'nothing found'}"
    if not explanation.candidates:
        return heading
    rows: list[tuple[str, ...]] = [("", "score", "value", "source", "note", "snippet")]
    for rank, candidate in enumerate(explanation.candidates):
        rows.append(("*" if is_winner(explanation, rank) else "", *_cells(candidate)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([heading, *lines])


def is_winner(explanation: Explanation, rank: int) -> bool:
    return rank == 0 and bool(explanation.value)


def shown(value: object, width: int = WIDTH) -> str:
    """Any field's value on one line of at most `width` characters."""
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value[:width]))
    text = "" if value is None else tidy(str(value)[: 4 * width])
    return text if len(text) <= width else text[: width - 1] + "…"


def _cells(candidate: Candidate) -> list[str]:
    texts = candidate.value, candidate.source, candidate.note, candidate.snippet
    return [f"{candidate.score:.2f}", *map(shown, texts)]
