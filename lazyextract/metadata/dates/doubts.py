"""Signs that a date in the page's body belongs to something else, such as a comment or an event.

These signs are called doubts. Each is a clue with a fitted weight, so strong evidence for a date
can outweigh it.
"""

import re
from collections.abc import Callable

from ...page import regions
from ...page import vocabulary as kind
from ...page.blocks import shown_text
from ...page.headline import declared_titles
from ...page.languages import entries, pattern
from ...page.roles import HEADINGS
from ...schema.items import item_around
from ...schema.main_item import describes_other
from .calendars import weekday
from .candidates import locale
from .declared import event_days
from .text import DATED, LABEL_REACH, TWO_DIGITS, YEAR, Context

_LABEL_WORDS = 3  # A label that opens its line has at most this many words.
# A date is in a sentence if more than `_DATELINE_LEAD` characters precede it, and its line has more
# than `_SENTENCE` other characters.
_DATELINE_LEAD, _SENTENCE = 40, 100
_BY_HEADLINE = 200  # A date within this many characters of the headline's start is beside it.
_SHORTEST_STORY = 300  # A headline and its story together have more characters than this.
_LONGEST_TEASER, _LARGEST_TEASER = 500, 30  # characters and elements
# A link to a story has at least this many bytes of UTF-8. Bytes are counted so that a Chinese
# title, which has few characters, is long enough.
_SHORTEST_TITLE = 20
_NOT_A_STORY = kind.AUTHOR | kind.PROFILE | kind.CATEGORY | kind.TAGS
# These find a lower-case word beside the date, past a weekday's abbreviation or a comma.
_WORD_BEFORE = re.compile(r"\b[a-zà-ÿа-я]++ (?:[A-Z][a-z]{1,2}\.,? )?\Z")
_WORD_AFTER = re.compile(r",? [a-zà-ÿа-я]{2}")
_HOURS = re.compile(r"\D{1,8}+\d\d?[:.h]\d\d[ apmAPM.]{0,6}+[-–~] ?\d\d?[:.h]\d\d(?![.\d])")
# An identifier follows a number sign, or is joined to capitals or digits: "AB-2024-03-15/7".
_CODE_BEFORE = re.compile(
    r"(?:[A-Z]{2}[-/_]?|[A-Z\d][-/_]|(?:[#№第제]|\bN[or]\.|\b[Nn]\.?[°º]) ?)\Z"
)
_CODE_AFTER = re.compile(r"[-/_](?:[A-Z]++|[A-Z]*+\d++)(?![a-z:.,]\w|[-/.]\d\d?[-/.])| ?[号號호]")


def _in_masthead(c: Context) -> bool:
    """Whether the date is in the site's header. A `date-header` or `post-header` does not count."""
    is_own = any(one & kind.HEADER and one & (DATED | kind.ARTICLE) for one in c.meanings)
    in_header = c.kinds & kind.HEADER and not c.meanings[0] & kind.HEADER and not is_own
    is_masthead = c.kinds & kind.MASTHEAD or (in_header and not c.kinds & regions.IN_MAIN)
    return bool(is_masthead) and _may_be_todays(c)


def _above_article(c: Context) -> bool:
    """Whether the date is above the `<article>` or `<main>`, where sites show today's date.

    A date in a heading does not count, since it may head the posts of that day.
    """
    is_outside = c.text.headline_kinds & ~c.kinds & regions.IN_MAIN
    return bool(is_outside) and _may_be_todays(c) and HEADINGS.isdisjoint(c.tags)


def _may_be_todays(c: Context) -> bool:
    # On a page with no headline, only a time of day shows that a date belongs to the story and not
    # to the site's header.
    is_above = c.distance < 0 if c.has_headline else not c.stamp.time
    return is_above and c.role != "published" and not _heads_article(c)


