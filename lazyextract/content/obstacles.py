"""Tells why a page does not show its content.

Most obstacles replace the whole page: an error, a login form, a bot check and so on. Such a page is
recognised by a sign, such as a password field, together with so little text that it cannot be an
article about the same subject. A paywall only cuts the story short, and paywalls.py recognises it.
"""

import re
from collections import Counter
from collections.abc import Iterator

from ..metadata.choice import Assembled
from ..metadata.dates.candidates import locale
from ..page import vocabulary as kind
from ..page.blocks import TextBlock, page_layout, shown_text
from ..page.languages import entries, pattern, phrases
from ..page.page import Page, once_per_page
from ..page.regions import HIDDEN, region
from ..page.roles import HEADINGS
from ..records import Candidate
from ..schema.items import JSON_LD, of_type
from ..urls import is_web_url
from .declared_body import declared_body
from .page_type.measures import has_price
from .paywalls import PAYWALL, Obstacle, find_paywall, may_have_paywall
from .posts import find_discussion
from .posts.parts import SENTENCE, around, has_date, length, prose_length

LOGIN, CONSENT, BOT_CHECK = "login", "consent", "bot_check"
NEEDS_JAVASCRIPT, ERROR, REDIRECT = "needs_javascript", "error", "redirect"
_RULE_VALUES = (PAYWALL, LOGIN, CONSENT, BOT_CHECK, NEEDS_JAVASCRIPT, ERROR, REDIRECT, "none")

# A page has no obstacle if it has more characters of prose than the first number in one box, or
# than the second in all.
_LONGEST_MESSAGE, _MOST_TEXT = 500, 2000
_LONGEST_NOTICE = 300  # A weak sign counts only on a page with less prose than this.
_LONGEST_CONSENT_WALL = 4000  # characters
_LONGEST_TITLE = 100  # characters
_LONGEST_REDIRECT = 30  # seconds
_FEW_LINES = 12
# Every page of a site has these regions, so their text is not the page's own.
_SMALL_PRINT = kind.FOOTER | kind.CONSENT | kind.LEGAL | kind.APPEAL | kind.DIALOG | HIDDEN
_SITE = _SMALL_PRINT | kind.MENU | kind.MASTHEAD | kind.LOGO
_SITE |= kind.SIDEBAR | kind.RELATED | kind.TEASER
# A form or a button in one of these regions says nothing about the page.
_CORNER = kind.HEADER | kind.MENU | kind.SIDEBAR | kind.FOOTER | HIDDEN
_STATUS = r"(?<![a-z\d.,])(?:40[134]|50[234])(?![a-z\d%(]|[.,]\d)"
# A status code opens its text, or follows a punctuation mark or a word such as "HTTP".
_BARE_STATUS = re.compile(
    rf"(?:^\W*+|[-–—|:!.,(\[] ?|(?:\ba|error|oops|http|status|code) ){_STATUS}(?!\w)"
    r"|^\W*+(?:410|429|500)\W*+$"
)
_ERROR_NAME = re.compile(r"404|not.?found|error", re.IGNORECASE)
_CHALLENGE_NAME = re.compile(
    r"captcha|turnstile|cf-chl|cf-browser|incapsula|challenge[-_]?(?:form|stage|running|cont|error)"
    r"|^challenge$|_challenge$|data-sitekey",
    re.IGNORECASE,
)
# Ordinary pages load a captcha's script for their forms, so only a challenge's own script counts.
_CHALLENGE_SCRIPT = re.compile(r"_cf_chl_opt|captcha-delivery|/orchestrate/|/challenge\.js")
_SCRIPT_REDIRECT = re.compile(
    r"(?:window\.|document\.)?\blocation(?:(?:\.href)? ?= ?[\"']|\.(?:replace|assign)\()"
)
_REFRESH = re.compile(
    r"""(?is)\s*+(\d{1,9}+)[\d.]*+[\s;,]++(?:url\s*+=\s*+)?+(?:'([^']*+)|"([^"]*+)|(.*+))"""
)
_MOVED = re.compile(r"30[12378] [a-z ]++")
_MEDIA = ("img", "video", "audio", "frame", "iframe", "embed", "object")
_APP_ROOT = re.compile(r"_*+(?:root|app|next|nuxt)")


