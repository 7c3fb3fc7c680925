"""What a link preview shows besides the title and the picture: feeds, icons, media, licence."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..page import vocabulary as kind
from ..page.page import Page
from ..page.regions import DISCUSSION, region, region_name
from ..page.selectors import Origin
from ..records import Image
from ..schema.items import Item, of_type
from ..schema.main_item import subjects
from ..source.nodes import Nodes
from ..urls import is_web_url
from .basics import clean_address
from .choice import Field, Found, Rejected, Source
from .sources import MOST_OF_A_KIND, clean_text, declared, link, meta

_FEED_TYPE = re.compile(r"(?:rss|atom|rdf)\+xml|feed\+json|\bjsonfeed")
_ICON_RELATIONS = ("icon", "apple-touch-icon", "apple-touch-icon-precomposed", "mask-icon")
_SIZE = re.compile(r"(?<!\d)(\d{1,5})[xX×](\d{1,5})(?!\d)")
_SCALABLE = (100_000, 100_000)  # An icon of "any" size is sorted as if it were this large.
_AUDIO_FILE = re.compile(r"\.(?:mp3|m4a|aac|oga|ogg|opus|wav|flac)(?![a-z\d])", re.IGNORECASE)
_LICENCE_NAME = re.compile(r"creative ?commons|\bcc[ -]?(?:by|0)|licen[cs]|public domain", re.I)
_LICENCE_PATH = re.compile(r"creativecommons\.org/(?:licenses|publicdomain)/.")
_MOST_LICENCE_LINKS = 20
_OF_ANOTHER_WORK = kind.CAPTION | kind.FIGURE | kind.RELATED | kind.TEASER | DISCUSSION


def _addresses(page: Page, raw: list[str]) -> list[str]:
    found = []
    for one in raw:
        with suppress(Rejected):
            found.append(clean_address(page, one))
    if not found:
        raise Rejected("not an address")
    return list(dict.fromkeys(found))


def _links(page: Page, *relations: str) -> list[int]:
    found = (e for relation in relations for e in page.link_tags.get(relation, ())[:MOST_OF_A_KIND])
    return list(dict.fromkeys(found))


def _all_of(page: Page, links: list[int]) -> list[Found]:
    return [Found([page.nodes.get(n, "href") for n in links], Origin(page, links))] if links else []


def _feed_links(page: Page) -> list[Found]:
    return _all_of(page, [n for n in _links(page, "alternate", "feed") if _is_feed(page.nodes, n)])


def _is_feed(nodes: Nodes, node: int) -> bool:
    """Whether a `<link>` is a feed.

    A link to plain JSON or XML may be an API, so it must also say "feed", "rss" or "atom".
    """
    media_type = nodes.get(node, "type").lower()
    names = " ".join(nodes.get(node, key) for key in ("rel", "title", "href")).lower()
    is_plain = media_type.endswith(("/json", "/xml")) and "wp-json" not in names
    is_named = is_plain and re.search(r"\b(?:feed|rss|atom)\b", names)
    return bool(_FEED_TYPE.search(media_type) or is_named)


def _icons(page: Page, raw: list[str]) -> list[Image]:
    """The icons, with the largest first and those that do not give their size last."""
    sizes: dict[str | None, tuple[int, int]] = defaultdict(lambda: (0, 0))
    for node in _links(page, *_ICON_RELATIONS):
        written, href = page.nodes.get(node, "sizes")[:200], page.nodes.get(node, "href")
        given = [(int(width), int(height)) for width, height in _SIZE.findall(written)]
        # Sites also give a small .ico file the size "any", to make browsers choose another icon.
        if "any" in written.lower() and not href.partition("?")[0].lower().endswith(".ico"):
            given.append(_SCALABLE)
        src = page.absolute(href)
        sizes[src] = max((*given, sizes[src]))
    return [
        Image(src) if sizes[src] in (_SCALABLE, (0, 0)) else Image(src, None, None, *sizes[src])
        for src in sorted(_addresses(page, raw), key=lambda src: -max(sizes[src]))
    ]


def _media(kind_of_media: str, key: str) -> Source:
    """A source for the video or audio that the page's main item is, or holds."""

    def find(page: Page) -> Iterator[Found]:
        for subject in subjects(page):
            held = (one for name in ("associatedMedia", "encoding") for one in subject.items(name))
            for item in (subject, *held):
                if item.is_a(kind_of_media) or _is_untyped_media(item, kind_of_media):
                    yield from _media_addresses(item)
            if address := subject.text(key, inner=("contentUrl", "embedUrl")):
                yield Found(address, subject.source(key))
        if len(apart := list(islice(of_type(page, kind_of_media), 2))) == 1:
            yield from _media_addresses(apart[0])

    return find


