"""Comments that no class name or heading gives away: messages under lines with a name and date."""

from collections import defaultdict

from ...metadata.people import is_capitalised
from ...page.blocks import Layout, page_layout
from ...page.page import Page
from .bodies import Post
from .families import is_review, is_title
from .parts import SENTENCE_ENDS, around, dated_lines, is_button, is_byline, is_name
from .signatures import post_author, post_date

_MOST_BLOCKS = 12  # of one comment; a longer run is a chapter
_FEWEST = 3


def signed_messages(page: Page, start: int) -> list[Post]:
    """The longest such series from this block on, in which several people speak."""
    layout = page_layout(page)
    by_template = defaultdict(list)
    for index in dated_lines(layout):
        block = layout.blocks[index]
        if index > start and is_byline(block):
            by_template[block.box.tag, block.box.classes].append(index)
    series = (_posts(layout, dates) for dates in by_template.values() if len(dates) >= _FEWEST)
    return max((posts for posts in series if _is_conversation(page, posts)), key=len, default=[])


def _posts(layout: Layout, dates: list[int]) -> list[Post]:
    """Empty unless a message follows each date."""
    blocks = layout.blocks
    is_under_name = all(is_name(blocks[index - 1]) for index in dates)
    starts = [index - is_under_name for index in dates]
    holders = (box for box in around(blocks[dates[-1]].box) if box.end > dates[-1] + 1)
    ends = [*starts[1:], next(holders, blocks[dates[-1]].box).end]
    posts = []
    for start, date, end in zip(starts, dates, ends, strict=True):
        if end - start > _MOST_BLOCKS or any(map(is_title, blocks[start:end])):
            return []
        if not (body := [index for index in range(date + 1, end) if not is_button(blocks[index])]):
            return []
        posts.append(Post(start, end, body))
    return posts


def _is_conversation(page: Page, posts: list[Post]) -> bool:
    layout = page_layout(page)
    sentences = sum(layout.blocks[post.body[0]].text.endswith(SENTENCE_ENDS) for post in posts)
    if 2 * sentences <= len(posts):
        return False
    names = [post_author(page, post) for post in posts]
    if not all(name and (" " not in name or is_capitalised(name)) for name in names):
        return False
    first = layout.blocks[posts[0].start].box
    holder = next((box for box in around(first) if box.end >= posts[0].end), first)
    is_dated = all(post_date(page, post) for post in posts)
    return len(set(names)) > 1 and is_dated and not is_review(layout, holder)