def _candidates(page: Page) -> Iterator[Candidate]:
    """A site rule decides if one applies, and otherwise the page's own signs do."""
    for rank, one in enumerate([*_ruled(page), *filter(None, [_detected(page)])]):
        yield Candidate(one.name, one.source, one.sign, 1.0, "outranked" if rank else "chosen")


OBSTACLE = Assembled(
    "obstacle", lambda page: getattr(find_obstacle(page), "name", None), _candidates
)


def find_obstacle(page: Page, paywalls: bool = True) -> Obstacle | None:
    """Find the page's obstacle, if any.

    With `paywalls` false, only obstacles that replace the whole page are found, and the content is
    not scored.
    """
    found = next(_ruled(page), None) or (_detected(page) if paywalls else _replacement(page))
    return found if found and found.name and (paywalls or found.name != PAYWALL) else None


def may_have_obstacle(page: Page) -> bool:
    """Whether `find_obstacle` is worth its cost. This does not score the content."""
    return bool(find_obstacle(page, paywalls=False) or page.selectors("obstacle")) or (
        not page.options.head_only and may_have_paywall(page)
    )


def refresh(page: Page) -> tuple[int, str] | None:
    """The seconds after which a `<meta>` refresh opens another address, and that address."""
    nodes = page.nodes
    for node in nodes.find(("meta",)):
        is_refresh = nodes.get(node, "http-equiv").strip().lower() == "refresh"
        found = is_refresh and _REFRESH.match(nodes.get(node, "content"))
        if found and nodes.closest(node, ("noscript", "template")) < 0:
            address = (page.absolute(found[2] or found[3] or found[4]) or "").partition("#")[0]
            is_elsewhere = address and address != (page.url or "").partition("#")[0]
            can_be_opened = is_web_url(address) or not page.base_url
            return (int(found[1]), address) if is_elsewhere and can_be_opened else None
    return None


def _ruled(page: Page) -> Iterator[Obstacle]:
    """Yield the obstacles that site rules find.

    A rule is an obstacle's name, or selects a text that is one. If it selects anything else, the
    obstacle is a paywall.
    """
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
    """Find an obstacle that replaces the whole page."""
    found = _in_head(page) if page.options.head_only else _in_body(page)
    if page.refusal and not (found and found.name in (BOT_CHECK, LOGIN, REDIRECT)):
        status = re.search(r"HTTP (\d+)|$", page.refusal)
        by_status = {"401": LOGIN, "402": PAYWALL}.get(status[1] if status else "", ERROR)
        return Obstacle(by_status, page.refusal, "response")
    return found


def _in_head(page: Page) -> Obstacle | None:
    has_subject = declares_content(page) or "description" in page.meta
    return _by_refresh(page) or (None if has_subject else _by_title(page, _title(page)))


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
    return _by_refresh(page) or _by_message(page, own) or _blank_page(page, own)


def _own_blocks(page: Page) -> list[TextBlock] | None:
    """The blocks outside the site's menus and banners, or None if they are too long."""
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


def _by_refresh(page: Page) -> Obstacle | None:
    seconds, address = refresh(page) or (0, "")
    if not address or seconds > _LONGEST_REDIRECT:
        return None
    # An error page or a bot check may also refresh, after a delay in which to read it.
    told = _by_title(page, _title(page)) if seconds else None
    return told or Obstacle(REDIRECT, f"it refreshes to {address}")


def _consent_wall(page: Page, own: list[TextBlock]) -> Obstacle | None:
    """Find a consent wall: the text about cookies is the page itself, not a banner over it."""
    prose = [block for block in own if prose_length(block) > SENTENCE]
    about = next((block for block in prose[:4] if _mentions_cookies(block.text.lower())), None)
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


