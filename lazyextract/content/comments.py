"""Reader comments, or a thread's replies, with who wrote each and when."""

from ..metadata.people import commenter
from ..page.blocks import page_layout
from ..page.page import Page
from ..records import Comment
from .posts import Post, find_comments
from .posts.parts import is_signed_line
from .posts.signatures import leading_name, post_author, post_date

__all__ = ["post_author", "read_comments"]


def read_comments(page: Page) -> list[Comment]:
    return [read_post(page, post) for post in find_comments(page)]


def read_post(page: Page, post: Post) -> Comment:
    blocks = page_layout(page).blocks
    text = "\n\n".join(blocks[index].text for index in post.body)
    author, opening = post_author(page, post), leading_name(page, post)
    if author and commenter(opening) == author:
        text = text.removeprefix(opening).lstrip(":： \n") or text
    elif author and is_signed_line(blocks[post.start].box):
        text = text.rpartition(author)[0].rstrip("–—- ") or text
    return Comment(text, author, post_date(page, post))
