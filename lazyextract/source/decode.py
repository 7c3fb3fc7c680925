"""Convert any page to UTF-8 bytes, the only form in which lxml loses nothing."""

import codecs
import re
from collections.abc import Iterator

from ..lazy import lazy_pattern
from .charsets import codec_for, decoded

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CHARSET = lazy_pattern(r"""charset\s*+=\s*+["']?\s*+([\w:.-]++)""", re.IGNORECASE)
# This pattern finds each <meta>. It steps over comments, scripts and other tags, because they may
# contain text that looks like a <meta>.
_META_OR_SKIPPED = rb"""(?isx) <!--(?:-?>|.*?(?:-->|\Z))
    | <(script|style|textarea|title)[\s>].*?(?:</\1|\Z)
    | <(?:(meta)[\s/]|[a-z]) ((?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+)"""
_ATTRIBUTE = lazy_pattern(r"""([^\s/=]++)\s*+(?:=\s*+("[^"]*+"|'[^']*+'|\S*+))?""")
_XML_CHARSET = lazy_pattern(rb"""\s*+<\?xml\s[^<>]{0,100}?encoding\s*+=\s*+["']([\w:.-]++)""")
_CHARSET_NOT_UTF8 = re.compile(rb"""charset=["']?+(?!utf-?8)""", re.IGNORECASE)
_UTF16_START = re.compile(rb"((?:\s\0)*+<\0)|(?:\0\s)*+\0<")
_NON_ASCII_RUN = lazy_pattern(rb"(?<![^<>])[^<>\x80-\xff]*+[\x80-\xff][^<>]*+")
# ISO-2022-JP uses only ASCII bytes, so nothing but its escape sequences tells it from UTF-8.
_JIS_ESCAPE = re.compile(rb"\x1b(?:\$[B@]|\(I)")
_ASCII_SAMPLE = r"<meta \u0041 +AEE->"
_HEAD = 1024  # The standard wants the charset to be declared within this many bytes.
_PIECE = 8192  # UTF-8 is checked in pieces, because a piece of pure ASCII is much faster.
_DETECTION_SAMPLE = 200_000


def to_utf8(html: str | bytes, encoding: str | None = None) -> bytes:
    """Return the page in UTF-8.

    The encoding is taken from the first of these that gives one: a byte-order mark, `encoding`,
    the bytes being valid UTF-8, the charset that the page declares, and chardet's guess.
    """
    if isinstance(html, bytes):
        codec = signed_codec(html) or codec_for(encoding)
        if codec in (None, "utf-8"):
            if _is_utf8(html):
                return html
            codec = _fallback_codec(html)
        html = decoded(html, codec or "cp1252")
    return html.removeprefix("\ufeff").encode(errors="replace")


def is_presumably_utf8(data: bytes, encoding: str | None) -> bool:
    """Whether nothing points to another encoding, so that the bytes can be tried as UTF-8."""
    if signed_codec(data) or b"\x1b" in data:
        return False
    return (
        codec_for(encoding) == "utf-8" if encoding else not _CHARSET_NOT_UTF8.search(data, 0, _HEAD)
    )


def header_charset(content_type: str | None) -> str | None:
    """Return the charset that a Content-Type header names."""
    match = _CHARSET.search(content_type or "")
    return match[1] if match else None


def signed_codec(data: bytes) -> str | None:
    """Return the codec that the first bytes show, by a byte-order mark or a "<" in UTF-16."""
    if start := _UTF16_START.match(data):
        return "utf-16-le" if start[1] else "utf-16-be"
    return next((codec for mark, codec in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)


def _is_utf8(data: bytes) -> bool:
    view, done = memoryview(data), 0
    try:
        while (end := done + _PIECE) < len(data):
            done += codecs.utf_8_decode(view[done:end], "strict", False)[1]
        data[done:].decode()
    except UnicodeDecodeError:
        return False
    return not (b"\x1b" in data and data.isascii() and _JIS_ESCAPE.search(data))


def _fallback_codec(data: bytes) -> str | None:
    """Return the codec for bytes that `_is_utf8` rejected. Slightly damaged UTF-8 stays UTF-8."""
    if data.isascii():
        return "iso2022_jp"
    if _is_damaged_utf8(data):
        return "utf-8"
    declared = next(filter(_keeps_ascii, map(codec_for, _declared_charsets(data))), None)
    # A declaration of UTF-8 is ignored, since the bytes have just proved not to be UTF-8.
    return declared if declared and not declared.startswith("utf") else _detect(data)


def _keeps_ascii(codec: str | None) -> bool:
    """Whether the codec reads ASCII bytes as ASCII.

    The declaration was found by reading the page as ASCII, so any other codec must be wrong.
    """
    return codec is not None and _ASCII_SAMPLE.encode().decode(codec, "replace") == _ASCII_SAMPLE


def _declared_charsets(data: bytes) -> Iterator[str | None]:
    """Yield the charsets that the page declares, in the order in which browsers trust them."""
    for match in re.finditer(_META_OR_SKIPPED, data):
        if match[2]:
            pairs = reversed(_ATTRIBUTE.findall(match[3].decode("latin-1").lower()))
            attributes = {name: value.strip("\"' ") for name, value in pairs}
            if "charset" in attributes:
                yield attributes["charset"].rstrip("/")
            elif attributes.get("http-equiv") == "content-type":
                yield header_charset(attributes.get("content"))
    if declaration := _XML_CHARSET.match(data):
        yield declaration[1].decode()


def _is_damaged_utf8(data: bytes) -> bool:
    # A download may stop inside a character, so an unfinished last one does not count as damage.
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(data, final=False)
    damaged = text.count("\ufffd")
    intact = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return intact > 2 * damaged


def _detect(data: bytes) -> str | None:
    import chardet

    # chardet reads only 200 KB and would believe a false <meta>. So it is given no markup, only the
    # texts that have non-ASCII bytes.
    sample = b" ".join(_NON_ASCII_RUN.findall(data))[:_DETECTION_SAMPLE]
    era = chardet.EncodingEra.MODERN_WEB
    return codec_for(chardet.detect(sample, encoding_era=era, prefer_superset=True)["encoding"])
