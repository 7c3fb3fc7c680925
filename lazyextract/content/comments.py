"""The posts of a page as data: their text, who wrote each and when, and their addresses.

A post's frame is all that stands around its message, and it holds several candidates for each
value. Comparing the posts tells the candidates apart: a text that most posts share is a label, and
a date that is the same in all of one author's posts is the day on which that author joined.
"""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

from ..lazy import lazy
from ..metadata.byline_words import label_end
from ..metadata.dates import parse_date
from ..metadata.people import commenter, is_capitalised
from ..page import vocabulary as kind
from ..page.blocks import Box, TextBlock, layout_of, page_layout, shown_text
from ..page.languages import pattern, phrases
from ..page.page import Page, once_per_page
from ..page.roles import HEADINGS
from ..records import Comment
from ..schema.items import JSON_LD, Item, top_items
from ..source.parse import parse
from ..source.tree import tidy
from .headline import headline_index
from .posts import PostBlocks, find_discussion
from .posts.groups import (
    FEWEST_UNMARKED,
    best_group,
    conversations,
    dated_groups,
    is_review,
    top_box,
)
from .posts.messages import is_edit_note, read_posts, without_numbers
from .posts.parts import (
    CONTROLS,
    LONGEST_BYLINE,
    PROFILE_LINK,
    SENTENCE_ENDS,
    WHEN,
    WRITER,
    around,
    box_kinds,
    has_date,
    inline_kinds,
    is_byline,
    is_signed_line,
    is_title,
    kinds,
    line_kinds,
    named_boxes,
)
from .posts.section import follows_story, read_section
from .repeats import template_name
from .ruled_groups import RuledParts

_MOST_LINES = 30  # This many lines of a frame are read on either side of the message.
_MOST_NODES = 300  # This many nodes of a post are searched for its address, name or date.
_CARD_LINES = 5  # A box that says who wrote or edited a post has at most this many lines.
_LEVELS = 4  # The names of this many elements around a text may describe it.
_NAME_TAGS = ("a", "b", "strong", "cite", *HEADINGS)
_NOT_NAMES = (CONTROLS | WHEN | kind.BIO | kind.LABEL) & ~(kind.HEADER | kind.FOOTER)
_ENOUGH = 1.0  # A text with a lower score is not taken for a name.
_MARKED = 3.0  # A name scores this much if its class is "author".
_DECLARED = 9.0  # A name scores this much if it is the author in microdata.
_AFTER_BY = 2.5  # A name gains this much after a word such as "By" or "Author:".
_CERTAIN = 4.5  # The search for a name ends at one with this score.
_LABEL = 2.5  # A text loses this much if most of the posts have it.
# A link to a member loses this much if few posts have one in the same markup. Such a link names
# someone else, as after "In reply to".
_RARE_PLACE = 1.5
_OTHER_DATES = kind.JOINED | kind.MODIFIED
_DATE_ATTRIBUTES = ("datetime", "title", "content")
# A label such as "Joined", with its date on the next line, has fewer characters than this.
_LONGEST_LABEL = 20
_SHORT_NUMBER = 3  # A number with more digits is a post's id, not its position in the thread.
_SEPARATOR = re.compile(r" [|·•–—-] ")
# Older forums put this many underscores between a message and its signature. Markdown escapes them.
_SIGNATURE_RULE = re.compile(r"\n(?:\\?_){17,18} *+\n")
_CLOCK = re.compile(r"\d[:h]\d\d")
_STAMP = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"\d++")
_ORDINAL = re.compile(r"#\s?\d++")
_MOST_BLOCKS = 12  # An unmarked comment has at most this many blocks. A longer text is a chapter.
_GROUPS_TRIED = 4  # Only this many of the largest groups are tried as unmarked comments.


class _Text(NamedTuple):
    """A candidate for a post's author or date."""

    text: str
    score: float
    place: str = ""
    """The markup around the text, which is the same for the same part of every post."""


class DeclaredPost(NamedTuple):
    text: str
    author: str | None
    date: dt.date | None
    url: str | None


@once_per_page
def page_bylines(page: Page) -> "Bylines":
    """Return the `Bylines` of all the posts that the page shows, and of the remarks under them."""
    discussion = find_discussion(page)
    posts = sorted(discussion.posts + discussion.remarks, key=lambda post: post.start)
    return Bylines(page, posts or _unmarked_comments(page))


