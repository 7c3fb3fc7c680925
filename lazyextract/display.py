"""Shows explanations as plain text and as HTML, and draws a Document's card for a notebook.

Styles are inline, since notebooks strip style sheets from untrusted output. Colours are either the
theme's own or translucent, so that they suit light and dark themes. Nothing is loaded from the web.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from html import escape
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from .fields import exported_fields
from .page.page import Page
from .records import Candidate, Entry, Post, TextExplanation
from .urls import host_of

_WIDTH, _SNIPPET_WIDTH = 60, 160  # This many characters of a value, and of a snippet, are shown.
MOST_ROWS = 1000  # An explanation with more rows would slow the notebook down.
_SHORTEST_FOLD = 3  # This many dropped blocks in a row are folded into one line.
_LONGEST_FOLD = 100  # A fold opens to show at most this many blocks.
_LINE_WIDTH = 100  # characters
_IN_HEADER = ("url", "title", "author", "date", "publisher")  # These open a Document's card.

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
_LINE = "1px solid rgba(128,128,128,.35)"
_GREEN = "rgba(46,160,67,{:.2f})"
_AMBER = "rgba(230,160,0,.22)"
_FRAME = f"border:{_LINE};border-radius:8px;padding:14px 18px;max-width:60em;line-height:1.45"
_MUTED = "opacity:.72"
_MONO = "font-family:ui-monospace,Menlo,Consolas,monospace;font-size:.88em"
_TABLE = "border-collapse:collapse;table-layout:auto;width:100%;margin:8px 0 0;color:inherit"
_CELL = f"text-align:left;vertical-align:baseline;padding:3px 8px;border-top:{_LINE};max-width:none"
_TERSE = f"{_MONO};white-space:nowrap;width:1%"
_WRAPPED = "overflow-wrap:anywhere;white-space:normal"
_BLOCK = (
    f"{_WRAPPED};margin:3px 0;padding:2px 8px;border-left:3px solid transparent;overflow:hidden"
)
_KEPT = f"background:{_GREEN.format(0.18)}"
_DROPPED = "opacity:.6"
_DOUBTFUL = f"background:{_AMBER};border-left-color:rgb(230,160,0)"
_REMARK = f"{_MONO};float:right;margin-left:12px;font-weight:400;font-size:.8rem"
_CONTAINER = f"border:{_LINE};border-radius:6px;margin:6px 0;padding:2px 8px 4px"
_SELECTOR = f"{_MONO};{_WRAPPED};color:rgb(66,133,214);user-select:all"
_FOLD = f"{_DROPPED};display:list-item;cursor:pointer;padding:2px 8px;font-size:.9em"
_WARNING = f"margin-top:10px;padding:4px 10px;border-radius:6px;background:{_AMBER}"
_CHIP = f"{_MONO};display:inline-block;margin:4px 4px 0 0;padding:0 7px;border-radius:10px"
_PENDING = f"{_CHIP};{_MUTED};border:1px dashed rgba(128,128,128,.7)"
_TAG_STYLES = {f"h{level}": "font-weight:600" for level in range(2, 7)} | {
    "h1": "font-weight:600;font-size:1.3em",
    "li": "padding-left:24px",
    "pre": _MONO,
}


def explanation_text(field: str, value: object, candidates: Sequence[Candidate]) -> str:
    """Write the value, and then a line for each candidate. The winner has a star."""
    heading = f"{field}: {_one_line(value, 100) or 'nothing found'}"
    if not candidates:
        return heading
    rows: list[tuple[str, ...]] = [("", "score", "value", "source", "note", "snippet")]
    for rank, candidate in enumerate(candidates):
        rows.append(("*" if rank == 0 and _one_line(value) else "", *_cells(candidate)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([heading, *lines])


def _one_line(value: object, width: int = _WIDTH) -> str:
    """Write any field's value on one line of at most `width` characters."""
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value[:width]))
    is_empty = value is None or (isinstance(value, dict) and not value)
    text = "" if is_empty else _CONTROLS.sub("", " ".join(str(value)[: 4 * width].split()))
    return text if len(text) <= width else text[: width - 1] + "…"


def _cells(candidate: Candidate) -> list[str]:
    value, note = _one_line(candidate.value), _one_line(candidate.note)
    snippet = _one_line(candidate.snippet, _SNIPPET_WIDTH)
    return [f"{candidate.score:.2f}", value, _uncut(candidate.source), note, snippet]


def _uncut(selector: str) -> str:
    """Return the selector in full, because it is shown to be copied into a site rule."""
    return _CONTROLS.sub("", selector)


