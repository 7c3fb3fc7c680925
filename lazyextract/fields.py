"""How a field is declared. Exports, rules, batches and displays all ask these declarations."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from inspect import unwrap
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

# Fixed for good: a batch resumes only with the fields that it began with.
HEAD_FIELDS = (
    *("url", "title", "soft_title", "author", "date", "modified_date", "published_at"),
    *("modified_at", "publisher", "copyright", "description", "keywords", "tags", "lang"),
    *("canonical_link", "favicon", "image"),
)
DEFAULT_FIELDS = (*HEAD_FIELDS, "text", "links", "videos")


class Table(Protocol[T_co]):
    """The sources of a field's value on a page."""

    def read(self, page: Any, /) -> T_co: ...
    def explain(self, page: Any, /) -> Explanation: ...


class Declaration(Generic[T_co]):
    """A property that is computed when first read, then remembered.

    It takes no lock: threads that race may each compute the value, and all get the first stored.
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
            # Reached through super(): the name itself is for the value of the override.
            key = f"{self.owner.__module__}.{self.owner.__qualname__}.{key}"
        return values[key] if key in values else values.setdefault(key, self.compute(document))

    def compute(self, document: Any) -> Any:
        return self.method(document)

    @property
    def value_type(self) -> Any:
        """As annotated; `Any` without an annotation that can be resolved."""
        records = import_module(".records", __package__)  # document.py starts sooner without them
        names = vars(records) | getattr(unwrap(self.method), "__globals__", {})
        try:
            return get_type_hints(self.method, names).get("return", Any)
        except (NameError, TypeError):
            return Any


RULED_FIELDS: dict[str, Declaration[Any]] = {}
"""The fields that a site rule can correct, which are those that a table chooses."""


class chosen(Declaration[T_co]):
    """Declares a field by the table of its sources, which also gives it `explain` and rules."""

    def __init__(self, table: Callable[[Any], Table[T_co]]) -> None:
        super().__init__(table)

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        RULED_FIELDS[name] = self

    def compute(self, document: Any) -> Any:
        return self.method(document).read(document._page)

    def explain(self, document: Any) -> Explanation:
        table: Table[T_co] = self.method(document)
        return table.explain(document._page)

    @property
    def value_type(self) -> Any:
        return get_args(super().value_type)[0]


class chosen_from_content(chosen[T_co]):
    """The same, for a field that needs the page's body."""

    def __init__(self, table: Callable[[Any], Table[T_co]]) -> None:
        super().__init__(table)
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
    `export=False` is for values that are no data, such as elements.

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
    """The fields that cannot be had with `head_only`."""
    return tuple(
        name
        for name in declared_fields(document)
        if any(found.needs_content for found in declarations(document, name))
    )


def checked_fields(
    document: type, fields: Iterable[str] | None, head_only: bool = False
) -> tuple[str, ...]:
    """The fields that this class's `to_dict` gives when asked for `fields`."""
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
