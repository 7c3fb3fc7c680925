"""Builds the content's tree: the kept blocks in their containers, with figures and posts."""

from itertools import groupby

from ..content.comments import page_bylines
from ..content.figures import Figure, FigureJudge
from ..content.media import content_reader, content_runs, placed_images, placed_videos
from ..content.posts import PostBlocks, find_discussion
from ..content.selection import Selection, select_content
from ..elements.callouts import KINDS, ticks, typed_kind
from ..elements.code import code_language
from ..elements.footnotes import Note, find_footnotes
from ..elements.formulas import Formula, clean_tex, pictured_tex
from ..elements.pictures import IMAGE_TAGS, read_image
from ..page.blocks import page_layout
from ..page.page import Page, once_per_page
from ..page.roles import HEADINGS
from ..page.runs import Run, RunReader, Span
from ..records import Image, Video
from ..source.tree import tidy
from .containers import Containers, Place
from .inline import InlineReader, math_node
from .nodes import Node
from .text import kept_tables


def content_tree(page: Page, links: bool, images: bool) -> Node:
    """Return a tree that is shallow enough to recurse over. It is shared, so do not change it."""
    return _whole_tree(page) if links and images else _built(page, links, images)


def message_trees(page: Page, messages: list[list[int]]) -> list[Node]:
    """Return a tree for each of these lists of blocks, with the pictures that stand among them."""
    layout = page_layout(page)
    selection = Selection(layout, [index for message in messages for index in message], "posts")
    reader = RunReader(layout)
    runs = [_message_runs(reader, message) for message in messages]
    judge, media = FigureJudge(selection, reader, True), {}
    joined = [run for own in runs for run in own]
    for run, inset in [(one, inset) for one in joined for inset in one.insets]:
        is_picture = layout.nodes.tags[inset.node] in IMAGE_TAGS
        is_content = is_picture and judge.caption_if_content(run, inset.node) is not None
        if is_content and (image := read_image(page, inset.element)):
            media[Figure(inset.node, run, ())] = _image_node(image)
    builder = _Builder(page, selection, reader, joined, media, links=True)
    return list(map(builder.message, runs))


def _message_runs(reader: RunReader, message: list[int]) -> list[Run]:
    """Return the runs of these blocks, and those without text in the box around them all."""
    box, kept = reader.layout.blocks[message[0]].box, set(message)
    while box.parent and (box.end <= message[-1] or box.tag == "p"):
        box = box.parent
    runs, holds = reader.runs(message[0], message[-1] + 1), reader.layout.nodes.holds
    return [r for r in runs if (r.position in kept if r.block else holds(box.node, r.box.node))]


@once_per_page
def _whole_tree(page: Page) -> Node:
    return _built(page, links=True, images=True)


def _built(page: Page, links: bool, images: bool) -> Node:
    selection = select_content(page)
    media: dict[Figure, Node] = {}
    if images:
        media |= {figure: _image_node(image) for figure, image in placed_images(page).items()}
    if links:
        for figure, video in placed_videos(page).items():
            media[figure] = _video_node(selection.layout.nodes.get(figure.node, "title"), video)
    return _Builder(page, selection, content_reader(page), content_runs(page), media, links).build()


