"""Decides whether the posts are the page itself, as on a forum or a question site."""

import re
from bisect import bisect_left

from ...lazy import lazy
from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock, page_layout
from ...page.languages import pattern
from ...page.page import Page
from ...page.regions import region
from ...schema.items import JSON_LD, of_type
from ..headline import headline_index
from .groups import (
    Group,
    are_teasers,
    best_group,
    conversations,
    named_groups,
    unnamed_groups,
)
from .messages import PostBlocks, read_posts, without_numbers
from .opening import with_opening
from .parts import (
    LONGEST_BYLINE,
    MOST_FRAME_BLOCKS,
    NOUNS,
    PROFILE_LINK,
    SENTENCE,
    SENTENCE_ENDS,
    WHEN,
    all_names,
    around,
    box_kinds,
    is_button,
    is_byline,
    is_comments_title,
    is_name,
    line_kinds,
    named_boxes,
    prose_length,
)
from .section import is_signed
from .turns import find_turns, is_exchange

_THREAD_TYPES = ("DiscussionForumPosting", "QAPage")
_STORY_TYPES = ("NewsArticle", "BlogPosting", "HowTo", "Product")
_THREAD_ADDRESS = re.compile(
    r"[/.](?:forums?|foro|foren|discuss\w{0,4}|boards|bbs)[/.]|/community\."
    r"|(?:view|show)(?:topic|thread)|/threads?[/-]|/comments/\w|/questions?/"
    r"|/(?:topics?|t|d|issues|discussions?)/\d|/t/[^/]++/\d"
    r"|/topic\w*+\.(?:php|asp)|[?&](?:topic|thread)(?:_?id)?=\d"
)
_LONGEST_ADDRESS = 500
_SITE_NAME = 25  # The site's name is sought in this many characters at the end of the title.
# Posts are a thread if they hold this share of the page's prose. The stronger the other signs of a
# forum are, the smaller the share may be. The share without signs is an exception, because stricter
# tests apply there.
_SHARE_IF_DECLARED, _SHARE_ON_FORUM, _SHARE_WITH_NAMES, _SHARE_WITHOUT_SIGNS = 0.15, 0.4, 0.7, 0.6
# This many characters of the page's prose are not counted, or a footer would outweigh a short
# thread.
_SMALL_PRINT = 200
_LONGEST_NOTICE = 240  # characters
_MOST_ROWS = 0.8  # In a forum's index, more than this share of the rows have their own title.
_NEAR = 6  # A story's byline stands within this many blocks of the headline.


class Signs:
    """What a page's class names, address and declarations say about the kind of page it is."""

    def __init__(self, page: Page) -> None:
        self.page, self.layout = page, page_layout(page)
        self.named = named_boxes(self.layout.boxes, NOUNS | kind.FORUM)
        """The boxes whose names may speak of posts, comments or a forum."""
        forums = named_boxes(self.named, kind.FORUM)
        self.has_forum_box = any(box_kinds(box) & kind.FORUM for box in forums)
        self.is_story = any(of_type(page, *_STORY_TYPES, syntaxes=JSON_LD))
        self.is_article = self.is_story or self.mention(kind.ARTICLE_STEMS)
        address = page.url or page.meta_content("og:url") or page.address or ""
        self.has_address = bool(_THREAD_ADDRESS.search(address[:_LONGEST_ADDRESS].lower()))

    @lazy
    def turns(self) -> Group:
        """The posts that are found by their dates alone."""
        return find_turns(self.layout)

    @lazy
    def _names(self) -> str:
        return all_names(self.layout)

    def mention(self, stems: tuple[str, ...]) -> bool:
        """Whether any class name or id contains one of these."""
        return any(stem in self._names for stem in stems)

    def is_called_forum(self) -> bool:
        page, title = self.page, self.page.nodes.first(("title",))
        ending = page.nodes.text(title)[-_SITE_NAME:] if title >= 0 else ""
        names = (ending, page.meta_content("og:site_name"), page.meta_content("generator"))
        return bool(
            pattern("forum").search(" ".join(filter(None, names))[:_LONGEST_ADDRESS].lower())
        )

    def declares_thread(self) -> bool:
        """Whether JSON-LD, or microdata around a reply, says that the page is a thread."""
        nodes = self.page.nodes
        reply = next((box.node for box in self.named if "comment" in box.labels.split()), 0)
        types = (nodes.get(node, "itemtype") for node in (reply, *nodes.ancestors(reply)))
        pages = of_type(self.page, "WebPage", *_THREAD_TYPES, syntaxes=JSON_LD)
        items = (item for top in pages for item in (top, *top.items("mainEntity")[:1]))
        return any(one.endswith(_THREAD_TYPES) for one in types) or any(
            item.is_a(*_THREAD_TYPES) for item in items
        )


