"""Reads the page's JSON-LD, even if broken, as data that is safe to copy, pickle and write out."""

import math
import re
from functools import cache
from typing import TYPE_CHECKING, Any

from ..source.nodes import Nodes

if TYPE_CHECKING:
    from json import JSONDecoder

# Real data is about ten levels deep. Copying hundreds of levels would overflow the stack.
DEEPEST = 64

# These patterns are seldom needed, so they are compiled at first use.
_SURROGATE_ESCAPE = r"\\\\|\\u[dD][89abAB]HH\\u[dD][c-fC-F]HH|(\\u[dD][89a-fA-F]HH)".replace(
    "H", "[0-9a-fA-F]"
)
# A quote ends a string only if valid JSON can follow it. Any other quote was left unescaped.
_TOKEN = r"""(?xs)
    "(?P<string>(?:[^"\\]++ | \\.? | "(?!
        [ \t]*+(?:[:}\]\r\n] | /[/*] | \Z)
        | [ \t]*+,\s*+(?:["'{}\[\],/\d-] | (?:null|true|false)\b | [@\w]++\s*+: | \Z)
        | \s++"[@\w]++"\s*+:
    ))*+)"?
    | '(?P<quoted>(?:[^'\\]++|\\.?)*+)'?
    | <!\[CDATA\[ | \]\]> | <!-- | --> | //[^\n]*+ | /\*(?:[^*]++|\*(?!/))*+(?:\*/)?
    | (?P<mark>[{}\[\],])
    | (?P<bare>[@\w.+-]++)
"""
_ESCAPE_OR_QUOTE = r"""(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\(')|["\\]"""


def read_json_ld(nodes: Nodes, within: int = 0) -> list[dict[str, Any]]:
    """Every top-level object, with arrays and `@graph` flattened."""
    found = []
    for script in nodes.find(("script",), within):
        if "ld+json" not in nodes.get(script, "type").lower():
            continue
        if nodes.closest(script, ("template",)) >= 0:
            continue  # A template's content is not part of the page.
        pending = [_load(nodes.text(script))]
        while pending:
            item = pending.pop()
            if isinstance(item, list):
                pending.extend(reversed(item))
            elif isinstance(item, dict):
                if "@graph" in item:
                    pending.append(item.pop("@graph"))
                if item.keys() - {"@context", "@id"}:
                    found.append(item)
    return found


def _load(text: str) -> Any:
    """The value of a script, repaired if necessary, or None if it is nested too deep."""
    if '"' not in text and "&" in text:  # The site escaped the JSON as if it were HTML text.
        from html import unescape

        text = unescape(text)
    if "\\ud" in text or "\\uD" in text:
        text = re.sub(_SURROGATE_ESCAPE, lambda escape: "\ufffd" if escape[1] else escape[0], text)
    try:
        value = _decoder().decode(text)
    except RecursionError:
        return None
    except ValueError:
        value = salvage(text)
    could_be_deep = text.count("{") + text.count("[") >= DEEPEST - 1
    return None if could_be_deep and _is_too_deep(value) else value


def salvage(text: str) -> list[Any]:
    """Read the values of broken JSON, which has comments, wrong commas or quotes, or no end.

    >>> salvage('{name: "The "Ada" ferry",} // old')
    [{'name': 'The "Ada" ferry'}]
    """
    values: list[Any] = []
    open_values: list[Any] = [values]
    key = None
    for token in re.finditer(_TOKEN, text):
        kind, parent = token.lastgroup, open_values[-1]
        if kind is None:
            continue
        word = token[kind]
        if kind == "mark" and word in "]},":
            key = None
            if word != "," and parent is not values:
                open_values.pop()
            continue
        if kind == "mark":
            value: Any = {} if word == "{" else []
            open_values.append(value)
        else:
            value = _literal(word) if kind == "bare" else _string(word)
        if isinstance(parent, list):
            parent.append(value)
        elif key is not None:
            parent[key], key = value, None
        elif kind != "mark":
            key = word if kind == "bare" else value
    return values


def _string(inside: str) -> Any:
    escaped = re.sub(_ESCAPE_OR_QUOTE, lambda hit: hit[1] or hit[2] or f"\\{hit[0]}", inside)
    return _decoder().decode(f'"{escaped}"')


def _literal(word: str) -> Any:
    try:
        return _decoder().decode(word)
    except ValueError:
        return None


def _finite(number: str) -> float | None:
    return value if math.isfinite(value := float(number)) else None


def _is_too_deep(value: Any) -> bool:
    level: list[Any] = [[value]]
    for _ in range(DEEPEST):
        level = [
            child.values() if type(child) is dict else child
            for children in level
            for child in children
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True


@cache
def _decoder() -> "JSONDecoder":
    from json import JSONDecoder  # Reading a title seldom needs this import.

    return JSONDecoder(strict=False, parse_float=_finite, parse_constant=_finite)
