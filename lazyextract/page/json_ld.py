"""The page's JSON-LD."""

import json
from typing import Any

from .tree import Element


def read_json_ld(tree: Element) -> list[dict[str, Any]]:
    """Every top-level object, with arrays and `@graph` flattened."""
    found = []
    for script in tree.iter("script"):
        if "ld+json" not in script.get("type", "").lower():
            continue
        try:
            pending = [json.loads(script.text or "", strict=False)]
        except (ValueError, RecursionError):
            continue
        while pending:
            item = pending.pop()
            if isinstance(item, list):
                pending.extend(reversed(item))
            elif isinstance(item, dict) and "@graph" in item:
                pending.append(item["@graph"])
            elif isinstance(item, dict):
                found.append(item)
    return found
