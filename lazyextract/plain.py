"""Converts a field's value into new, plain data that JSON can hold."""

import datetime as dt
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache
from math import isfinite
from os import PathLike, fspath
from typing import Any

_JSON_SCALARS = frozenset({str, int, bool, type(None)})


def plain(value: Any) -> Any:
    """A missing value, such as NaN or NaT, becomes None. An unknown type raises `TypeError`."""
    if type(value) in _JSON_SCALARS:
        return value
    if isinstance(value, float):
        return float(value) if isfinite(value) else None  # JSON has no NaN or infinity.
    if is_dataclass(value) and not isinstance(value, type):
        return {name: plain(getattr(value, name)) for name in _field_names(type(value))}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, dt.date | dt.time):
        return value.isoformat() if value == value else None  # pandas' NaT is unequal to itself.
    return _uncommon(value)


@lru_cache(maxsize=64)
def _field_names(record: Any) -> list[str]:
    return [part.name for part in fields(record)]


def _uncommon(value: Any) -> Any:
    from decimal import Decimal
    from uuid import UUID

    if isinstance(value, Decimal):
        return format(value, "f") if value.is_finite() else None  # A float would lose cents.
    if type(value).__name__ == "NAType":  # This is pandas' NA.
        return None
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, Set):
        return sorted(map(plain, value), key=str)
    if isinstance(value, dt.timedelta):
        return value.total_seconds()
    if isinstance(value, PathLike):
        return fspath(value)
    if hasattr(value, "tolist"):  # numpy's arrays and numbers have this method.
        return plain(value.tolist())
    if isinstance(value, str | UUID):  # A string from XPath would keep its whole tree alive.
        return str(value)
    if isinstance(value, int):
        return value
    raise TypeError(f"JSON cannot hold a value of type {type(value).__name__}")
