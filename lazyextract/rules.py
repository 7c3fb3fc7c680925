"""Site rules: selectors that say where a site keeps a field."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .page.tree import Element


@dataclass(frozen=True)
class Selector:
    css: str

    def elements(self, tree: Element) -> list[Element]:
        return tree.cssselect(self.css)

    def values(self, tree: Element) -> list[str]:
        return ["".join(element.itertext()) for element in self.elements(tree)]

    def __str__(self) -> str:
        return self.css


@dataclass(frozen=True)
class Rules:
    sites: dict[str, dict[str, tuple[Selector, ...]]] = field(default_factory=dict)

    def selectors(self, host: str | None, key: str) -> tuple[Selector, ...]:
        """The selectors for `key` on this host, the most specific site's first."""
        return self.sites.get(host or "*", {}).get(key, ())
