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
from ..source.tree import Element
from ..urls import is_web_url
from .addresses import clean_address
from .choice import Field, Found, Rejected, Source
from .sources import MOST_OF_A_KIND, clean_text, declared, link, meta

_FEED_TYPE = re.compile(r"(?:rss|atom|rdf)\+xml|feed\+json|\bjsonfeed")
_ICON_RELATIONS = ("icon", "apple-touch-icon", "apple-touch-icon-precomposed", "mask-icon")
_SIZE = re.compile(r"(?<!\d)(\d{1,5})[xX×](\d{1,5})(?!\d)")
_SCALABLE = (100_000, 100_000)  # the size by which an icon of "any" size is sorted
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


def _links(page: Page, *relations: str) -> list[Element]:
    found = (e for relation in relations for e in page.link_tags.get(relation, ())[:MOST_OF_A_KIND])
    return list(dict.fromkeys(found))


def _all_of(page: Page, links: list[Element]) -> list[Found]:
    return [Found([e.get("href", "") for e in links], Origin(page, links))] if links else []


def _feed_links(page: Page) -> list[Found]:
    return _all_of(page, list(filter(_is_feed, _links(page, "alternate", "feed"))))


def _is_feed(element: Element) -> bool:
    """Plain JSON and XML are as often the page itself, for an API."""
    media_type = element.get("type", "").lower()
    names = " ".join(element.get(key, "") for key in ("rel", "title", "href")).lower()
    is_plain = media_type.endswith(("/json", "/xml")) and "wp-json" not in names
    is_named = is_plain and re.search(r"\b(?:feed|rss|atom)\b", names)
    return bool(_FEED_TYPE.search(media_type) or is_named)


def _icons(page: Page, raw: list[str]) -> list[Image]:
    """The largest first, and those that do not give their size last."""
    sizes: dict[str | None, tuple[int, int]] = defaultdict(lambda: (0, 0))
    for element in _links(page, *_ICON_RELATIONS):
        written, src = element.get("sizes", "")[:200], page.absolute(element.get("href"))
        given = [(int(width), int(height)) for width, height in _SIZE.findall(written)]
        given += [_SCALABLE] if "any" in written.lower() and _is_drawn(element) else []
        sizes[src] = max((*given, sizes[src]))
    return [
        Image(src) if sizes[src] in (_SCALABLE, (0, 0)) else Image(src, None, None, *sizes[src])
        for src in sorted(_addresses(page, raw), key=lambda src: -max(sizes[src]))
    ]


def _is_drawn(icon: Element) -> bool:
    """Sites also say "any" of a small .ico file, to make browsers pass it over."""
    return not icon.get("href", "").partition("?")[0].lower().endswith(".ico")


def _media(kind_of_media: str, key: str) -> Source:
    """The file or player of an item that is the page, or that the page's item holds."""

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
    """A podcast's episode is often a bare MediaObject, which only its file tells from a film."""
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
            yield from meta("twitter:player:stream", *(() if wants_audio else ("twitter:player",)))(
                page
            )

    return find


def _is_audio(address: str, media_type: str) -> bool:
    return media_type.lower().startswith("audio") or bool(_AUDIO_FILE.search(address[:2000]))


def _licence(page: Page, raw: str) -> str:
    is_address = is_web_url(raw.strip()) or raw.startswith(("/", "./", "../"))
    return clean_address(page, raw) if is_address else clean_text(page, raw)


def _licence_tags(page: Page) -> Iterator[Found]:
    return (
        found._replace(raw=page.absolute(str(found.raw)) or "") for found in link("license")(page)
    )


def _rights(page: Page) -> Iterator[Found]:
    """These tags hold a copyright notice as often as a licence."""
    for found in meta("dc.rights", "dcterms.rights", "rights", "copyright")(page):
        is_licence = _LICENCE_NAME.search(str(found.raw)[:500])
        yield found if is_licence else found.doubted(0, "names no licence")


def _licence_links(page: Page) -> Iterator[Found]:
    """An unmarked link in the story's own text may only mention a licence, or credit a picture."""
    for element in islice(filter(_is_licence_link, page.tree.iter("a")), _MOST_LICENCE_LINKS):
        found = Found(page.absolute(element.get("href")) or "", Origin(page, [element], "href"))
        kinds = region(page, element).kinds
        if other := kinds & _OF_ANOTHER_WORK:
            found = found.doubted(0, region_name(other))
        elif "license" not in element.get("rel", "").lower():
            is_notice = (
                kinds & (kind.FOOTER | kind.LEGAL | kind.SIDEBAR) or element.find("img") is not None
            )
            found = found.doubted(0.7 if is_notice else 0, "" if is_notice else "only mentioned")
        yield found


def _is_licence_link(element: Element) -> bool:
    is_marked = "license" in element.get("rel", "").lower().split()
    return is_marked or bool(_LICENCE_PATH.search(element.get("href", "")))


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
