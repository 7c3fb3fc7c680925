"""A text's MinHash: a short signature, from which the similarity of two texts can be estimated."""

import re
from hashlib import shake_128
from itertools import pairwise, repeat
from struct import unpack
from zlib import crc32

from ..source.reader import COMPILED

HASHES = 384  # With this many hash functions, the estimated similarity is off by about 0.025.

# In scripts without spaces, each character counts as a word. Other words may hold combining marks.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?:[^\W{_UNSPACED}]++|[\u0300-\u036f\u0900-\u0dff])++|[{_UNSPACED}]")
# The factors come from a hash, not a random generator, so that stored signatures stay valid.
_SEED = shake_128(b"lazyextract").digest(8 * HASHES)
_FACTORS = [factor | 1 for factor in unpack(f"<{HASHES}Q", _SEED)]
_ALL_BITS = 0xFFFFFFFFFFFFFFFF
_SLOT = 12  # The product of a factor and a CRC fits in this many bytes.
_ONES = int.from_bytes(b"\1".ljust(_SLOT, b"\0") * HASHES, "little")
_PACKED = int.from_bytes(b"".join([one.to_bytes(_SLOT, "little") for one in _FACTORS]), "little")


def signature(text: str) -> bytes | None:
    """Return the MinHash of the text's word pairs, or None if it has no words."""
    if not (words := _WORD.findall(text.casefold())):
        return None
    pairs = {crc32(f"{a} {b}".encode()) for a, b in pairwise([*words, ""])}
    return _least_hashes(pairs) if COMPILED else _least_hashes_in_bulk(pairs)


def similarity(one: bytes, other: bytes) -> float:
    return (int.from_bytes(one) ^ int.from_bytes(other)).to_bytes(HASHES).count(0) / HASHES


def _least_hashes(pairs: set[int]) -> bytes:
    """Return one byte of each hash function's least value over the pairs.

    It is a middle byte, because the top byte of a least value is nearly always zero.
    """
    factors, least = _FACTORS, list(repeat(_ALL_BITS, HASHES))
    for pair in pairs:
        for i in range(HASHES):
            least[i] = min(least[i], factors[i] * pair & _ALL_BITS)
    return bytes([least[i] >> 32 & 0xFF for i in range(HASHES)])


def _least_hashes_in_bulk(pairs: set[int]) -> bytes:
    """What `_least_hashes` gives, but far faster where nothing is compiled.

    One long integer has a slot for each hash function, so a single operation computes them all.
    """
    carries = _ONES << 64
    least = low_bits = carries - _ONES
    for pair in pairs:
        hashes = (_PACKED * pair) & low_bits
        # The subtraction leaves a slot's carry bit set where the new hash is not the larger one.
        if smaller := ((least | carries) - hashes) & carries:
            least ^= (least ^ hashes) & (smaller - (smaller >> 64))
    return least.to_bytes(_SLOT * HASHES, "little")[4::_SLOT]