def read_comments(page: Page) -> list[Comment]:
    """Every post but the one that opens a thread."""
    bylines = page_bylines(page)
    if not bylines.posts:
        declared, is_thread = declared_posts(page)
        return [Comment(one.text, one.author, one.date) for one in declared[is_thread:]]
    return [
        Comment(without_signature(bylines.text(post, post.body)), bylines.authors[post.start], date)
        for post, date in zip(bylines.posts, bylines.dates, strict=True)
    ][find_discussion(page).is_thread :]


def declared_posts(page: Page) -> tuple[list[DeclaredPost], bool]:
    """The posts in the page's JSON-LD, and whether the first of them opens a thread."""
    tops = [one for top in top_items(page, JSON_LD) for one in (top, *top.items("mainEntity"))]
    questions = [item for top in tops if top.is_a("QAPage") for item in top.items("mainEntity")]
    opening = [*questions, *(item for item in tops if item.is_a("DiscussionForumPosting"))][:1]
    replies = [one for top in tops for one in ([top] if top.is_a("Comment") else _replies(top))]
    pending = (opening or [one for one in replies if not one.is_a("Question", "Answer")])[::-1]
    found: dict[Item, DeclaredPost] = {}
    while pending:
        if (item := pending.pop()) not in found:
            found[item] = _declared_post(page, item)
            pending += reversed(_replies(item))
    posts = [post for post in dict.fromkeys(found.values()) if post.text]
    return posts, bool(opening and found[opening[0]].text)


def _replies(item: Item) -> list[Item]:
    keys = ("acceptedAnswer", "suggestedAnswer", "comment")
    return [reply for key in keys for reply in item.items(key)]


def _declared_post(page: Page, item: Item) -> DeclaredPost:
    markup = item.text("text", "articleBody", "description")
    lines = layout_of(parse(markup.encode(errors="replace"))).blocks if markup else []
    return DeclaredPost(
        "\n\n".join(line.text for line in lines),
        commenter(item.text("author")) or None,
        parse_date(item.text("datePublished", "dateCreated"), page),
        page.absolute(item.text("url") or None),
    )


def _unmarked_comments(page: Page) -> list[PostBlocks]:
    """Find comments that no class name or heading marks. The search is too slow for `text`."""
    layout = page_layout(page)
    named = named_boxes(layout.boxes, kind.POST)
    if posts := read_section(layout, [], best_group(layout, conversations(layout, named)))[0]:
        return posts
    for group in sorted(dated_groups(layout), key=len, reverse=True)[:_GROUPS_TRIED]:
        fits = len(group) >= FEWEST_UNMARKED and max(map(len, group)) <= _MOST_BLOCKS
        if fits and follows_story(layout, group[0].start) and not is_review(layout, group[0]):
            posts = read_posts(layout, group)
            if len(posts) == len(group) and _is_conversation(Bylines(page, posts)):
                return posts
    return []


def _is_conversation(bylines: "Bylines") -> bool:
    """Whether several people wrote these posts, each with a date, and mostly in sentences."""
    blocks, posts = bylines.blocks, bylines.posts
    if 2 * sum(blocks[post.body[0]].text.endswith(SENTENCE_ENDS) for post in posts) <= len(posts):
        return False
    if any(is_title(block) for post in posts for block in blocks[post.start : post.end]):
        return False
    names = bylines.authors.values()
    are_names = all(name and (" " not in name or is_capitalised(name)) for name in names)
    return are_names and len(set(names)) > 1 and all(bylines.dates)


def without_signature(message: str) -> str:
    """A message's text or Markdown, up to a signature that has no box of its own."""
    return _SIGNATURE_RULE.split(message)[0].rstrip() if "_" in message else message


def _name_in(text: str) -> str | None:
    if not any(map(str.isalpha, text)):
        return None
    opening, *rest = _SEPARATOR.split(text, maxsplit=1)
    if rest and has_date(opening) and not commenter(opening):
        text = rest[0]  # The name follows the date.
    if not (name := commenter(text)) or has_date(name) or _CLOCK.search(name):
        return None
    return None if without_numbers(name).strip().lower() in phrases("button") else name