def _by_message(page: Page, own: list[TextBlock]) -> Obstacle | None:
    """Find an error message, a login form or a bot check.

    Status codes, challenges and password fields are recognised in any language. Known phrases find
    further cases.
    """
    has_code = any(block.box.tag == "pre" for block in own)
    if (has_code and len(page_layout(page).blocks) > 2) or any(
        map(has_price, own[: 2 * _FEW_LINES])
    ):
        return None
    said = sum(prose_length(block) for block in own if block.box.tag not in HEADINGS)
    is_short = said <= _LONGEST_MESSAGE + _LONGEST_NOTICE
    found = _form(page, said) if is_short and len(own) <= 2 * _FEW_LINES else None
    if declares_content(page):  # A password-protected post still declares its article in JSON-LD.
        return found if said <= _LONGEST_NOTICE else None
    if found:
        return found
    headings = [_folded(block.text[:_LONGEST_TITLE]) for block in own if block.box.tag in HEADINGS]
    titles = [_title(page), *headings[:2]]
    is_dated = any(has_date(block.text[:SENTENCE]) for block in own[:_FEW_LINES])
    if any(_status(page, one) for one in titles) and not (is_dated and said > _LONGEST_NOTICE):
        return Obstacle(ERROR, "its title has an error's status code")
    if is_dated or not is_short:
        return None
    if found := next(filter(None, (_by_title(page, title) for title in titles)), None):
        return found
    is_few_lines = said <= _LONGEST_NOTICE and len(own) <= _FEW_LINES
    return _by_weak_signs(page, own) if is_few_lines and not _has_prose_elsewhere(page) else None


