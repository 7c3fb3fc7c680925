"""The links, images and videos in the main content."""

from dataclasses import replace
from functools import cache

from ..elements.pictures import IMAGE_TAGS, read_image
from ..page.blocks import LINE_BREAK
from ..page.page import Page, once_per_page
from ..records import Image, Link, Video
from ..source.tree import Element, tidy
from .figures import Figure, content_figures
from .runs import content_reader
from .selection import select_content
from .videos import VIDEO_TAGS, read_video


def content_links(page: Page) -> list[Link]:
    """Those that have text and lead to another page."""
    selection = select_content(page)
    reader = content_reader(page)
    element = selection.layout.nodes.element
    texts: dict[Element, list[str]] = {}
    for block in selection.blocks:
        if block.link_length:
            previous = None
            pieces = block.pieces or (block.text, block.box.node)
            for text, holder in zip(pieces[::2], pieces[1::2], strict=True):
                link = None if text == LINE_BREAK else reader.style(element(holder)).link
                if link is not None:
                    texts.setdefault(link, []).append(text if link is previous else f" {text}")
                previous = link
    return [
        Link(text, href)
        for link, pieces in texts.items()
        if not link.get("href", "").lstrip().startswith("#")
        and (text := tidy("".join(pieces)))
        and (href := page.absolute(link.get("href")))
    ]


def content_images(page: Page) -> list[Image]:
    return list(placed_images(page).values())


def content_videos(page: Page) -> list[Video]:
    return list(placed_videos(page).values())


@once_per_page
def placed_images(page: Page) -> dict[Figure, Image]:
    """Each picture once, at its first place, or at the first that has a caption."""
    blocks = select_content(page).layout.blocks

    @cache  # a gallery's pictures share one
    def caption(indices: tuple[int, ...]) -> str | None:
        return tidy(" ".join(blocks[index].text for index in indices)) or None

    found: dict[str, tuple[Figure, Image]] = {}
    for figure, image in content_figures(page, IMAGE_TAGS, read_image):
        if image.src in found and (found[image.src][0].caption or not figure.caption):
            continue
        found.pop(image.src, None)
        found[image.src] = figure, replace(image, caption=caption(figure.caption))
    return dict(found.values())


@once_per_page
def placed_videos(page: Page) -> dict[Figure, Video]:
    """Each video once, at its first place."""
    found: dict[str, tuple[Figure, Video]] = {}
    for figure, video in content_figures(page, VIDEO_TAGS, read_video):
        found.setdefault(video.src, (figure, video))
    return dict(found.values())
