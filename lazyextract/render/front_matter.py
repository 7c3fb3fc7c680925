"""Writes a page's metadata as the YAML front matter of a Markdown file."""

import json
import re
from collections.abc import Mapping
from datetime import date
from typing import Any

# `json.dumps` leaves these characters unescaped, but YAML forbids them or reads them as line
# breaks.
_NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
# A Markdown reader that does not know front matter shows it as text, so tags and links in it are
# escaped too.
_MARKUP = re.compile(r"<(?=\S)|(?<=\])\(")


def front_matter(record: Mapping[str, Any], *, iso_dates: bool = True) -> str:
    """Return the fields that have a value, between two `---` lines and before a blank line.

    Dates are left unquoted, so that YAML reads them as dates, but only if they are in ISO 8601.

    >>> front_matter({"title": "Ferry: back", "author": ["Ada Reed"], "date": None})
    '---\\ntitle: "Ferry: back"\\nauthor: ["Ada Reed"]\\n---\\n\\n'
    """
    lines = [
        f"{name}: {value if iso_dates and _is_day(name, value) else _yaml(value)}\n"
        for name, value in record.items()
        if value not in (None, "", [])
    ]
    return f"---\n{''.join(lines)}---\n\n"


def _is_day(name: str, value: Any) -> bool:
    try:
        return name.endswith("date") and date.fromisoformat(value).isoformat() == value
    except (TypeError, ValueError):
        return False


def _yaml(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)  # JSON is valid YAML.
    for pattern in (_NOT_YAML, _MARKUP):
        text = pattern.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return text
