"""Declares the fields of a `Document`, and exports their values as JSON data."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache, partial
from importlib import import_module
from inspect import unwrap
from math import isfinite
from os import PathLike, fspath
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Protocol,
    Self,
    TypeVar,
    get_args,
    get_type_hints,
    overload,
)

if TYPE_CHECKING:
    from .records import Explanation

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

# These lists must never change, because a batch resumes only with the fields that it began with.
HEAD_FIELDS = (
    *("url", "title", "soft_title", "author", "date", "modified_date", "published_at"),
    *("modified_at", "publisher", "copyright", "description", "keywords", "tags", "lang"),
    *("canonical_link", "favicon", "image"),
)
DEFAULT_FIELDS = (*HEAD_FIELDS, "text", "links", "videos")
_JSON_SCALARS = frozenset({str, int, bool, type(None)})


class Chooser(Protocol[T_co]):
    """Chooses a field's value among its candidates on a page, and can explain the choice."""

    def read(self, page: Any, /) -> T_co: ...
    def explain(self, page: Any, /) -> Explanation: ...


class Declaration(Generic[T_co]):
    """A property that is computed when first read, then remembered.

    It takes no lock. Threads that race may each compute the value, but all get the same one.
    """

    def __init__(
        self, method: Callable[[Any], Any], needs_content: bool = False, export: bool = True
    ) -> None:
        if not callable(method):
            raise TypeError(f"@field goes on a plain method, not on {type(method).__name__}")
        self.method, self.needs_content, self.export = method, needs_content, export
        self.__doc__ = method.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner, self.name = owner, name

    @overload
    def __get__(self, document: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, document: object, owner: type | None = None) -> T_co: ...
    def __get__(self, document: object, owner: type | None = None) -> Any:
        if document is None:
            return self
        values, key = vars(document), self.name
        if getattr(type(document), key) is not self:
            # This declaration was reached through super(). The overriding field stores its value
            # under the plain name, so this value needs another key.
            key = f"{self.owner.__module__}.{self.owner.__qualname__}.{key}"
        return values[key] if key in values else values.setdefault(key, self.compute(document))

    def compute(self, document: Any) -> Any:
        return self.method(document)

    @property
    def value_type(self) -> Any:
        """The method's return annotation, or `Any` if it has none that can be resolved."""
        # The annotations name the record classes, which document.py does not import at run time.
        records = import_module(".records", __package__)
        names = vars(records) | getattr(unwrap(self.method), "__globals__", {})
        try:
            return get_type_hints(self.method, names).get("return", Any)
        except (NameError, TypeError):
            return Any


RULED_FIELDS: dict[str, Declaration[Any]] = {}
"""The fields that a site rule can correct. These are the ones declared with `chosen`."""


class chosen(Declaration[T_co]):
    """Declares a field whose method returns its `Chooser`. Site rules and `explain` work for it."""

    def __init__(self, method: Callable[[Any], Chooser[T_co]]) -> None:
        super().__init__(method)
        self._known: Chooser[T_co] | None = None

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        RULED_FIELDS[name] = self

    def _chooser(self, document: Any) -> Chooser[T_co]:
        """Return the chooser. It is kept, since the method repeats an import at each call."""
        self._known = self._known or self.method(document)
        return self._known

    def compute(self, document: Any) -> Any:
        return self._chooser(document).read(document._page)

    def explain(self, document: Any) -> Explanation:
        return self._chooser(document).explain(document._page)

    @property
    def value_type(self) -> Any:
        return get_args(super().value_type)[0]


class chosen_from_content(chosen[T_co]):
    """Like `chosen`, for a field that needs the page's body."""

    def __init__(self, method: Callable[[Any], Chooser[T_co]]) -> None:
        super().__init__(method)
        self.needs_content = True

    def compute(self, document: Any) -> Any:
        return self.method(document).read(document._content_page)


