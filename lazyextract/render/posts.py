"""The posts of a thread, or the comments under an article, as records."""

from ..content.comments import page_bylines, post_text
from ..page.page import Page
from ..records import Explanation, Post
from .markdown import write_blocks
from .nodes import Node


class PostsTable:
    def read(self, page: Page) -> list[Post]:
        b = page_bylines(page)
        texts = [
            post_text(b, p, sorted({*p.body, *p.quoted}), a)
            for p, a in zip(b.posts, b.authors, strict=True)
        ]
        return [
            Post(t, write_blocks([Node("p", [p]) for p in t.split("\n\n")]), *rest)
            for t, *rest in zip(texts, b.authors, b.dates, b.urls, strict=True)
        ]

    def explain(self, page: Page) -> Explanation:
        return Explanation("posts", self.read(page), [])


POSTS = PostsTable()
