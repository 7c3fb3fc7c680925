"""The posts of a thread, or the comments under an article, as records."""

from collections.abc import Iterator

from ..content.comments import declared_posts, page_bylines, without_signature
from ..content.posts import ruled_posts
from ..content.posts.groups import named_groups, scored_groups, top_box, unnamed_groups
from ..content.posts.parts import NOUNS
from ..content.ruled_groups import UNUSED_RULE, group_selector, ruled_boxes
from ..metadata.choice import Assembled
from ..page.blocks import page_layout
from ..page.page import Page, once_per_page
from ..records import Candidate, Post
from .markdown import write_blocks
from .nodes import Node
from .structure import message_trees

_GROUPS_SHOWN = 6


@once_per_page
def _shown(page: Page) -> list[Post]:
    bylines = page_bylines(page)
    if not bylines.posts:
        return []
    messages = [sorted({*post.body, *post.quoted}) for post in bylines.posts]
    found = []
    for number, tree in enumerate(message_trees(page, messages)):
        post, message = bylines.posts[number], messages[number]
        text = bylines.text(post, message)
        # Where the writer's name was cut out of a line, that line's markup no longer fits.
        is_whole = text == "\n\n".join(bylines.blocks[index].text for index in message)
        markdown = write_blocks(tree.nodes) if is_whole else _plain_markdown(text)
        text, markdown = without_signature(text), without_signature(markdown)
        author = bylines.authors[post.start]
        found.append(Post(text, markdown, author, bylines.dates[number], bylines.urls[number]))
    return found


@once_per_page
def _declared(page: Page) -> list[Post]:
    posts, _ = declared_posts(page)
    return [
        Post(one.text, _plain_markdown(one.text), one.author, one.date, one.url) for one in posts
    ]


def _plain_markdown(text: str) -> str:
    return write_blocks([Node("p", [" ".join(part.split())]) for part in text.split("\n\n")])


def _candidates(page: Page) -> Iterator[Candidate]:
    """Yield the chosen posts, then other groups with bylines, each with its opening lines."""
    layout, shown, declared = page_layout(page), _shown(page), _declared(page)
    rules = ruled_boxes(page, "posts") or ruled_boxes(page, "posts.text")
    chosen = sorted({post.box.node for post in page_bylines(page).posts})
    used = next((source for source, boxes in rules if boxes), "") if ruled_posts(page) else ""
    if shown:
        source = used or group_selector(page, chosen)
        yield Candidate(shown, source, shown[0].text, 1.0, "chosen")
    if declared:
        note = "the page shows its posts" if shown else "chosen"
        yield Candidate(declared, "json-ld", declared[0].text, 0.0 if shown else 1.0, note)
    yield from (
        Candidate([], source, note=UNUSED_RULE) for source, boxes in rules if not (boxes and used)
    )
    groups = named_groups(layout.boxes, NOUNS) + unnamed_groups(layout.boxes)
    scored = scored_groups(layout, [list(one) for one in dict.fromkeys(map(tuple, groups))])
    for score, group in scored[:_GROUPS_SHOWN]:
        boxes = [top_box(layout, span).node for span in group]
        # A selector that has to name the boxes one by one is of no use on the site's other pages.
        if score and boxes != chosen and ":nth" not in (css := group_selector(page, boxes)):
            lines = [layout.blocks[span.start].text for span in group]
            note = "outranked" if shown else "these boxes are neither a thread nor comments"
            share = round(0.9 * score / scored[0][0], 3) if shown else 0.0
            yield Candidate(lines, css, "; ".join(lines[:3]), share, note)


# A site rule decides. Otherwise the posts that the page shows do, or else declared ones.
POSTS = Assembled("posts", lambda page: _shown(page) or _declared(page), _candidates)