def explanation_html(field: str, value: object, candidates: Sequence[Candidate]) -> str:
    """Draw a table of the candidates, in which the winner is shaded."""
    summary = _one_line(value, 200) or "nothing found"
    header = ["", "score", "value", "source", "note", "snippet"]
    rows = [
        _candidate_row(candidate, rank == 0 and bool(_one_line(value)))
        for rank, candidate in enumerate(candidates[:MOST_ROWS])
    ]
    parts = [_escaped("code", "font-weight:600", field), " ", _escaped("span", "", summary)]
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
        (_one_line(candidate.value, 120), f"{_WRAPPED};min-width:7em"),
        (_uncut(candidate.source), f"{_WRAPPED};min-width:9em"),
        (_one_line(candidate.note, 120), ""),
        (_one_line(candidate.snippet, 160), f"{_MONO};{_MUTED};{_WRAPPED}"),
    ]
    return _row(cells, _GREEN.format(0.2 * wins))


class _Block(NamedTuple):
    candidate: Candidate
    tag: str
    is_kept: bool
    remark: str
    """For a doubtful block, its probability and the threshold; and any reason for its outcome."""
    is_doubtful: bool


class _Part(NamedTuple):
    """One row of the page: a container's label, a block, or a folded run of dropped blocks."""

    depth: int
    blocks: list[_Block]
    selector: str = ""


def _parts(found: TextExplanation) -> Iterator[_Part]:
    blocks = [
        _block(candidate, tag, found.threshold)
        for candidate, tag in zip(found.candidates[1:], found.tags, strict=True)
    ]
    containers = [container for container in found.containers if container[2]]
    edges = sorted({0, len(blocks), *(edge for one in containers for edge in one[:2])})
    for start, end in pairwise(edges):
        around = [one for one in containers if one[0] <= start < one[1]]
        for depth, (first, _, selector) in enumerate(around):
            if first == start:
                yield _Part(depth, [], selector)
        for may_fold, group in groupby(blocks[start:end], _may_fold):
            run = list(group)
            if may_fold and len(run) >= _SHORTEST_FOLD:
                yield _Part(len(around), run)
            else:
                yield from (_Part(len(around), [block]) for block in run)


def _block(candidate: Candidate, tag: str, threshold: float | None) -> _Block:
    """A block is doubtful if it scores near the threshold, or was kept although it is below."""
    is_kept, reason = candidate.note == "kept", candidate.note.partition(": ")[2]
    score, remarks = candidate.score, [reason]
    is_doubtful = False
    if threshold is not None and reason != "headline":
        is_doubtful = score < (1 + 2 * threshold) / 3 if is_kept else score >= threshold / 2
        if is_doubtful:
            remarks.insert(0, f"{score:.2f} {'<' if score < threshold else '≥'} {threshold:.2f}")
        if is_kept and score < threshold:
            remarks.append("kept with the blocks around it")
    return _Block(candidate, tag, is_kept, ", ".join(filter(None, remarks)), is_doubtful)


def _may_fold(block: _Block) -> bool:
    return not (block.is_kept or block.is_doubtful or block.remark == "headline")


def _summary(found: TextExplanation) -> str:
    winner = found.candidates[0]
    parts = [f"chosen by {winner.source}", winner.note, f"confidence {winner.score:.2f}"]
    parts += [] if found.threshold is None else [f"threshold {found.threshold:.2f}"]
    return _uncut("; ".join(parts))


def _fold_label(run: list[_Block]) -> str:
    """The longest block is shown, since it is the likeliest to have been dropped by mistake."""
    longest = max((block.candidate.value for block in run), key=len)
    return f"{len(run)} dropped blocks, such as “{_one_line(longest)}”"


def page_text(found: TextExplanation) -> str:
    """Write the page with a line for each block, indented below the selector of its container."""
    lines = [f"text: {_summary(found)}"]
    if container := found.candidates[0].snippet:
        lines.append(f"the kept blocks are in {container}")
    lines += ["+ kept   - dropped   ? doubtful, with its probability beside the threshold", ""]
    for depth, blocks, selector in _parts(found):
        if len(blocks) == 1:
            [block] = blocks
            mark = ("+" if block.is_kept else "-") + ("?" if block.is_doubtful else " ")
            remark = f"[{block.remark}] " if block.remark else ""
            text = remark + _one_line(
                block.candidate.value, _LINE_WIDTH - 3 - len(remark) - 2 * depth
            )
        else:
            mark, text = ("- ", f"({_fold_label(blocks)})") if blocks else ("  ", f"┌ {selector}")
        lines.append(f"{mark} {'│ ' * depth}{text}")
    return "\n".join(lines)


