"""Site rules: selectors that say where a site keeps a field."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, lru_cache
from itertools import pairwise
from os import PathLike, fspath
from os.path import expanduser
from typing import Any, Self, get_args

from lxml import etree

from .errors import RulesError
from .fields import RULED_FIELDS
from .lazy import lazy

_ELEMENT_KEYS = ("content", "remove")
# These fields are lists. One key selects the element of each item (its box), and further keys, such
# as `entries.price`, select the parts within that element.
_BOX_PARTS = {
    "entries": ("title", "url", "summary", "image", "date", "price", "currency"),
    "posts": ("text", "author", "date", "url"),
}
_PART_KEY = r"(?m)^([ \t]*+)((?:entries|posts)\.[a-z]++)(?=[ \t]*+=)"
_BOX = "box"  # In a table such as `[site.entries]`, this key stands for `entries` itself.
_EXTRA = "extra"
_MOST_LABELS = 127  # A host name has at most this many dot-separated labels.
_SUFFIX = r"::(?:text|attr\(\s*+[\"']?([\w:.-]++)[\"']?\s*+\))\Z"
_SITE = r"(?:https?://)?(?:\*?\.)?([\w-]++(?:\.[\w-]++)*+)\.?(?::\d++)?/?"


@dataclass(frozen=True)
class Rule:
    """A CSS selector, and the attribute to read in place of the text."""

    css: str
    attribute: str | None = None

    def __str__(self) -> str:
        return f"{self.css}::attr({self.attribute})" if self.attribute else self.css


Selector = Rule  # Rules that version 0.1 pickled refer to the class by this name.


@dataclass(frozen=True)
class Rules:
    """Site rules for `Options(rules=...)`, from `Rules.load` or `Rules.from_dict`.

    >>> from lazyextract import Document, Options
    >>> rules = Rules.from_dict({"*": {"extra": {"price": ".price"}}})
    >>> Document("<b class=price>4.50</b>", options=Options(rules=rules)).extra
    {'price': '4.50'}
    """

    _entries: tuple[tuple[str, str, Rule], ...] = ()
    """Site, key and selector, in the order of the file."""

    def __post_init__(self) -> None:
        if not isinstance(self._entries, tuple):
            raise TypeError("make rules with Rules.from_dict(mapping) or Rules.load(path)")

    def __reduce__(self) -> tuple[Any, ...]:
        # The cached `_index` is left out, because another thread may be adding it just now.
        return type(self), (self._entries,)

    @classmethod
    def from_dict(cls, sites: Mapping[str, Any]) -> Self:
        """Make rules from a mapping with the shape of a rules file, or raise `RulesError`."""
        if not isinstance(sites, Mapping):
            raise RulesError(f"expected a mapping of sites to rules, not {type(sites).__name__}")
        try:
            return cls(tuple(entry for site in sites for entry in _entries(site, sites[site])))
        except (ValueError, RecursionError) as error:
            raise RulesError(str(error)) from error

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read and check a rules file, or raise `RulesError`."""
        try:
            return cls.from_dict(_read_toml(path))
        except OSError as error:
            raise RulesError(f"{fspath(path)}: {error.strerror or error}") from error
        except (RulesError, ValueError, RecursionError) as error:
            raise RulesError(f"{fspath(path)}: {error}") from error

    def selectors(self, host: str | None, key: str) -> tuple[Rule, ...]:
        """The selectors for `key` on this host, the most specific site's first."""
        labels = _ascii_host(host or "").split(".")[-_MOST_LABELS:]
        sites = [*(".".join(labels[start:]) for start in range(len(labels))), "*"]
        return tuple(selector for site in sites for selector in self._index.get((site, key), ()))

    def __iter__(self) -> Iterator[tuple[str, str, str]]:
        """Each rule as its site, key and selector."""
        return ((site, key, str(rule)) for site, key, rule in self._entries)

    @lazy
    def extra_names(self) -> tuple[str, ...]:
        """The names in the `extra` tables of all sites."""
        keys = (key.partition(".") for _, key, _ in self._entries)
        return tuple(dict.fromkeys(name for table, _, name in keys if table == _EXTRA))

    @lazy
    def _index(self) -> dict[tuple[str, str], list[Rule]]:
        index: dict[tuple[str, str], list[Rule]] = {}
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
        text = re.sub("\r\n?", "\n", text).replace("\xa0", " ")
        # TOML allows `entries.price` beside `entries` only in quotes, which are easy to forget.
        return tomllib.loads(re.sub(_PART_KEY, r'\1"\2"', text))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not UTF-8; save the file as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        hint = "; use straight quotes, not curly ones" if re.search("[“”‘’„]", text) else ""
        raise ValueError(f"not valid TOML: {error}{hint}") from error