def _least_share(signs: Signs) -> float:
    """The share of the prose that a forum's posts must hold, or 0 if nothing says "forum"."""
    may_be_forum = signs.has_address or not signs.is_article
    if may_be_forum and signs.declares_thread():
        return _SHARE_IF_DECLARED
    if signs.has_address or (may_be_forum and signs.is_called_forum()):
        return _SHARE_ON_FORUM
    is_named = signs.has_forum_box or (may_be_forum and signs.mention(kind.FORUM_STEMS))
    return _SHARE_WITH_NAMES if is_named else 0


def is_on_forum(page: Page) -> bool:
    """Whether the page's declarations, address or name say that it is part of a forum."""
    return _least_share(Signs(page)) in (_SHARE_IF_DECLARED, _SHARE_ON_FORUM)


def _forum_group(signs: Signs, share: float) -> Group:
    """Choose the posts. Boxes named as posts come first, and on a clear forum any that repeat."""
    layout, is_article = signs.layout, signs.is_article and not signs.has_address
    groups = named_groups(signs.named, kind.POST | (0 if is_article else kind.COMMENT))
    best = best_group(layout, [group for group in groups if not are_teasers(layout, group)])
    is_whole = len(best) > 1 and 2 * sum(map(len, best)) >= best[-1].stop - best[0].start
    if is_whole or share == _SHARE_WITH_NAMES:
        return best
    if share == _SHARE_ON_FORUM and not signs.has_address:
        # Only the site's name says "forum", which a newspaper's name may do too.
        talks = [one for one in conversations(layout, signs.named) if not are_teasers(layout, one)]
        is_dated = "article:published_time" in signs.page.meta
        return best_group(layout, [best, *talks, [] if is_dated else signs.turns])
    boxes = (b for b in layout.boxes if not region(signs.page, b.node).kinds & kind.SIDEBAR)
    groups = [best, *(one for one in unnamed_groups(boxes) if not are_teasers(layout, one))]
    groups = [group for group in groups if not _is_column(group, signs.turns)]
    return best_group(layout, [*groups, signs.turns])


def _is_column(group: Group, turns: Group) -> bool:
    """Whether one span holds most of the turns, and so is a part of the page's layout."""
    starts = [turn.start for turn in turns]
    held = (bisect_left(starts, span.stop) - bisect_left(starts, span.start) for span in group)
    return max(held, default=0) > max(2, len(turns) / 2)


def forum_thread(signs: Signs) -> list[PostBlocks]:
    """Every post, if there are signs of a forum and the posts fill enough of the page."""
    share = _least_share(signs)
    return _as_thread(signs, _forum_group(signs, share), share) if share else []


def _as_thread(signs: Signs, group: Group, share: float) -> list[PostBlocks]:
    """The group's posts with their opening one, if they hold this share of the page's prose."""
    layout = signs.layout
    titles = {span.start for span in group if _is_column_title(layout, span)}
    rows = [span for span in group if span.start not in titles]
    # It takes two spans to tell where a frame begins, so a lone post is read together with the
    # column titles.
    posts = [
        p for p in read_posts(layout, rows if len(rows) > 1 else group) if p.body[0] not in titles
    ]
    if not posts or _is_index(layout, posts):
        return []
    thread = posts if group[0].start in titles else with_opening(signs.page, posts)
    if share == _SHARE_WITH_NAMES:
        fills_page = _prose_share(layout, posts) > share
    else:
        fills_page = _prose_share(layout, thread, 2 * _SMALL_PRINT) > share
    # A topic that has no replies yet needs two signs of a forum, a byline and a small frame.
    is_framed = thread[0].end - thread[0].start - len(thread[0].body) < MOST_FRAME_BLOCKS
    is_forum = signs.has_address and signs.has_forum_box
    is_topic = is_forum and is_framed and is_signed(layout, thread[0])
    is_enough = len(thread) > 1 or share == _SHARE_IF_DECLARED or is_topic
    return thread[_opens_with_labels(layout, thread) :] if fills_page and is_enough else []


