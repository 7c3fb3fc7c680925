"""Fields that are taken as the page declares them: its addresses, description and keywords."""

import re

from ..page.page import Page
from .choice import Field, Found, Rejected
from .sources import clean_text, declared, link, meta, terms

_LONGEST_ADDRESS = 4000
_NOT_AN_ADDRESS = re.compile(r"#|\{\{|\$\{|(?:null|undefined|none|false|https?:/*+)$", re.I)
# This matches what a script or template writes for a missing value: "undefined/img/a.jpg".
_MISSING_VALUE = re.compile(
    r"^(?:undefined|null)(?:/|https?:)|^https?:undefined"
    r"|(?:[/=]|\.[a-z]{2,12})undefined(?:[/?&]|https?:|[-_]\d|\.\w{3,4}$|$)"
    r"|/null//|/(?:null|None|false|Array)$|\[object(?: |%20)Object\]|[{$]\{|%7B%7B"
)
# This matches a bare host, two addresses run together, or an address on localhost.
_NO_PICTURE = re.compile(r"https?://(?:[^/?]*+/?$|[^/?]+https?://|localhost\b)")
_SITE_IMAGE = re.compile(r"(?<![a-z])(?:logo|favicon|placeholder|default|blank)(?![a-z])", re.I)
_SITE_IMAGE_WEIGHT = 0.5  # A logo weighs so little that a picture from any other source wins.


def clean_address(page: Page, raw: str) -> str:
    if len(raw) > _LONGEST_ADDRESS or _NOT_AN_ADDRESS.match(raw.strip()):
        raise Rejected("not an address")
    address = page.absolute(raw.replace("&amp;", "&"))
    if not address or address.lower().startswith(("mailto:", "tel:")):
        raise Rejected("not a web address")
    return address


def judge_image(page: Page, address: str, found: Found) -> Found:
    if _MISSING_VALUE.search(str(found.raw).strip()):
        return found.doubted(0, "a broken address, with a word such as “undefined”")
    if _NO_PICTURE.match(address):
        return found.doubted(_SITE_IMAGE_WEIGHT, "unlikely to lead to a picture")
    if _SITE_IMAGE.search(address.partition("?")[0].rpartition("/")[2]):
        return found.doubted(_SITE_IMAGE_WEIGHT, "named like a logo or a placeholder")
    return found


CANONICAL_LINK = Field(
    "canonical_link",
    (0.9, link("canonical")),
    (0.8, meta("og:url", "twitter:url")),
    clean=clean_address,
)
FAVICON = Field(
    "favicon",
    (0.9, link("icon")),
    (0.7, link("apple-touch-icon", "apple-touch-icon-precomposed", "mask-icon")),
    (0.5, meta("msapplication-tileimage")),
    clean=clean_address,
)
IMAGE_SOURCES = (
    (0.9, meta("og:image", "og:image:secure_url", "og:image:url")),
    (0.8, meta("twitter:image", "twitter:image:src")),
    (0.7, declared("image", "primaryImageOfPage", "thumbnailUrl", inner=("contentUrl", "url"))),
    (0.6, link("image_src")),
    (0.5, meta("image", "thumbnailurl", "thumbnail", "parsely-image-url", "sailthru.image.full")),
)
IMAGE = Field("image", *IMAGE_SOURCES, clean=clean_address, judge=judge_image)
"""This field is only the declared image. `content.lead_image` adds the pictures on the page."""
DESCRIPTION = Field(
    "description",
    (0.9, meta("description")),
    (0.8, meta("og:description", "twitter:description")),
    (0.7, meta("dc.description", "dcterms.description", "dcterms.abstract", "citation_abstract")),
    (0.6, declared("description", "abstract")),
    clean=clean_text,
)
KEYWORDS = Field(
    "keywords",
    (0.9, meta("keywords", "news_keywords", "citation_keywords", many=True)),
    (0.8, declared("keywords", many=True)),
    (0.7, meta("dc.subject", "dcterms.subject", "dc.keywords", many=True)),
    clean=terms,
    many=True,
)
