"""Any page as UTF-8 bytes, the only form in which lxml loses nothing."""

import codecs
import re
from collections.abc import Iterator

from .charsets import codec_for, decoded

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CHARSET = re.compile(r"""charset\s*+=\s*+["']?\s*+([\w:.-]++)""", re.IGNORECASE)
# What the search for a label stops at: a <meta>, and whatever may hold text that looks like one.
_LABEL_LANDMARK = rb"""(?isx) <!--(?:-?>|.*?(?:-->|\Z))
    | <(script|style|textarea|title)[\s>].*?(?:</\1|\Z)
    | <(?:(meta)[\s/]|[a-z]) ((?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+)"""
_ATTRIBUTE = re.compile(r"""([^\s/=]++)\s*+(?:=\s*+("[^"]*+"|'[^']*+'|\S*+))?""")
_XML_LABEL = re.compile(rb"""\s*+<\?xml\s[^<>]{0,100}?encoding\s*+=\s*+["']([\w:.-]++)""")
_OTHER_LABEL = re.compile(rb"""charset=["']?+(?!utf-?8)""", re.IGNORECASE)
_WIDE_START = re.compile(rb"((?:\s\0)*+<\0)|(?:\0\s)*+\0<")
_NON_ASCII_RUN = re.compile(rb"(?<![^<>])[^<>\x80-\xff]*+[\x80-\xff][^<>]*+")
_JIS_ESCAPE = re.compile(rb"\x1b(?:\$[B@]|\(I)")  # ISO-2022-JP is all ASCII, so also valid UTF-8
_ASCII_SAMPLE = r"<meta \u0041 +AEE->"
_HEAD = 1024  # bytes, within which the standard wants the label
_PIECE = 8192  # bytes; most pieces of a page are pure ASCII, which is checked much faster
_DETECTION_SAMPLE = 200_000


def to_utf8(html: str | bytes, encoding: str | None = None) -> bytes:
    """Trusts, in order: a byte-order mark, `encoding`, valid UTF-8, the page's label, chardet."""
    if isinstance(html, bytes):
        codec = signed_codec(html) or codec_for(encoding)
        if codec in (None, "utf-8"):
            if _is_utf8(html):
                return html
            codec = _unlabelled_codec(html)
        html = decoded(html, codec or "cp1252")
    return html.removeprefix("\ufeff").encode(errors="replace")


def is_presumably_utf8(data: bytes, encoding: str | None) -> bool:
    """Whether these bytes need no decoding if they are valid UTF-8, as they probably are."""
    if signed_codec(data) or b"\x1b" in data:
        return False
    return codec_for(encoding) == "utf-8" if encoding else not _OTHER_LABEL.search(data, 0, _HEAD)


def header_charset(content_type: str | None) -> str | None:
    """The charset in a Content-Type header."""
    match = _CHARSET.search(content_type or "")
    return match[1] if match else None


def signed_codec(data: bytes) -> str | None:
    """The codec that the first bytes give away: a byte-order mark, or the "<" of UTF-16."""
    if wide := _WIDE_START.match(data):
        return "utf-16-le" if wide[1] else "utf-16-be"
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


def _unlabelled_codec(data: bytes) -> str | None:
    """The codec of bytes that are not valid UTF-8."""
    if data.isascii():
        return "iso2022_jp"
    if _is_damaged_utf8(data):
        return "utf-8"
    declared = next(filter(_keeps_ascii, map(codec_for, _labels(data))), None)
    # UTF-8 has just been ruled out.
    return declared if declared and not declared.startswith("utf") else _detect(data)


def _keeps_ascii(codec: str | None) -> bool:
    """A label that could be read as ASCII is not UTF-16, EBCDIC or one of Python's escapes."""
    return codec is not None and _ASCII_SAMPLE.encode().decode(codec, "replace") == _ASCII_SAMPLE


def _labels(data: bytes) -> Iterator[str | None]:
    """What the page says its charset is, in the order in which browsers believe it."""
    for landmark in re.finditer(_LABEL_LANDMARK, data):
        if landmark[2]:
            pairs = reversed(_ATTRIBUTE.findall(landmark[3].decode("latin-1").lower()))
            attributes = {name: value.strip("\"' ") for name, value in pairs}
            if "charset" in attributes:
                yield attributes["charset"].rstrip("/")
            elif attributes.get("http-equiv") == "content-type":
                yield header_charset(attributes.get("content"))
    if declaration := _XML_LABEL.match(data):
        yield declaration[1].decode()


def _is_damaged_utf8(data: bytes) -> bool:
    # Not final: a download that stopped inside a character is no sign of another encoding.
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(data, final=False)
    damaged = text.count("\ufffd")
    intact = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return intact > 2 * damaged


def _detect(data: bytes) -> str | None:
    import chardet

    # Markup would fill chardet's window and show it a false label, so it gets the text alone.
    sample = b" ".join(_NON_ASCII_RUN.findall(data))[:_DETECTION_SAMPLE]
    era = chardet.EncodingEra.MODERN_WEB
    return codec_for(chardet.detect(sample, encoding_era=era, prefer_superset=True)["encoding"])
