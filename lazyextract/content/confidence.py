"""How likely it is that the selected content is right."""

import re

from ..page.page import Page
from .declared_body import SCRIPT_DATA
from .selection import Selection, select_content

UNJUDGED = 0.8  # for content that a rule or a heuristic chose, which gives no probabilities
FALLBACK = 0.3  # where the model saw nothing
HALF_SURE = 60  # bytes of content that halve the confidence: scraps are seldom the content
NOTICE = 1500  # bytes; an error or login page says less than this
NOTICE_FACTOR = 0.2
LOGIN_BLOCKS = 3

_NOTICE_WORDS = re.compile(
    r"\b(?:40[0134]|410|429|50[0234])\b|not found|(?:n.t|not) (?:be found|exist)|access denied"
    r"|forbidden|unavailable|server error|went wrong|just a moment|are you a (?:robot|human)"
    r"|checking your browser|captcha|(?:enable|requires?|turn on) javascript|javascript is"
    r"|\b(?:sign|log) ?(?:in|on)\b|nicht gefunden|anmelden|introuvable|non trouv|connexion"
    r"|no encontrad|iniciar sesi|non trovat|não encontrad|не найден"
)


def confidence(page: Page) -> float:
    """The F1 that the model expects of itself, lowered for scraps and for notices."""
    selection = select_content(page)
    size = sum(len(block.text.encode()) for block in selection.blocks)
    value = selection.expected_f1
    if value is None:
        is_last_resort = "fallback" in selection.method or selection.method == SCRIPT_DATA
        value = FALLBACK if is_last_resort else UNJUDGED
    value *= size / (size + HALF_SURE)
    if 0 < size < NOTICE and _is_notice(page, selection):
        value *= NOTICE_FACTOR
    return round(value, 3)


def _is_notice(page: Page, selection: Selection) -> bool:
    """Whether the page opens by reporting an error, or by asking for a login or for scripts."""
    first = selection.kept[0] if selection.headline is None else selection.headline
    opening = selection.layout.blocks[first].text, page.tree.findtext(".//title", "")
    if any(_NOTICE_WORDS.search(text[:200].lower()) for text in opening):
        return True
    # Many pages have a login form tucked away, so it counts only beside next to no content.
    has_password = any(field.get("type") == "password" for field in page.tree.iter("input"))
    return has_password and len(selection.kept) <= LOGIN_BLOCKS
