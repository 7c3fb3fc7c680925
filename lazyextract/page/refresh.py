"""Reads `<meta http-equiv="refresh">`, by which a page sends the browser to another address."""

import re
from typing import NamedTuple

from ..urls import is_web_url
from .page import Page

_CONTENT = re.compile(
    r"""\s*+(\d{1,9}+)[\d.]*+[\s;,]++(?:url\s*+=\s*+)?+(?:'([^']*+)|"([^"]*+)|(.*+))""",
    re.IGNORECASE | re.DOTALL,
)


class Refresh(NamedTuple):
    seconds: int
    address: str


def refresh(page: Page) -> Refresh | None:
    """A page that only reloads itself has none, nor has one that only turns away old browsers."""
    nodes = page.nodes
    for node in nodes.find(("meta",)):
        if nodes.get(node, "http-equiv").strip().lower() != "refresh":
            continue
        found = _CONTENT.match(nodes.get(node, "content"))
        if not found or nodes.closest(node, ("noscript", "template")) >= 0:
            continue
        address = (page.absolute(found[2] or found[3] or found[4]) or "").partition("#")[0]
        is_elsewhere = address and address != (page.url or "").partition("#")[0]
        can_be_opened = is_web_url(address) or not page.base_url
        return Refresh(int(found[1]), address) if is_elsewhere and can_be_opened else None
    return None
