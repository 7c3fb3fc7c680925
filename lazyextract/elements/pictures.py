"""The picture behind an `<img>`: its real address and size, unless it is mere decoration."""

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

IMAGE_TAGS = frozenset(("img", "amp-img"))
ICON = 64  # pixels; no larger on its longer side, a picture is an icon
THIN = 10  # pixels; no larger on one side, it is a spacer or a tracking pixel
PORTRAIT = 200  # pixels; above this, a name such as "logo" or "author" may well be the subject
DESCRIPTION = 5  # words of `alt` that describe a scene, and not just name a person or a firm
_MOST_SOURCES = 16
_PROPORTIONS = ((16, 9), (4, 3), (3, 2), (21, 9), (2, 3), (3, 4))

# Lazy loaders keep the real address in one of these, and a placeholder in `src`.
_LAZY = """data-src data-lazy-src data-original data-lazy data-lazyload data-original-src
    data-orig-src data-full-src data-hi-res-src data-actualsrc data-cfsrc data-ezsrc data-echo
    data-img-src data-image-src data-url data-image nitro-lazy-src lazy-src""".split()
_SRCSETS = ("data-srcset", "data-lazy-srcset", "nitro-lazy-srcset", "srcset")
_TEMPLATE = re.compile(r"^[#\[$]|\{")  # to be filled in by a script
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
_PLACEHOLDER = re.compile(
    r"(?:.*[_.-])?(?:placeholder|spacer|1x1|lazy[_-]?load(?:ing)?)(?:[_.-].*)?"
    r"|(?:.*[_.-])?lazy(?:[_.-].*)?\.(?:gif|png|svg)|(?:.*[_.-])?(?:(?:pre)?loader|loading)\.gif"
    r"|(?:blank|pixel|px|dot|dummy|transparent|trans|clear|empty|gr[ae]y|lazy|loading|loader"
    r"|spinner|wait)(?:\.(?:gif|png|svg))?"
)
_COUNTER = re.compile(
    r"/(?:[a-z]\.gif|(?:tr|track|collect|count(?:er)?|hit|imp(?:ression)?|stats?|log|ping)"
    r"(?:\.gif|\.png|\.php|/)?)\?"
)
_PHOTO_FILE = re.compile(r"\.(?:jpe?g|webp|avif)(?![a-z])")
_DECORATION = re.compile(
    r"(?<![a-z])(?:(?:gr)?avatars?|emojis?|emoticons?|smil(?:ey|ie)s?)(?![a-z])"
)
_EMBLEM = re.compile(r"(?<![a-z])(?:(?:fav)?icons?|logos?|author|profile|headshot)(?![a-z])")
_WIDGET = re.compile(
    r"(?<![a-z])(?:badges?|buttons?|btn|sprite|rating|flags?|shields|pixel|tracking|beacon)(?![a-z])"
)
_CONDITIONAL = re.compile(
    r"(?<![a-z])(?:hidden|hide|show|visible|only|d-(?:\w\w-)?none|mobile|desktop|phone|tablet|pc|sp"
    r"|dark|light)(?![a-z])"
)
_SIZE_IN_ADDRESS = re.compile(r"[-_]\d{2,4}x\d{2,4}(?=\.)|@\dx|(?<=[?&])(?:[wh]|width|height)=\d++")
_MOST_WRAPPERS = 4


def read_image(page: Page, element: Element) -> Image | None:
    """None for an icon, avatar or tracking pixel, and for a stand-in of a `<noscript>` image."""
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
    """Each address with its width or density, as the HTML standard reads them.

    An address may hold commas but no spaces, and an invalid candidate is dropped.

    >>> parse_srcset("a,b.jpg 480w, c.jpg 2x,d.jpg, my e.jpg 3x")
    [('a,b.jpg', 480.0), ('c.jpg', 2.0), ('d.jpg', 1.0)]
    """
    found, position = [], 0
    while candidate := _CANDIDATE.match(srcset, position):
        address, start = candidate[1], candidate.end()
        listed = None if address.endswith(",") else _DESCRIPTORS.match(srcset, start)
        position = listed.end() if listed else start
        if size := _DESCRIPTOR.fullmatch(srcset, start, position):
            found.append((address.rstrip(","), float(size["width"] or size["density"] or 1)))
    return found


