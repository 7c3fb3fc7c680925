"""Writes the content as clean, semantic HTML."""

import re
from html import escape, unescape

import nh3

from ..elements.headings import heading_anchor
from ..page.page import Page
from ..page.roles import HEADINGS
from .nodes import Child, Node, is_bulk
from .structure import content_tree

_LEAVES = HEADINGS | {"p", "dt", "header", "caption", "figcaption"}
_INLINE_TAGS = {"a", "code", "del", "em", "strong", "sub", "sup"}
_VOID = {"br", "hr", "img"}
_COMPACT = {"li", "dd", "td", "th"}  # A lone paragraph in one of these needs no <p>.
_LONE_PARAGRAPHS = (["p"], ["p", "ul"], ["p", "ol"])
_CONTAINERS = {"article", "aside", "blockquote", "dl", "figure", "ol", "table", "tr", "ul"}

ID_PREFIX = "user-content-"  # A bare id would become a global name for scripts.
_HEADING_ID = re.compile(r'(<h[1-6]) id="([^"]*+)"')
_UNSAFE_IN_ID = re.compile(r"[^\w.:-]++")

# The markup is written from scratch, so the sanitiser is a second line of defence.
_CLEANER = nh3.Cleaner(
    tags={
        *_LEAVES,
        *_INLINE_TAGS,
        *_VOID,
        *_COMPACT,
        *_CONTAINERS,
        "input",
        "pre",
        "span",
        "tbody",
    },
    attributes={
        "*": set(),
        "a": {"href"},
        "aside": {"class", "id", "role"},
        "input": {"checked", "disabled", "type"},
        **{heading: {"id"} for heading in HEADINGS},
        "code": {"class"},
        "img": {"src", "alt", "width", "height"},
        "ol": {"start"},
        "li": {"value"},
        "span": {"class"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    url_schemes={"http", "https", "ftp", "mailto", "tel"},
    link_rel=None,
    strip_comments=False,
)
# The sanitiser needs twenty times its input in memory, so long runs of lines are cut out of that
# input. A run of paragraphs or items is cleaned separately, and table rows of bare text need no
# cleaning.
_LONG_RUN = re.compile(
    r"^((?:<(?:p|li)>.*</(?:p|li)>\n){100}|(?:<tr>(?:<td>[^<>]*+</td>)++</tr>\n)++)", re.MULTILINE
)
_LONG_HTML = 200_000  # characters
# This marks where a run was cut out. A page's own text can never become an HTML comment.
_STAND_IN = "<!---->"


def render_html(page: Page, *, links: bool = True, images: bool = True) -> str:
    html = _with_safe_ids(_blocks(content_tree(page, links, images).nodes))
    parts = _LONG_RUN.split(html) if len(html) > _LONG_HTML else [html]
    parts[1::2] = [run if run.startswith("<tr>") else _CLEANER.clean(run) for run in parts[1::2]]
    parts[::2] = _CLEANER.clean(_STAND_IN.join(parts[::2])).split(_STAND_IN)
    return "".join(parts).replace("\xa0", "&nbsp;")


def _with_safe_ids(html: str) -> str:
    """Make the headings' ids unique, and prefix them so that none hides a name of the host page."""
    seen: set[str] = set()

    def safe(found: re.Match[str]) -> str:
        name = ID_PREFIX + _UNSAFE_IN_ID.sub("-", unescape(found[2]))
        is_new = name not in seen
        seen.add(name)
        return f'{found[1]} id="{name}"' if is_new else found[1]

    return _HEADING_ID.sub(safe, html)


def _blocks(nodes: list[Node]) -> str:
    """Write blocks. A caption outside a figure joins the table after it, or is a paragraph."""
    pieces: list[str] = []
    caption = None
    for node in nodes:
        if node.tag == "table" and caption:
            pieces[-1] = _wrap("table", f"{_inline(caption, 'caption')}\n{_blocks(node.nodes)}")
        elif text := _inline(node, "p") if node.tag == "figcaption" else _block(node):
            pieces.append(text)
        caption = node if node.tag == "figcaption" else None
    return "\n".join(pieces)


def _block(node: Node) -> str:
    if is_bulk(node):
        texts = _escaped(node.text).replace("\t", "</td><td>")
        return f"<tr><td>{texts}</td></tr>"
    if node.tag in HEADINGS:
        anchor = heading_anchor(node.box) if node.box else None
        return _wrap(node.tag, _children(node.children), {"id": anchor} if anchor else {})
    if node.tag == "callout":
        attributes = {"class": f"callout {node.get('kind').lower()}", "role": "note"}
        return _wrap("aside", f"\n{_blocks(node.nodes)}\n", attributes) if node.children else ""
    if node.tag in _LEAVES or node.tag == "hr":
        return _inline(node, node.tag)
    if node.tag == "summary":
        return _wrap("p", _inline(node, "strong"))
    if node.tag == "pre":
        language = node.attributes.get("language")
        attributes = {"class": f"language-{language}"} if language else {}
        return _wrap("pre", _wrap("code", escape(node.text), attributes))
    if node.tag == "figure":
        return _figure(node)
    if node.tag == "note":
        label = node.attributes["label"]
        content = f"{_wrap('sup', label)}\n{_blocks(node.nodes)}"
        return _wrap("aside", content, {"id": f"fn-{label}", "role": "doc-footnote"})
    node = _with_needed_numbers(node) if node.tag == "ol" else node
    blocks = node.nodes
    if node.tag in _COMPACT and [block.tag for block in blocks[:2]] in _LONE_PARAGRAPHS:
        content = _children(blocks[0].children) + _blocks(blocks[1:])
    elif not (content := _blocks(blocks)) and node.tag not in ("td", "th", "tr"):
        return ""
    elif content:
        content = f"\n{content}\n"
    if task := node.get("task"):
        checked = " checked" if task == "x" else ""
        content = f'<input type="checkbox" disabled{checked}> {content}'
    return _wrap(node.tag, content, node.attributes)


def _with_needed_numbers(ordered: Node) -> Node:
    """Copy an ordered list, and keep only the numbers that do not follow from counting."""
    copy, expected = Node("ol"), 1
    for number, item in ordered.numbered():
        added = copy.add(Node("li", item.children, {"task": item.get("task")}))
        if number != expected:
            holder, name = (copy, "start") if len(copy.children) == 1 else (added, "value")
            holder.set(name, str(number))
        expected = number + 1
    return copy


def _figure(node: Node) -> str:
    """Write a figure. Several captions, such as a description and a credit, become one."""
    captions = [_children(part.children) for part in node.nodes if part.tag == "figcaption"]
    parts = [
        _children(part.children) if part.tag == "p" else _block(part)
        for part in node.nodes
        if part.tag != "figcaption"
    ]
    caption = _wrap("figcaption", "<br>".join(captions)) if captions else ""
    return _wrap("figure", "".join(parts) + caption)


def _inline(node: Node, tag: str) -> str:
    if tag == "math":
        opener, closer = (r"\[", r"\]") if node.attributes else (r"\(", r"\)")
        return _wrap("span", opener + escape(node.text) + closer, {"class": "math"})
    if tag == "noteref":
        return _wrap("sup", _wrap("a", node.text, {"href": f"#fn-{node.text}"}))
    if tag == "a":
        href = _escaped(node.href).replace('"', "&quot;")
        return f'<a href="{href}">{_children(node.children)}</a>'
    return _wrap(tag, _children(node.children), node.attributes)


def _children(children: list[Child]) -> str:
    parts = [_escaped(c) if isinstance(c, str) else _inline(c, c.tag) for c in children]
    return "".join(parts)


def _escaped(text: str) -> str:
    return escape(text, False) if "&" in text or "<" in text or ">" in text else text


def _wrap(tag: str, content: str, attributes: dict[str, str] | None = None) -> str:
    listed = ""
    for name, value in attributes.items() if attributes else ():
        listed += f' {name}="{escape(value)}"'
    return f"<{tag}{listed}>" if tag in _VOID else f"<{tag}{listed}>{content}</{tag}>"
