"""The frozen records that a Document hands out."""

from __future__ import annotations

import datetime
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .page.tree import Element


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    href: str


@dataclass(frozen=True, slots=True)
class Image:
    src: str
    alt: str | None = None
    caption: str | None = None
    width: int | None = None
    height: int | None = None


@dataclass(frozen=True, slots=True)
class Video:
    src: str
    width: int | None = None
    height: int | None = None


@dataclass(frozen=True, slots=True)
class Comment:
    text: str
    author: str | None = None
    date: datetime.date | None = None


@dataclass(frozen=True, slots=True)
class Block:
    """A piece of the main content, and the element that holds it."""

    text: str
    kind: str
    """One of paragraph, heading, list_item, quote, code and table_cell."""
    element: Element


@dataclass(frozen=True, slots=True)
class Candidate:
    """A value that a field could take: where it stood, how it scored, and why it won or lost."""

    value: Any
    source: str
    snippet: str = ""
    score: float = 0.0
    note: str = ""


@dataclass(frozen=True, slots=True, repr=False)
class Explanation:
    """A field's value and all its candidates, the winner first."""

    field: str
    value: Any
    candidates: list[Candidate]

    def __repr__(self) -> str:
        from .render.explanation import explanation_text

        return explanation_text(self)

    def _repr_html_(self) -> str:
        from .render.notebook import explanation_html

        return explanation_html(self)
