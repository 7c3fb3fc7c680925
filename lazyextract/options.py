"""The settings of an extraction."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from os import PathLike
from typing import Literal, Protocol

from lxml import etree

from .rules import Rules


class Model(Protocol):
    """Stands in for `lazyextract.Model` in annotations, since that class is in a higher layer."""

    def save(self, path: str | PathLike[str]) -> None: ...


CHOICES = {
    "method": ("model", "gravity"),
    "focus": ("balanced", "precision", "recall"),
    "date_search": ("extensive", "fast"),
}

Fallback = Callable[[etree._Element], etree._Element | str | None]


@dataclass(frozen=True, kw_only=True)
class Options:
    """How pages are read. One instance can serve any number of documents.

    >>> Options(focus="precision").include_tables
    True
    """

    method: Literal["model", "gravity"] = "model"
    """What selects the main content: the trained model, or gravity scoring alone."""
    model: Model | str | PathLike[str] | None = None
    """Your own model, or the path of its file, in place of the shipped one."""
    fallback: Literal["gravity"] | Fallback | None = "gravity"
    """What is used if the model finds nothing. A function maps the tree to an element or HTML."""
    focus: Literal["balanced", "precision", "recall"] = "balanced"
    """Whether a doubtful block is dropped (precision) or kept (recall)."""
    include_tables: bool = True
    deduplicate: bool = False
    """Keep only the first of blocks with the same text."""
    date_search: Literal["extensive", "fast"] = "extensive"
    """`fast` reads markup and precise patterns. `extensive` also weighs every date in the text."""
    max_date: date | None = None
    """Dates after this day are ignored. The default is tomorrow."""
    rules: Rules | None = None
    head_only: bool = False
    """Parse, and download, only the page's head. Content properties then raise."""
    max_bytes: int = 64 * 2**20

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
        if self.fallback not in ("gravity", None) and not callable(self.fallback):
            raise ValueError(f"fallback must be 'gravity', None or callable, not {self.fallback!r}")
        if not isinstance(self.max_date, date | None):
            raise TypeError(f"max_date must be a datetime.date, not {self.max_date!r}")
        if not isinstance(self.rules, Rules | None):
            raise TypeError(f"rules must come from Rules.load or from_dict, not {self.rules!r}")
        if self.max_bytes < 1:
            raise ValueError(f"max_bytes must be positive, not {self.max_bytes!r}")


def checked_options(options: object) -> Options:
    if not isinstance(options, Options | None):
        raise TypeError(f"options must be an Options(...), not {options!r}")
    return options or Options()
