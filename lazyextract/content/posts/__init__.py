"""The posts of a page: reader comments under an article, or a whole forum thread."""

import re
from dataclasses import dataclass, field
from itertools import accumulate, islice

from ...page.blocks import Box, Layout, page_layout
from ...page.page import Page, once_per_page
from .bodies import SENTENCE, Post, drop_echoes, prose_length, read_posts
from .families import (
    Family,
    best_family,
    conversation,
    named_families,
    sibling_families,
)
from .names import (
    AUTHOR,
    BODY,
    COMMENT,
    COMMENT_STEMS,
    DATE,
    FRAME,
    LONGEST_BYLINE,
    POST,
    POST_STEMS,
    SECTION,
    box_roles,
    line_roles,
)
from .sections import (
    comments_section,
    holds_headline,
    is_chapter,
    loose_posts,
    outweighs_article,
)

__all__ = ["Discussion", "Post", "find_discussion"]

_THREAD_TYPES = ("DiscussionForumPosting", "QAPage")
_THREAD_ADDRESS = re.compile(
    r"[/.](?:forums?|foro|foren|discuss\w{0,4}|boards)[/.]|/community\."
    r"|(?:view|show)(?:topic|thread)|/threads?/|/comments/\w"
    r"|/(?:topics?|t|d|questions?|issues|discussions?)/\d|/t/[^/]++/\d"
)
_FORUM_STEMS = ("postbit", "postprofile", "viewtopic", "usertitle", "bbwrapper", "topic-body")
_FORUM_HINTS = ("forum", "signature", "vote")  # articles have these too
_ARTICLE_STEMS = ("hentry", "entry-content", "articlebody", "article-body", "article__")
# The share of a page's prose that its posts must hold to be a thread: less where the address
# agrees, more where only the names of boxes suggest a forum.
_SHARE_WITH_ADDRESS, _SHARE_WITH_NAMES = 0.4, 0.7
_SHARE_WITHOUT_HINTS = 0.8
_FOOTER = 200  # characters of small print, which would outweigh a short thread
_REVIEW = re.compile(
    r"(?<!p)review|(?<![a-z])rating|testimonial|product|price|★|\bstars\b|out of 5"
)
_LONGEST_ADDRESS = 500
_MANY_COMMENTS = 3  # fewer could be a comment form or a share bar, so they need a clear byline
_TIGHT = 0.7  # a box inside another is the opening post's body if it holds this much of the text


@dataclass(frozen=True, slots=True)
class Discussion:
    posts: list[Post] = field(default_factory=list)
    """In page order."""
    is_thread: bool = False
    """Whether the posts are the page itself, the first one opening it, and not reader comments."""
    section: range = range(0)
    """The blocks of an article's comments section, with its title and form."""


class _Names:
    """Finds boxes by a part of their names, far faster than reading each name would."""

    def __init__(self, layout: Layout) -> None:
        self.boxes = layout.boxes
        self.names = [*{box.classes for box in self.boxes}, *{box.labels for box in self.boxes}]
        self.joined = "\0".join(self.names).lower()

    def mention(self, stems: tuple[str, ...]) -> bool:
        return any(map(self.joined.__contains__, stems))

    def boxes_with(self, stems: tuple[str, ...]) -> list[Box]:
        if not (present := [stem for stem in stems if stem in self.joined]):
            return []
        found = {name for stem in present for name in self.names if stem in name.lower()}
        return [box for box in self.boxes if box.classes in found or box.labels in found]


@once_per_page
def find_discussion(page: Page) -> Discussion:
    layout = page_layout(page)
    names = _Names(layout)
    comment_boxes = names.boxes_with(COMMENT_STEMS)
    if posts := _thread(page, layout, names, comment_boxes) or _plain_thread(layout, names):
        drop_echoes(layout, posts)
        return Discussion(posts, is_thread=True)
    return _comments(layout, comment_boxes)


def _thread(page: Page, layout: Layout, names: _Names, comment_boxes: list[Box]) -> list[Post]:
    """Every post, if the address, the schema.org type or the names say that this is a forum."""
    address = page.url or page.meta_content("og:url") or page.address or ""
    has_address = bool(_THREAD_ADDRESS.search(address[:_LONGEST_ADDRESS].lower()))
    is_article = not has_address and names.mention(_ARTICLE_STEMS)
    is_declared = not is_article and _declares_thread(page, comment_boxes)
    stems = _FORUM_STEMS if is_article else _FORUM_STEMS + _FORUM_HINTS
    if not (has_address or is_declared or names.mention(stems)):
        return []
    families = named_families(names.boxes_with(COMMENT_STEMS + POST_STEMS), COMMENT | POST)
    family = best_family(layout, families)
    if len(family) < 2 and (has_address or is_declared):
        family = best_family(layout, families + sibling_families(layout.boxes))
    if not family or _are_teasers(layout, family) or not (posts := read_posts(layout, family)):
        return []
    opening = _opening_post(layout, posts[0].start)
    thread = [opening, *posts] if opening else posts
    if is_declared:
        return thread
    if len(thread) < 2:
        return []
    if has_address:
        return thread if _prose_share(layout, thread) > _SHARE_WITH_ADDRESS else []
    return thread if _prose_share(layout, posts) > _SHARE_WITH_NAMES else []


