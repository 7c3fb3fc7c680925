"""Whether the posts are the page itself, as on a forum or a question site."""

import re
from itertools import islice

from ...page import vocabulary as kind
from ...page.blocks import Layout, TextBlock, page_layout
from ...page.languages import pattern
from ...page.page import Page
from ...schema.items import JSON_LD, of_type
from ..headline import headline_index
from .bodies import Post, read_posts
from .families import (
    Family,
    are_teasers,
    best_family,
    conversations,
    named_families,
    sibling_families,
    spans,
)
from .opening import with_opening
from .parts import PROFILE_LINK, SENTENCE, Names, around, box_kinds, in_noscript, prose_length

_THREAD_TYPES = ("DiscussionForumPosting", "QAPage")
_STORY_TYPES = ("NewsArticle", "BlogPosting", "HowTo", "Product")
_THREAD_ADDRESS = re.compile(
    r"[/.](?:forums?|foro|foren|discuss\w{0,4}|boards|bbs)[/.]|/community\."
    r"|(?:view|show)(?:topic|thread)|/threads?[/-]|/comments/\w|/questions?/"
    r"|/(?:topics?|t|d|issues|discussions?)/\d|/t/[^/]++/\d"
)
_LONGEST_ADDRESS = 500
_SITE_NAME = 25  # characters at the end of a title
# The share of a page's prose that its posts must hold to be a thread, by what else says so.
_SHARE_ON_FORUM, _SHARE_WITH_NAMES, _SHARE_WITHOUT_SIGNS = 0.4, 0.7, 0.8
_SMALL_PRINT = 200  # characters of a footer, which would outweigh a short thread
_NEAR = 6  # blocks from the headline


def forum_thread(page: Page, names: Names) -> list[Post]:
    """Every post, if the address, the schema.org type, the site's name or class names say so."""
    layout, nouns = page_layout(page), kind.COMMENT | kind.POST
    address = page.url or page.meta_content("og:url") or page.address or ""
    has_address = bool(_THREAD_ADDRESS.search(address[:_LONGEST_ADDRESS].lower()))
    is_declared = is_called_forum = False
    if not has_address and is_article(page, names):
        if not names.boxes_of(kind.FORUM):
            return []
        nouns = kind.POST
    elif not (is_declared := _declares_thread(page, names)) and not has_address:
        is_called_forum = _is_called_forum(page)
        if not (is_called_forum or names.mention(kind.FORUM_STEMS) or names.boxes_of(kind.FORUM)):
            return []
    named = names.boxes_of(nouns)
    families = [f for f in named_families(named, nouns) if not are_teasers(layout, f)]
    family = best_family(layout, families)
    is_partial = 2 * sum(map(len, spans(family))) < (
        family[-1].end - family[0].start if family else 1
    )
    if (len(family) < 2 or is_partial) and (has_address or is_declared or is_called_forum):
        unnamed = (
            conversations(layout, named) if is_called_forum else sibling_families(layout.boxes)
        )
        family = best_family(layout, families + [f for f in unnamed if not are_teasers(layout, f)])
    # A page that was saved after its scripts ran has each post a second time, in <noscript>.
    family = [box for box in family if not in_noscript(box)] or family
    if not (posts := read_posts(layout, spans(family))):
        return []
    thread = with_opening(page, posts)
    if has_address or is_called_forum:
        fills_page = _prose_share(layout, thread, 2 * _SMALL_PRINT) > _SHARE_ON_FORUM
    else:
        fills_page = _prose_share(layout, posts) > _SHARE_WITH_NAMES
    return thread if is_declared or (fills_page and len(thread) > 1) else []


def plain_thread(page: Page, family: Family) -> list[Post]:
    """Every post, if nothing says "forum" but a conversation is nearly all of the page."""
    layout = page_layout(page)
    if not family or any(box_kinds(b) & (kind.COMMENT | kind.COMMENTS) for b in around(family[0])):
        return []
    within = [box for box in layout.boxes if family[0].start <= box.start < family[-1].end]
    family = best_family(layout, [family, *named_families(within, kind.POST)])
    posts = read_posts(layout, spans(family))
    fills_page = len(posts) > 1 and _prose_share(layout, posts, _SMALL_PRINT) > _SHARE_WITHOUT_SIGNS
    is_thread = fills_page and _story_length(page, posts) < 2 * SENTENCE
    return with_opening(page, posts) if is_thread else []


