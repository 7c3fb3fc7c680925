"""Decode bytes as browsers do (https://encoding.spec.whatwg.org), where Python's codecs differ."""

import codecs
import re
from contextlib import suppress
from functools import cache

from ..lazy import lazy_pattern

# Browsers read each of these charsets as a larger one that contains it.
_SUPERSETS = {
    "big5": "big5hkscs",
    "cp950": "big5hkscs",
    "euc_jis_2004": "euc_jp",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "x-user-defined": "cp1252",
}
# These bytes start a character of several bytes.
_LEAD_BYTES = {
    "big5hkscs": range(0x81, 0xFF),
    "cp932": (*range(0x81, 0xA0), *range(0xE0, 0xFD)),
    "cp949": range(0x81, 0xFF),
    "euc_jp": (0x8E, 0x8F, *range(0xA1, 0xFF)),
    "gb18030": range(0x81, 0xFF),
}
# Python decodes these characters by older tables than browsers use.
_CORRECTIONS = {
    "euc_jp": str.maketrans("〜‖−¢£¬", "～∥－￠￡￢"),
    "koi8-u": str.maketrans("╝╬", "ўЎ"),
}
_WINDOWS = re.compile(r"cp125\d|cp874")
_JIS_RUN = lazy_pattern(rb"\x1b(\$[B@]|\$\(D|\([BIJ])([^\x1b]*+)")
_HIGH_BIT = bytes(byte | 0x80 if 0x20 < byte < 0x7F else byte for byte in range(256))


def codec_for(label: str | None) -> str | None:
    """Return Python's name for the encoding that a browser would use for this charset name."""
    if not label:
        return None
    if label.lower() == "utf-8":  # Most pages are UTF-8, and need not import webencodings.
        return "utf-8"
    import webencodings

    try:
        known = webencodings.lookup(label)
        # Browsers refuse to show a few old charsets, which Python can read.
        codec = known.codec_info if known and known.name != "replacement" else codecs.lookup(label)
        name: str = _SUPERSETS.get(codec.name, codec.name)
        # This raises for a codec that is not for text, such as "hex".
        b"<\xff".decode(name, "replace")
    except (LookupError, ValueError):
        return None
    return name


def decoded(data: bytes, codec: str) -> str:
    """Decode the bytes. An invalid character becomes one U+FFFD, and its neighbours are kept."""
    if codec.startswith("iso2022_jp"):
        data, codec = _JIS_RUN.sub(_as_euc_jp, data), "euc_jp"
    if codec == "big5hkscs":
        text = data.decode(codec, _error_handler()).translate(_big5_corrections())
    else:
        is_web_charset = codec in _LEAD_BYTES or _WINDOWS.fullmatch(codec)
        text = data.decode(codec, _error_handler() if is_web_charset else "replace")
    return text.translate(_CORRECTIONS[codec]) if codec in _CORRECTIONS else text


def _as_euc_jp(run: re.Match[bytes]) -> bytes:
    """Convert a run of ISO-2022-JP to EUC-JP.

    The two have the same characters, but ISO-2022-JP switches to them with an escape sequence, and
    EUC-JP sets the high bit of their bytes.
    """
    escape, text = run.groups()
    if escape in (b"(B", b"(J"):
        return text
    text = text.translate(_HIGH_BIT)
    if escape == b"(I":  # This escape starts half-width kana.
        return re.sub(rb"[\xa1-\xfe]", b"\x8e\\g<0>", text)
    return re.sub(rb"[\xa1-\xfe]{2}", b"\x8f\\g<0>", text) if escape == b"$(D" else text


@cache
def _big5_corrections() -> dict[int, str]:
    """A table that corrects Python's Big5 punctuation to Windows', which browsers use."""
    pairs = (bytes((lead, trail)) for lead in (0xA1, 0xA2) for trail in range(0x40, 0xFF))
    readings = [
        (pair.decode("big5hkscs", "ignore"), pair.decode("cp950", "ignore")) for pair in pairs
    ]
    shared = {old for old, new in readings if old == new}
    return {ord(old): new for old, new in readings if len(old) == 1 and old not in shared}


@cache
def _error_handler() -> str:
    codecs.register_error(__name__, _recover)
    return __name__


def _recover(error: UnicodeError) -> tuple[str, int]:
    """Return what a browser shows for bytes that Python rejects, and where decoding resumes."""
    assert isinstance(error, UnicodeDecodeError)
    codec, start = error.encoding, error.start
    pair = error.object[start : start + 2]
    if codec not in _LEAD_BYTES:  # Browsers read Windows' unused bytes as control characters.
        return chr(pair[0]) if pair[0] < 0xA0 else "\ufffd", start + 1
    if codec == "gb18030" and pair[0] == 0x80:
        return "€", start + 1
    if len(pair) < 2 or pair[0] not in _LEAD_BYTES[codec]:
        return "\ufffd", start + 1
    with suppress(UnicodeDecodeError):
        if codec == "big5hkscs":
            return pair.decode("cp950"), start + 2
        if codec == "euc_jp" and min(pair) >= 0xA1 and max(pair) < 0xFF:
            return _as_shift_jis(pair).decode("cp932"), start + 2
    if pair[1] < 0x80:  # An ASCII byte is kept, since it may be the "<" of a tag.
        return "\ufffd", start + 1
    is_long = (
        codec == "euc_jp" and pair[0] == 0x8F and error.object[start + 2 : start + 3] > b"\xa0"
    )
    return "\ufffd", start + (3 if is_long else 2)


def _as_shift_jis(pair: bytes) -> bytes:
    """Convert a character from EUC-JP to Shift JIS.

    Python knows the characters that NEC and IBM added only in their Shift JIS form.
    """
    lead, trail = divmod((pair[0] - 0xA1) * 94 + pair[1] - 0xA1, 188)
    return bytes((lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)))