def _is_ordered(days: dict[int, dt.date]) -> bool:
    return len({a < b for a, b in pairwise(days.values()) if a != b}) < 2


def _without_initials(names: list[_Text]) -> list[_Text]:
    """Drop the initials that stand in for a missing avatar, in front of the writer's name."""
    if len(names) < 2 or len(names[0].text) > 2 or not names[0].text.isupper():
        return names
    initials, name, *rest = names
    is_full = len(name.text) > 2 and name.text[0].upper() == initials.text[0]
    return [name._replace(score=max(initials.score, name.score)), *rest] if is_full else names


class Bylines:
    """The authors, dates and addresses of these posts, each in the posts' order."""

    def __init__(self, page: Page, posts: list[PostBlocks]) -> None:
        self.page, self.posts, self.nodes = page, posts, page.nodes
        self.blocks = page_layout(page).blocks
        # The posts share their labels and many of their names, so each text is read only once.
        self._name_in, self._is_edit_note = cache(_name_in), cache(is_edit_note)
        self._label_end = cache(label_end)
        self.frames = [self._frame(post) for post in posts]
        self.rules = RuledParts(page, "posts")

    @lazy
    def authors(self) -> dict[int, str | None]:
        """The writer of each post, by the index of the post's first block."""
        found = [_without_initials([*one]) for one in map(self._names, self.posts, self.frames)]
        places = Counter(one for names in found for one in {name.place for name in names})
        counts = Counter(one for names in found for one in {without_numbers(n.text) for n in names})
        usual, most = max(3, 0.7 * len(found)), max((places[p] for p in places if p), default=0)

        def rank(name: _Text) -> float:
            is_label = counts[without_numbers(name.text)] >= usual
            is_rare = bool(name.place) and places[name.place] < usual <= most
            return name.score - _LABEL * is_label - _RARE_PLACE * is_rare

        chosen = {}
        for post, names in zip(self.posts, found, strict=True):
            best = max((name for name in names if name.score >= _ENOUGH), key=rank, default=None)
            name = self._ruled("author", post) or (best and best.text)
            chosen[post.start] = name or self._declared(post).author
        return chosen

    @lazy
    def dates(self) -> list[dt.date | None]:
        found = [list(self._dates(frame)) for frame in self.frames]
        read = cache(partial(parse_date, page=self.page))
        by_place: dict[str, dict[int, dt.date]] = {}
        for number, texts in enumerate(found):
            for one in texts:
                if number not in by_place.get(one.place, ()) and (day := read(one.text)):
                    by_place.setdefault(one.place, {})[number] = day
        fixed = {place for place, dated in by_place.items() if self._stays_with_author(dated)}
        # A date that never changes for an author is probably the day of joining. It is taken for
        # that if such dates are out of order, or if every post has another date too.
        has_other = any(len(by_place[p]) == len(found) for p in by_place.keys() - fixed)
        joined = {place for place in fixed if has_other or not _is_ordered(by_place[place])}
        chosen = []
        for post, texts in zip(self.posts, found, strict=True):
            ranked = sorted(texts, key=lambda one: (one.place in joined, -one.score))
            ruled = parse_date(text, self.page) if (text := self._ruled("date", post)) else None
            shown = next(filter(None, (read(one.text) for one in ranked)), None)
            chosen.append(ruled or shown or self._unseen_date(post) or self._declared(post).date)
        return chosen

    @lazy
    def urls(self) -> list[str | None]:
        spans = [self._node_span(post)[:_MOST_NODES] for post in self.posts]
        anchors = [self._anchors(span) for span in spans]
        counts = Counter(number for found in anchors for number in set(found.values()))
        own = ({name: n for name, n in found.items() if counts[n] == 1} for found in anchors)
        ruled = [self.page.absolute(self._ruled("url", post) or None) for post in self.posts]
        return [one or url for one, url in zip(ruled, map(self._url, spans, own), strict=True)]

    def text(self, post: PostBlocks, indices: list[int]) -> str:
        """Return the text of these blocks, without the author's name at its start or its end."""
        text = "\n\n".join(self.blocks[index].text for index in indices)
        if not (author := self.authors[post.start]):
            return text
        if (opening := self._leading_name(post)) and commenter(opening) == author:
            return text.removeprefix(opening).lstrip(":： \n") or text
        if is_signed_line(self.blocks[post.start].box):
            return text.rpartition(author)[0].rstrip("–—- ") or text
        return text

    def _ruled(self, part: str, post: PostBlocks) -> str:
        return self.rules.text(part, self._node_span(post)) if self.page.options.rules else ""

    def _declared(self, post: PostBlocks) -> DeclaredPost:
        """The declared post that opens with the same words as this one, or else an empty one."""
        opening = self.blocks[post.body[0]].text[:LONGEST_BYLINE]
        return self._by_opening.get(opening) or DeclaredPost("", None, None, None)

    @lazy
    def _by_opening(self) -> dict[str, DeclaredPost]:
        posts, _ = declared_posts(self.page)
        return {post.text.partition("\n\n")[0][:LONGEST_BYLINE]: post for post in posts}

    def _unseen_date(self, post: PostBlocks) -> dt.date | None:
        """The date in an empty element's attribute, which a script would show as "2h ago"."""
        nodes, message = self.nodes, self.blocks[post.body[0]].box.node
        span = range(self._node_span(post).start, message)[:_MOST_NODES]
        empty = (node for node in span if nodes.is_leaf(node) and not nodes.text(node))
        own = (node for node in empty if not self._kinds(node) & _OTHER_DATES)
        values = (nodes.get(node, key) for node in own for key in _DATE_ATTRIBUTES)
        return next((parse_date(value, self.page) for value in values if _STAMP.match(value)), None)

    def _leading_name(self, post: PostBlocks) -> str:
        """The message's first words, if they are marked as a name or set apart like "Ada:"."""
        block = self.blocks[post.body[0]]
        name = tidy(block.parts[0][0])
        if kinds(block.inline_classes) & WRITER:
            return name
        ends = (name.rstrip(":") + ":", name.rstrip("：") + "：", name + "\n")
        is_set_off = block.inline_tag in ("a", "b", "strong") and post.start == post.body[0]
        return name if is_set_off and block.text.startswith(ends) else ""

    def _frame(self, post: PostBlocks) -> list[TextBlock]:
        """The short lines around the message, except those about other posts or people."""
        blocks, first, last = self.blocks, post.body[0], post.body[-1]
        if post.end - post.start == 1 and is_signed_line(blocks[first].box):
            return [blocks[first]]
        lines = [*range(post.start, first)[:_MOST_LINES], *range(last + 1, post.end)[:_MOST_LINES]]
        lines += self._above_headline(post)
        short = [blocks[i] for i in lines if len(blocks[i].text) <= 2 * LONGEST_BYLINE]
        boxes = set(chain.from_iterable([around(line.box) for line in short]))
        apart = [box for box in boxes if not box.start <= first < box.end]
        others = {box for box in apart if self._speaks_of_others(box, post)}
        return [line for line in short if not others or others.isdisjoint(around(line.box))]

    def _above_headline(self, post: PostBlocks) -> list[int]:
        """If a thread's first post has no byline, return the bylines just above the headline."""
        page, blocks = self.page, self.blocks
        if post is not self.posts[0] or not find_discussion(page).is_thread:
            return []
        headline = headline_index(page, page_layout(page))
        if headline != post.start - 1 or any(map(is_byline, blocks[post.start : post.body[0]])):
            return []
        above = range(headline)[::-1][:_CARD_LINES]
        return sorted(takewhile(lambda index: is_byline(blocks[index]), above))

    def _speaks_of_others(self, box: Box, post: PostBlocks) -> bool:
        """Whether a box is a quotation, the remarks under the post or a note on who edited it."""
        found = box_kinds(box)
        is_remarks = found & kind.COMMENTS and box.start > post.body[-1]
        is_card = box.end - box.start <= _CARD_LINES and self._is_edit_note(self.blocks[box.start])
        return bool(found & kind.QUOTE or box.tag == "blockquote" or is_remarks or is_card)

    def _around(self, node: int) -> list[int]:
        return [node, *self.nodes.ancestors(node, _LEVELS - 1)]

    def _kinds(self, node: int) -> int:
        return kinds(self.page.scan.classes(node)) | kinds(self.nodes.get(node, "itemprop"))

    def _place(self, nodes: list[int]) -> str:
        tags, classes = self.nodes.tags, self.page.scan.classes
        return " ".join([f"{tags[node]}.{template_name(classes(node))}" for node in nodes])

    def _names(self, post: PostBlocks, frame: list[TextBlock]) -> Iterator[_Text]:
        """The texts that could be the writer's name. An earlier one scores a little higher."""
        nodes, seen = self.nodes, 0
        # If the post has a byline, its first likely name gains a point.
        lead = any(map(is_byline, frame))
        for line in frame:
            for text, node in line.parts[:_MOST_LINES]:
                link = next((n for n in self._around(node) if nodes.tags[n] == "a"), -1)
                text = self._link_text(link) if link > line.box.node else tidy(text)
                if name := self._name_in(text):
                    score = self._name_score(node, link) + lead
                    if end := self._label_end(line.text):
                        score += _AFTER_BY * line.text[end:].lstrip().startswith(name)
                    elif text.endswith((":", "：")) and not line_kinds(line) & kind.AUTHOR:
                        score -= 3
                    # A link to a member holds the name alone, however odd that name is.
                    if link >= 0 and score >= _MARKED and len(text) <= _LONGEST_LABEL:
                        is_alone = text == name or not (label_end(text) or has_date(text))
                        name = text.lstrip("@") if is_alone else name
                    is_member = link >= 0 and score >= _MARKED and post is not self.posts[0]
                    place = self._place([nodes.parents[link]]) if is_member else ""
                    yield _Text(name, score if lead else score - min(seen, 10) / 10, place)
                    seen, lead = seen + 1, lead and score < 0
                    if score >= _CERTAIN:
                        return
        for node in self._node_span(post)[:_MOST_NODES]:
            if nodes.tags[node] == "meta" and nodes.get(node, "itemprop") == "name":
                owners = [nodes.get(outer, "itemprop") for outer in nodes.ancestors(node, 2)]
                if "author" in owners and (name := commenter(nodes.get(node, "content"))):
                    yield _Text(name, _DECLARED)
        if (opening := self._leading_name(post)) and (name := commenter(opening)):
            yield _Text(name, _MARKED)

    def _link_text(self, link: int) -> str:
        """What a link shows, without the initial that stands in for the writer's picture."""

        def is_initial(node: int) -> bool:
            return 0 < len(self.nodes.text(node).strip()) < 3 and bool(
                self._kinds(node) & kind.AVATAR
            )

        return shown_text(self.page.scan, link, is_initial)

    def _name_score(self, node: int, link: int) -> float:
        """How clearly the markup around a text says that it is a name."""
        nodes, outer = self.nodes, self._around(node)
        found = [self._kinds(one) for one in outer]
        score = max(
            (_MARKED if one & kind.AUTHOR else 2 if one & WRITER else 0) - level / 2
            for level, one in enumerate(found)
        )
        score += 2 * bool(link >= 0 and PROFILE_LINK.search(nodes.get(link, "href")[:200]))
        score += any(nodes.tags[one] in _NAME_TAGS for one in outer[:2])
        return score - 2 * any(one & _NOT_NAMES and not one & kind.AUTHOR for one in found[:2])

    def _dates(self, frame: list[TextBlock]) -> Iterator[_Text]:
        """The texts and attributes that could be the post's date."""
        nodes, other, above = self.nodes, pattern("joined", "updated"), ""
        places: list[str] = []
        for line in frame:
            inner = [node for _, node in line.parts[:_MOST_LINES]]
            titles = " ".join([nodes.get(node, "title") for node in inner]).strip()
            is_named = (inline_kinds(line) | box_kinds(line.box)) & WHEN
            if not (is_named or has_date(line.text) or (titles and has_date(titles[:200]))):
                above = line.text.lower() if len(line.text) < _LONGEST_LABEL else ""
                continue
            outer = chain.from_iterable(map(self._around, set(inner)))
            holders = sorted({one for one in outer if one >= nodes.parents[line.box.node]})
            own = {n: found for n in holders if not (found := self._kinds(n)) & _OTHER_DATES}
            score = float(any(found & WHEN for found in own.values()))
            values = [
                nodes.get(node, key)[:LONGEST_BYLINE] for node in own for key in _DATE_ATTRIBUTES
            ]
            values = list(filter(has_date, filter(None, values)))
            markup = self._place(self._around(line.box.node))
            places.append(markup)
            for number, row in enumerate(line.text.lower().split("\n")):
                text = other.split(row)[0]
                is_other = (text != row and not _NUMBER.search(text)) or other.match(above)
                above = row if len(row) < _LONGEST_LABEL and not _NUMBER.search(row) else ""
                if is_other:
                    continue
                place = f"{markup} {places.count(markup)} {number}"
                yield from (_Text(value, score + 2, place) for value in values)
                if score or has_date(text):
                    extra = bool(_CLOCK.search(text)) - 2 * (len(own) < len(holders))
                    yield _Text(line.text.split("\n")[number][: len(text)], score + extra, place)

    def _stays_with_author(self, days: dict[int, dt.date]) -> bool:
        """Whether each author has only one of these dates. `days` is keyed by the post's index."""
        by_author: dict[str | None, set[dt.date]] = {}
        for number, day in days.items():
            by_author.setdefault(self.authors[self.posts[number].start], set()).add(day)
        return all(len(own) == 1 for name, own in by_author.items() if name)

    def _node_span(self, post: PostBlocks) -> range:
        """The post's nodes, with the boxes that it opens and the empty anchors in front of it."""
        first = top_box(page_layout(self.page), range(post.start, post.end))
        last = self.blocks[post.end - 1].box
        while last.parent and last.parent.end == post.end and last.parent.start >= post.start:
            last = last.parent
        nodes, start = self.nodes, first.node
        while start > max(0, first.node - _LEVELS) and (
            nodes.holds(start - 1, first.node)
            or (nodes.tags[start - 1] == "a" and not nodes.get(start - 1, "href"))
        ):
            start -= 1
        return range(start, nodes.ends[last.node])

    def _anchors(self, span: range) -> dict[str, str]:
        """Map each id or anchor name in the span that holds a number to its longest number."""
        get, tags = self.nodes.get, self.nodes.tags
        names = [get(n, "id") or (get(n, "name") if tags[n] == "a" else "") for n in span]
        return {n: max(found, key=len) for n in names if n and (found := _NUMBER.findall(n[:200]))}

    def _url(self, span: range, anchors: dict[str, str]) -> str | None:
        """A link to the post itself, or else the page's address with the post's anchor."""
        nodes, page = self.nodes, self.page
        numbers = Counter(anchors.values())
        number = max(numbers, key=lambda one: (len(one) > _SHORT_NUMBER, numbers[one]), default="")
        links = [n for n in span if nodes.tags[n] == "a" and nodes.get(n, "href").strip("#")]
        # This number is the post's id, so a permalink must hold it.
        if len(number) > _SHORT_NUMBER:
            links = [link for link in links if number in nodes.get(link, "href")]
        scores = {link: self._link_score(link, anchors, number) for link in links}
        best = (
            nodes.get(link, "href")
            for link in sorted(scores, key=lambda a: -scores[a])
            if scores[link] > 1
        )
        own = (f"#{name}" for name, one in anchors.items() if one == number)
        return next(filter(None, map(page.absolute, (*best, *own))), None)

    def _link_score(self, link: int, anchors: dict[str, str], number: str) -> int:
        """Score a link, so that the post's permalink gets 2 or more.

        Holding the post's number is not enough, because the links of the post's buttons hold it
        too.
        """
        nodes, address = self.nodes, self.nodes.get(link, "href")
        has_number = number in _NUMBER.findall(address)
        is_anchored = address.partition("#")[2] in anchors
        if not has_number and len(number) > _SHORT_NUMBER:
            return is_anchored
        text = shown_text(self.page.scan, link)[:LONGEST_BYLINE]
        is_shown = _ORDINAL.fullmatch(text) or has_date(text) or nodes.first(("time",), link) >= 0
        is_named = "permalink" in nodes.get(link, "class") or nodes.get(link, "rel") == "bookmark"
        return 2 * bool(is_shown or is_named) + has_number + is_anchored