def story_as_thread(page: Page, names: Names, comments: list[Post]) -> list[Post]:
    """Every post, where what looks like a story with comments is a topic with replies.

    Its box is called a topic; or the replies are called so, and outweigh it; or members wrote both.
    """
    if any(of_type(page, *_STORY_TYPES, syntaxes=JSON_LD)):
        return []
    layout, first = page_layout(page), comments[0]
    headline = headline_index(page, layout) or 0
    lines = layout.blocks[headline : min(headline + _NEAR, first.start)]
    longest = max(layout.blocks[headline : first.start], key=prose_length, default=None)
    holders = (box for line in (*lines[:1], longest) if line for box in around(line.box))
    said_of_story = " ".join(f"{box.classes} {box.labels}" for box in holders).lower().split()
    if any(name.startswith(kind.TOPIC_STEMS) for name in said_of_story):
        return with_opening(page, comments)
    if names.mention(kind.ARTICLE_STEMS):
        return []
    said = sum(prose_length(layout.blocks[index]) for post in comments for index in post.body)
    own = [box for box in around(layout.blocks[first.body[0]].box) if box.start >= first.start]
    nouns = {box_kinds(box) & (kind.REPLY | kind.COMMENT) for box in own} - {0}
    if nouns == {kind.REPLY} and said > 2 * _story_length(page, comments):
        return with_opening(page, comments)
    is_published = "article:published_time" in page.meta or any(
        of_type(page, "Article", syntaxes=JSON_LD)
    )
    frames = [layout.blocks[post.start : post.body[0] + 1] for post in comments]
    byline = layout.blocks[max(0, headline - _NEAR) : headline] + lines
    if is_published or 3 * said < _story_length(page, comments) or not _names_member(byline):
        return []
    return with_opening(page, comments) if 2 * sum(map(_names_member, frames)) > len(frames) else []


def _names_member(lines: list[TextBlock]) -> bool:
    links = (a for line in lines if line.link_length for a in islice(line.box.element.iter("a"), 4))
    return any(PROFILE_LINK.search(link.get("href", "")[:_LONGEST_ADDRESS]) for link in links)


def _is_called_forum(page: Page) -> bool:
    title = next(page.elements("title"), page.tree).text or ""
    names = (title[-_SITE_NAME:], page.meta_content("og:site_name"), page.meta_content("generator"))
    return bool(pattern("forum").search(" ".join(filter(None, names))[:_LONGEST_ADDRESS].lower()))


def is_article(page: Page, names: Names) -> bool:
    declared = of_type(page, *_STORY_TYPES, syntaxes=JSON_LD)
    return names.mention(kind.ARTICLE_STEMS) or any(declared)


def _declares_thread(page: Page, names: Names) -> bool:
    """Whether schema.org markup says so: microdata around a reply, or JSON-LD."""
    replies = (
        box.element for box in names.layout.boxes if box.labels and "comment" in box.labels.split()
    )
    reply = next(replies, page.tree)
    if any(e.get("itemtype", "").endswith(_THREAD_TYPES) for e in (reply, *reply.iterancestors())):
        return True
    pages = of_type(page, "WebPage", *_THREAD_TYPES, syntaxes=JSON_LD)
    items = (item for top in pages for item in (top, *top.items("mainEntity")[:1]))
    return any(item.is_a(*_THREAD_TYPES) for item in items)


def _story_length(page: Page, posts: list[Post]) -> int:
    """Of the sentences between the headline and the posts."""
    layout = page_layout(page)
    before = layout.blocks[headline_index(page, layout) or 0 : posts[0].start][1:]
    return sum(size for size in map(prose_length, before) if size > SENTENCE)


def _prose_share(layout: Layout, posts: list[Post], allowance: int = 0) -> float:
    """What the posts say, against the sentences around them."""
    lengths = [n if (n := prose_length(block)) > SENTENCE else 0 for block in layout.blocks]
    for index in (index for post in posts for index in post.body):
        lengths[index] = prose_length(layout.blocks[index])
    inside = sum(sum(lengths[post.start : post.end]) for post in posts)
    return inside / max(1, sum(lengths) - allowance)
