"""Any page as UTF-8 bytes, the only form in which lxml loses nothing."""

import codecs
import re

# How the first bytes give an encoding away: a byte-order mark, or a wide "<".
_SIGNATURES = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
_CHARSET = re.compile(r"""charset\s*+=\s*+["']?\s*+([\w:.-]++)""", re.IGNORECASE)
_DECLARATION = re.compile(
    rb"""<(?:meta|\?xml)\s[^<>]{0,300}?(?:charset|encoding)\s*+=\s*+["']?\s*+([\w:.-]++)""",
    re.IGNORECASE,
)
_NON_ASCII_RUN = re.compile(rb"(?<![^<>])[^<>\x80-\xff]*+[\x80-\xff][^<>]*+")
_JIS_ESCAPE = b"\x1b$B"  # ISO-2022-JP is all ASCII, and so also valid UTF-8
_PIECE = 8192  # bytes; most pieces of a page are pure ASCII, which is checked much faster
_DETECTION_SAMPLE = 200_000
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}


def to_utf8(html: str | bytes, encoding: str | None = None) -> bytes:
    """Trusts, in order: a byte-order mark, `encoding`, valid UTF-8, the page's label, chardet."""
    if isinstance(html, bytes):
        codec = signed_codec(html) or _codec(encoding)
        if codec in (None, "utf-8"):
            if _is_utf8(html):
                return html
            codec = _unlabelled_codec(html)
        html = html.decode(codec or "cp1252", "replace")
    return html.removeprefix("\ufeff").encode(errors="replace")


def header_charset(content_type: str | None) -> str | None:
    """The charset in a Content-Type header."""
    match = _CHARSET.search(content_type or "")
    return match[1] if match else None


def signed_codec(data: bytes) -> str | None:
    return next((codec for start, codec in _SIGNATURES.items() if data.startswith(start)), None)


def _is_utf8(data: bytes) -> bool:
    view, done = memoryview(data), 0
    try:
        while (end := done + _PIECE) < len(data):
            done += codecs.utf_8_decode(view[done:end], "strict", False)[1]
        data[done:].decode()
    except UnicodeDecodeError:
        return False
    return b"\x1b" not in data or _JIS_ESCAPE not in data


def _unlabelled_codec(data: bytes) -> str | None:
    """The codec of bytes that are not valid UTF-8."""
    if _JIS_ESCAPE in data and data.isascii():
        return "iso2022_jp"
    if _is_damaged_utf8(data):
        return "utf-8"
    match = _DECLARATION.search(data)
    declared = _codec(match[1].decode()) if match else None
    # A label that could be read as ASCII is not UTF-16, and UTF-8 has just been ruled out.
    return declared if declared and not declared.startswith("utf") else _detect(data)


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
    return _codec(chardet.detect(sample, encoding_era=era, prefer_superset=True)["encoding"])


def _codec(label: str | None) -> str | None:
    """Python's name for the encoding that a browser would use for this label."""
    if not label:
        return None
    import webencodings

    known = webencodings.lookup(label)
    try:
        name: str = (known.codec_info if known else codecs.lookup(label)).name
        b"<\xff".decode(name, "replace")  # rules out codecs that are no charset, such as "hex"
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name, name)