def declared_size(element: Element) -> tuple[int | None, int | None]:
    """Width and height in pixels, from the attributes or the inline style."""
    styled = dict(_STYLED_SIZE.findall(element.get("style", "")))

    def pixels(side: str) -> int | None:
        match = _PIXELS.fullmatch(element.get(side) or styled.get(side, ""))
        return int(match[1]) if match else None

    return pixels("width"), pixels("height")


def media_url(page: Page, address: str | None) -> str | None:
    """The absolute address, if a browser could load a picture or a player from it."""
    if not address or len(address) > LONGEST_URL or _TEMPLATE.search(address):
        return None
    url = page.absolute(address)
    return None if not url or url.lower().startswith(("mailto:", "tel:")) else url


def _read(page: Page, element: Element) -> Image | None:
    urls = filter(None, (media_url(page, address) for address in _addresses(element)))
    src = next((url for url in urls if not _PLACEHOLDER.fullmatch(_file_name(url))), None)
    if not src:
        return None
    width, height = declared_size(element)
    if not _is_true_size(element, width, height):
        width = height = None
    image = Image(src, tidy(element.get("alt", "")) or None, None, width, height)
    return None if _is_decoration(image, element) else image


def _is_true_size(element: Element, width: int | None, height: int | None) -> bool:
    """Not if the numbers are only the picture's proportions, or the size of its placeholder."""
    if (width, height) in _PROPORTIONS:
        return False
    if width == 100 and height != 100 and _srcset(element):  # per cent
        return False
    return max(width or 0, height or 0) > 1 or not any(map(element.get, (*_LAZY, *_SRCSETS)))


def _addresses(element: Element) -> Iterator[str | None]:
    """The best first: the largest of a set, then a lazy loader's, then the plain one."""
    yield _largest(_srcset(element))[0]
    for name in _LAZY:
        if (address := element.get(name)) and ("/" in address or is_image_file(address)):
            yield address
    offers = (_largest(_srcset(source)) for source in _picture_sources(element))
    offered, size = max(offers, key=itemgetter(1), default=(None, 0))
    if size > PORTRAIT:  # a source that gives no width is as likely the small one, for telephones
        yield offered
    others = {
        name: value
        for name, value in element.items()
        if name.startswith("data-") or name == "file"
        if " " not in value and is_image_file(value)
    }
    is_lazy = _LAZY_NAME.search(element.get("class", ""))
    yield from (value for name, value in others.items() if is_lazy or _LAZY_NAME.search(name))
    yield from (element.get("src"), offered, *others.values())


def _picture_sources(element: Element) -> Iterator[Element]:
    # libxml2 nests whatever follows a <source> inside it.
    for wrapper in islice(element.iterancestors(), _MOST_SOURCES):
        if wrapper.tag == "picture":
            yield from islice(wrapper.iter("source", "img"), _MOST_SOURCES)
        if wrapper.tag != "source":
            return


def _srcset(element: Element) -> str:
    srcset = next(filter(None, map(element.get, _SRCSETS)), "")
    return srcset if len(srcset) < 10 * LONGEST_URL else ""


@lru_cache(maxsize=_MOST_SOURCES)
def _largest(srcset: str) -> tuple[str | None, float]:
    return max(parse_srcset(srcset), key=itemgetter(1), default=(None, 0))


def _file_name(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[2][-100:].lower()


def _is_decoration(image: Image, element: Element) -> bool:
    sides = [side for side in (image.width, image.height) if side is not None]
    if not sides and (named := _SIZE_IN_NAME.search(_file_name(image.src))):
        sides = [int(named[1]), int(named[2])] if named[1] == named[2] else []
    if sides and (max(sides) <= ICON or min(sides) <= THIN):
        return True
    classes = element.get("class", "").lower()
    if _DECORATION.search(classes):
        return True
    if sides and max(sides) > PORTRAIT and "logo" not in classes:
        return False
    if not sides and not image.alt and _COUNTER.search(image.src):
        return True
    parts = image.src.lower().partition("?")[0].split("/")[-4:]
    path = " ".join(part for part in parts if "," not in part)
    own = f"{classes} {element.get('id', '').lower()}"
    # A photograph's file is named after its subject, which may well be a button or an author.
    is_photo = _PHOTO_FILE.search(path)
    is_described = is_photo and len((image.alt or "").split()) >= DESCRIPTION
    return bool(
        _DECORATION.search(f"{own} {path}")
        or _EMBLEM.search(own if is_described else f"{own} {path}")
        or _WIDGET.search(own if is_photo else f"{own} {path}")
    )
