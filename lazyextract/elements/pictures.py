"""Reads the real address and size of an `<img>`, and tells pictures from decoration."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from operator import itemgetter

from ..page.page import Page
from ..page.scan import Scan
from ..records import Image
from ..source.tree import Element, tidy
from ..urls import LONGEST_URL, is_image_file

Attributes = dict[str, str]

IMAGE_TAGS = frozenset(("img", "amp-img"))
ICON = 64  # A picture with at most this many pixels on its longer side is an icon.
THIN = 10  # A picture with a side of at most this many pixels is a spacer or a tracking pixel.
# In a picture larger than this many pixels, a name such as "logo" or "author" may describe what it
# shows, and need not mean decoration.
PORTRAIT = 200
DESCRIPTION = 5  # An `alt` of this many words describes a scene, and not just a person or a firm.
_MOST_SOURCES = 16
_PROPORTIONS = ((16, 9), (4, 3), (3, 2), (21, 9), (2, 3), (3, 4))

# Lazy loaders keep the real address in one of these, and a placeholder in `src`.
_LAZY = """data-src data-lazy-src data-original data-lazy data-lazyload data-original-src
    data-orig-src data-full-src data-hi-res-src data-actualsrc data-cfsrc data-ezsrc data-echo
    data-img-src data-image-src data-url data-image nitro-lazy-src lazy-src""".split()
_SRCSETS = ("data-srcset", "data-lazy-srcset", "nitro-lazy-srcset", "srcset")
# This matches a placeholder for an address, which a script is meant to fill in.
_TEMPLATE = re.compile(r"^[#\[$]|\{")
_USUAL_SRCSET = re.compile(r"(?:(?!,)[!-~]++(?<!,) [1-9][0-9]{0,4}[wx](?:, |\Z))++")
_CANDIDATE = re.compile(r"[\s,]*+(\S++)", re.ASCII)
_DESCRIPTORS = re.compile(r"(?:[^,(]++|\([^)]*+\)?)*+")
_DESCRIPTOR = re.compile(
    r"\s*+(?:(?:\d++h\s++)?(?P<width>0*+[1-9]\d{0,8})w(?:\s++\d++h)?"
    r"|(?P<density>(?:\d*+\.)?\d{1,9}(?:[eE][-+]?\d{1,2})?)x)?\s*+",
    re.ASCII,
)
_PIXELS = re.compile(r"\s*+(\d{1,6})(?:\.\d*+)?(?:px)?\s*+")
_STYLED_SIZE = re.compile(r"(?<![\w-])(width|height)\s*+:\s*+(\d{1,6})(?:\.\d*+)?px")
_SIZE_IN_NAME = re.compile(r"(?<!\d)(\d{2,4})x(\d{2,4})\.\w{3,4}$")
_LAZY_NAME = re.compile(r"lazy(?!loaded)|^data-(?!fallback|error).*src$")
_PLACEHOLDER_WORD = re.compile(
    r"[_.-](?:(?:placeholder|spacer|1x1|lazy[_-]?load(?:ing)?)(?![^_.-])"
    r"|lazy(?:[_.-].*)?\.(?:gif|png|svg)$|(?:(?:pre)?loader|loading)\.gif$)"
)
_PLACEHOLDER = re.compile(
    r"(?:blank|pixel|px|dot|dummy|transparent|trans|clear|empty|gr[ae]y|lazy|loading|loader"
    r"|spinner|wait)(?:\.(?:gif|png|svg))?"
)
_COUNTER = re.compile(
    r"/(?:[a-z]\.gif|(?:tr|track|collect|count(?:er)?|hit|imp(?:ression)?|stats?|log|ping)"
    r"(?:\.gif|\.png|\.php|/)?)\?"
)
_PHOTO_FILE = re.compile(r"\.(?:jpe?g|webp|avif)(?![a-z])")
_WORD = re.compile("[a-z]++")
_DECORATIONS = frozenset(
    """avatar avatars gravatar gravatars emoji emojis emoticon emoticons smiley smileys smilie
    smilies""".split()
)
_EMBLEMS = frozenset("icon icons favicon favicons logo logos author profile headshot".split())
_WIDGETS = frozenset(
    "badge badges button buttons btn sprite rating flag flags shields pixel tracking beacon".split()
)
_CONDITIONAL = re.compile(
    r"(?<![a-z])(?:hidden|hide|show|visible|only|d-(?:\w\w-)?none|mobile|desktop|phone|tablet|pc|sp"
    r"|dark|light)(?![a-z])"
)
_SIZE_IN_ADDRESS = re.compile(r"[-_]\d{2,4}x\d{2,4}(?=\.)|@\dx|(?<=[?&])(?:[wh]|width|height)=\d++")
_MOST_WRAPPERS = 4


def read_image(page: Page, element: Element) -> Image | None:
    """Return the picture, or None if it is decoration or a placeholder for a `<noscript>` image."""
    wrapper = element.getparent()
    following = (wrapper if wrapper is not None and wrapper.tag == "picture" else element).getnext()
    if following is not None and following.tag == "noscript":
        twin = next(following.iter("img"), None)
        if (
            twin is not None
            and element.get("alt") in (None, "", twin.get("alt"))
            and _read(page, twin)
        ):
            return None
    return _read(page, element)


def are_alternatives(scan: Scan, node: int, image: Image, other_node: int, other: Image) -> bool:
    """Say whether two neighbours are one picture, given for two screen sizes or colour schemes."""
    if image.alt != other.alt or image.caption != other.caption:
        return False
    if _SIZE_IN_ADDRESS.sub("", image.src) == _SIZE_IN_ADDRESS.sub("", other.src):
        return True

    def conditions(own: int, foreign: int) -> set[str]:
        around = (own, *scan.nodes.ancestors(own, _MOST_WRAPPERS))
        names = " ".join(scan.classes(n) for n in around if not scan.nodes.holds(n, foreign))
        return set(filter(_CONDITIONAL.search, names.lower().split()))

    first, second = conditions(node, other_node), conditions(other_node, node)
    return bool(first - second and second - first)


def parse_srcset(srcset: str) -> list[tuple[str, float]]:
    """Return each address with its width or density, as the HTML standard reads them.

    An address may hold commas but no spaces, and an invalid candidate is dropped.

    >>> parse_srcset("a,b.jpg 480w, c.jpg 2x,d.jpg, my e.jpg 3x")
    [('a,b.jpg', 480.0), ('c.jpg', 2.0), ('d.jpg', 1.0)]
    """
    if _USUAL_SRCSET.fullmatch(srcset):
        words = srcset.split()
        return [(words[i], float(words[i + 1].rstrip("wx,"))) for i in range(0, len(words), 2)]
    found, position = [], 0
    while candidate := _CANDIDATE.match(srcset, position):
        address, start = candidate[1], candidate.end()
        listed = None if address.endswith(",") else _DESCRIPTORS.match(srcset, start)
        position = listed.end() if listed else start
        if size := _DESCRIPTOR.fullmatch(srcset, start, position):
            found.append((address.rstrip(","), float(size["width"] or size["density"] or 1)))
    return found


def declared_size(element: Element | Attributes) -> tuple[int | None, int | None]:
    """Return the width and height in pixels, from the attributes or the inline style."""
    style = element.get("style", "")
    styled = dict(_STYLED_SIZE.findall(style)) if "px" in style else {}
    width = _PIXELS.fullmatch(element.get("width") or styled.get("width", ""))
    height = _PIXELS.fullmatch(element.get("height") or styled.get("height", ""))
    return int(width[1]) if width else None, int(height[1]) if height else None


def media_url(page: Page, address: str | None) -> str | None:
    """Return the absolute address, if a browser could load a picture or a player from it."""
    if not address or len(address) > LONGEST_URL or _TEMPLATE.search(address):
        return None
    url = page.absolute(address)
    return None if not url or url.lower().startswith(("mailto:", "tel:")) else url


def _read(page: Page, element: Element) -> Image | None:
    given = dict(element.items())
    width, height = declared_size(given)
    if not _is_true_size(given, width, height):
        width = height = None
    sides = [side for side in (width, height) if side is not None]
    if sides and (max(sides) <= ICON or min(sides) <= THIN):
        return None
    for address in _addresses(element, given):
        if (src := media_url(page, address)) and not _is_placeholder(_file_name(src)):
            image = Image(src, tidy(given.get("alt", "")) or None, None, width, height)
            return None if _is_decoration(image, sides, given) else image
    return None


def _is_placeholder(name: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(name) or _PLACEHOLDER_WORD.search(f".{name}"))


def _is_true_size(given: Attributes, width: int | None, height: int | None) -> bool:
    """Whether the size is in pixels.

    It could also be a ratio such as 16 by 9, a percentage, or the size of a placeholder.
    """
    if (width, height) in _PROPORTIONS or (width == 100 and height != 100 and _srcset(given)):
        return False
    return max(width or 0, height or 0) > 1 or not any(map(given.get, (*_LAZY, *_SRCSETS)))


def _addresses(element: Element, given: Attributes) -> Iterator[str | None]:
    """Yield the picture's possible addresses, the best first.

    The largest of a `srcset` is preferred to a lazy loader's address, and that to `src`.
    """
    if srcset := _srcset(given):
        yield _largest(srcset)[0]
    for address in filter(None, map(given.get, _LAZY)):
        if "/" in address or is_image_file(address):
            yield address
    offers = [_largest(_srcset(source)) for source in _picture_sources(element)]
    offered, size = max(offers, key=itemgetter(1)) if offers else (None, 0)
    if size > PORTRAIT:  # A <source> that gives no width may be the small version for phones.
        yield offered
    others = {
        name: value
        for name, value in given.items()
        if name.startswith("data-") or name == "file"
        if " " not in value and is_image_file(value)
    }
    for name, value in others.items():
        if _LAZY_NAME.search(given.get("class", "")) or _LAZY_NAME.search(name):
            yield value
    yield from (given.get("src"), offered, *others.values())


def _picture_sources(element: Element) -> Iterator[Element]:
    # libxml2 nests whatever follows a <source> inside it.
    for wrapper in islice(element.iterancestors(), _MOST_SOURCES):
        if wrapper.tag == "picture":
            yield from islice(wrapper.iter("source", "img"), _MOST_SOURCES)
        if wrapper.tag != "source":
            return


def _srcset(element: Element | Attributes) -> str:
    srcset = next(filter(None, map(element.get, _SRCSETS)), "")
    return srcset if len(srcset) < 10 * LONGEST_URL else ""


@lru_cache(maxsize=_MOST_SOURCES)
def _largest(srcset: str) -> tuple[str | None, float]:
    return max(parse_srcset(srcset), key=itemgetter(1), default=(None, 0))


def _file_name(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[2][-100:].lower()


def _is_decoration(image: Image, sides: list[int], given: Attributes) -> bool:
    """Say whether a picture's names or address mark it as an avatar, a logo or a counter."""
    named = None if sides else _SIZE_IN_NAME.search(_file_name(image.src))
    if named and named[1] == named[2]:
        sides = [int(named[1])]
        if sides[0] <= ICON:
            return True
    classes = given.get("class", "").lower()
    if sides and max(sides) > PORTRAIT and "logo" not in classes:
        return not _DECORATIONS.isdisjoint(_WORD.findall(classes))
    if not sides and not image.alt and _COUNTER.search(image.src):
        return True
    parts = image.src.lower().partition("?")[0].split("/")[-4:]
    path = " ".join([part for part in parts if "," not in part])
    own = _WORD.findall(f"{classes} {given.get('id', '').lower()}")
    every = own + _WORD.findall(path)
    # A photograph's file is named after its subject, so "button" or "author" in that name does not
    # prove that it is decoration.
    is_photo = _PHOTO_FILE.search(path)
    is_described = is_photo and len((image.alt or "").split()) >= DESCRIPTION
    return not (
        _DECORATIONS.isdisjoint(every)
        and _EMBLEMS.isdisjoint(own if is_described else every)
        and _WIDGETS.isdisjoint(own if is_photo else every)
    )