def _has_prose_elsewhere(page: Page) -> bool:
    """Whether the page has prose, counting wrappers that are named like a menu or a teaser."""
    blocks = page_layout(page).blocks
    prose = (block for block in blocks if prose_length(block) > SENTENCE // 2)
    others = (block for block in prose if not region(page, block.box.node).kinds & _SMALL_PRINT)
    return sum(map(prose_length, others)) > _LONGEST_MESSAGE


def _form(page: Page, said: int) -> Obstacle | None:
    """Find a login form or a challenge.

    `said` is the length of the page's own prose. A form in a dialog counts only if that is short.
    """
    nodes, corner = page.nodes, _CORNER | (kind.DIALOG if said > 2 * SENTENCE else 0)
    fields = [
        nodes.get(node, "type").lower() if nodes.tags[node] == "input" else "textarea"
        for node in nodes.find(("input", "textarea"))
        if not region(page, node).kinds & corner
    ]
    if "password" in fields:
        return Obstacle(LOGIN, "it has a password field and little else")
    if "textarea" in fields or "email" in fields:  # Any captcha here only guards a contact form.
        return None
    for node in nodes.find(("div", "form", "iframe", "img", "script")):
        if nodes.tags[node] == "script":
            found = _CHALLENGE_SCRIPT.search(nodes.get(node, "src") or nodes.text(node))
        else:
            names = [nodes.get(node, name) for name in ("id", "class", "src", "action")]
            found = next(
                filter(None, map(_CHALLENGE_NAME.search, [*names, *nodes.keys(node)])), None
            )
        if found and not region(page, node).kinds & (_CORNER | kind.APPEAL):
            return Obstacle(BOT_CHECK, f"it has a challenge ({found[0]}) and little else")
    return None


def _status(page: Page, text: str) -> re.Match[str] | None:
    """Find an error's status code in a line. The number in "Room 404" is not one."""
    # In a language without known phrases, the word beside the number may well say "error".
    is_unknown = locale(page)[0] not in ("", *entries())
    code = re.search(_STATUS, text)
    is_named = code and (is_unknown or pattern("error", "page").search(text))
    return code if is_named else _BARE_STATUS.search(text)


def _by_title(page: Page, title: str) -> Obstacle | None:
    if _status(page, title):
        return Obstacle(ERROR, "its title has an error's status code")
    for name, found in (
        (BOT_CHECK, pattern("bot check").search(title)),
        (ERROR, pattern("error").search(title)),
        (LOGIN, pattern("log in").match(title)),
    ):
        if found:
            return Obstacle(name, f"its title says “{found[0]}”")
    return None


def _by_weak_signs(page: Page, own: list[TextBlock]) -> Obstacle | None:
    """Find an obstacle by signs so weak that they count only on a page of a few lines."""
    text = _folded(" ".join(block.text for block in own))
    names = " ".join(f"{b.classes} {b.labels}" for block in own for b in around(block.box))
    sentences = " ".join(block.text for block in own if prose_length(block) > SENTENCE // 3)
    status = next(filter(None, (_status(page, _folded(block.text)) for block in own)), None)
    for name, found in (
        (BOT_CHECK, pattern("bot check").search(text) or re.search("captcha", text)),
        (ERROR, status or pattern("error").search(text) or _ERROR_NAME.search(names)),
        (LOGIN, pattern("log in").search(sentences.lower())),
    ):
        if found:
            return Obstacle(name, f"it has only a few lines, with “{found[0]}”")
    if _MOVED.fullmatch(_title(page)) or any(map(_SCRIPT_REDIRECT.match, _short_scripts(page))):
        return Obstacle(REDIRECT, "it has only a few lines, and sends the reader on")
    if own and own[-1].link_length and own[-1].text.lower() not in phrases("home"):
        links = page.nodes.find(("a",), own[-1].box.node)
        if [page.nodes.get(link, "href") for link in links] == ["/"]:
            return Obstacle(ERROR, "it has only a few lines, and then a link to the home page")
    return None


def _blank_page(page: Page, own: list[TextBlock]) -> Obstacle | None:
    """Find a page with nothing to read but "Loading", a banner or a request for JavaScript."""
    nodes, layout = page.nodes, page_layout(page)
    apps = [node for node in nodes.find(("div",)) if _APP_ROOT.fullmatch(nodes.get(node, "id"))]
    shown = [
        block
        for block in own
        if "javascript" not in block.text.lower()  # The word is the same in every language.
        and not any(box.tag in ("noscript", "header") for box in around(block.box))
    ]
    # If the page has a script application's root or an unfilled template, the links and short lines
    # around that belong to the site, and are not content.
    if apps or any(block.box.tag == "h1" and "{{" in block.text for block in shown):
        shown = [
            block
            for block in shown
            if "{{" not in block.text
            and (
                (apps and nodes.holds(apps[0], block.box.node))
                or block.box.tag in HEADINGS
                or prose_length(block) > SENTENCE
            )
        ]
    if len(shown) > 2 or sum(length(block.text) for block in shown) >= SENTENCE // 2:
        return None
    is_long = sum(map(prose_length, layout.blocks)) > _MOST_TEXT
    if is_long or _has_prose_elsewhere(page) or declared_body(page, []):
        return None
    scripts = _short_scripts(page)
    if any(map(_SCRIPT_REDIRECT.search, scripts)):
        return Obstacle(REDIRECT, "it has no text, and a script opens another address")
    if not apps and _has_consent_box(page):
        return Obstacle(CONSENT, "it has no text but a consent banner")
    if not (scripts or apps or layout.blocks) and len(nodes.tags) < _FEW_LINES:
        return None if nodes.first(_MEDIA) >= 0 else Obstacle(ERROR, "it is empty")
    asks_for_scripts = any("javascript" in block.text.lower() for block in own)
    if scripts or asks_for_scripts or not layout.blocks:
        return Obstacle(NEEDS_JAVASCRIPT, "it has no text until its scripts have run")
    return None


def _short_scripts(page: Page) -> list[str]:
    """The code of each script, or "" for one that is too long to be only a redirect."""
    nodes = page.nodes
    codes = (nodes.text(n) for n in nodes.find(("script",)) if "json" not in nodes.get(n, "type"))
    return [code.strip() if len(code) < _LONGEST_MESSAGE else "" for code in codes]


def _has_consent_box(page: Page) -> bool:
    scan = page.scan
    boxes = page.nodes.find(("div", "form", "section", "dialog"))
    found = next((node for node in boxes if scan.meaning(node) & (kind.CONSENT | kind.DIALOG)), -1)
    text = shown_text(scan, found).lower() if found >= 0 else ""
    is_about_consent = text and (scan.meaning(found) & kind.CONSENT or _mentions_cookies(text))
    return bool(is_about_consent) and length(text) > SENTENCE


def _title(page: Page) -> str:
    node = page.nodes.first(("title",))
    return _folded(page.nodes.text(node)[:_LONGEST_TITLE].strip()) if node >= 0 else ""


def _folded(text: str) -> str:
    """Write the text as languages.txt lists phrases: in lower case, with straight apostrophes."""
    return text.lower().replace("’", "'")