def _is_untyped_media(item: Item, kind_of_media: str) -> bool:
    """Whether a plain MediaObject is of this kind.

    Only its file and its format tell audio from video.
    """
    is_audio = _is_audio(item.text("contentUrl", inner=()), item.text("encodingFormat"))
    return item.types == ["MediaObject"] and is_audio == (kind_of_media == "AudioObject")


def _media_addresses(item: Item) -> Iterator[Found]:
    for key in ("contentUrl", "embedUrl"):
        if address := item.text(key, inner=()):
            yield Found(address, item.source(key))


def _twitter_player(wants_audio: bool) -> Source:
    def find(page: Page) -> Iterator[Found]:
        stream = page.meta_content("twitter:player:stream") or ""
        media_type = page.meta_content("twitter:player:stream:content_type") or ""
        if (_is_audio(stream, media_type) or "og:audio" in page.meta) == wants_audio:
            players = () if wants_audio else ("twitter:player",)
            yield from meta("twitter:player:stream", *players)(page)

    return find


def _is_audio(address: str, media_type: str) -> bool:
    return media_type.lower().startswith("audio") or bool(_AUDIO_FILE.search(address[:2000]))


def _licence(page: Page, raw: str) -> str:
    is_address = is_web_url(raw.strip()) or raw.startswith(("/", "./", "../"))
    return clean_address(page, raw) if is_address else clean_text(page, raw)


def _licence_tags(page: Page) -> Iterator[Found]:
    for found in link("license")(page):
        yield found._replace(raw=page.absolute(str(found.raw)) or "")


def _rights(page: Page) -> Iterator[Found]:
    """The meta tags for rights. One counts only if it names a licence, not just a copyright."""
    for found in meta("dc.rights", "dcterms.rights", "rights", "copyright")(page):
        is_licence = _LICENCE_NAME.search(str(found.raw)[:500])
        yield found if is_licence else found.doubted(0, "names no licence")


def _licence_links(page: Page) -> Iterator[Found]:
    """Yield the links to a licence.

    A link without `rel="license"` must hold a badge, or stand in a footer or a sidebar.
    """
    nodes = page.nodes
    links = (node for node in nodes.find(("a",)) if _is_licence_link(nodes, node))
    for node in islice(links, _MOST_LICENCE_LINKS):
        found = Found(page.absolute(nodes.get(node, "href")) or "", Origin(page, [node], "href"))
        kinds = region(page, node).kinds
        if other := kinds & _OF_ANOTHER_WORK:
            found = found.doubted(0, region_name(other))
        elif "license" not in nodes.get(node, "rel").lower():
            has_badge = nodes.first(("img",), node) >= 0
            is_notice = has_badge or kinds & (kind.FOOTER | kind.LEGAL | kind.SIDEBAR)
            found = found.doubted(0.7 if is_notice else 0, "" if is_notice else "only mentioned")
        yield found


def _is_licence_link(nodes: Nodes, node: int) -> bool:
    is_marked = "license" in nodes.get(node, "rel").lower().split()
    return is_marked or bool(_LICENCE_PATH.search(nodes.get(node, "href")))


FEEDS = Field("feeds", (0.9, _feed_links), clean=_addresses, many=True)
ICONS = Field(
    "icons",
    (0.9, lambda page: _all_of(page, _links(page, *_ICON_RELATIONS))),
    clean=_icons,
    many=True,
)
VIDEO = Field(
    "video",
    (0.9, meta("og:video", "og:video:secure_url", "og:video:url")),
    (0.8, _media("VideoObject", "video")),
    (0.7, _twitter_player(wants_audio=False)),
    (0.6, link("video_src")),
    clean=clean_address,
)
AUDIO = Field(
    "audio",
    (0.9, meta("og:audio", "og:audio:secure_url", "og:audio:url")),
    (0.8, _media("AudioObject", "audio")),
    (0.7, _twitter_player(wants_audio=True)),
    (0.6, link("audio_src")),
    clean=clean_address,
)
LICENSE = Field(
    "license",
    (0.9, _licence_tags),
    (0.8, declared("license", inner=("url", "name"))),
    (0.7, meta("license", "dcterms.license", "dc.license", "dc.rights.license")),
    (0.6, _licence_links),
    (0.5, _rights),
    clean=_licence,
)
