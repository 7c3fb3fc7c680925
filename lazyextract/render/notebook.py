"""A Document and an Explanation as HTML for Jupyter.

Styles are inline, since notebooks strip style sheets from untrusted output. Colours are the
theme's own or translucent, so that they suit light and dark alike. Nothing is loaded from the web.
"""

import datetime as dt
from collections.abc import Mapping
from html import escape
from typing import Any

from ..names import DATA_FIELDS
from ..page.page import Page
from ..page.urls import host_of
from ..records import Candidate, Explanation
from .explanation import is_winner, shown

MOST_ROWS = 1000  # of an explanation; more would slow the notebook down

_IN_HEADER = ("url", "title", "author", "date", "publisher")
_RECORD_LISTS = ("links", "images", "videos", "comments", "json_ld")
_LINE = "1px solid rgba(128,128,128,.35)"
_GREEN = "rgba(46,160,67,{:.2f})"
_FRAME = f"border:{_LINE};border-radius:8px;padding:14px 18px;max-width:60em;line-height:1.45"
_MUTED = "opacity:.72"
_MONO = "font-family:ui-monospace,Menlo,Consolas,monospace;font-size:.88em"
_TABLE = "border-collapse:collapse;table-layout:auto;width:100%;margin:8px 0 0;color:inherit"
_CELL = f"text-align:left;vertical-align:baseline;padding:3px 8px;border-top:{_LINE};max-width:none"
_TERSE = f"{_MONO};white-space:nowrap;width:1%"
_WRAPPED = "overflow-wrap:anywhere;white-space:normal"
_CHIP = f"{_MONO};display:inline-block;margin:4px 4px 0 0;padding:0 7px;border-radius:10px"
_PENDING = f"{_CHIP};{_MUTED};border:1px dashed rgba(128,128,128,.7)"


def card_html(
    page: Page,
    title: str | None,
    authors: list[str],
    date: dt.date | None,
    publisher: str | None,
    computed: Mapping[str, Any],
) -> str:
    """The headline and byline, the values in `computed`, and the names of the other fields."""
    site = publisher or host_of(page.address)
    byline = " · ".join(shown(part, 120) for part in (authors, date, site) if part)
    names = [name for name in DATA_FIELDS if name not in _IN_HEADER]
    rows = [
        _row([(name, _TERSE), (_summary(name, computed[name]), _WRAPPED)])
        for name in names
        if name in computed
    ]
    pending = [_text("span", _PENDING, name) for name in names if name not in computed]
    parts = [
        _text(
            "div", f"font-size:1.35em;font-weight:600;{_WRAPPED}", shown(title, 200) or "No title"
        ),
        byline and _text("div", "margin-top:2px", byline),
        page.address and _text("div", f"{_MONO};{_MUTED};{_WRAPPED}", shown(page.address, 120)),
        rows and _label("Computed") + _element("table", _TABLE, "".join(rows)),
        pending and _label("Not computed yet") + " ".join(pending),
    ]
    return _frame("".join(part for part in parts if isinstance(part, str)))


def explanation_html(explanation: Explanation) -> str:
    """A table of the candidates; for `text`, the page's blocks shaded by their fate."""
    candidates = explanation.candidates
    if explanation.field == "text" and candidates:
        winner, *candidates = candidates
        count = sum(block.note == "kept" for block in candidates)
        summary = f"{count} of {len(candidates)} blocks kept by {winner.source}"
        summary += f", in {winner.snippet}" if winner.snippet else ""
        header = ["", "score", "element", "block"]
        rows = list(map(_block_row, candidates[:MOST_ROWS]))
    else:
        summary = shown(explanation.value, 200) or "nothing found"
        header = ["", "score", "value", "source", "note", "snippet"]
        rows = [
            _candidate_row(candidate, is_winner(explanation, rank))
            for rank, candidate in enumerate(candidates[:MOST_ROWS])
        ]
    parts = [_text("code", "font-weight:600", explanation.field), " ", _text("span", "", summary)]
    if rows:
        head = _row([(name, "font-weight:600;border-top:none") for name in header], tag="th")
        table = _element("table", _TABLE, head + "".join(rows))
        parts.append(_element("div", "max-height:40em;overflow:auto", table))
    if len(candidates) > MOST_ROWS:
        parts.append(_label(f"{len(candidates) - MOST_ROWS:,} more in .candidates"))
    return _frame("".join(parts))


def _candidate_row(candidate: Candidate, wins: bool) -> str:
    cells = [
        ("✓" if wins else "", _TERSE),
        (f"{candidate.score:.2f}", _TERSE),
        (shown(candidate.value, 120), f"{_WRAPPED};min-width:7em"),
        (shown(candidate.source), ""),
        (shown(candidate.note, 120), ""),
        (shown(candidate.snippet, 160), f"{_MONO};{_MUTED};{_WRAPPED}"),
    ]
    return _row(cells, _GREEN.format(0.2 * wins))


def _block_row(block: Candidate) -> str:
    is_kept = block.note == "kept"
    fading = "" if is_kept else _MUTED
    cells = [
        (shown(block.note, 30), f"{_TERSE};{fading}"),
        (f"{block.score:.2f}", f"{_TERSE};{fading}"),
        (shown(block.source, 28), f"{_TERSE};{fading}"),
        (shown(block.value, 240), f"{_WRAPPED};{fading}"),
    ]
    return _row(cells, _GREEN.format(0.2 * is_kept))


def _summary(name: str, value: Any) -> str:
    if name in _RECORD_LISTS:
        return f"{len(value)} found" if value else "none"
    if isinstance(value, float):
        return f"{value:.2f}"
    return shown(value, 160) or "none"


def _row(cells: list[tuple[str, str]], colour: str = "transparent", tag: str = "td") -> str:
    content = "".join(_text(tag, f"{_CELL};{style}", text) for text, style in cells)
    return _element("tr", f"background:{colour}", content)


def _label(text: str) -> str:
    return _text("div", f"{_MUTED};margin-top:12px;font-size:.85em;font-weight:600", text)


def _frame(content: str) -> str:
    # The classes keep MathJax, old and new, from typesetting what lies between two prices.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{_FRAME}">{content}</div>'


def _text(tag: str, style: str, text: str) -> str:
    """The only way in for a page's text."""
    return _element(tag, style, escape(text))


def _element(tag: str, style: str, markup: str) -> str:
    return f'<{tag} style="{style}">{markup}</{tag}>'
