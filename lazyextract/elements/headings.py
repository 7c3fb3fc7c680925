"""Recognises headings, and finds the id by which a page's own links reach one."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from ..page.blocks import Box
from ..page.roles import HEADINGS
from ..source.nodes import Nodes

_MOST_BLOCKS = 2  # A heading that holds more blocks was never closed.
_NEAR = 3  # This many wrappers around a heading, or empty elements before it, may carry its id.
_MOST_CHILDREN = 12
_USABLE = re.compile(r"[^\x00-\x1f\x7f-\x9f]{1,200}")


def meant_tag(box: Box) -> str:
    """Return the box's tag, or a tag such as "h2" if the box has `role="heading"`."""
    nodes = box.scan.nodes
    if (
        "heading" in box.labels
        and box.tag not in HEADINGS
        and nodes.get(box.node, "role") == "heading"
    ):
        tag = f"h{nodes.get(box.node, 'aria-level')}"
        return tag if tag in HEADINGS else "h2"
    return box.tag


def is_unclosed(heading: Box | None) -> bool:
    return heading is not None and heading.end - heading.start > _MOST_BLOCKS


def heading_anchor(heading: Box) -> str | None:
    """Return the id that the heading's permalink names, or else the nearest id."""
    nodes = heading.scan.nodes
    ids = (
        nodes.get(node, "id") or (nodes.get(node, "name") if nodes.tags[node] == "a" else "")
        for node in _carriers(nodes, heading.node)
    )
    names = list(filter(_USABLE.fullmatch, ids))
    links = nodes.find(("a",), heading.node)[:_MOST_CHILDREN]
    linked = (unquote(nodes.get(link, "href").partition("#")[2]) for link in links)
    return next((name for name in (*linked, *names) if name in names), None)


def _carriers(nodes: Nodes, heading: int) -> Iterator[int]:
    """Yield the nodes that may carry the heading's id.

    These are the heading, the elements in it, and the elements that begin at the same place on the
    page.
    """
    tags, node = nodes.tags, heading
    for inner in range(heading, nodes.ends[heading])[:_MOST_CHILDREN]:
        family = (inner, nodes.parents[inner], *nodes.children(inner))
        if inner == heading or all(tags[each] != "sup" for each in family):  # Skip footnote marks.
            yield inner
    while node and (parent := nodes.parents[node]) >= 0:
        for _ in range(_NEAR):
            if (node := nodes.previous(node)) < 0:
                break
            if not _is_blank(nodes, node):
                return
            yield from nodes.find(("a",), node)[:1]
            if nodes.is_leaf(node) and tags[node] in ("span", "div"):
                yield node
        if node >= 0 or nodes.text(parent).strip() or tags[parent] in ("body", "main"):
            return
        # A wrapper with several headings of this level has an id that belongs to none of them.
        if tags[heading] != "div" and len(nodes.find((tags[heading],), parent)) > 1:
            return
        yield (node := parent)
        if parent == nodes.ancestors(heading, _NEAR)[-1]:
            return


def _is_blank(nodes: Nodes, node: int) -> bool:
    if nodes.ends[node] - node > _NEAR or nodes.first(("img", "iframe", "video"), node) >= 0:
        return False
    return not ("".join(nodes.texts(node)) + nodes.tail(node)).strip()
