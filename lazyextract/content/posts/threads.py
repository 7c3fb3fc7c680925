"""Decides whether the posts are the page itself, as on a forum or a question site."""

import re
from itertools import accumulate

from ...lazy import lazy
from ...page import vocabulary as kind
from ...page.blocks import Box, Layout, TextBlock, page_layout
from ...page.languages import pattern
from ...page.page import Page
from ...page.regions import region
from ...schema.items import JSON_LD, of_type
from ..headline import headline_index
from .groups import (
    FEWEST_UNMARKED,
    Group,
    are_teasers,
    best_group,
    conversations,
    dated_groups,
    named_groups,
    top_box,
    unnamed_groups,
)
from .messages import PostBlocks, read_posts, without_numbers
from .parts import (
    FRAME,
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
    in_noscript,
    is_button,
    is_byline,
    is_name,
    line_kinds,
    named_boxes,
    prose_length,
)
from .section import is_signed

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
# forum are, the smaller the share may be.
_SHARE_IF_DECLARED, _SHARE_ON_FORUM, _SHARE_WITH_NAMES, _SHARE_WITHOUT_SIGNS = 0.15, 0.4, 0.7, 0.8
# This many characters of the page's prose are not counted, or a footer would outweigh a short
# thread.
_SMALL_PRINT = 200
_MOST_ROWS = 0.8  # In a forum's index, more than this share of the rows have their own title.
_NEAR = 6  # A story's byline stands within this many blocks of the headline.
# Of nested boxes, the innermost one that holds this share of their text is the opening message.
_MOST_TEXT = 0.7
_ASIDE = kind.SIDEBAR | kind.WIDGET | kind.MENU | kind.DIALOG | kind.AD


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
    if share == _SHARE_IF_DECLARED or signs.has_address:
        boxes = (b for b in layout.boxes if not region(signs.page, b.node).kinds & kind.SIDEBAR)
        groups = unnamed_groups(boxes)
    else:
        groups = conversations(layout, signs.named)
    return best_group(layout, [best, *(one for one in groups if not are_teasers(layout, one))])


def forum_thread(signs: Signs) -> list[PostBlocks]:
    """Every post, if there are signs of a forum and the posts fill enough of the page."""
    layout, share = signs.layout, _least_share(signs)
    boxed = _forum_group(signs, share) if share else []
    if (thread := _as_thread(signs, boxed, share)) or not signs.has_address:
        return thread
    # The posts may have no boxes, as where bylines and messages take turns in a table's rows.
    groups = [one for one in dated_groups(layout) if len(one) >= FEWEST_UNMARKED]
    group = best_group(layout, [one for one in groups if not are_teasers(layout, one)])
    # If the `boxed` group holds most of the same prose, that prose has already been rejected above,
    # perhaps as a forum's index.
    is_other = _prose_in(layout, group) > 2 * _prose_in(layout, boxed)
    return _as_thread(signs, group, _SHARE_WITH_NAMES) if is_other else []


def _prose_in(layout: Layout, group: Group) -> int:
    return sum(prose_length(layout.blocks[index]) for span in group for index in span)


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


def plain_thread(signs: Signs, group: Group) -> list[PostBlocks]:
    """Every post, if nothing says "forum" but this conversation is nearly all of the page."""
    layout = signs.layout
    outer = around(layout.blocks[group[0].start].box) if group else ()
    if not group or any(box_kinds(box) & (kind.COMMENT | kind.COMMENTS) for box in outer):
        return []
    posts = read_posts(layout, group)
    fills_page = len(posts) > 1 and _prose_share(layout, posts, _SMALL_PRINT) > _SHARE_WITHOUT_SIGNS
    is_thread = fills_page and _story_length(signs.page, posts) < 2 * SENTENCE
    return with_opening(signs.page, posts) if is_thread else []


def topic_thread(signs: Signs, comments: list[PostBlocks]) -> list[PostBlocks]:
    """Every post, if the story that these comments follow is a forum's topic."""
    thread = with_opening(signs.page, comments) if comments and _is_topic(signs, comments) else []
    return thread if thread and _prose_share(signs.layout, thread) > _SHARE_IF_DECLARED else []


