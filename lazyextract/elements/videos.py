"""Reads the video behind a player, and tells players from ads, trackers and other frames."""

import re
from math import isclose
from urllib.parse import quote

from ..page.page import Page
from ..records import Video
from ..source.tree import Element
from ..urls import is_image_file
from .pictures import THIN, declared_size, media_url

# These custom elements name a video by its id alone.
_PLAYERS = {
    "lite-youtube": "https://www.youtube.com/embed/",
    "amp-youtube": "https://www.youtube.com/embed/",
    "lite-vimeo": "https://player.vimeo.com/video/",
    "amp-vimeo": "https://player.vimeo.com/video/",
}
_NATIVE = ("video", "amp-video")
VIDEO_TAGS = frozenset(("iframe", "amp-iframe", "embed", "object", *_NATIVE, *_PLAYERS))

_ADDRESSES = """data-src data-lazy-src data-cmp-src data-src-cmplz nitro-lazy-src src
    data""".split()
_VIDEO_ADDRESS = re.compile(
    r"youtu\.?be|vimeo|dailymotion|wistia|brightcove|jwplat|kaltura|twitch\.tv|vidyard|loom\.com"
    r"|rumble\.com|bilibili|youku|rutube|tiktok|streamable|ted\.com/talks"
    r"|\.(?:mp4|m4v|webm|ogv|mov|m3u8|flv|wmv|swf)(?![a-z])"
)
_VIDEO_NAME = re.compile(r"video|player|youtube|vimeo")
_ADS = "ads?|adserver|advert[a-z]*+|doubleclick|googlesyndication|googletagmanager|sponsored"
_TRACKERS = "analytics|beacon|metrics|pixel|stats|sync|track(?:er|ing)"
_AUDIO = """audio|mp3|podcasts?|soundcloud|spotify|mixcloud|bandcamp|simplecast|libsyn|megaphone
    |acast|podbean|podigee|buzzsprout"""
_WIDGETS = """maps?|recaptcha|subscribe_embed|live_chat|pdf|presentation|slides(?:hare)?|scribd
    |issuu|forms?|codepen|jsfiddle|codesandbox|stackblitz|datawrapper|infogram|charts?|giphy"""
_NOT_VIDEO = re.compile(
    rf"(?<![a-z])(?:{_ADS}|{_TRACKERS}|{_AUDIO}|{_WIDGETS})(?![a-z])", re.VERBOSE
)
_WIDESCREEN = 16 / 9


def read_video(page: Page, element: Element) -> Video | None:
    src = next(filter(None, (media_url(page, address) for address in _addresses(element))), None)
    width, height = declared_size(element)
    if not src or any(side is not None and side <= THIN for side in (width, height)):
        return None
    if element.tag in _NATIVE or _is_player(element, src):
        return Video(src, width, height)
    return None


def _addresses(element: Element) -> list[str | None]:
    if player := _PLAYERS.get(str(element.tag)):
        name = element.get("videoid") or element.get("data-videoid")
        return [player + quote(name, safe="")] if name else []
    found = [element.get(name) for name in _ADDRESSES]
    if element.tag in ("object", *_NATIVE):
        for inner in element.iter("source", "embed", "param"):
            if inner.tag != "param":
                found += [inner.get("data-src"), inner.get("src")]
            elif inner.get("name", "").lower() in ("movie", "src", "url"):
                found.append(inner.get("value"))
    # Consent tools each have their own attribute for the address that they hold back.
    held = (value for name, value in element.items() if name.startswith("data-") and "src" in name)
    return [*found, *(value for value in held if "//" in value and not is_image_file(value))]


def _is_player(element: Element, src: str) -> bool:
    address = src.lower().partition("?")[0]
    names = " ".join(element.get(name, "") for name in ("class", "id", "type")).lower()
    # The last part of an address is often a random id, which may spell anything.
    if _NOT_VIDEO.search(f"{address.rpartition('/')[0]} {names}"):
        return False
    if address.endswith((".mp3", ".pdf", "subscribe_embed", "live_chat", "like.php", "post.php")):
        return False
    if _VIDEO_ADDRESS.search(address):
        return True
    title = element.get("title", "").lower()
    if _NOT_VIDEO.search(title) and "video player" not in title:
        return False
    return bool(_VIDEO_NAME.search(f"{address} {names} {title}")) or _looks_like_player(
        element, address
    )


def _looks_like_player(element: Element, address: str) -> bool:
    """Whether a frame from an unknown host looks like a video player.

    Two signs are needed, since an embedded map may have one of them.
    """
    allowed = element.get("allow", "")
    width, height = declared_size(element)
    signs = (
        element.get("allowfullscreen") is not None or "fullscreen" in allowed,
        "autoplay" in allowed,
        # An address that ends in "/embed/" is a blog's preview of a post.
        "/embed/" in address.rstrip("/#"),
        bool(width and height and isclose(width / height, _WIDESCREEN, rel_tol=0.02)),
    )
    return sum(signs) >= 2
