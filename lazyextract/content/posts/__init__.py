"""The posts of a page: the reader comments under an article, or a whole forum thread.

A post's message is what its writer wrote. Its frame is all that stands around the message, such as
the byline and buttons. A post is signed if it has a byline, which gives its writer or its date.
"""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import pairwise

from ...page import vocabulary as kind
from ...page.blocks import page_layout
from ...page.page import Page, once_per_page
from ..headline import headline_index
from ..ruled_groups import ruled_spans
from .groups import (
    best_group,
    conversations,
    from_bylines,
    markup,
    named_groups,
    top_box,
    with_frames,
)
from .messages import PostBlocks, drop_repeated_quotes, read_posts
from .parts import box_kinds, in_noscript, is_byline, is_signed_line
from .section import is_signed, read_section
from .threads import Signs, forum_thread, is_on_forum, is_ruled_thread, plain_thread, topic_thread

__all__ = ["Discussion", "PostBlocks", "find_discussion", "is_on_forum", "ruled_posts"]

_OPENING_BLOCKS = 10


@dataclass(frozen=True, slots=True)
class Discussion:
    posts: list[PostBlocks] = field(default_factory=list)
    """The posts in page order."""
    is_thread: bool = False
    """Whether the posts are the page itself, the first one opening it, and not reader comments."""
    section: range = range(0)
    """The blocks of an article's comments section, with its title and form."""
    remarks: list[PostBlocks] = field(default_factory=list)
    """The reader comments under a question and its answers. They are not among the `posts`."""
    frames: list[int] = field(default_factory=list)
    """The blocks of a thread's page that are certainly not part of any message."""


@once_per_page
def find_discussion(page: Page) -> Discussion:
    signs = Signs(page)
    if not page.options.rules or not (posts := ruled_posts(page)):
        return _by_markup(signs)
    if is_ruled_thread(signs, posts):
        return _thread(page, posts, [], posts[-1].end)
    return Discussion(posts, section=read_section(signs.layout, signs.named, [])[1])


def ruled_posts(page: Page) -> list[PostBlocks]:
    """The posts that the site's rules `posts` and `posts.text` name."""
    layout = page_layout(page)
    messages = ruled_spans(page, "posts.text")
    group = ruled_spans(page, "posts") or messages
    if group and all(is_byline(layout.blocks[index]) for span in group for index in span):
        group = from_bylines(layout, [span.start for span in group], group[-1][-1])
    inside = {index for span in messages for index in span}
    posts = [
        PostBlocks(frame.start, frame.stop, body, top_box(layout, span))
        for span, frame in zip(group, with_frames(layout, group), strict=True)
        if (body := [index for index in span if index in inside])
    ]
    return posts or read_posts(layout, group)


def _by_markup(signs: Signs) -> Discussion:
    page, layout = signs.page, signs.layout
    if not (thread := forum_thread(signs)):
        # The search for unnamed posts is slow, so a page that says it is an article is spared it.
        is_article = signs.is_article or "article:published_time" in page.meta
        talk = [] if is_article else best_group(layout, conversations(layout, signs.named))
        if not (thread := [] if is_article else plain_thread(signs, talk)):
            comments, section = read_section(layout, signs.named, talk)
            if not (thread := topic_thread(signs, comments)):
                return Discussion(_merged(comments, _remarks(signs, comments)), section=section)
    remarks = _remarks(signs, thread)
    posts = _merged(thread, remarks)
    if signs.mention((kind.ANSWER_STEM,)):
        return _thread(page, thread, remarks, posts[-1].end)
    return _thread(page, posts, [], posts[-1].end)


def _thread(page: Page, posts: list[PostBlocks], remarks: list[PostBlocks], end: int) -> Discussion:
    """Make the thread's `Discussion`, and list the blocks that are not part of any message.

    The list leaves out the blocks between the headline and the first post, and those below `end`
    that have a message's markup, since a post may have been missed there.
    """
    layout = page_layout(page)
    drop_repeated_quotes(layout, posts)
    blocks, headline = layout.blocks, headline_index(page, layout)
    start = posts[0].start - _OPENING_BLOCKS * (headline is None)
    below = range(end, len(blocks))
    messages = {markup(blocks[index].box) for post in posts for index in post.body}
    frames = [*range(start if headline is None else min(start, headline))]
    frames += [i for post in posts for i in set(range(post.start, post.end)).difference(post.body)]
    frames += [index for index in below if markup(blocks[index].box) not in messages]
    return Discussion(posts, True, remarks=remarks, frames=frames)


def _remarks(signs: Signs, posts: list[PostBlocks]) -> list[PostBlocks]:
    """The comments that stand under the posts, in a template of their own."""
    if not posts:
        return []
    layout, nouns = signs.layout, kind.COMMENT | kind.POST
    openings = [post.body[0] for post in posts]
    headers = {index for post in posts[1:] for index in range(post.start, post.body[0])}
    under = [
        box
        for box in signs.named
        if openings[0] < box.start <= posts[-1].end
        and box_kinds(box) & nouns
        and box.start not in headers
        and bisect_left(openings, box.start) == bisect_left(openings, box.end)
        and in_noscript(box) == in_noscript(layout.blocks[openings[0]].box)
    ]
    group = best_group(layout, named_groups(under, nouns))
    signed = [post for post in read_posts(layout, group, False) if is_signed(layout, post)]
    lines = {box.start: box for box in under if is_signed_line(box)}
    return signed or [PostBlocks(i, i + 1, [i], box) for i, box in lines.items()]


def _merged(posts: list[PostBlocks], remarks: list[PostBlocks]) -> list[PostBlocks]:
    """Both lists in page order, with each post cut short where the next one begins."""
    merged = sorted(posts + remarks, key=lambda post: post.body[0])
    for post, following in pairwise(merged):
        following.start = max(following.start, post.body[0] + 1)
        post.end = min(post.end, following.start)
        post.body = [index for index in post.body if index < post.end]
    return merged