def _is_column_title(layout: Layout, span: range) -> bool:
    """Whether the span is a word such as "Posts", in a row that is named as a header or footer."""
    line = layout.blocks[span.start]
    row = line.box.parent if len(span) == 1 and is_name(line) else None
    return bool(row and box_kinds(row) & (kind.HEADER | kind.FOOTER))


def _opens_with_labels(layout: Layout, thread: list[PostBlocks]) -> bool:
    """Whether the first post is only a header row: it is short, and the only one without a date."""
    first, blocks = thread[0], layout.blocks
    if len(thread) < 2 or sum(prose_length(blocks[index]) for index in first.body) >= SENTENCE:
        return False
    if any(blocks[index].text.endswith(SENTENCE_ENDS) for index in first.body):
        return False
    dated = (any(line_kinds(b) & WHEN for b in blocks[post.start : post.end]) for post in thread)
    return not next(dated) and all(dated)


def _is_index(layout: Layout, posts: list[PostBlocks]) -> bool:
    """Whether these are the rows of a forum's index, which open with links and have no messages."""
    blocks = layout.blocks
    lines = [blocks[index] for post in posts for index in post.body]
    if len(posts) < 3 or max(map(prose_length, lines)) > 2 * LONGEST_BYLINE:
        return sum(map(prose_length, lines)) < SENTENCE // 4
    openings = (blocks[post.start] for post in posts)
    titles = {
        without_numbers(line.text) for line in openings if line.link_length and not is_byline(line)
    }
    is_formulaic = 2 * len({without_numbers(line.text) for line in lines}) < len(posts)
    is_bare = all(is_name(line) or is_byline(line) or is_button(line) for line in lines)
    return is_bare or is_formulaic or len(titles) > max(3, _MOST_ROWS * len(posts))


def is_ruled_thread(signs: Signs, posts: list[PostBlocks]) -> bool:
    """Whether the posts that a site rule names are a thread, and not the comments on a story."""
    fills_forum = _least_share(signs) and _prose_share(signs.layout, posts) > _SHARE_ON_FORUM
    return bool(fills_forum) or _story_length(signs.page, posts) < 2 * SENTENCE


def plain_thread(signs: Signs, talk: Group) -> list[PostBlocks]:
    """Every post, if nothing says "forum" but a conversation is most of the page.

    `talk` is a group that `conversations` found. If it is empty, posts are sought by their dates.
    """
    layout = signs.layout
    group = talk or (signs.turns if is_exchange(layout, signs.turns) else [])
    outer = around(layout.blocks[group[0].start].box) if group else ()
    if not group or any(box_kinds(box) & (kind.COMMENT | kind.COMMENTS) for box in outer):
        return []
    if len(posts := read_posts(layout, group)) < 2:
        return []
    if _has_story_above(signs, posts) or not (talk or _stand_alone(signs, posts)):
        return []
    thread = with_opening(signs.page, posts)
    return thread if _prose_share(layout, thread, _SMALL_PRINT) > _SHARE_WITHOUT_SIGNS else []


def _has_story_above(signs: Signs, posts: list[PostBlocks]) -> bool:
    """Whether a story stands above the posts, and not just a notice such as a forum's welcome.

    A text is only a notice if it is short and the page has no headline, or if the first post
    repeats the headline as its subject.
    """
    blocks, first = signs.layout.blocks, posts[0]
    if (story := _story_length(signs.page, posts)) < 2 * SENTENCE:
        return False
    if any(map(is_comments_title, blocks[: first.start])):
        return True
    if (headline := headline_index(signs.page, signs.layout)) is None:
        return story > _LONGEST_NOTICE
    return blocks[headline].text not in [line.text for line in blocks[first.start : first.body[0]]]