def page_html(found: TextExplanation) -> str:
    """Draw the page with its kept blocks highlighted, inside frames for its large containers."""
    rows, opened, room = [], 0, MOST_ROWS
    for depth, blocks, selector in _parts(found):
        if room <= 0:
            rows.append(_label("The rest of the page is in .candidates"))
            break
        rows.append("</div>" * (opened - depth))
        opened = depth + bool(selector)
        drawn = "".join(map(_block_html, blocks[:_LONGEST_FOLD]))
        if len(blocks) > _LONGEST_FOLD:
            drawn += _label(f"{len(blocks) - _LONGEST_FOLD:,} more in .candidates")
        room -= min(len(blocks), _LONGEST_FOLD)
        if selector:
            drawn = f'<div style="{_CONTAINER}">{_escaped("div", _SELECTOR, selector)}'
        elif len(blocks) > 1:
            label = _escaped("summary", _FOLD, _fold_label(blocks))
            drawn = _element("details", "", label + drawn)
        rows.append(drawn)
    legend = [
        _escaped("span", f"{_BLOCK};{style};font-size:.85em;margin-right:6px", name)
        for name, style in (("kept", _KEPT), ("doubtful", _DOUBTFUL), ("dropped", _DROPPED))
    ]
    return _frame(
        _escaped("code", "font-weight:600", "text")
        + _escaped("span", "", f" {_summary(found)}")
        + _element("div", "margin:8px 0", "".join(legend))
        + _element("div", "max-height:48em;overflow:auto", "".join(rows) + "</div>" * opened)
    )


def _block_html(block: _Block) -> str:
    styles = [_BLOCK, _KEPT if block.is_kept else _DROPPED, _TAG_STYLES.get(block.tag, "")]
    styles += [_DOUBTFUL, _KEPT * block.is_kept, "opacity:1"] if block.is_doubtful else []
    remark = _escaped("span", _REMARK, block.remark) if block.remark else ""
    hint = escape(f"{block.candidate.score:.2f}  {_uncut(block.candidate.source)}")
    text = escape(_one_line(block.candidate.value, 400))
    return f'<div style="{";".join(filter(None, styles))}" title="{hint}">{remark}{text}</div>'


def _row(cells: list[tuple[str, str]], colour: str = "transparent", tag: str = "td") -> str:
    content = "".join(_escaped(tag, f"{_CELL};{style}", text) for text, style in cells)
    return _element("tr", f"background:{colour}", content)


def _label(text: str) -> str:
    return _escaped("div", f"{_MUTED};margin-top:12px;font-size:.85em;font-weight:600", text)


def _frame(content: str) -> str:
    # The classes keep MathJax, old and new, from typesetting what lies between two prices.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{_FRAME}">{content}</div>'


def _escaped(tag: str, style: str, text: str) -> str:
    """Wrap text in an element, and escape it so that text from a page stays text."""
    return _element(tag, style, escape(text))


def _element(tag: str, style: str, markup: str) -> str:
    return f'<{tag} style="{style}">{markup}</{tag}>'


def card_html(doc: Any, page: Page) -> str:
    """Show the headline, the byline, any obstacle, the values read so far and the other fields."""
    from .content.obstacles import may_have_obstacle

    address = page.address
    obstacle = doc.obstacle if "obstacle" in vars(doc) or may_have_obstacle(page) else None
    title, site = _one_line(doc.title, 200) or "No title", doc.publisher or host_of(address)
    byline = " · ".join(_one_line(part, 120) for part in (doc.author, doc.date, site) if part)
    computed = vars(doc).copy()
    names = [name for name in exported_fields(type(doc)) if name not in _IN_HEADER]
    rows = [
        _row([(label, _TERSE), (_card_value(value), _WRAPPED)])
        for name in names
        if name in computed
        for label, value in _card_rows(name, computed[name])
    ]
    pending = [_escaped("span", _PENDING, name) for name in names if name not in computed]
    parts = [
        _escaped("div", f"font-size:1.35em;font-weight:600;{_WRAPPED}", title),
        byline and _escaped("div", "margin-top:2px", byline),
        address and _escaped("div", f"{_MONO};{_MUTED};{_WRAPPED}", _one_line(address, 120)),
        obstacle and _escaped("div", _WARNING, f"The page does not show its content: {obstacle}"),
        rows and _label("Computed") + _element("table", _TABLE, "".join(rows)),
        pending and _label("Not computed yet") + " ".join(pending),
    ]
    return _frame("".join(part for part in parts if isinstance(part, str)))


def _card_rows(name: str, value: Any) -> list[tuple[str, Any]]:
    """Return the rows for a value. A record, such as a product, gets one for each of its facts."""
    if is_dataclass(value) and not isinstance(value, type):
        facts = ((part.name, getattr(value, part.name)) for part in fields(value))
        return [(f"{name}.{key}", fact) for key, fact in facts if fact is not None]
    return [(name, value)]


def _card_value(value: Any) -> str:
    if isinstance(value, list) and value and (isinstance(value[0], dict) or is_dataclass(value[0])):
        shown = value[:3] if isinstance(value[0], Entry | Post) else []
        names = [one.title if isinstance(one, Entry) else one.text for one in shown]
        return _one_line(f"{len(value)} found" + (": " if names else "") + "; ".join(names), 160)
    if isinstance(value, float):
        return f"{value:.2f}"
    return _one_line(value, 160) or "none"
