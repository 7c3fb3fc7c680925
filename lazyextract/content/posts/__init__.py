"""The posts of a page: reader comments under an article, or a whole forum thread."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, page_layout
from ...page.page import Page, once_per_page
from ..headline import headline_index
from .bodies import Post, drop_echoes, read_messages, read_posts
from .families import Family, best_family, conversations, named_families, sibling_families, spans
from .parts import (
    LONGEST_BYLINE,
    WHEN,
    WRITER,
    Names,
    in_noscript,
    is_signed_line,
    line_kinds,
    prose_length,
)
from .sections import comments_section, holds_headline, is_chapter, loose_spans, outweighs_article
from .threads import forum_thread, is_article, plain_thread, story_as_thread

__all__ = ["Discussion", "Post", "find_comments", "find_discussion"]

_MANY_COMMENTS = 3  # fewer could be a comment form or a share bar, so they need a clear byline
_OPENING_BLOCKS = 10


@dataclass(frozen=True, slots=True)
class Discussion:
    posts: list[Post] = field(default_factory=list)
    """In page order."""
    is_thread: bool = False
    """Whether the posts are the page itself, the first one opening it, and not reader comments."""
    section: range = range(0)
    """The blocks of an article's comments section, with its title and form."""
    remarks: list[Post] = field(default_factory=list)
    """The reader comments under a question and its answers, which are no posts of the thread."""
    outside: list[int] = field(default_factory=list)
    """The blocks above a thread's first post and below its last."""


@once_per_page
def find_discussion(page: Page) -> Discussion:
    layout = page_layout(page)
    names = Names(layout)
    thread = forum_thread(page, names)
    conversation = [] if thread or is_article(page, names) else _conversation(names)
    if not (thread := thread or plain_thread(page, conversation)):
        found = _comments(layout, names.boxes_of(kind.COMMENT | kind.COMMENTS), conversation)
        if not (thread := found.posts and story_as_thread(page, names, found.posts)):
            return replace(found, posts=_merged(found.posts, _remarks(names, found.posts)))
    remarks = _remarks(names, thread)
    posts = _merged(thread, remarks)
    drop_echoes(layout, posts)
    # Without a headline, the opening post may have been missed.
    start = thread[0].start - _OPENING_BLOCKS * (headline_index(page, layout) is None)
    outside = [*range(start), *range(posts[-1].end, len(layout.blocks))]
    if names.mention([kind.ANSWER_STEM]):
        return Discussion(thread, is_thread=True, remarks=remarks, outside=outside)
    return Discussion(posts, is_thread=True, outside=outside)


def find_comments(page: Page) -> list[Post]:
    """All but a thread's opening post. Worth a longer search than every `text` could pay for."""
    discussion = find_discussion(page)
    if posts := discussion.posts[discussion.is_thread :] + discussion.remarks:
        return sorted(posts, key=lambda post: post.start)
    if discussion.is_thread:
        return []
    from .unnamed import signed_messages  # it reads names and dates, which `text` never needs

    layout = page_layout(page)
    story = (i for i, block in enumerate(layout.blocks) if prose_length(block) > LONGEST_BYLINE)
    found = _comments(layout, [], _conversation(Names(layout))).posts
    return found or signed_messages(page, next(story, len(layout.blocks)))


def _conversation(names: Names) -> Family:
    return best_family(names.layout, conversations(names.layout, names.boxes_of(kind.POST)))


def _comments(layout: Layout, boxes: list[Box], conversation: Family) -> Discussion:
    """The boxes named as comments, or else what the comments section holds."""
    named = [f for f in named_families(boxes, kind.COMMENT) if not holds_headline(layout, f[0])]
    family = best_family(layout, named)
    section = comments_section(layout, boxes)
    if len(family) < 2 and len(section) > 3:
        within = [box for box in layout.boxes if box.start in section]
        family = best_family(layout, named + sibling_families(within))
    if not family and conversation and _follows_story(layout, conversation[0].start):
        family = conversation
    posts = read_posts(layout, spans(family))
    if 0 < len(posts) < _MANY_COMMENTS:
        is_placed = posts[0].body[0] in section or _follows_story(layout, posts[0].start)
        posts = posts if is_placed and any(_is_signed(layout, post) for post in posts) else []
    if not section or is_chapter(layout, section):
        return Discussion(posts)
    posts = posts or read_posts(layout, loose_spans(layout, section))
    if outweighs_article(layout, section) and not any(_is_signed(layout, post) for post in posts):
        return Discussion(posts if family else [])
    return Discussion(posts, section=section)


def _remarks(names: Names, posts: list[Post]) -> list[Post]:
    """The comments that stand under the posts, in a template of their own."""
    if not posts:
        return []
    layout, nouns = names.layout, kind.COMMENT | kind.POST
    openings = [post.body[0] for post in posts]
    under = (
        box
        for box in names.boxes_of(nouns)
        if openings[0] < box.start <= posts[-1].end
        and in_noscript(box) == in_noscript(layout.blocks[openings[0]].box)
        and bisect_left(openings, box.start) == bisect_left(openings, box.end)
    )
    families = named_families(under, nouns)
    family = best_family(layout, families)
    signed = [post for post in read_messages(layout, spans(family)) if _is_signed(layout, post)]
    lines = (box for boxes in families for box in boxes if is_signed_line(box))
    return signed or [Post(i, i + 1, [i]) for i in sorted({box.start for box in lines})]


def _merged(posts: list[Post], remarks: list[Post]) -> list[Post]:
    """In page order, each cut short where the next begins."""
    merged = sorted(posts + remarks, key=lambda post: post.body[0])
    for post, following in pairwise(merged) if remarks else ():
        following.start = max(following.start, post.body[0] + 1)
        post.end = min(post.end, following.start)
        post.body = [index for index in post.body if index < post.end]
    return merged


def _follows_story(layout: Layout, index: int) -> bool:
    return any(prose_length(block) > LONGEST_BYLINE for block in layout.blocks[:index])


def _is_signed(layout: Layout, post: Post) -> bool:
    """Whether a byline stands apart from the message, and is not the label of a form's field."""
    lines = layout.blocks[post.start : post.body[0]] + layout.blocks[post.body[-1] + 1 : post.end]
    return any(
        line_kinds(line) & WHEN or (line_kinds(line) & WRITER and not _is_in_comment_form(line.box))
        for line in lines
    )


def _is_in_comment_form(box: Box) -> bool:
    forms = box.element.iterancestors("form")
    return any(form.find(".//textarea") is not None for form in forms)
