"""Declarative shadow roots, put where a browser shows them. This is the last step of parsing."""

from itertools import groupby

from lxml import etree

from .tree import Element, without_invisible

# The standard's name, its predecessor, and the one in Chrome's MHTML.
_MODES = ("shadowrootmode", "shadowroot", "shadowmode")

Node = Element | str


def is_shadow_root(template: Element) -> bool:
    return any(template.get(name, "").lower() in ("open", "closed") for name in _MODES)


def attach_shadow_roots(root: Element) -> None:
    """Each host shows its shadow root, with the host's own children in the root's slots."""
    slots: dict[Element, list[Element]] = {
        template: [] for template in root.iter("template") if is_shadow_root(template)
    }
    for slot in root.iter("slot"):
        if (owner := next(slot.iterancestors("template"), None)) in slots:
            slots[owner].append(slot)
    hosts: dict[Element | None, Element] = {}
    for template in slots:
        hosts.setdefault(template.getparent(), template)  # a second one stays a template
    for host, template in reversed(hosts.items()):
        if host is not None:
            _attach(host, template, slots[template])
    etree.strip_tags(root, "slot")


def _attach(host: Element, template: Element, slots: list[Element]) -> None:
    assigned: dict[str, list[Node]] = {}
    for node in _taken_from(host):
        if node is not template:
            assigned.setdefault("" if isinstance(node, str) else node.get("slot", ""), []).append(
                node
            )
    _fill(host, _taken_from(template))
    for slot in slots:
        if nodes := assigned.pop(slot.get("name", ""), None):
            _taken_from(slot)  # its fallback
            _fill(slot, nodes)
    if assigned:  # no slot shows these, but they may hold metadata
        _fill(etree.SubElement(host, "template"), [n for nodes in assigned.values() for n in nodes])


def _taken_from(parent: Element) -> list[Node]:
    """Empty the element, and give its children and the text between them."""
    nodes: list[Node | None] = [parent.text]
    parent.text = None
    for child in list(parent):
        nodes += child, child.tail
        child.tail = None
        parent.remove(child)
    return [node for node in nodes if node is not None]


def _fill(parent: Element, nodes: list[Node]) -> None:
    for is_text, run in groupby(nodes, lambda node: isinstance(node, str)):
        if not is_text:
            parent.extend(node for node in run if not isinstance(node, str))
            continue
        text = without_invisible("".join(map(str, run)))  # lxml refuses control characters
        if (last := next(reversed(parent), None)) is None:
            parent.text = text
        else:
            last.tail = text