@cache
def _keys() -> tuple[str, ...]:
    """Return the keys that a rule may have. A record has one for each part, as `product.price`."""
    keys = []
    for name, declaration in RULED_FIELDS.items():
        kinds = get_args(declaration.value_type)
        is_record = type(None) in kinds and is_dataclass(kinds[0])
        keys += [f"{name}.{part.name}" for part in fields(kinds[0])] if is_record else [name]
        keys += [f"{name}.{part}" for part in _BOX_PARTS.get(name, ())]
    return (*(f"{key}.NAME" if key == _EXTRA else key for key in keys), *_ELEMENT_KEYS)


def _entries(site: str, table: object) -> Iterator[tuple[str, str, Rule]]:
    if not isinstance(table, Mapping):
        raise ValueError(f'key {site!r} belongs under a site, such as ["example.com"] or ["*"]')
    for key, value in table.items():
        if not isinstance(site, str) or not isinstance(key, str):
            raise ValueError(f"sites and keys are strings, unlike {site!r}, {key!r}")
        if isinstance(value, Mapping):
            # A nested table is either a dotted key, such as `product.price`, or a site's name that
            # lacks its quotes, such as [example.com].
            has_parts = any(known.startswith(f"{key}.") for known in _keys())
            for part, inner in value.items():
                if has_parts and not isinstance(inner, Mapping):
                    yield from _entries(site, {f"{key}.{part}": inner})
                else:
                    yield from _entries(f"{site}.{key}", {part: inner})
            continue
        host = _host(site)
        key = next((name for name in _BOX_PARTS if key == f"{name}.{_BOX}"), key)
        try:
            yield from [(host, key, selector) for selector in _selectors(key, value)]
        except ValueError as error:
            raise ValueError(f"site {site!r}, key {key!r}: {error}") from error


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


def _selectors(key: str, value: object) -> list[Rule]:
    if key not in _keys() and not key.startswith(f"{_EXTRA}."):
        raise ValueError(f"unknown key; the keys are {', '.join(_keys())}")
    selectors = []
    for text in value if isinstance(value, list | tuple) else [value]:
        if not isinstance(text, str):
            raise ValueError(f"expected a selector in quotes, or a list of them, not {text!r}")
        css, attribute = text.strip(), None
        if suffix := re.search(_SUFFIX, css):
            if key in (*_ELEMENT_KEYS, *_BOX_PARTS, "posts.text"):
                raise ValueError(f"this key selects elements, so leave out {suffix[0]}")
            css, attribute = css[: suffix.start()], suffix[1] and suffix[1].lower()
        xpaths(css)
        selectors.append(Rule(css, attribute))
    return selectors


@lru_cache(maxsize=1024)
def xpaths(css: str) -> tuple[str, ...]:
    """Translate each comma-separated part of a selector to XPath, or raise `ValueError`."""
    import cssselect

    translator = cssselect.HTMLTranslator()
    try:
        paths = tuple(
            translator.selector_to_xpath(part, translate_pseudo_elements=True)
            for part in cssselect.parse(css)
        )
        if _has_namespace(css):
            raise ValueError("HTML has no namespaces")
        for path in paths:
            etree.Element("html").xpath(path)  # Only libxml2 notices some faults.
    except (cssselect.SelectorError, etree.XPathError, ValueError, RecursionError) as error:
        raise ValueError(f"bad selector {css!r}: {error}") from error
    return paths


def _has_namespace(css: str) -> bool:
    """Whether a selector has a namespace, which libxml2 would refuse only on some pages."""
    from cssselect.parser import tokenize

    return any(
        token == ("DELIM", "|") and following != ("DELIM", "=")
        for token, following in pairwise(tokenize(css))
    )