def _heads_article(c: Context) -> bool:
    """Whether the date is alone in a box right above the `<article>`, below the site's header."""
    nodes, box = c.page.nodes, c.around[-1]
    article = nodes.next(box)
    if article < 0 or nodes.tags[article] != "article" or not nodes.holds(article, c.text.headline):
        return False
    is_wrapped = nodes.tags[nodes.parents[box]] != "body" and nodes.previous(box) < 0
    is_past_top = 0 <= nodes.first(("header", "nav")) < box
    return (is_wrapped or is_past_top) and len(shown_text(c.page.scan, box)) <= _DATELINE_LEAD


def _in_sidebar(c: Context) -> bool:
    # An aside belongs to the story only if it is inside the story's <article> or <main>. Some pages
    # begin that element below the headline.
    is_outside = c.text.headline_kinds & regions.IN_MAIN or not c.kinds & regions.IN_MAIN
    # A box that is an aside only by its class may be a column that holds the byline.
    aside = kind.ASIDE if c.has_headline and not c.role else regions.IN_ASIDE
    is_sidebar = c.kinds & kind.SIDEBAR or (c.kinds & aside and is_outside)
    return bool(is_sidebar) and not c.kinds & regions.IN_STORY


def _in_comment(c: Context) -> int:
    opening = regions.DISCUSSION if c.kinds & kind.FORUM else kind.COMMENT
    return c.kinds & regions.DISCUSSION & ~(opening if _opens_thread(c) else 0)


def _opens_thread(c: Context) -> bool:
    """Whether a box named as a comment has no story above it, and so is a thread's first post."""
    is_elsewhere = c.is_outside_story or c.kinds & kind.REVIEW
    return c.has_headline and 0 <= c.distance <= _SHORTEST_STORY and not is_elsewhere


def _under_other_heading(c: Context) -> int:
    return c.kinds & regions.UNDER_HEADING or (not c.role and c.text.is_after_story(c.stamp.start))


def _is_event(c: Context) -> bool:
    is_event = c.kinds & kind.EVENT or _HOURS.match(c.after) or c.stamp.day in event_days(c.page)
    return bool(is_event) and not c.role


def _is_sites_update(c: Context) -> bool:
    return c.label == "updated" and bool(pattern("site").search(c.lead or c.above.lower()))


def _has_other_label(c: Context) -> bool:
    """Whether a known phrase, a label with a colon or a table's cell names another kind of date."""
    lead, lang, nodes = (c.before or c.above).rstrip(), locale(c.page)[0], c.page.nodes
    # A date in a link is the story's permalink.
    if not lead or c.role == "published" or "a" in c.tags:
        return False
    if c.label:
        return c.label == "other" and not c.has_byline
    cells = [node for node in c.around if nodes.tags[node] in ("dd", "td")]
    follows_cell = bool(cells) and nodes.previous(cells[0]) >= 0
    in_cell = follows_cell and not c.before and not TWO_DIGITS.search(lead)
    if not (in_cell or c.before.rstrip().endswith((":", "："))):
        return False
    # In a language that languages.txt lacks, the unknown label may well mean "published".
    return lang in ("", *entries()) and not c.has_byline and weekday(lead[:-1], lang) is None


def _has_other_name(c: Context) -> bool:
    get = c.page.nodes.get
    names = " ".join(f"{get(node, 'class')} {get(node, 'itemprop')}" for node in c.around[:2])
    meanings = map(kind.meaning, names.split())
    return not c.role and any(one & kind.DATE and one & kind.OTHER_DATE for one in meanings)


def _is_other_property(c: Context) -> bool:
    others = (node for node in c.around[:2] if describes_other(c.page, node))
    items = filter(None, (item_around(c.page, node) for node in others))
    return any(item.is_a("Review") or not _opens_thread(c) for item in items)


def _is_identifier(c: Context) -> bool:
    if c.attribute or c.role or c.stamp.time or not c.text.text[c.stamp.start].isdigit():
        return False
    return bool(_CODE_BEFORE.search(c.before[-6:]) or _CODE_AFTER.match(c.after))


