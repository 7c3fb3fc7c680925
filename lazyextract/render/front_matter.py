"""A page's metadata as YAML front matter."""

import json
import re
from collections.abc import Mapping
from typing import Any

# JSON leaves these as they are, but YAML forbids them or reads them as line breaks.
_NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
# A Markdown reader that knows no front matter would show it, so it holds no tag or link either.
_MARKUP = re.compile(r"<(?=\S)|(?<=\])\(")
_DAY = re.compile(r"(?:19|2\d)\d\d-\d\d-\d\d")


def front_matter(record: Mapping[str, Any]) -> str:
    """The fields that have a value, between two rules and followed by a blank line.

    >>> front_matter({"title": "Ferry: back", "author": ["Ada Reed"], "date": None})
    '---\\ntitle: "Ferry: back"\\nauthor: ["Ada Reed"]\\n---\\n\\n'
    """
    lines = [
        f"{name}: {_yaml(name, value)}\n"
        for name, value in record.items()
        if value not in (None, "", [])
    ]
    return f"---\n{''.join(lines)}---\n\n"


def _yaml(name: str, value: Any) -> str:
    if name.endswith("date") and _DAY.fullmatch(str(value)):
        return str(value)  # unquoted, so that it is read as a date
    text = json.dumps(value, ensure_ascii=False)  # which is YAML too
    for pattern in (_NOT_YAML, _MARKUP):
        text = pattern.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return text