def _stand_alone(signs: Signs, posts: list[PostBlocks]) -> bool:
    """Whether the posts are neither a forum's index nor comments on a poem or a recipe."""
    layout = signs.layout
    headline = headline_index(signs.page, layout) or 0
    above = [line for line in layout.blocks[headline + 1 : posts[0].start] if not is_byline(line)]
    is_bare = sum(map(prose_length, above)) < SENTENCE and not any(map(is_comments_title, above))
    return is_bare and not _is_index(layout, posts)


def topic_thread(signs: Signs, comments: list[PostBlocks]) -> list[PostBlocks]:
    """Every post, if the story that these comments follow is a forum's topic."""
    if not comments or not _is_topic(signs, comments):
        return []
    thread = with_opening(signs.page, comments)
    return thread if _prose_share(signs.layout, thread) > _SHARE_IF_DECLARED else []


def _is_topic(signs: Signs, comments: list[PostBlocks]) -> bool:
    """Whether what looks like a story with comments is a forum's topic with replies.

    That is so if the story's box is named as a topic. It is also so if the replies outweigh the
    story, and they are named as replies or the address or the story's box says "forum". And it is
    so if the bylines of both the story and the replies link to members' profiles.
    """
    if signs.is_story:
        return False
    page, blocks, first = signs.page, signs.layout.blocks, comments[0]
    headline = headline_index(page, signs.layout) or 0
    lines = blocks[headline : min(headline + _NEAR, first.start)]
    longest = max(blocks[headline : first.start], key=prose_length, default=None)
    holders = [box for line in (*lines[:1], longest) if line for box in around(line.box)]
    names = " ".join(f"{box.classes} {box.labels}" for box in holders).lower().split()
    if any(name.startswith(kind.TOPIC_STEMS) for name in names):
        return True
    if signs.is_article:
        return False
    said = sum(prose_length(blocks[index]) for post in comments for index in post.body)
    story = _story_length(page, comments)
    own = [box for box in around(blocks[first.body[0]].box) if box.start >= first.start]
    nouns = {box_kinds(box) & (kind.REPLY | kind.COMMENT) for box in own} - {0}
    if nouns == {kind.REPLY} and said > 2 * story:
        return True
    if "article:published_time" in page.meta or any(of_type(page, "Article", syntaxes=JSON_LD)):
        return False
    on_forum = signs.has_address or any(box_kinds(box) & kind.FORUM for box in holders)
    if on_forum and said > story and all(is_signed(signs.layout, post) for post in comments):
        # A forum's index may list the latest posts of other threads.
        return not are_teasers(signs.layout, [range(post.start, post.end) for post in comments])
    members = sum(_links_to_member(blocks[post.start : post.body[0] + 1]) for post in comments)
    byline = blocks[max(0, headline - _NEAR) : headline] + lines
    return 3 * said >= story and _links_to_member(byline) and 2 * members > len(comments)


def _links_to_member(lines: list[TextBlock]) -> bool:
    boxes: list[Box] = [line.box for line in lines if line.link_length]
    links = (
        (box.scan.nodes, a) for box in boxes for a in box.scan.nodes.find(("a",), box.node)[:4]
    )
    return any(PROFILE_LINK.search(nodes.get(a, "href")[:_LONGEST_ADDRESS]) for nodes, a in links)


def _story_length(page: Page, posts: list[PostBlocks]) -> int:
    """The length of the sentences between the headline and the posts."""
    layout = page_layout(page)
    before = layout.blocks[headline_index(page, layout) or 0 : posts[0].start][1:]
    return sum(size for size in map(prose_length, before) if size > SENTENCE)


def _prose_share(layout: Layout, posts: list[PostBlocks], allowance: int = 0) -> float:
    """The posts' share of the page's prose, of which `allowance` characters are not counted."""
    lengths = [n if (n := prose_length(block)) > SENTENCE else 0 for block in layout.blocks]
    for index in (index for post in posts for index in post.body):
        lengths[index] = prose_length(layout.blocks[index])
    inside = sum(sum(lengths[post.start : post.end]) for post in posts)
    return inside / max(1, sum(lengths) - allowance)