def _in_sentence(c: Context) -> bool:
    if c.attribute or c.named & DATED:
        return False
    before, length = c.before, len(c.before) + len(c.after)
    follows_word, precedes_word = _WORD_BEFORE.search(before[-20:]), _WORD_AFTER.match(c.after)
    shapes = (
        length > _SENTENCE and (len(before) > _DATELINE_LEAD or follows_word),
        precedes_word and length > (_DATELINE_LEAD if follows_word else _SENTENCE) and before,
        follows_word and c.after.startswith(".") and before.count(" ") > _LABEL_WORDS,
    )
    if not any(shapes) or c.has_byline:
        return False
    # "Posted on 5 March 2024 in News" and "(updated 5 March 2024)" open with their label.
    opens = before.rpartition("(")[2].count(" ") <= _LABEL_WORDS
    # "This entry was posted on" speaks of the page; "The novel was published on" does not.
    return not c.role or not (opens or pattern("this page").search(before[-60:].lower()))


def _in_teaser(c: Context) -> bool:
    """Whether the date is in a teaser.

    That is a small box which is headed, or largely filled, by a link to another story.
    """
    nodes, scan = c.page.nodes, c.page.scan
    for box in c.around if c.has_headline and c.climb else ():
        if nodes.ends[box] - box > _LARGEST_TEASER:
            break
        if any(_is_other_story(c, link, box) for link in nodes.find(("a",), box)):
            return len(shown_text(scan, box)) <= _LONGEST_TEASER
    return False


def _is_other_story(c: Context, link: int, box: int) -> bool:
    nodes, scan = c.page.nodes, c.page.scan
    href = nodes.get(link, "href", "#")
    if "#" in href or len((title := shown_text(scan, link)).encode()) < _SHORTEST_TITLE:
        return False
    around = [nodes.tags[node] for node in nodes.ancestors(link, 3)]
    if nodes.first(HEADINGS, link) < 0 and HEADINGS.isdisjoint(around):
        # A byline is largely links too, and a date may be a link to its own page.
        is_near = abs(c.distance) <= _BY_HEADLINE and not c.kinds & kind.ASIDE
        # A word such as "by" or "published" may be part of the link's own title.
        is_labelled = (c.label or c.has_byline) and c.before.strip() != title
        is_dateline = is_near or is_labelled or (nodes.holds(link, c.node) and YEAR.search(title))
        if is_dateline or 3 * len(title) < len(shown_text(scan, box)):
            return False
    about = scan.meaning(link) | kind.meaning(href.rstrip("/").rpartition("/")[0])
    is_own = any(title[:LABEL_REACH] in own for own, _ in declared_titles(c.page))
    return not is_own and not about & _NOT_A_STORY


DOUBTS: dict[str, tuple[str, Callable[[Context], object]]] = {
    "masthead": ("in the masthead", _in_masthead),
    "above_article": ("above the article, where the masthead is", _above_article),
    "sidebar": ("in a sidebar", _in_sidebar),
    "comment": ("in a comment or a review", _in_comment),
    "under_heading": ("under a heading such as “Comments” or “Most read”", _under_other_heading),
    "related": ("among related stories", lambda c: c.kinds & kind.RELATED),
    "code": ("in code", lambda c: c.kinds & kind.CODE),
    "clock": ("named as today's date", lambda c: c.kinds & kind.CLOCK),
    "joined": ("the day on which a member joined", lambda c: c.kinds & kind.JOINED),
    "copyright": (
        "in a copyright line",
        lambda c: not c.role and ("©" in c.lead or "copyright" in c.lead),
    ),
    "event": ("the time of an event", _is_event),
    "site_update": ("the site's last update, not this page's", _is_sites_update),
    "other_label": ("labelled as another kind of date", _has_other_label),
    "other_name": ("named as another kind of date", _has_other_name),
    "other_property": ("a property of another item, such as a review", _is_other_property),
    "identifier": ("part of an identifier, such as a case number", _is_identifier),
    "sentence": ("mentioned in a sentence", _in_sentence),
    "other_story": ("beside the link to another story", _in_teaser),
}
"""For each sign's name, the words that `explain` shows, and the test for it."""
