"""Reading JSON that a template got slightly wrong."""

import json
import re
from typing import Any

# A quote ends a string only where JSON could go on from there; any other was left unescaped.
_TOKEN = re.compile(
    r"""
    "(?P<string>(?:[^"\\]++ | \\.? | "(?!
        [ \t]*+(?:[:}\]\r\n] | /[/*] | \Z)
        | [ \t]*+,\s*+(?:["'{}\[\],/\d-] | (?:null|true|false)\b | [@\w]++\s*+: | \Z)
        | \s++"[@\w]++"\s*+:
    ))*+)"?
    | '(?P<quoted>(?:[^'\\]++|\\.?)*+)'?
    | <!\[CDATA\[ | \]\]> | <!-- | --> | //[^\n]*+ | /\*(?:[^*]++|\*(?!/))*+(?:\*/)?
    | (?P<mark>[{}\[\],])
    | (?P<bare>[@\w.+-]++)
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE_OR_QUOTE = re.compile(r"""(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\(')|["\\]""")


def salvage(text: str, decoder: json.JSONDecoder) -> list[Any]:
    """The values in `text`, despite comments, wrong commas and quotes, or a missing end.

    >>> salvage('{name: "The "Ada" ferry",} // old', json.JSONDecoder())
    [{'name': 'The "Ada" ferry'}]
    """
    values: list[Any] = []
    open_values: list[Any] = [values]
    key = None
    for token in _TOKEN.finditer(text):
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
            value = _literal(word, decoder) if kind == "bare" else _string(word, decoder)
        if isinstance(parent, list):
            parent.append(value)
        elif key is not None:
            parent[key], key = value, None
        elif kind != "mark":
            key = word if kind == "bare" else value
    return values


def _string(inside: str, decoder: json.JSONDecoder) -> Any:
    escaped = _ESCAPE_OR_QUOTE.sub(lambda found: found[1] or found[2] or f"\\{found[0]}", inside)
    return decoder.decode(f'"{escaped}"')


def _literal(word: str, decoder: json.JSONDecoder) -> Any:
    try:
        return decoder.decode(word)
    except ValueError:
        return None
