"""Lists the links, images and videos in the main content."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar

from ..elements.pictures import IMAGE_TAGS, are_alternatives, read_image
from ..elements.videos import VIDEO_TAGS, read_video
from ..page.page import Page, once_per_page
from ..page.runs import Run, RunReader
from ..records import Image, Link, Video
from ..source.tree import Element, tidy
from .figures import MARGIN, Figure, FigureJudge, content_box, content_end, content_start
from .posts import find_discussion
from .selection import select_content

Medium = TypeVar("Medium")


@once_per_page
def content_reader(page: Page) -> RunReader:
    selection = select_content(page)
    return RunReader(selection.layout, content_box(selection) if selection.kept else None)


@once_per_page
def content_runs(page: Page) -> list[Run]:
    """Return the runs in and just around the content, whether kept or not, in reading order."""
    selection = select_content(page)
    if not selection.kept:
        return []
    box, holds = content_box(selection), selection.layout.nodes.holds
    start = max(content_start(selection) - MARGIN, box.start)
    runs = content_reader(page).runs(start, min(content_end(selection) + MARGIN, box.end))
    return [run for run in runs if run.block or holds(box.node, run.box.node)]


def content_links(page: Page) -> list[Link]:
    """Return the links that have text and lead to another page."""
    reader = content_reader(page)
    texts: dict[int, list[str]] = {}
    for block in select_content(page).blocks:
        previous = -1
        for span in reader.text_spans(block) if block.link_length else ():
            link = -1 if span.kind == "break" else span.style.link
            if link in texts:
                texts[link].append(span.text if link == previous else f" {span.text}")
            elif link >= 0:
                texts[link] = [span.text]
            previous = link
    return [
        Link(text, href)
        for link, pieces in texts.items()
        if not (address := reader.layout.nodes.get(link, "href")).lstrip().startswith("#")
        and (text := tidy("".join(pieces)))
        and (href := page.absolute(address))
    ]


def content_images(page: Page) -> list[Image]:
    return list(placed_images(page).values())


def content_videos(page: Page) -> list[Video]:
    return list(placed_videos(page).values())


@once_per_page
def placed_images(page: Page) -> dict[Figure, Image]:
    """Return each picture once, at its first place, or at the first place that has a caption."""
    layout = select_content(page).layout

    @cache  # The pictures of a gallery share one caption.
    def caption(indices: tuple[int, ...]) -> str | None:
        return tidy(" ".join(layout.blocks[index].text for index in indices)) or None

    found: dict[str, tuple[Figure, Image]] = {}
    last = None
    for figure, image in _figures(page, IMAGE_TAGS, read_image):
        if image.src in found and (found[image.src][0].caption or not figure.caption):
            continue
        found.pop(image.src, None)
        image = Image(image.src, image.alt, caption(figure.caption), image.width, image.height)
        if last and last[1].src in found:
            is_next = figure.run.position <= last[0].run.position + len(last[0].caption)
            if is_next and are_alternatives(layout.scan, last[0].node, last[1], figure.node, image):
                if (image.width or 0) <= (last[1].width or 0):
                    continue
                del found[last[1].src]
        last = found[image.src] = figure, image
    return dict(found.values())


@once_per_page
def placed_videos(page: Page) -> dict[Figure, Video]:
    """Return each video once, at its first place."""
    found: dict[str, tuple[Figure, Video]] = {}
    for figure, video in _figures(page, VIDEO_TAGS, read_video):
        found.setdefault(video.src, (figure, video))
    return dict(found.values())


def _figures(
    page: Page, tags: frozenset[str], read: Callable[[Page, Element], Medium | None]
) -> Iterator[tuple[Figure, Medium]]:
    """Yield the content's elements that have one of these tags and that `read` accepts."""
    selection = select_content(page)
    nodes, judge = selection.layout.nodes, None
    for run in content_runs(page) if nodes.first(tags) >= 0 else ():
        for inset in run.insets:
            if nodes.tags[node := inset.node] in tags:
                is_thread = find_discussion(page).is_thread
                judge = judge or FigureJudge(selection, content_reader(page), is_thread)
                caption = judge.caption_if_content(run, node)
                if caption is not None and (medium := read(page, nodes.element(node))):
                    yield Figure(node, run, caption), medium
