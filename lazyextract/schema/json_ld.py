"""The page's JSON-LD, as plain data that is safe to copy, pickle and write out as JSON."""

import math
import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from ..source.tree import Element

if TYPE_CHECKING:
    from json import JSONDecoder

DEEPEST = 64  # levels; real data has about ten, and copying hundreds would overflow the stack
_SURROGATE_ESCAPE = r"\\\\|\\u[dD][89abAB]HH\\u[dD][c-fC-F]HH|(\\u[dD][89a-fA-F]HH)".replace(
    "H", "[0-9a-fA-F]"
)


def read_json_ld(scripts: Iterable[Element]) -> list[dict[str, Any]]:
    """Every top-level object, with arrays and `@graph` flattened."""
    found = []
    for script in scripts:
        if "ld+json" not in script.get("type", "").lower():
            continue
        pending = [load(script.text or "")]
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


def load(text: str) -> Any:
    """The value of a script, repaired if need be; None if it is nested too deep."""
    if '"' not in text and "&" in text:  # escaped as if it were the page's text
        from html import unescape

        text = unescape(text)
    if "\\ud" in text or "\\uD" in text:
        text = re.sub(_SURROGATE_ESCAPE, lambda escape: "\ufffd" if escape[1] else escape[0], text)
    try:
        value = _decoder().decode(text)
    except RecursionError:
        return None
    except ValueError:
        from .json_repair import salvage

        value = salvage(text, _decoder())
    could_be_deep = text.count("{") + text.count("[") >= DEEPEST - 1
    return None if could_be_deep and _is_too_deep(value) else value


def _finite(number: str) -> float | None:
    return value if math.isfinite(value := float(number)) else None


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST):
        level = [
            child
            for parent in level
            if isinstance(parent, (dict, list))
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if not isinstance(child, str)
        ]
        if not level:
            return False
    return True


@cache
def _decoder() -> "JSONDecoder":
    from json import JSONDecoder  # a title seldom needs it

    return JSONDecoder(strict=False, parse_float=_finite, parse_constant=_finite)
