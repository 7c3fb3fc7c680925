"""The posts of a page: reader comments under an article, or a whole forum thread."""

import re
from dataclasses import dataclass, field

from ..page.blocks import Box, Layout, page_layout
from ..page.page import Page, once_per_page
from .post_bodies import LONGEST_BYLINE, Post, prose_length, read_posts
from .post_families import Family, best_family, named_families, sibling_families
from .post_names import BODY, COMMENT, COMMENT_STEMS, FRAME, POST, POST_STEMS, SECTION, box_roles

__all__ = ["Discussion", "Post", "find_discussion"]

_THREAD_TYPES = ("DiscussionForumPosting", "QAPage")
_THREAD_ADDRESS = re.compile(
    r"[/.](?:forums?|foro|foren|discuss\w{0,4}|boards)[/.]|/community\.|(?:view|show)(?:topic|thread)"
    r"|/threads?/|/(?:topics?|t|d|questions?|issues|discussions?)/\d|/t/[^/]++/\d|/comments/\w"
)
_FORUM_STEMS = ("forum", "signature", "postbit", "postprofile", "viewtopic", "usertitle", "vote")
_ARTICLE_STEMS = ("hentry", "entry-content", "articlebody", "article-body", "article__")
# The share of a page's prose that its posts must hold to be a thread: less where the address
# agrees, more where only the names of boxes suggest a forum.
_SHARE_WITH_ADDRESS, _SHARE_WITH_NAMES = 0.4, 0.7
_SENTENCE = 60  # characters
_TIGHT = 0.7  # a box inside another is the opening post's body if it holds this much of the text


@dataclass(frozen=True, slots=True)
class Discussion:
    posts: list[Post] = field(default_factory=list)
    """In page order."""
    is_thread: bool = False
    """Whether the posts are the page itself, the first one opening it, and not reader comments."""


class _Names:
    """Finds boxes by a part of their names, far faster than reading each name would."""

    def __init__(self, layout: Layout) -> None:
        self.boxes = layout.boxes
        self.joined = "\0".join([f"{box.classes} {box.labels}" for box in self.boxes]).lower()

    def mention(self, stems: tuple[str, ...]) -> bool:
        return any(stem in self.joined for stem in stems)

    def boxes_with(self, stems: tuple[str, ...]) -> list[Box]:
        if not (present := [stem for stem in stems if stem in self.joined]):
            return []
        names = self.joined.split("\0")
        found = {i for stem in present for i, name in enumerate(names) if stem in name}
        return [self.boxes[i] for i in sorted(found)]


@once_per_page
def find_discussion(page: Page) -> Discussion:
    layout = page_layout(page)
    names = _Names(layout)
    if posts := _thread(page, layout, names):
        return Discussion(posts, is_thread=True)
    return Discussion(_comments(layout, names))


def _thread(page: Page, layout: Layout, names: _Names) -> list[Post]:
    has_address = bool(_THREAD_ADDRESS.search((page.address or "").lower()))
    is_article = names.mention(_ARTICLE_STEMS)
    is_declared = (has_address or not is_article) and _json_ld_declares_thread(page)
    if not (has_address or is_declared or (not is_article and names.mention(_FORUM_STEMS))):
        return []
    families = named_families(names.boxes_with(COMMENT_STEMS + POST_STEMS), COMMENT | POST)
    family = best_family(layout, families)
    if len(family) < 2 and (has_address or is_declared):
        family = best_family(layout, families + sibling_families(layout.boxes))
    if not family or _are_teasers(layout, family) or not (posts := read_posts(layout, family)):
        return []
    opening = _opening_post(layout, posts[0].start)
    thread = [opening, *posts] if opening else posts
    if is_declared or _microdata_declares_thread(family[0]):
        return thread
    if len(thread) < 2:
        return []
    if has_address:
        return thread if _prose_share(layout, thread) > _SHARE_WITH_ADDRESS else []
    return thread if _prose_share(layout, posts) > _SHARE_WITH_NAMES else []


def _comments(layout: Layout, names: _Names) -> list[Post]:
    boxes = names.boxes_with(COMMENT_STEMS)
    named = [f for f in named_families(boxes, COMMENT) if not _holds_headline(layout, f[0])]
    family = best_family(layout, named)
    if len(family) < 2 and (sections := [box for box in boxes if box_roles(box) & SECTION]):
        section = max(sections, key=lambda box: box.end - box.start)
        if section.end - section.start > 3 and not _holds_headline(layout, section):
            within = [box for box in layout.boxes if section.start <= box.start < section.end]
            family = best_family(layout, named + sibling_families(within))
    return read_posts(layout, family) if family else []


def _json_ld_declares_thread(page: Page) -> bool:
    scripts = (s.text for s in page.tree.iter("script") if s.get("type") == "application/ld+json")
    return any(kind in text for text in scripts if text for kind in _THREAD_TYPES)


def _microdata_declares_thread(post: Box) -> bool:
    elements = (post.element, *post.element.iterancestors())
    return any(element.get("itemtype", "").endswith(_THREAD_TYPES) for element in elements)


def _holds_headline(layout: Layout, box: Box) -> bool:
    return any(block.box.tag == "h1" for block in layout.blocks[box.start : box.end])


def _are_teasers(layout: Layout, family: Family) -> bool:
    """Whether most of the boxes have a title of their own that links to another page."""
    titles = {
        block.text
        for box in family
        for block in layout.blocks[box.start : min(box.end, box.start + 3)]
        if block.box.tag in ("h2", "h3", "h4") and block.link_length and block.text.count(" ") > 2
    }
    return len(titles) > max(2, len(family) // 2)


def _prose_share(layout: Layout, posts: list[Post]) -> float:
    lengths = [n if (n := prose_length(block)) > _SENTENCE else 0 for block in layout.blocks]
    return sum(lengths[i] for post in posts for i in range(post.start, post.end)) / (
        sum(lengths) or 1
    )


def _opening_post(layout: Layout, end: int) -> Post | None:
    """The message between the headline and the replies, where it has a template of its own."""
    blocks = layout.blocks
    start = next((i + 1 for i in reversed(range(end)) if blocks[i].box.tag == "h1"), end)
    sizes = {
        box: sum(map(prose_length, blocks[box.start : box.end]))
        for box in layout.boxes
        if start <= box.start and box.end <= end and not box.hidden
        if box_roles(box) & BODY and not box_roles(box) & FRAME
    }
    if (most := max(sizes.values(), default=0)) > _SENTENCE:
        body = [box for box, size in sizes.items() if size > _TIGHT * most][-1]
        return Post(start, end, list(range(body.start, body.end)))
    long = [
        index
        for index in range(start, end)
        if prose_length(blocks[index]) > LONGEST_BYLINE and not blocks[index].box.hidden
    ]
    return Post(start, end, list(range(long[0], long[-1] + 1))) if long else None
