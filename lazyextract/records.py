"""The frozen records that a Document hands out."""

from __future__ import annotations

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from lxml import etree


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
class Post:
    """A post of a thread, or a reader's comment under an article."""

    text: str
    markdown: str
    author: str | None = None
    date: datetime.date | None = None
    url: str | None = None
    """The post's permalink, or the page's address with the post's anchor."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One of the things that a listing lists, such as a product, a story or a search result."""

    title: str
    url: str
    summary: str | None = None
    image: str | None = None
    """The address of its picture."""
    date: datetime.date | None = None
    price: Decimal | None = None
    """What a buyer pays now."""
    currency: str | None = None
    """An ISO 4217 code."""


@dataclass(frozen=True, slots=True)
class Product:
    name: str | None = None
    price: Decimal | None = None
    """What a buyer pays now."""
    currency: str | None = None
    """An ISO 4217 code."""
    in_stock: bool | None = None
    sku: str | None = None
    brand: str | None = None


@dataclass(frozen=True, slots=True)
class Recipe:
    name: str | None
    ingredients: list[str]
    steps: list[str]
    minutes: int | None = None
    """The total time of preparation and cooking."""
    servings: str | None = None


@dataclass(frozen=True, slots=True)
class Section:
    """A part of the main content: all that stands under one heading, or a chunk of that."""

    headings: list[str]
    """The headings above it, outermost first, without the page's title."""
    anchor: str | None
    """The id that a link can name after "#" to reach this section."""
    text: str
    markdown: str


@dataclass(frozen=True, slots=True)
class Block:
    """A piece of the main content, and the element that holds it."""

    text: str
    kind: str
    """One of paragraph, heading, list_item, quote, code and table_cell."""
    element: etree._Element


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
        from .display import explanation_text

        return explanation_text(self.field, self.value, self.candidates)

    def _repr_html_(self) -> str:
        from .display import explanation_html

        return explanation_html(self.field, self.value, self.candidates)


@dataclass(frozen=True, slots=True, repr=False)
class TextExplanation(Explanation):
    """The explanation of `text`, which is displayed as the page itself."""

    threshold: float | None
    """The lowest probability at which the model keeps a block. It is None for other methods."""
    tags: list[str]
    """The tag of each block's element."""
    containers: list[tuple[int, int, str]]
    """Each large container, as the range of its blocks and its selector."""

    def __repr__(self) -> str:
        from .display import page_text

        return page_text(self)

    def _repr_html_(self) -> str:
        from .display import page_html

        return page_html(self)
