"""Pages that stand in for the one that was asked for: errors, login walls and empty shells.

Each needs a sign, and so little text that the page cannot be an article about the same thing.
"""

import re
from collections import Counter

from ...page import vocabulary as kind
from ...page.blocks import TextBlock, page_layout
from ...page.languages import pattern, phrases
from ...page.page import Page
from ...page.regions import HIDDEN, region
from ...page.roles import HEADINGS
from ...schema.items import JSON_LD, of_type
from ..declared_body import declared_body
from ..posts import find_discussion
from ..posts.parts import SENTENCE, around, has_date, length, prose_length
from .measures import has_price

ERROR, LOGIN, SHELL = "an error page", "a login wall", "an empty shell"
# Characters of text: in the box that has most, and in all. More is a page in its own right.
_LONGEST_MESSAGE, _MOST_TEXT = 500, 2000
_LONGEST_NOTICE = 300  # in all, where the sign is a weak one
_LONGEST_TITLE = 100
_FEW_LINES = 12
_SITE = kind.MENU | kind.FOOTER | kind.MASTHEAD | kind.LOGO | kind.CONSENT | kind.LEGAL | HIDDEN
_SITE |= kind.SIDEBAR | kind.RELATED | kind.TEASER | kind.APPEAL | kind.DIALOG
_STATUS = re.compile(r"(?<![\w.,])(?:40[134]|50[234])(?![\w%]|[.,]\d)|^\W*+(?:410|429|500)\W*+$")
_ERROR_NAME = re.compile(r"404|not.?found|error|captcha|challenge", re.IGNORECASE)


def why_no_content(page: Page) -> str | None:
    title = (page.tree.findtext(".//title") or "")[:_LONGEST_TITLE].lower()
    if page.options.head_only:
        return None if _is_declared(page) or "description" in page.meta else _by_title(title)
    blocks = page_layout(page).blocks
    by_parent: Counter[object] = Counter()
    own = []
    for block in blocks:
        if block.box.tag == "h1" or not region(page, block.box.node).kinds & _SITE:
            own.append(block)
            by_parent[block.box.parent] += size if (size := prose_length(block)) > SENTENCE else 0
            if by_parent[block.box.parent] > _LONGEST_MESSAGE:
                return None
    if by_parent.total() > _MOST_TEXT or find_discussion(page).posts or _is_declared(page):
        return None
    headings = [block.text[:_LONGEST_TITLE].lower() for block in own if block.box.tag in HEADINGS]
    is_offer = any(map(has_price, own[: 2 * _FEW_LINES]))
    if not is_offer and (reason := _by_signs(page, [title, *headings[:2]], own)):
        return reason
    return SHELL if _is_shell(page, blocks, own) else None


def _is_declared(page: Page) -> bool:
    return any(of_type(page, "Article", "Product", "HowTo", "QAPage", syntaxes=JSON_LD))


def _by_title(title: str) -> str | None:
    if _STATUS.search(title) or pattern("error").search(title):
        return ERROR
    return LOGIN if pattern("log in").match(title) else None


def _by_signs(page: Page, titles: list[str], own: list[TextBlock]) -> str | None:
    """A status code, a password field and a way home tell in any language; phrases help."""
    said = sum(prose_length(block) for block in own if block.box.tag not in HEADINGS)
    is_dated = any(has_date(block.text[:SENTENCE]) for block in own[:_FEW_LINES])
    has_code = any(block.box.tag == "pre" for block in own)
    if any(map(_STATUS.search, titles)) and not (has_code or (is_dated and said > _LONGEST_NOTICE)):
        return ERROR
    if said > _LONGEST_MESSAGE + _LONGEST_NOTICE or has_code:
        return None
    is_brief = len(own) <= 2 * _FEW_LINES
    if is_brief and _asks_for_password(page):
        return LOGIN
    if not is_dated and (reason := next(filter(None, map(_by_title, titles)), None)):
        return reason
    if is_dated or said > _LONGEST_NOTICE or len(own) > _FEW_LINES:
        return None
    text = " ".join(block.text for block in own).lower()
    names = " ".join(f"{b.classes} {b.labels}" for block in own for b in around(block.box))
    if _STATUS.search(text) or pattern("error").search(text) or _ERROR_NAME.search(names):
        return ERROR
    sentences = " ".join(block.text for block in own if prose_length(block) > SENTENCE // 3)
    if pattern("log in").search(sentences.lower()):
        return LOGIN
    return ERROR if own and _leads_home(own[-1]) else None


def _asks_for_password(page: Page) -> bool:
    """In the page itself, and not in the corner where a site lets its members log in."""
    fields = (
        n for n in page.nodes.find(("input",)) if page.nodes.get(n, "type").lower() == "password"
    )
    corner = kind.HEADER | kind.MENU | kind.SIDEBAR | kind.FOOTER | HIDDEN
    return any(not region(page, field).kinds & corner for field in fields)


def _leads_home(block: TextBlock) -> bool:
    links = [link.get("href") for link in block.box.element.iter("a")] if block.link_length else []
    return links == ["/"] and block.text.lower() not in phrases("home")


def _is_shell(page: Page, blocks: list[TextBlock], own: list[TextBlock]) -> bool:
    """Nothing to read but "Loading" or a call for JavaScript, which is so spelled everywhere."""
    if sum(map(prose_length, blocks)) > _MOST_TEXT:
        return False
    shown = [
        block
        for block in own
        if "javascript" not in block.text.lower()
        and not any(box.tag in ("noscript", "header") for box in around(block.box))
    ]
    is_blank = not blocks or (
        len(shown) < 3
        and sum(length(block.text) for block in shown) < SENTENCE // 2
        and page.tree.find(".//script") is not None
    )
    return is_blank and not declared_body(page, [])
