"""The content as a tree of nodes: the kept blocks in their containers, with figures and posts."""

from dataclasses import replace
from itertools import groupby

from ..content.comments import post_author
from ..content.figures import Figure
from ..content.media import placed_images, placed_videos
from ..content.posts import Post, find_discussion
from ..content.runs import Run, content_runs, read_runs
from ..content.selection import select_content
from ..page.code import code_language
from ..page.page import Page, once_per_page
from ..page.roles import HEADINGS
from ..page.tree import Element, tidy
from ..records import Image, Video
from .containers import Containers, Place
from .footnotes import find_footnotes, without_label
from .inline import InlineReader
from .nodes import Child, Node
from .tables import kept_tables


def content_tree(page: Page, links: bool, images: bool) -> Node:
    """A tree shallow enough to recurse over, whatever the page. It is shared: do not change it."""
    return _whole_tree(page) if links and images else _Builder(page, links, images).build()


@once_per_page
def _whole_tree(page: Page) -> Node:
    return _Builder(page, links=True, images=True).build()


class _Builder:
    def __init__(self, page: Page, links: bool, images: bool) -> None:
        self.page = page
        self.selection = select_content(page)
        self.blocks = self.selection.layout.blocks
        self.kept = set(self.selection.kept)
        self.runs = content_runs(page)
        media: dict[Figure, Node] = {}
        if images:
            media |= {figure: _image_node(image) for figure, image in placed_images(page).items()}
        if links:
            media |= {at: _video_node(at.element, v) for at, v in placed_videos(page).items()}
        self.media_runs = {figure.run: figure.caption for figure in media}
        self.captions = {index: figure.caption for figure in media for index in figure.caption}
        self.footnotes = find_footnotes(self.selection.layout, [*filter(self._is_kept, self.runs)])
        self.noted = {index for box in self.footnotes.notes for index in range(box.start, box.end)}
        nodes = {figure.element: node for figure, node in media.items()}
        self.inline = InlineReader(page, links, nodes, self.footnotes.references)
        tables = kept_tables(self.selection)
        self.tables = {cell: table for table in tables for row in table.rows for cell in row}
        self.open_figure: tuple[tuple[int, ...], Node] | None = None

    def build(self) -> Node:
        root = Node("div")
        posts = self._posts()
        shown = filter(self._is_shown, self.runs + self._distant_notes())
        for post, group in groupby(shown, lambda run: posts.get(_anchor(run))):
            runs = list(group)
            kept = [run.position for run in runs if self._is_kept(run)]
            if not kept and (post or self.noted.isdisjoint(run.position for run in runs)):
                continue
            parent = root.add(Node("article")) if post else root
            whole = range(kept[0], kept[-1] + 1) if kept else range(len(self.blocks))
            containers = Containers(parent, whole, self.tables, self.footnotes.notes)
            if post and (author := post_author(self.page, post)):
                parent.add(Node("header", [author], shown=""))
                if self.blocks[kept[0]].text == author:
                    runs = [run for run in runs if run.position != kept[0] or not run.has_text]
            for run in runs:
                self._add(run, containers)
        return root

    def _distant_notes(self) -> list[Run]:
        """The runs of the footnotes that lie beyond the content."""
        if not (unread := self.noted - {run.position for run in self.runs if run.has_text}):
            return []
        layout = self.selection.layout
        runs = read_runs(self.page, layout, layout.boxes[0], sorted(unread))
        return [run for run in runs if run.has_text and run.position in unread]

    def _posts(self) -> dict[int, Post]:
        """For a thread, the post that each block is in."""
        if not self.runs or self.selection.layout.root is not self.page.tree:
            return {}
        discussion = find_discussion(self.page)
        posts = discussion.posts if discussion.is_thread else []
        return {index: post for post in posts for index in range(post.start, post.end)}

    def _is_kept(self, run: Run) -> bool:
        return run.has_text and run.position in self.kept

    def _is_shown(self, run: Run) -> bool:
        if run in self.media_runs:
            return True
        if run.has_text:
            return run.position in self.kept or run.position in self.noted or self._is_caption(run)
        return run.box.tag == "hr" and not run.box.hidden and self._is_between_kept(run.position)

    def _is_between_kept(self, position: int) -> bool:
        return position in self.kept and position - 1 in self.kept

    def _is_caption(self, run: Run) -> bool:
        """Of a picture, or of a kept table, listing or quote."""
        if run.position in self.captions:
            return True
        box = run.box
        if box.parent and box.parent.tag in ("caption", "figcaption"):
            box = box.parent
        if box.tag not in ("caption", "figcaption") or box.hidden or not (outer := box.parent):
            return False
        beside = (index for index in (box.start - 1, box.end) if outer.start <= index < outer.end)
        return outer.tag in ("figure", "table") and not self.kept.isdisjoint(beside)

    def _add(self, run: Run, containers: Containers) -> None:
        is_caption = run.has_text and self._is_caption(run)
        if (is_caption and run.box.tag != "pre") or (
            run in self.media_runs and not self._is_kept(run)
        ):
            self._add_to_figure(run, is_caption, containers.place(run.box))
            return
        self.open_figure = None
        place = containers.place(run.box)
        if not run.has_text:
            # In a list or a post, a rule would look like the end of it.
            if place.node.tag == "div" and place.node.children and not place.node.last("hr"):
                place.add(Node("hr"))
        elif run.box.tag == "pre":
            place.add(self._code(run))
        elif children := self._text(run, place):
            place.add(Node(place.leaf, children, {}, self._shown(run), place.leaf_box))

    def _add_to_figure(self, run: Run, is_caption: bool, place: Place) -> None:
        media = self.inline.read([span for span in run.spans if span.kind in ("media", "break")])
        words = [span for span in run.spans if span.kind != "media"] if is_caption else []
        key = self.captions.get(run.position) if is_caption else self.media_runs[run]
        if key and self.open_figure and self.open_figure[0] == key:
            place = replace(place, node=self.open_figure[1])
        elif key:
            place = place.open(Node("figure"))
        self.open_figure = (key, place.node) if key else None
        if media:
            place.add(Node("p", media, shown=""))
        if caption := self.inline.read(words):
            place.add(Node("figcaption", caption, shown=self._shown(run)))

    def _text(self, run: Run, place: Place) -> list[Child]:
        children = self.inline.read(run.spans, place.leaf in HEADINGS)
        if children and place.node.tag == "note" and not place.node.children:
            return _without_own_label(children, place.node.attributes["label"])
        return children

    def _code(self, run: Run) -> Node:
        language = code_language(run.box.element)
        attributes = {"language": language} if language else {}
        return Node("pre", [self.blocks[run.position].text], attributes, self._shown(run))

    def _shown(self, run: Run) -> str:
        return self.blocks[run.position].text if run.position in self.kept else ""


def _anchor(run: Run) -> int:
    """The index of the run's block, or of the nearest one in the same box."""
    return min(run.position, run.holder.end - 1)


def _without_own_label(children: list[Child], label: str) -> list[Child]:
    first, *rest = children
    if without_label(tidy(Node("p", children).text), label) == "":
        return []
    if isinstance(first, str):
        first = without_label(first, label)
    elif first.text and not without_label(first.text, label):
        first = ""
    if first or not rest:
        return [first, *rest]
    if isinstance(rest[0], str):
        rest[0] = rest[0].removeprefix(".").lstrip()
    return [child for child in rest if child]


def _image_node(image: Image) -> Node:
    attributes = {"src": image.src, "alt": image.alt or ""}
    if image.width and image.height:
        attributes |= {"width": str(image.width), "height": str(image.height)}
    return Node("img", [], attributes)


def _video_node(element: Element, video: Video) -> Node:
    """A link, since neither format may embed another site's player."""
    return Node("a", [tidy(element.get("title", "")) or video.src], {"href": video.src})