class _Builder:
    def __init__(
        self,
        page: Page,
        selection: Selection,
        reader: RunReader,
        runs: list[Run],
        media: dict[Figure, Node],
        links: bool,
    ) -> None:
        self.page, self.selection, self.reader, self.runs = page, selection, reader, runs
        self.blocks, self.nodes = selection.layout.blocks, selection.layout.nodes
        self.kept = set(selection.kept)
        self.media_runs = {figure.run: figure.caption for figure in media}
        self.captions = {index: figure.caption for figure in media for index in figure.caption}
        self.footnotes = find_footnotes(page, self.reader, [*filter(self._is_kept, self.runs)])
        self.unwritten: dict[int | None, list[Note]] = {}
        """The notes that are still to be written, by the index of their first block."""
        for note in self.footnotes.notes:
            self.unwritten.setdefault(note.position, []).append(note)
        nodes = {figure.node: node for figure, node in media.items()}
        self.inline_reader = InlineReader(page, self.nodes, links, nodes, self.footnotes)
        tables = kept_tables(self.selection)
        self.tables = {cell: table for table in tables for row in table.rows for cell in row}
        self.ticks = ticks(self.runs)
        self.open_figure: tuple[tuple[int, ...], Node] | None = None

    def build(self) -> Node:
        root = Node("div")
        posts = self._posts()
        shown = [run for run in self.runs if self._is_shown(run)]
        groups = groupby(shown, lambda run: posts.get(self._nearest_block(run)))
        for post, group in groups if posts else [(None, iter(shown))]:
            runs = list(group)
            if not (kept := [run.position for run in runs if self._is_kept(run)]):
                continue
            parent = root.add(Node("article")) if post else root
            if post and (author := page_bylines(self.page).authors.get(post.start)):
                parent.add(Node("header", [author], shown=""))
                if self.blocks[kept[0]].text == author:
                    runs = [run for run in runs if run.position != kept[0] or not run.block]
            self._fill(parent, runs, range(kept[0], kept[-1] + 1))
        root.children += (self._note(note) for notes in self.unwritten.values() for note in notes)
        return root

    def message(self, runs: list[Run]) -> Node:
        node, kept = Node("article"), [run.position for run in runs if run.block]
        self._fill(node, [*filter(self._is_shown, runs)], range(kept[0], kept[-1] + 1))
        return node

    def _fill(self, parent: Node, runs: list[Run], whole: range) -> None:
        containers = Containers(self.reader, parent, whole, self.tables, self.ticks)
        for run in runs:
            self._add(run, containers)
            for note in self.unwritten.pop(run.position, ()) if run.block else ():
                containers.interrupt(run.box)
                if parent.last("hr"):  # The <hr> only separated the notes from the text.
                    parent.children.pop()
                parent.add(self._note(note))

    def _posts(self) -> dict[int, PostBlocks]:
        """Return the post that each block is in, if the page is a thread."""
        if not self.runs or self.selection.layout.root is not self.page.tree:
            return {}
        discussion = find_discussion(self.page)
        posts = discussion.posts if discussion.is_thread else []
        return {index: post for post in posts for index in range(post.start, post.end)}

    def _nearest_block(self, run: Run) -> int:
        """Return the index of the run's block, or of the nearest block in the same box."""
        return min(run.position, self.reader.holder(run).end - 1)

    def _is_kept(self, run: Run) -> bool:
        return run.block is not None and run.position in self.kept

    def _is_shown(self, run: Run) -> bool:
        position = run.position
        if run.block:
            return position in self.kept or run in self.media_runs or self._is_caption(run)
        if run in self.media_runs:
            return True
        beside = (position in self.kept) + (position - 1 in self.kept)
        if run.box.hidden or not beside:
            return False
        return beside == 2 if run.box.tag == "hr" else self._is_formula(run)

    def _is_formula(self, run: Run) -> bool:
        """Say whether the run has no text but the picture of a formula."""
        return not run.block and any(pictured_tex(inset.element) for inset in run.insets)

    def _is_caption(self, run: Run) -> bool:
        """Say whether the run is the caption of a picture, or of a kept table, code or quote."""
        if run.position in self.captions:
            return True
        box = run.box
        if box.parent and box.parent.tag in ("caption", "figcaption"):
            box = box.parent
        if box.tag not in ("caption", "figcaption") or box.hidden or not (outer := box.parent):
            return False
        beside = [index for index in (box.start - 1, box.end) if outer.start <= index < outer.end]
        return outer.tag in ("figure", "table") and not self.kept.isdisjoint(beside)

    def _add(self, run: Run, containers: Containers) -> None:
        spans = self.footnotes.spans.get(run.position) if run.block else None
        if spans is None:
            spans = self.reader.spans(run)
        elif not spans:
            return  # All of the block is part of a note.
        place = containers.place(run.box)
        is_caption = run.block is not None and run.box.tag != "pre" and self._is_caption(run)
        if is_caption or (run in self.media_runs and not self._is_kept(run)):
            self._add_to_figure(run, spans, is_caption, place)
            return
        self.open_figure = None
        if run.box.tag != "hr":
            self._add_text(run, spans, place, self._shown(run))
        elif place.node.tag == "div" and place.node.children and not place.node.last("hr"):
            # Inside a list or a post, an <hr> would look like the end of that list or post.
            place.add(Node("hr"))

    def _add_text(self, run: Run, spans: list[Span], place: Place, shown: str | None) -> None:
        text = run.block.text if run.block else ""
        if run.box.tag == "pre":
            language = code_language(run.box.scan, run.box.node)
            if language == "math" and (tex := clean_tex(text)):
                place.add(Node("p", [math_node(Formula(tex, is_display=True))], {}, shown))
            else:
                place.add(Node("pre", [text], {"language": language} if language else {}, shown))
            return
        if not place.node.children and place.node.tag in ("callout", "blockquote"):
            spans = _without_callout_kind(spans, text, place.node)
        if children := self.inline_reader.read(spans, place.leaf in HEADINGS):
            place.add(Node(place.leaf, children, {}, shown, place.leaf_box))

    def _add_to_figure(self, run: Run, spans: list[Span], is_caption: bool, place: Place) -> None:
        media = self.inline_reader.read([span for span in spans if span.kind in ("media", "break")])
        words = [span for span in spans if span.kind != "media"] if is_caption else []
        key = self.captions.get(run.position) if is_caption else self.media_runs[run]
        if key and self.open_figure and self.open_figure[0] == key:
            place = Place(self.open_figure[1], place.depth)
        elif key:
            place = place.open(Node("figure"))
        self.open_figure = (key, place.node) if key else None
        if media:
            place.add(Node("p", media, shown=""))
        if caption := self.inline_reader.read(words):
            place.add(Node("figcaption", caption, shown=self._shown(run)))

    def _shown(self, run: Run) -> str | None:
        """Return the run's text for `Section.text`, or None if it must come from the nodes."""
        if not run.block or run.position not in self.kept:
            return ""
        return None if run.position in self.footnotes.shortened else run.block.text

    def _note(self, note: Note) -> Node:
        node = Node("note", [], {"label": note.label})
        first, last = note.passages[0][0], note.passages[-1][0]
        containers = Containers(
            self.reader, node, range(first.position, last.position + 1), self.tables, {}
        )
        for run, spans in note.passages:
            if run.box.scan.nodes is not self.nodes:  # The note was read from an attribute.
                node.add(Node("p", [tidy("".join(span.text for span in spans))]))
            else:
                self._add_text(run, spans, containers.place(run.box), None)
        return node


def _without_callout_kind(spans: list[Span], text: str, frame: Node) -> list[Span]:
    """Return the first line of a callout or quote, without the words that give its kind."""
    if frame.tag == "callout":
        kind = KINDS.get(text.rstrip(":").lower())
        if kind and text.rstrip(":").upper() == kind:
            frame.set("kind", kind)
            frame.shown = text
            return []
    elif spans and (typed := typed_kind(spans[0].text.lstrip())):
        frame.tag = "callout"
        frame.set("kind", typed[0])
        return [spans[0].with_text(typed[1]), *spans[1:]]
    return spans


def _image_node(image: Image) -> Node:
    attributes = {"src": image.src, "alt": image.alt or ""}
    if image.width and image.height:
        attributes |= {"width": str(image.width), "height": str(image.height)}
    return Node("img", [], attributes)


def _video_node(title: str, video: Video) -> Node:
    """Make a link to the video, since neither Markdown nor clean HTML may embed a player."""
    return Node("a", [tidy(title) or video.src], href=video.src)
