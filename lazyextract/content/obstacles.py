"""Why a page does not show its content.

Most obstacles replace the whole page: an error, a login form, a bot check and so on. Such a page
needs a sign, and so little text that it cannot be an article about the same thing. A paywall only
cuts the story short, and is recognised in paywalls.py.
"""

import re
from collections import Counter
from collections.abc import Iterator

from ..page import vocabulary as kind
from ..page.blocks import TextBlock, page_layout, shown_text
from ..page.languages import pattern, phrases
from ..page.page import Page, once_per_page
from ..page.refresh import refresh
from ..page.regions import HIDDEN, region
from ..page.roles import HEADINGS
from ..records import Candidate, Explanation
from ..schema.items import JSON_LD, of_type
from .declared_body import declared_body
from .page_type.measures import has_price
from .paywalls import PAYWALL, Obstacle, find_paywall, may_have_paywall
from .posts import find_discussion
from .posts.parts import SENTENCE, around, has_date, length, prose_length

LOGIN, CONSENT, BOT_CHECK = "login", "consent", "bot_check"
NEEDS_JAVASCRIPT, ERROR, REDIRECT = "needs_javascript", "error", "redirect"
_RULE_VALUES = (PAYWALL, LOGIN, CONSENT, BOT_CHECK, NEEDS_JAVASCRIPT, ERROR, REDIRECT, "none")

# A page has content of its own with more characters of prose than these: in one box, or in all.
_LONGEST_MESSAGE, _MOST_TEXT = 500, 2000
_LONGEST_NOTICE = 300  # A weak sign counts only on a page with less prose than this.
_LONGEST_CONSENT_WALL = 4000  # characters
_LONGEST_TITLE = 100  # characters
_LONGEST_REDIRECT = 30  # seconds
_FEW_LINES = 12
_SITE = kind.MENU | kind.FOOTER | kind.MASTHEAD | kind.LOGO | kind.CONSENT | kind.LEGAL | HIDDEN
_SITE |= kind.SIDEBAR | kind.RELATED | kind.TEASER | kind.APPEAL | kind.DIALOG
_CORNER = kind.HEADER | kind.MENU | kind.SIDEBAR | kind.FOOTER | HIDDEN
_STATUS = re.compile(r"(?<![\w.,])(?:40[134]|50[234])(?![\w%]|[.,]\d)|^\W*+(?:410|429|500)\W*+$")
_ERROR_NAME = re.compile(r"404|not.?found|error", re.IGNORECASE)
_CHALLENGE_NAME = re.compile(
    r"captcha|turnstile|cf-chl|cf-browser|incapsula|challenge[-_]?(?:form|stage|running|cont|error)"
    r"|^challenge$|_challenge$",
    re.IGNORECASE,
)
# Ordinary pages load a captcha's script for their forms, so only a challenge's own script counts.
_CHALLENGE_SCRIPT = re.compile(r"_cf_chl_opt|captcha-delivery|/orchestrate/|/challenge\.js")
_SCRIPT_REDIRECT = re.compile(r"\blocation(?:\.href)? ?= ?[\"']|\blocation\.(?:replace|assign)\(")
_MEDIA = ("img", "video", "audio", "frame", "iframe", "embed", "object")
_APP_ROOT = re.compile(r"_*+(?:root|app|next|nuxt)")


class ObstacleTable:
    """A site rule decides if one applies, and otherwise the page's own signs do."""

    def read(self, page: Page) -> str | None:
        found = find_obstacle(page)
        return found.name if found else None

    def explain(self, page: Page) -> Explanation:
        found = [*_ruled(page), *filter(None, [_detected(page)])]
        candidates = [
            Candidate(one.name, one.source, one.sign, 1.0, "outranked" if rank else "chosen")
            for rank, one in enumerate(found)
        ]
        return Explanation("obstacle", self.read(page), candidates)


OBSTACLE = ObstacleTable()


