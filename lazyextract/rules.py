"""Site rules: selectors that say where a site keeps a field."""

from __future__ import annotations

import re
from dataclasses import dataclass
from os import PathLike, fspath
from os.path import expanduser
from typing import Any, Self

from .errors import RulesError
from .lazy import lazy
from .names import METADATA_FIELDS
from .page.css import check, select
from .page.shown import shown_text
from .page.tree import Element, tidy

_ELEMENT_KEYS = ("content", "remove")
_KEYS = (*METADATA_FIELDS, *_ELEMENT_KEYS)
_VALUE_ATTRIBUTES = {"meta": "content", "link": "href", "img": "src"}  # these hold no text
_MOST_LABELS = 127  # that a host name can have
_SUFFIX = r"::(?:text|attr\(\s*+[\"']?([\w:.-]++)[\"']?\s*+\))\Z"
_SITE = r"(?:https?://)?(?:\*?\.)?([\w-]++(?:\.[\w-]++)*+)\.?(?::\d++)?/?"


@dataclass(frozen=True)
class Selector:
    """A CSS selector, and the attribute to read in place of the text."""

    css: str
    attribute: str | None = None

    def elements(self, tree: Element) -> list[Element]:
        return select(tree, self.css)

    def values(self, tree: Element) -> list[str]:
        """What each matching element says, leaving out those that say nothing."""
        return [value for element in self.elements(tree) if (value := tidy(self._read(element)))]

    def _read(self, element: Element) -> str:
        if self.attribute:
            return dict(element.items()).get(self.attribute, "")
        if element.tag in _VALUE_ATTRIBUTES:
            return element.get(_VALUE_ATTRIBUTES[element.tag], "")
        return shown_text(element)

    def __str__(self) -> str:
        return f"{self.css}::attr({self.attribute})" if self.attribute else self.css


@dataclass(frozen=True)
class Rules:
    """The rules of one TOML file, for `Options(rules=Rules.load(path))`."""

    _entries: tuple[tuple[str, str, Selector], ...] = ()
    """Site, key and selector, in the order of the file."""

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read and check a rules file, or raise `RulesError`."""
        try:
            sites = _read_toml(path).items()
            return cls(tuple(entry for site, table in sites for entry in _entries(site, table)))
        except OSError as error:
            raise RulesError(f"{fspath(path)}: {error.strerror or error}") from error
        except (ValueError, RecursionError) as error:
            raise RulesError(f"{fspath(path)}: {error}") from error

    def selectors(self, host: str | None, key: str) -> tuple[Selector, ...]:
        """The selectors for `key` on this host, the most specific site's first."""
        labels = _ascii_host(host or "").split(".")[-_MOST_LABELS:]
        sites = [*(".".join(labels[start:]) for start in range(len(labels))), "*"]
        return tuple(selector for site in sites for selector in self._index.get((site, key), ()))

    @lazy
    def _index(self) -> dict[tuple[str, str], list[Selector]]:
        index: dict[tuple[str, str], list[Selector]] = {}
        for site, key, selector in self._entries:
            index.setdefault((site, key), []).append(selector)
        return index


def _read_toml(path: str | PathLike[str]) -> dict[str, Any]:
    import tomllib

    with open(expanduser(path), "rb") as file:
        data = file.read()
    # Windows editors write a byte-order mark, and PowerShell writes UTF-16.
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    try:
        text = data.decode(encoding)
        # Text copied from a web page or a word processor has no-break spaces.
        return tomllib.loads(re.sub("\r\n?", "\n", text).replace("\xa0", " "))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not UTF-8; save the file as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        hint = "; use straight quotes, not curly ones" if re.search("[“”‘’„]", text) else ""
        raise ValueError(f"not valid TOML: {error}{hint}") from error


def _entries(site: str, table: object) -> list[tuple[str, str, Selector]]:
    if not isinstance(table, dict):
        raise ValueError(f'key {site!r} belongs under a site, such as ["example.com"] or ["*"]')
    entries = []
    for key, value in table.items():
        if isinstance(value, dict) and key not in _KEYS:  # TOML nests an unquoted [example.com]
            entries += _entries(f"{site}.{key}", value)
            continue
        host = _host(site)
        try:
            entries += [(host, key, selector) for selector in _selectors(key, value)]
        except ValueError as error:
            raise ValueError(f"site {site!r}, key {key!r}: {error}") from error
    return entries


def _host(site: str) -> str:
    if site == "*":
        return site
    if not (match := re.fullmatch(_SITE, site.strip().lower())):
        raise ValueError(f'site {site!r} must be a host, such as "example.com", or "*"')
    return _ascii_host(match[1])


def _ascii_host(host: str) -> str:
    host = host.lower().rstrip(".")
    try:
        return host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return host


def _selectors(key: str, value: object) -> list[Selector]:
    if key not in _KEYS:
        raise ValueError(f"unknown key; the keys are {', '.join(_KEYS)}")
    selectors = []
    for text in value if isinstance(value, list) else [value]:
        if not isinstance(text, str):
            raise ValueError(f"expected a selector in quotes, or a list of them, not {text!r}")
        css, attribute = text.strip(), None
        if suffix := re.search(_SUFFIX, css):
            if key in _ELEMENT_KEYS:
                raise ValueError(f"this key selects elements, so leave out {suffix[0]}")
            css, attribute = css[: suffix.start()], suffix[1] and suffix[1].lower()
        check(css)
        selectors.append(Selector(css, attribute))
    return selectors
