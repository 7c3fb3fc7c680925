import bz2
import gzip
import io
import lzma
import random
import sys
import zlib
from importlib import import_module

import brotli
import pytest

from lazyextract import InputError
from lazyextract.source.compression import (
    decompressed,
    joined,
    pieces_of,
    readable_codings,
    unpacked,
)

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

TEXT = random.Random(0).randbytes(50_000).hex().encode() + b"<p>" * 100_000
FILES = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd, "br": brotli}
CODINGS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=1)),
    ("zstd", zstd.compress),
    ("deflate, GZIP", lambda data: gzip.compress(zlib.compress(data))),
]


def cut_up(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


@pytest.mark.parametrize("size", [7, 10**6])
@pytest.mark.parametrize(("coding", "pack"), [*CODINGS, ("identity", bytes), ("", bytes)])
def test_a_body_in_pieces_of_any_size(coding, pack, size):
    assert b"".join(decompressed(cut_up(pack(TEXT), size), coding)) == TEXT


@pytest.mark.parametrize(("coding", "pack"), CODINGS)
def test_a_body_that_is_cut_off_says_so(coding, pack):
    packed = pack(TEXT)
    for length in (1, len(packed) // 2, len(packed) - 1):
        with pytest.raises(InputError, match="cut off"):
            list(decompressed([packed[:length]], coding))


@pytest.mark.parametrize(("coding", "pack"), CODINGS)
def test_a_bomb_comes_in_small_pieces(coding, pack):
    assert max(map(len, decompressed([pack(bytes(10**7))], coding))) < 2**18


def test_an_empty_body_is_no_damage():
    assert list(decompressed([b""], "gzip")) == []


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_a_file_of_several_streams(suffix):
    pack = FILES[suffix].compress
    assert unpacked(io.BytesIO(pack(b"one ") + pack(b"two") + bytes(8))).read() == b"one two"


@pytest.mark.parametrize("suffix", FILES)
def test_a_damaged_file(suffix):
    packed = FILES[suffix].compress(b"<p>The ferry is back.")
    with pytest.raises(InputError, match="damaged"):
        unpacked(io.BytesIO(packed[:8] + b"\xff" * 9), f"page.{suffix}").read()


def test_reading_stops_just_past_the_limit():
    assert joined(pieces_of(unpacked(io.BytesIO(gzip.compress(TEXT)))), 10) == TEXT[:11]


@pytest.mark.parametrize("size", [7, 10**6])
@pytest.mark.parametrize("rest", [b"0", b"\r\n0\r\n", b"\0", b"<!-- cached -->"])
@pytest.mark.parametrize(("coding", "pack"), CODINGS)
def test_what_a_server_adds_after_the_end_is_ignored(coding, pack, rest, size):
    assert b"".join(decompressed(cut_up(pack(TEXT) + rest, size), coding)) == TEXT


def test_a_second_stream_that_is_cut_off_is_not_taken_for_stray_bytes():
    with pytest.raises(InputError, match="cut off"):
        list(decompressed([gzip.compress(b"one") + gzip.compress(b"two")[:4]], "gzip"))


def test_too_many_codings():
    with pytest.raises(InputError, match="1,500 content codings"):
        decompressed([gzip.compress(b"page")], ",".join(["gzip"] * 1500))


def test_only_installed_codings_are_offered(monkeypatch):
    monkeypatch.setitem(sys.modules, "brotli", None)
    assert readable_codings() == ["gzip", "deflate", "zstd"]