def _is_topic(signs: Signs, comments: list[PostBlocks]) -> bool:
    """Whether what looks like a story with comments is a forum's topic with replies.

    That is so if the story's box is named as a topic, if boxes named as replies outweigh the story,
    or if the bylines of both the story and the replies link to members' profiles.
    """
    if signs.is_story:
        return False
    page, blocks, first = signs.page, signs.layout.blocks, comments[0]
    headline = headline_index(page, signs.layout) or 0
    lines = blocks[headline : min(headline + _NEAR, first.start)]
    longest = max(blocks[headline : first.start], key=prose_length, default=None)
    holders = (box for line in (*lines[:1], longest) if line for box in around(line.box))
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
    members = sum(_links_to_member(blocks[post.start : post.body[0] + 1]) for post in comments)
    byline = blocks[max(0, headline - _NEAR) : headline] + lines
    return 3 * said >= story and _links_to_member(byline) and 2 * members > len(comments)


def with_opening(page: Page, replies: list[PostBlocks]) -> list[PostBlocks]:
    """Return the replies, preceded by the opening message if one stands above them.

    That message, such as a question, has a template of its own, so it is not in the replies' group.
    """
    layout, end = page_layout(page), replies[0].start
    blocks, headline = layout.blocks, headline_index(page, layout)
    start = _nearest_signed(layout, end) if headline is None else headline + 1
    lengths = [_message_length(block, start, blocks[end]) for block in blocks[start:end]]
    if not any(lengths):
        return replies
    prose = [0, *accumulate(lengths)]
    sizes = {
        box: prose[box.end - start] - prose[box.start - start]
        for box in layout.boxes
        if start <= box.start and box.end <= end
        if box_kinds(box) & kind.BODY and not box_kinds(box) & FRAME
    }
    bylines = " ".join(b.text for b in blocks[max(0, start - 4) : end] if is_byline(b))
    # If the page's byline is that of the first reply, a short line above it is only a notice.
    names = (block.text for block in blocks[end : replies[0].body[0]] if is_name(block))
    has_byline = bylines and not any(len(name) > 2 and name in bylines for name in names)
    most = max(sizes.values(), default=0)
    if most > max(max(lengths) / 2, SENTENCE // 4 if has_byline else SENTENCE):
        box = [box for box, size in sizes.items() if size > _MOST_TEXT * most][-1]
        return [PostBlocks(start, end, [*range(box.start, box.end)], box), *replies]
    long = [index for index, size in enumerate(lengths, start) if size > LONGEST_BYLINE]
    if not long and has_byline and max(lengths) > SENTENCE // 2:
        long = [start + lengths.index(max(lengths))]
    if not long:
        return replies
    body = range(long[0], long[-1] + 1)
    return [PostBlocks(start, end, [*body], top_box(layout, body)), *replies]


def _links_to_member(lines: list[TextBlock]) -> bool:
    boxes: list[Box] = [line.box for line in lines if line.link_length]
    links = (
        (box.scan.nodes, a) for box in boxes for a in box.scan.nodes.find(("a",), box.node)[:4]
    )
    return any(PROFILE_LINK.search(nodes.get(a, "href")[:_LONGEST_ADDRESS]) for nodes, a in links)


def _message_length(block: TextBlock, start: int, reply: TextBlock) -> int:
    is_aside = any(box.meaning & _ASIDE for box in around(block.box) if box.start >= start)
    is_unseen = block.box.hidden or (in_noscript(block.box) and not in_noscript(reply.box))
    return 0 if is_aside or is_unseen or is_byline(block) else prose_length(block)


def _nearest_signed(layout: Layout, end: int) -> int:
    """The start of the nearest box around the replies that has a byline in front of them."""
    box = layout.blocks[end].box
    signed = next((i for i in reversed(range(end)) if is_byline(layout.blocks[i])), end)
    while box.parent and box.start > signed:
        box = box.parent
    return box.start if signed < end and box.tag not in ("body", "html", "") else end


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
