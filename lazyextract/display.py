"""Explanations as plain text and as HTML, and the pieces that notebook displays are made of.

Styles are inline, since notebooks strip style sheets from untrusted output. Colours are the
theme's own or translucent, so that they suit light and dark alike. Nothing is loaded from the web.
"""

import re
from collections.abc import Sequence
from html import escape
from typing import Any, TypeAlias

Candidate: TypeAlias = Any  # the record, whose module imports this one

WIDTH = 60  # characters of a value or a snippet that are shown
MOST_ROWS = 1000  # of an explanation; more would slow the notebook down

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
_LINE = "1px solid rgba(128,128,128,.35)"
_GREEN = "rgba(46,160,67,{:.2f})"
AMBER = "rgba(230,160,0,.22)"
_FRAME = f"border:{_LINE};border-radius:8px;padding:14px 18px;max-width:60em;line-height:1.45"
MUTED = "opacity:.72"
MONO = "font-family:ui-monospace,Menlo,Consolas,monospace;font-size:.88em"
TABLE = "border-collapse:collapse;table-layout:auto;width:100%;margin:8px 0 0;color:inherit"
_CELL = f"text-align:left;vertical-align:baseline;padding:3px 8px;border-top:{_LINE};max-width:none"
TERSE = f"{MONO};white-space:nowrap;width:1%"
WRAPPED = "overflow-wrap:anywhere;white-space:normal"


def explanation_text(field: str, value: object, candidates: Sequence[Candidate]) -> str:
    """The value, then a line for each candidate, with a star at the winner."""
    heading = f"{field}: {shown(value, 100) or 'nothing found'}"
    if not candidates:
        return heading
    rows: list[tuple[str, ...]] = [("", "score", "value", "source", "note", "snippet")]
    for rank, candidate in enumerate(candidates):
        rows.append(("*" if rank == 0 and shown(value) else "", *_cells(candidate)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([heading, *lines])


def shown(value: object, width: int = WIDTH) -> str:
    """Any field's value on one line of at most `width` characters."""
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value[:width]))
    is_empty = value is None or (isinstance(value, dict) and not value)
    text = "" if is_empty else _CONTROLS.sub("", " ".join(str(value)[: 4 * width].split()))
    return text if len(text) <= width else text[: width - 1] + "…"


def _cells(candidate: Candidate) -> list[str]:
    texts = candidate.value, candidate.source, candidate.note, candidate.snippet
    return [f"{candidate.score:.2f}", *map(shown, texts)]


def explanation_html(field: str, value: object, candidates: Sequence[Candidate]) -> str:
    """A table of the candidates; for `text`, the page's blocks shaded by their fate."""
    if field == "text" and candidates:
        winner, *candidates = candidates
        count = sum(block.note == "kept" for block in candidates)
        summary = f"{count} of {len(candidates)} blocks kept by {winner.source}"
        summary += f", in {winner.snippet}" if winner.snippet else ""
        header = ["", "score", "element", "block"]
        rows = list(map(_block_row, candidates[:MOST_ROWS]))
    else:
        summary = shown(value, 200) or "nothing found"
        header = ["", "score", "value", "source", "note", "snippet"]
        rows = [
            _candidate_row(candidate, rank == 0 and bool(shown(value)))
            for rank, candidate in enumerate(candidates[:MOST_ROWS])
        ]
    parts = [text_html("code", "font-weight:600", field), " ", text_html("span", "", summary)]
    if rows:
        head = row_html([(name, "font-weight:600;border-top:none") for name in header], tag="th")
        table = element_html("table", TABLE, head + "".join(rows))
        parts.append(element_html("div", "max-height:40em;overflow:auto", table))
    if len(candidates) > MOST_ROWS:
        parts.append(label_html(f"{len(candidates) - MOST_ROWS:,} more in .candidates"))
    return frame_html("".join(parts))


def _candidate_row(candidate: Candidate, wins: bool) -> str:
    cells = [
        ("✓" if wins else "", TERSE),
        (f"{candidate.score:.2f}", TERSE),
        (shown(candidate.value, 120), f"{WRAPPED};min-width:7em"),
        (shown(candidate.source), ""),
        (shown(candidate.note, 120), ""),
        (shown(candidate.snippet, 160), f"{MONO};{MUTED};{WRAPPED}"),
    ]
    return row_html(cells, _GREEN.format(0.2 * wins))


def _block_row(block: Candidate) -> str:
    is_kept = block.note == "kept"
    fading = "" if is_kept else MUTED
    cells = [
        (shown(block.note, 30), f"{TERSE};{fading}"),
        (f"{block.score:.2f}", f"{TERSE};{fading}"),
        (shown(block.source, 28), f"{TERSE};{fading}"),
        (shown(block.value, 240), f"{WRAPPED};{fading}"),
    ]
    return row_html(cells, _GREEN.format(0.2 * is_kept))


def row_html(cells: list[tuple[str, str]], colour: str = "transparent", tag: str = "td") -> str:
    content = "".join(text_html(tag, f"{_CELL};{style}", text) for text, style in cells)
    return element_html("tr", f"background:{colour}", content)


def label_html(text: str) -> str:
    return text_html("div", f"{MUTED};margin-top:12px;font-size:.85em;font-weight:600", text)


def frame_html(content: str) -> str:
    # The classes keep MathJax, old and new, from typesetting what lies between two prices.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{_FRAME}">{content}</div>'


def text_html(tag: str, style: str, text: str) -> str:
    """Escapes the text. All text from a page must go through here."""
    return element_html(tag, style, escape(text))


def element_html(tag: str, style: str, markup: str) -> str:
    return f'<{tag} style="{style}">{markup}</{tag}>'