def _plain_thread(layout: Layout, names: _Names) -> list[Post]:
    """Every post, if nothing says "forum" but signed messages are nearly all of the page."""
    if names.mention(_ARTICLE_STEMS) or not (family := conversation(layout)):
        return []
    first = family[0]
    if _opening_post(layout, first.start) or _is_among_comments(first) or _is_review(layout, first):
        return []
    within = [box for box in layout.boxes if first.start <= box.start < family[-1].end]
    posts = read_posts(
        layout, best_family(layout, [family, *named_families(within, POST)]) or family
    )
    is_whole_page = _prose_share(layout, posts, _FOOTER) > _SHARE_WITHOUT_HINTS
    return posts if len(posts) > 1 and is_whole_page else []


def _is_review(layout: Layout, box: Box) -> bool:
    """By the names in and around it, or by a line of stars."""
    elements = (*islice(box.element.iterancestors(), 2), *box.element.iter("*"))
    names = [e.get(key, "") for e in elements for key in ("class", "id", "itemprop")]
    lines = layout.blocks[max(0, box.start - 1) : box.end]
    short = [
        line.text for line in lines if len(line.text) < SENTENCE and line.text[-1] not in ".?!"
    ]
    return bool(_REVIEW.search(" ".join(names + short).lower()))


def _is_among_comments(box: Box | None) -> bool:
    while box and not box_roles(box) & (COMMENT | SECTION):
        box = box.parent
    return bool(box)


def _comments(layout: Layout, boxes: list[Box]) -> Discussion:
    """The boxes named as comments, or else what the comments section holds."""
    named = [f for f in named_families(boxes, COMMENT) if not holds_headline(layout, f[0])]
    family = best_family(layout, named)
    section = comments_section(layout, boxes)
    if len(family) < 2 and len(section) > 3:
        within = [box for box in layout.boxes if box.start in section]
        family = best_family(layout, named + sibling_families(within))
    posts = read_posts(layout, family) if family else []
    if len(posts) < _MANY_COMMENTS and not any(_is_signed(layout, post) for post in posts):
        posts = []
    if not section or is_chapter(layout, section):
        return Discussion(posts)
    posts = posts or loose_posts(layout, section)
    if outweighs_article(layout, section) and not any(_is_signed(layout, post) for post in posts):
        return Discussion(posts if family else [])
    return Discussion(posts, section=section)


def _is_signed(layout: Layout, post: Post) -> bool:
    """Whether a byline stands apart from the message, and is not the label of a form's field."""
    lines = layout.blocks[post.start : post.body[0]] + layout.blocks[post.body[-1] + 1 : post.end]
    return any(
        line_roles(line) & DATE or (line_roles(line) & AUTHOR and not _is_in_comment_form(line.box))
        for line in lines
    )


def _is_in_comment_form(box: Box) -> bool:
    forms = box.element.iterancestors("form")
    return any(form.find(".//textarea") is not None for form in forms)


def _declares_thread(page: Page, comment_boxes: list[Box]) -> bool:
    """Whether schema.org markup says so: microdata around a reply, or JSON-LD."""
    replies = (box.element for box in comment_boxes if "comment" in box.labels.split())
    reply = next(replies, page.tree)
    if any(e.get("itemtype", "").endswith(_THREAD_TYPES) for e in (reply, *reply.iterancestors())):
        return True
    items = [*page.json_ld, *(item.get("mainEntity") for item in page.json_ld)]
    types = " ".join(str(item.get("@type")) for item in items if isinstance(item, dict))
    return any(kind in types for kind in _THREAD_TYPES)


def _are_teasers(layout: Layout, family: Family) -> bool:
    """Whether most of the boxes have a title of their own that links to another page."""
    titles = {
        block.text
        for box in family
        for block in layout.blocks[box.start : min(box.end, box.start + 3)]
        if block.box.tag in ("h2", "h3", "h4") and block.link_length and block.text.count(" ") > 2
    }
    return len(titles) > max(2, len(family) // 2)


def _prose_share(layout: Layout, posts: list[Post], allowance: int = 0) -> float:
    lengths = [n if (n := prose_length(block)) > SENTENCE else 0 for block in layout.blocks]
    inside = sum(sum(lengths[post.start : post.end]) for post in posts)
    return inside / max(1, sum(lengths) - allowance)


def _opening_post(layout: Layout, end: int) -> Post | None:
    """The message between the headline and the replies, where it has a template of its own."""
    blocks = layout.blocks
    start = next((i + 1 for i in reversed(range(end)) if blocks[i].box.tag == "h1"), end)
    prose = [0, *accumulate(map(prose_length, blocks[:end]))]
    sizes = {
        box: prose[box.end] - prose[box.start]
        for box in layout.boxes
        if start <= box.start and box.end <= end and not box.hidden
        if box_roles(box) & BODY and not box_roles(box) & FRAME
    }
    if (most := max(sizes.values(), default=0)) > SENTENCE:
        body = [box for box, size in sizes.items() if size > _TIGHT * most][-1]
        return Post(start, end, list(range(body.start, body.end)))
    long = [
        index
        for index in range(start, end)
        if prose_length(blocks[index]) > LONGEST_BYLINE and not blocks[index].box.hidden
    ]
    return Post(start, end, list(range(long[0], long[-1] + 1))) if long else None
