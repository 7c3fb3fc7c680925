"""Reads and writes numpy's .npz files without numpy, which would triple the size of the install."""

from __future__ import annotations

import re
import struct
import sys
from array import array
from collections.abc import Mapping, Sequence
from math import prod
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

_MAGIC = b"\x93NUMPY"
_HEADER = re.compile(r"'descr': '[<|](\w+)', 'fortran_order': (\w+), 'shape': \(([\d, ]*)\)")
_FORMATS = dict(b1="?", i1="b", u1="B", i2="h", i4="i", i8="q", f2="e", f4="f", f8="d")  # noqa: C408


class Array(NamedTuple):
    shape: tuple[int, ...]
    values: Sequence[Any]
    """All the values, row after row."""
    kind: str
    """numpy's name for their type, such as "f4", or "U" for text."""

    @classmethod
    def of(cls, value: Any) -> Array:
        """Convert one of numpy's arrays. An `Array` is returned as it is."""
        if isinstance(value, cls):
            return value
        return cls(value.shape, value.ravel().tolist(), value.dtype.str[1:])

    def rows(self) -> list[list[Any]]:
        width = self.shape[-1]
        return [list(self.values[i : i + width]) for i in range(0, len(self.values), width)]

    @property
    def item(self) -> Any:
        """The only value."""
        (value,) = self.values
        return value


def read_arrays(file: IO[bytes]) -> dict[str, Array]:
    """Return the arrays by name. A damaged file raises one of many kinds of exception."""
    with ZipFile(file) as archive:
        return {name.removesuffix(".npy"): _read(archive.read(name)) for name in archive.namelist()}


def write_arrays(file: IO[bytes], arrays: Mapping[str, Array]) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, stored in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                member.write(_written(*stored))


def _read(data: bytes) -> Array:
    start = data.index(b"\n", 10) + 1
    if not data.startswith(_MAGIC) or not (
        header := _HEADER.search(data[:start].decode("latin-1"))
    ):
        raise ValueError("not an array of plain values")
    kind, shape = header[1], tuple(map(int, header[3].replace(",", " ").split()))
    values: Sequence[Any]
    if kind[0] == "U":
        text, width = data[start:].decode("utf-32-le"), int(kind[1:])
        values, kind = [text[i : i + width].rstrip("\0") for i in range(0, len(text), width)], "U"
    elif kind == "f4" and sys.byteorder == "little":  # This spares a Python object for each value.
        values = array("f", data[start:])
    else:
        values = struct.unpack(f"<{prod(shape)}{_FORMATS[kind]}", data[start:])
    if len(values) != prod(shape):
        raise ValueError("the array is cut off")
    if header[2] == "True" and len(shape) == 2:  # It was stored column after column.
        values = [value for row in range(shape[0]) for value in values[row :: shape[0]]]
    return Array(shape, values, kind)


def _written(shape: tuple[int, ...], values: Sequence[Any], kind: str) -> bytes:
    if kind == "U":
        width = max(map(len, values), default=1)
        kind, data = f"U{width}", "".join(v.ljust(width, "\0") for v in values).encode("utf-32-le")
    else:
        data = struct.pack(f"<{len(values)}{_FORMATS[kind]}", *values)
    header = f"{{'descr': '<{kind}', 'fortran_order': False, 'shape': {shape}, }}"
    header += " " * (-(len(header) + 11) % 64) + "\n"
    return _MAGIC + struct.pack("<BBH", 1, 0, len(header)) + header.encode() + data