def find_obstacle(page: Page, paywalls: bool = True) -> Obstacle | None:
    """Without `paywalls`, this finds only what replaces the whole page, and scores no content."""
    found = next(_ruled(page), None) or (_detected(page) if paywalls else _replacement(page))
    return found if found and found.name and (paywalls or found.name != PAYWALL) else None


def may_have_obstacle(page: Page) -> bool:
    """Whether `find_obstacle` is worth its cost. This does not score the content."""
    return bool(find_obstacle(page, paywalls=False) or page.selectors("obstacle")) or (
        not page.options.head_only and may_have_paywall(page)
    )


def _ruled(page: Page) -> Iterator[Obstacle]:
    """A rule is a value, or selects a text that is one, or else selects a paywall's notice."""
    for rule in page.selectors("obstacle"):
        values = [rule.css] if rule.css in _RULE_VALUES else rule.values(page.scan)
        if values or rule.nodes(page.nodes):
            name = next((name for name in map(str.lower, values) if name in _RULE_VALUES), PAYWALL)
            yield Obstacle(None if name == "none" else name, "", f"rule {rule}")


def _detected(page: Page) -> Obstacle | None:
    found = _replacement(page)
    # A paywall's notice often has a login form, but a login wall shows no opening of a story.
    may_be_paywall = not ((found and found.name != LOGIN) or page.refusal or page.options.head_only)
    return (find_paywall(page) if may_be_paywall else None) or found


@once_per_page
def _replacement(page: Page) -> Obstacle | None:
    found = _in_head(page) if page.options.head_only else _in_body(page)
    if page.refusal and not (found and found.name in (BOT_CHECK, LOGIN, REDIRECT)):
        status = re.search(r"HTTP (\d+)|$", page.refusal)
        by_status = {"401": LOGIN, "402": PAYWALL}.get(status[1] if status else "", ERROR)
        return Obstacle(by_status, page.refusal, "response")
    return found


def _in_head(page: Page) -> Obstacle | None:
    has_subject = declares_content(page) or "description" in page.meta
    return _refresh(page) or (None if has_subject else _by_title(_title(page)))


def _in_body(page: Page) -> Obstacle | None:
    own = _own_blocks(page)
    if own is None or find_discussion(page).posts:
        return None
    if found := _consent_wall(page, own):
        return found
    by_parent: Counter[object] = Counter()
    for block in own:
        by_parent[block.box.parent] += size if (size := prose_length(block)) > SENTENCE else 0
    if max(by_parent.values(), default=0) > _LONGEST_MESSAGE or by_parent.total() > _MOST_TEXT:
        return None
    is_content = declares_content(page) or any(map(has_price, own[: 2 * _FEW_LINES]))
    return _refresh(page) or (None if is_content else _message(page, own)) or _blank_page(page, own)


def _own_blocks(page: Page) -> list[TextBlock] | None:
    """The blocks outside the site's menus and banners, or None if no obstacle says that much."""
    own, total = [], 0
    for block in page_layout(page).blocks:
        if block.box.tag == "h1" or not region(page, block.box.node).kinds & _SITE:
            own.append(block)
            total += prose_length(block)
            if total > _LONGEST_CONSENT_WALL:
                return None
    return own


def declares_content(page: Page) -> bool:
    return any(of_type(page, "Article", "Product", "HowTo", "QAPage", syntaxes=JSON_LD))


def _refresh(page: Page) -> Obstacle | None:
    found = refresh(page)
    if not found or found.seconds > _LONGEST_REDIRECT:
        return None
    # An error or a bot check may send the visitor on as well, once there was time to read it.
    told = _by_title(_title(page)) if found.seconds else None
    return told or Obstacle(REDIRECT, f"it refreshes to {found.address}")