class _Decorator(Protocol):
    def __call__(self, method: Callable[[Any], T], /) -> Declaration[T]: ...


@overload
def field(method: Callable[[Any], T], /) -> Declaration[T]: ...
@overload
def field(*, needs_content: bool = False, export: bool = True) -> _Decorator: ...
def field(
    method: Callable[[Any], Any] | None = None,
    /,
    *,
    needs_content: bool = False,
    export: bool = True,
) -> Any:
    """Declare a method of a `Document` subclass as a lazy, memoized, exportable field.

    With `needs_content`, a batch that reads only heads refuses the field before it starts.
    `export=False` is for values that JSON cannot hold, such as elements.

    >>> from lazyextract import Document, field
    >>> class Story(Document):
    ...     @field
    ...     def shout(self) -> str:
    ...         return self.title.upper()
    >>> Story("<title>Ferry returns</title>").to_dict(["shout"])
    {'shout': 'FERRY RETURNS'}
    """
    declare = partial(Declaration[Any], needs_content=needs_content, export=export)
    return declare if method is None else declare(method)


def declared_fields(document: type) -> dict[str, Declaration[Any]]:
    """Each field of a class, inherited ones first, with the declaration nearest to the class."""
    return {
        name: member
        for ancestor in reversed(document.__mro__)
        for name, member in vars(ancestor).items()
        if isinstance(member, Declaration)
    }


def declarations(document: type, name: str) -> list[Declaration[Any]]:
    """A field's declaration, followed by those that it overrides."""
    members = (vars(ancestor).get(name) for ancestor in document.__mro__)
    return [member for member in members if isinstance(member, Declaration)]


def exported_fields(document: type) -> tuple[str, ...]:
    return ("url", *(name for name, found in declared_fields(document).items() if found.export))


def content_fields(document: type) -> tuple[str, ...]:
    """The fields that need the page's body, and so raise with `head_only`."""
    return tuple(
        name
        for name in declared_fields(document)
        if any(found.needs_content for found in declarations(document, name))
    )


def checked_fields(
    document: type, fields: Iterable[str] | None, head_only: bool = False
) -> tuple[str, ...]:
    """Check the names in `fields`, and return those that this class's `to_dict` will export."""
    if fields is None:
        return HEAD_FIELDS if head_only else DEFAULT_FIELDS
    names = (fields,) if isinstance(fields, str) else tuple(fields)
    for name in names:
        if name in DEFAULT_FIELDS:
            continue
        if not (found := declarations(document, name)):
            known = ", ".join(exported_fields(document))
            raise ValueError(f"unknown field {name!r}; the fields are {known}")
        if not found[0].export:
            raise ValueError(f"{name!r} holds lxml elements or the like, so it cannot be exported")
    return names


def json_ready(value: Any) -> Any:
    """Copy a value as data that JSON can hold, or raise `TypeError`. NaN and NaT become None."""
    if type(value) in _JSON_SCALARS:
        return value
    if isinstance(value, float):
        return float(value) if isfinite(value) else None  # JSON has no NaN or infinity.
    if is_dataclass(value) and not isinstance(value, type):
        return {name: json_ready(getattr(value, name)) for name in _field_names(type(value))}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, list | tuple):
        return [json_ready(item) for item in value]
    if isinstance(value, Mapping):
        return {json_ready(key): json_ready(item) for key, item in value.items()}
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
        return json_ready(value.value)
    if isinstance(value, Set):
        return sorted(map(json_ready, value), key=str)
    if isinstance(value, dt.timedelta):
        return value.total_seconds()
    if isinstance(value, PathLike):
        return fspath(value)
    if hasattr(value, "tolist"):  # numpy's arrays and numbers have this method.
        return json_ready(value.tolist())
    if isinstance(value, str | UUID):  # A string from XPath would keep its whole tree alive.
        return str(value)
    if isinstance(value, int):
        return value
    raise TypeError(f"JSON cannot hold a value of type {type(value).__name__}")
