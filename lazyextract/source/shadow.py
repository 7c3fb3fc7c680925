"""Move the content of declarative shadow roots to where a browser shows it.

This is done at the end of parsing, and is the only step that moves elements in the tree.
"""

from itertools import groupby

from lxml import etree

from .nodes import Nodes
from .tree import Element, without_invisible

# These are the standard's attribute, its predecessor, and the one that Chrome writes into MHTML.
_MODE_ATTRIBUTES = ("shadowrootmode", "shadowroot", "shadowmode")
# Only these elements and custom ones can have a shadow root.
_HOSTS = frozenset(
    """article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section
    span""".split()
)

Content = list[Element | str]


def attach_shadow_roots(nodes: Nodes) -> bool:
    """Show each shadow root in its host, with the host's own children in the root's slots.

    Returns whether the tree has changed, in which case `nodes` is out of date.
    """
    templates: dict[int, int] = {}
    for template in nodes.find(("template",)):
        if _is_shadow_root(nodes, template):
            # A host has only one shadow root, so a second one stays a template.
            templates.setdefault(nodes.parents[template], template)
    if not templates:
        return False
    slots: dict[int, list[Element]] = {template: [] for template in templates.values()}
    for slot in nodes.find(("slot",)):
        if (owner := nodes.closest(slot, ("template",))) in slots:
            slots[owner].append(nodes.element(slot))
    # `nodes` must not be read once the tree starts to change.
    root = nodes.root
    shadow_roots = [
        (nodes.element(host), nodes.element(template), slots[template])
        for host, template in templates.items()
    ]
    for host_element, template_element, its_slots in reversed(shadow_roots):
        _attach(host_element, template_element, its_slots)
    # The slots are unwrapped here, because lxml's strip_tags would leave runs of adjacent text
    # nodes, which lxml reads in quadratic time.
    for parent in dict.fromkeys(slot.getparent() for slot in reversed(list(root.iter("slot")))):
        if parent is not None and parent.tag != "slot":
            _fill(parent, _without_slots(_take_content(parent)))
    return True


def _is_shadow_root(nodes: Nodes, template: int) -> bool:
    host = nodes.tags[nodes.parents[template]]
    return (host in _HOSTS or "-" in host) and any(
        nodes.get(template, name).lower() in ("open", "closed") for name in _MODE_ATTRIBUTES
    )


def _attach(host: Element, template: Element, slots: list[Element]) -> None:
    by_slot_name: dict[str, Content] = {}
    for part in _take_content(host):
        if part is not template:
            name = "" if isinstance(part, str) else part.get("slot", "")
            by_slot_name.setdefault(name, []).append(part)
    _fill(host, _take_content(template))
    for slot in slots:
        if content := by_slot_name.pop(slot.get("name", ""), None):
            _take_content(slot)  # The slot's own content is only a fallback.
            _fill(slot, content)
    if by_slot_name:  # No slot shows these children, but they may hold metadata.
        unshown = [part for content in by_slot_name.values() for part in content]
        _fill(etree.SubElement(host, "template"), unshown)


def _without_slots(content: Content) -> Content:
    """Replace each slot by its content."""
    result: Content = []
    pending = content[::-1]
    while pending:
        part = pending.pop()
        if isinstance(part, str) or part.tag != "slot":
            result.append(part)
        else:
            pending += reversed(_take_content(part))
    return result


def _take_content(parent: Element) -> Content:
    """Empty the element, and return its children and the text between them."""
    parts: list[Element | str | None] = [parent.text]
    parent.text = None
    for child in list(parent):
        parts += child, child.tail
        child.tail = None
        parent.remove(child)
    return [part for part in parts if part is not None]


def _fill(parent: Element, content: Content) -> None:
    """Put the content into an empty element."""
    for is_text, run in groupby(content, lambda part: isinstance(part, str)):
        if not is_text:
            parent.extend(part for part in run if not isinstance(part, str))
            continue
        text = without_invisible("".join(map(str, run)))  # lxml refuses control characters.
        if (last := next(reversed(parent), None)) is None:
            parent.text = text
        else:
            last.tail = text
