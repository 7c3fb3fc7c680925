"""Draws the card that Jupyter shows for a Document."""

from dataclasses import fields, is_dataclass
from typing import Any

from ..content.obstacles import may_have_obstacle
from ..display import (
    AMBER,
    MONO,
    MUTED,
    TABLE,
    TERSE,
    WRAPPED,
    element_html,
    frame_html,
    label_html,
    row_html,
    shown,
    text_html,
)
from ..fields import exported_fields
from ..page.page import Page
from ..urls import host_of

_IN_HEADER = ("url", "title", "author", "date", "publisher")
_CHIP = f"{MONO};display:inline-block;margin:4px 4px 0 0;padding:0 7px;border-radius:10px"
_WARNING = f"margin-top:10px;padding:4px 10px;border-radius:6px;background:{AMBER}"
_PENDING = f"{_CHIP};{MUTED};border:1px dashed rgba(128,128,128,.7)"


def card_html(doc: Any, page: Page) -> str:
    """Show the headline, the byline, any obstacle, the values read so far and the other fields."""
    address = page.address
    obstacle = doc.obstacle if "obstacle" in vars(doc) or may_have_obstacle(page) else None
    title, site = doc.title, doc.publisher or host_of(address)
    byline = " · ".join(shown(part, 120) for part in (doc.author, doc.date, site) if part)
    computed = vars(doc).copy()
    names = [name for name in exported_fields(type(doc)) if name not in _IN_HEADER]
    rows = [
        row_html([(label, TERSE), (_summary(value), WRAPPED)])
        for name in names
        if name in computed
        for label, value in _parts(name, computed[name])
    ]
    pending = [text_html("span", _PENDING, name) for name in names if name not in computed]
    parts = [
        text_html(
            "div", f"font-size:1.35em;font-weight:600;{WRAPPED}", shown(title, 200) or "No title"
        ),
        byline and text_html("div", "margin-top:2px", byline),
        address and text_html("div", f"{MONO};{MUTED};{WRAPPED}", shown(address, 120)),
        obstacle and text_html("div", _WARNING, f"The page does not show its content: {obstacle}"),
        rows and label_html("Computed") + element_html("table", TABLE, "".join(rows)),
        pending and label_html("Not computed yet") + " ".join(pending),
    ]
    return frame_html("".join(part for part in parts if isinstance(part, str)))


def _parts(name: str, value: Any) -> list[tuple[str, Any]]:
    """Return the rows for a value. A record, such as a product, gets one for each of its facts."""
    if is_dataclass(value) and not isinstance(value, type):
        facts = ((part.name, getattr(value, part.name)) for part in fields(value))
        return [(f"{name}.{key}", fact) for key, fact in facts if fact is not None]
    return [(name, value)]


def _summary(value: Any) -> str:
    if isinstance(value, list) and value and (isinstance(value[0], dict) or is_dataclass(value[0])):
        return f"{len(value)} found"
    if isinstance(value, float):
        return f"{value:.2f}"
    return shown(value, 160) or "none"
