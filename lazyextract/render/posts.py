"""The posts of a thread, or the comments under an article, as records."""

from ..content.comments import read_post
from ..content.posts import find_comments, find_discussion
from ..page.page import Page
from ..records import Explanation, Post
from .markdown import write_blocks
from .nodes import Node


class PostsTable:
    def read(self, page: Page) -> list[Post]:
        discussion = find_discussion(page)
        found = discussion.posts[: discussion.is_thread] + find_comments(page)
        comments = [read_post(page, post) for post in found]
        return [
            Post(
                c.text,
                write_blocks([Node("p", [p]) for p in c.text.split("\n\n")]),
                c.author,
                c.date,
            )
            for c in comments
        ]

    def explain(self, page: Page) -> Explanation:
        return Explanation("posts", self.read(page), [])


POSTS = PostsTable()
