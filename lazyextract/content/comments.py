"""The posts of a page as data: their text, who wrote each and when, and their addresses."""

from ..metadata.people import commenter, is_capitalised
from ..page.blocks import page_layout
from ..page.page import Page, once_per_page
from ..records import Comment
from .posts import PostBlocks, find_discussion
from .posts.bylines import Bylines
from .posts.groups import best_group, conversations, is_review, line_groups
from .posts.messages import read_posts
from .posts.parts import (
    SENTENCE_ENDS,
    dated_lines,
    is_byline,
    is_signed_line,
    is_title,
)
from .posts.section import follows_story, read_section
from .posts.threads import Signs

_MOST_BLOCKS = 12  # of an unmarked comment; a longer run of text is a chapter
_FEWEST_UNMARKED = 3


@once_per_page
def page_bylines(page: Page) -> Bylines:
    """Every post of the page, with the remarks under a question and its answers."""
    discussion = find_discussion(page)
    posts = sorted(discussion.posts + discussion.remarks, key=lambda post: post.start)
    return Bylines(page, posts or _unmarked_comments(page))


def read_comments(page: Page) -> list[Comment]:
    """Every post but the one that opens a thread."""
    bylines = page_bylines(page)
    return [
        Comment(post_text(bylines, post, post.body, author), author, date)
        for post, author, date in zip(bylines.posts, bylines.authors, bylines.dates, strict=True)
    ][find_discussion(page).is_thread :]


def post_author(page: Page, post: PostBlocks) -> str | None:
    return _authors(page)[post.start]


@once_per_page
def _authors(page: Page) -> dict[int, str | None]:
    bylines = page_bylines(page)
    return {post.start: name for post, name in zip(bylines.posts, bylines.authors, strict=True)}


def post_text(bylines: Bylines, post: PostBlocks, blocks: list[int], author: str | None) -> str:
    """The message, without a name that shares its first or last line."""
    text = "\n\n".join(bylines.blocks[index].text for index in blocks)
    if author and commenter(opening := bylines.leading_name(post)) == author:
        return text.removeprefix(opening).lstrip(":： \n") or text
    if author and is_signed_line(bylines.blocks[post.start].box):
        return text.rpartition(author)[0].rstrip("–—- ") or text
    return text


def _unmarked_comments(page: Page) -> list[PostBlocks]:
    """Comments that no class name or heading gives away. `text` cannot afford this search."""
    layout = page_layout(page)
    named = Signs(page).named
    if posts := read_section(layout, [], best_group(layout, conversations(layout, named)))[0]:
        return posts
    dated = [index for index in dated_lines(layout) if is_byline(layout.blocks[index])]
    groups = line_groups(layout, dated, len(layout.blocks))
    for group in sorted(groups, key=len, reverse=True):
        fits = len(group) >= _FEWEST_UNMARKED and max(map(len, group)) <= _MOST_BLOCKS
        if fits and follows_story(layout, group[0].start) and not is_review(layout, group[0]):
            posts = read_posts(layout, group)
            if len(posts) == len(group) and _is_conversation(Bylines(page, posts)):
                return posts
    return []


def _is_conversation(bylines: Bylines) -> bool:
    """Whether several people wrote these posts, each with a date, and mostly in sentences."""
    blocks, posts = bylines.blocks, bylines.posts
    if 2 * sum(blocks[post.body[0]].text.endswith(SENTENCE_ENDS) for post in posts) <= len(posts):
        return False
    if any(is_title(block) for post in posts for block in blocks[post.start : post.end]):
        return False
    names = bylines.authors
    are_names = all(name and (" " not in name or is_capitalised(name)) for name in names)
    return are_names and len(set(names)) > 1 and all(bylines.dates)