def _consent_wall(page: Page, own: list[TextBlock]) -> Obstacle | None:
    """On a wall, the text about cookies and its buttons are the page, and not a banner over it."""
    prose = [block for block in own if prose_length(block) > SENTENCE]
    about = next((block for block in prose[:2] if _mentions_cookies(block.text.lower())), None)
    if not about or declares_content(page):
        return None
    nodes = page.nodes
    # The wall is the innermost box that holds the page's heading and most of its prose.
    needed = [*(block for block in own if block.box.tag == "h1"), prose[0], prose[len(prose) // 2]]
    for box in around(about.box):
        controls = [
            node
            for node in nodes.find(("button", "input", "a"), box.node)
            if nodes.get(node, "type") != "hidden" and not region(page, node).kinds & _CORNER
        ]
        if _offers_consent(page, controls):
            is_wall = all(nodes.holds(box.node, block.box.node) for block in needed)
            sign = "its text is about cookies, and its buttons accept them"
            return Obstacle(CONSENT, sign) if is_wall else None
    return None


def _offers_consent(page: Page, controls: list[int]) -> bool:
    nodes = page.nodes
    controls = [
        node for node in controls if not region(page, node).kinds & (kind.BANNER | kind.DIALOG)
    ]
    labels = (nodes.get(node, "value") + " " + shown_text(page.scan, node) for node in controls)
    if any(pattern("accept").search(label.lower()) for label in labels if len(label) < SENTENCE):
        return True
    # In a language without known phrases, the choice is still a form of nothing but buttons.
    fields = [node for node in controls if nodes.tags[node] != "a"]
    return len(fields) > 1 and all(_is_form_button(page, node) for node in fields)


def _mentions_cookies(text: str) -> bool:
    return "cookie" in text or bool(pattern("cookies").search(text))


def _is_form_button(page: Page, node: int) -> bool:
    nodes = page.nodes
    is_button = nodes.tags[node] == "button" or nodes.get(node, "type") == "submit"
    return is_button and "form" in [nodes.tags[outer] for outer in nodes.ancestors(node, 4)]


def _message(page: Page, own: list[TextBlock]) -> Obstacle | None:
    """A status code, a challenge and a password field tell in any language. Phrases add to them."""
    headings = [block.text[:_LONGEST_TITLE].lower() for block in own if block.box.tag in HEADINGS]
    titles = [_title(page), *headings[:2]]
    said = sum(prose_length(block) for block in own if block.box.tag not in HEADINGS)
    if any(block.box.tag == "pre" for block in own):
        return None
    is_dated = any(has_date(block.text[:SENTENCE]) for block in own[:_FEW_LINES])
    is_short = said <= _LONGEST_MESSAGE + _LONGEST_NOTICE
    if is_short and len(own) <= 2 * _FEW_LINES and (found := _form(page)):
        return found
    if any(map(_STATUS.search, titles)) and not (is_dated and said > _LONGEST_NOTICE):
        return Obstacle(ERROR, "its title has an error's status code")
    if is_dated or not is_short:
        return None
    if found := next(filter(None, map(_by_title, titles)), None):
        return found
    return _by_last_signs(page, own) if said <= _LONGEST_NOTICE and len(own) <= _FEW_LINES else None


def _form(page: Page) -> Obstacle | None:
    """A form in the page itself. One in a corner of the site is on every page, and says nothing."""
    nodes = page.nodes
    fields = [
        nodes.get(node, "type").lower() if nodes.tags[node] == "input" else "textarea"
        for node in nodes.find(("input", "textarea"))
        if not region(page, node).kinds & _CORNER
    ]
    if "password" in fields:
        return Obstacle(LOGIN, "it has a password field and little else")
    if "textarea" in fields or "email" in fields:  # The captcha guards a contact form.
        return None
    for node in nodes.find(("div", "form", "iframe", "img", "script")):
        if nodes.tags[node] == "script":
            found = _CHALLENGE_SCRIPT.search(nodes.get(node, "src") or nodes.text(node))
        else:
            names = (nodes.get(node, name) for name in ("id", "class", "src", "action"))
            found = next(filter(None, map(_CHALLENGE_NAME.search, names)), None)
        if found and not region(page, node).kinds & (_CORNER | kind.APPEAL):
            return Obstacle(BOT_CHECK, f"it has a challenge ({found[0]}) and little else")
    return None


def _by_title(title: str) -> Obstacle | None:
    if _STATUS.search(title):
        return Obstacle(ERROR, "its title has an error's status code")
    for name, found in (
        (BOT_CHECK, pattern("bot check").search(title)),
        (ERROR, pattern("error").search(title)),
        (LOGIN, pattern("log in").match(title)),
    ):
        if found:
            return Obstacle(name, f"its title says “{found[0]}”")
    return None


def _by_last_signs(page: Page, own: list[TextBlock]) -> Obstacle | None:
    """These signs are weak, so they count only on a page of a few lines."""
    text = " ".join(block.text for block in own).lower()
    names = " ".join(f"{b.classes} {b.labels}" for block in own for b in around(block.box))
    sentences = " ".join(block.text for block in own if prose_length(block) > SENTENCE // 3)
    for name, found in (
        (BOT_CHECK, pattern("bot check").search(text) or re.search("captcha", text)),
        (ERROR, _STATUS.search(text) or pattern("error").search(text) or _ERROR_NAME.search(names)),
        (LOGIN, pattern("log in").search(sentences.lower())),
    ):
        if found:
            return Obstacle(name, f"it has only a few lines, with “{found[0]}”")
    if own and own[-1].link_length and own[-1].text.lower() not in phrases("home"):
        links = page.nodes.find(("a",), own[-1].box.node)
        if [page.nodes.get(link, "href") for link in links] == ["/"]:
            return Obstacle(ERROR, "it has only a few lines, and then a link to the home page")
    return None


def _blank_page(page: Page, own: list[TextBlock]) -> Obstacle | None:
    """There is nothing to read but "Loading", a banner or a call for JavaScript."""
    nodes, layout = page.nodes, page_layout(page)
    shown = [
        block
        for block in own
        if "javascript" not in block.text.lower()  # The word is the same in every language.
        and not any(box.tag in ("noscript", "header") for box in around(block.box))
    ]
    if len(shown) > 2 or sum(length(block.text) for block in shown) >= SENTENCE // 2:
        return None
    if sum(map(prose_length, layout.blocks)) > _MOST_TEXT or declared_body(page, []):
        return None
    scripts = [node for node in nodes.find(("script",)) if "json" not in nodes.get(node, "type")]
    if any(len(js := nodes.text(n)) < 500 and _SCRIPT_REDIRECT.search(js) for n in scripts):
        return Obstacle(REDIRECT, "it has no text, and a script opens another address")
    is_app = any(_APP_ROOT.fullmatch(nodes.get(node, "id")) for node in nodes.find(("div",)))
    if not is_app and _has_consent_box(page):
        return Obstacle(CONSENT, "it has no text but a consent banner")
    if not (scripts or is_app or layout.blocks) and len(nodes.tags) < _FEW_LINES:
        return None if nodes.first(_MEDIA) >= 0 else Obstacle(ERROR, "it is empty")
    asks_for_scripts = any("javascript" in block.text.lower() for block in own)
    if scripts or asks_for_scripts or not layout.blocks:
        return Obstacle(NEEDS_JAVASCRIPT, "it has no text until its scripts have run")
    return None


def _has_consent_box(page: Page) -> bool:
    scan = page.scan
    boxes = page.nodes.find(("div", "form", "section", "dialog"))
    found = next((node for node in boxes if scan.meaning(node) & (kind.CONSENT | kind.DIALOG)), -1)
    text = shown_text(scan, found).lower() if found >= 0 else ""
    is_about_consent = text and (scan.meaning(found) & kind.CONSENT or _mentions_cookies(text))
    return bool(is_about_consent) and length(text) > SENTENCE


def _title(page: Page) -> str:
    node = page.nodes.first(("title",))
    return page.nodes.text(node)[:_LONGEST_TITLE].strip().lower() if node >= 0 else ""
