"""The settings that shape a record. They come from flags or from `extract_to`'s keywords."""

from __future__ import annotations

import logging
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from dataclasses import fields as parts_of
from datetime import date, datetime
from functools import partial
from importlib import import_module
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Self, Union, get_args, get_origin

from ..document import Document, page_of
from ..fields import HEAD_FIELDS, checked_fields, content_fields, declarations, json_ready
from ..lazy import lazy
from ..options import Options, checked_options
from ..records import Section
from ..rules import Rules

if TYPE_CHECKING:
    from ..web.fetcher import Fetcher

BODY_FIELDS = {"txt": "text", "markdown": "markdown", "html": "content_html"}
"""The field that each of these formats holds."""
MARKUP_FIELDS = ("markdown", "content_html")
_LIST_FIELDS = ("links", "images", "videos", "comments", "posts", "entries", "sections", "chunks")
JOINED_FIELDS = ("text", *MARKUP_FIELDS, *_LIST_FIELDS)
"""With --follow-pages, these fields hold the content of all the pages that were followed."""
DOWNLOAD_FLAGS = ("timeout", "user_agent", "insecure", "public_only", "delay", "ignore_robots")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each setting has the name of its flag, and error messages call it by that flag."""

    fields: tuple[str, ...]
    options: Options
    document: type[Document] = Document
    lang: str | None = None
    format: str | None = None
    front_matter: bool = False
    title: bool = False
    max_length: int | None = None
    no_links: bool = False
    no_images: bool = False
    date_format: str | None = None
    chunks: int | None = None
    overlap: int = 0
    follow_pages: bool = False
    only_lang: tuple[str, ...] = ()
    only_type: tuple[str, ...] = ()
    has_metadata: bool = False
    skip_obstacles: bool = False
    near_duplicates: bool = False

    @classmethod
    def from_flags(cls, **flags: Any) -> Self:
        """Make the settings. Rules, model and class are loaded now, so a bad one fails early."""
        options = _options(flags)
        if unknown := flags.keys() - {part.name for part in parts_of(cls)}:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        document = document_class(flags.get("document") or Document)
        check_count("--chunks", flags.get("chunks"))
        check_count("--max-length", flags.get("max_length"))
        if overlap := flags.get("overlap"):
            check_count("--overlap", overlap)
            if overlap >= (flags.get("chunks") or 0):
                raise ValueError("--overlap needs --chunks with a larger size")
        flags["fields"] = _fields(document, options, flags)
        flags["document"] = document
        flags["only_lang"] = _languages(flags.get("only_lang"))
        flags["only_type"] = _page_types(flags.get("only_type"))
        return cls(options=options, **flags)

    def __post_init__(self) -> None:
        content = [name for name in self.fields if name in self.content_fields]
        if self.options.head_only and content:
            raise ValueError(f"--head-only reads no content, so it gives no {', '.join(content)}")

    def refuse_conflicts(self) -> None:
        """Raise `ValueError` for a flag that cannot have its effect on these fields."""
        wanted, options = set(self.fields), self.options
        if options.head_only and (options.deduplicate or self.near_duplicates or self.only_type):
            raise ValueError("--head-only reads no content, so pages cannot be filtered by it")
        if options.model and options.method != "model":
            raise ValueError("--model needs --method model")
        if (self.no_links or self.no_images) and wanted.isdisjoint(MARKUP_FIELDS):
            raise ValueError(
                "--no-links and --no-images need --format markdown or html, or one of their fields"
            )
        if (self.title or self.max_length) and "markdown" not in wanted:
            raise ValueError("--title and --max-length need --format markdown, or that field")
        if self.date_format and not self.date_fields:
            raise ValueError("--date-format needs a date field in the output")
        if self.follow_pages and wanted.isdisjoint(JOINED_FIELDS):
            raise ValueError("--follow-pages needs content in the output")
        if self.front_matter and self.format != "markdown":
            raise ValueError("--front-matter needs --format markdown")

    @lazy
    def content_fields(self) -> tuple[str, ...]:
        return (*content_fields(self.document), *(["chunks"] if self.chunks else []))

    @lazy
    def date_fields(self) -> tuple[str, ...]:
        return tuple(name for name in self.fields if self.value_type(name) in (date, datetime))

    def value_type(self, name: str) -> Any:
        """Return the field's annotation without `| None`, or `Any` if it has none."""
        if name == "chunks" and self.chunks:
            return list[Section]
        # An override without an annotation has the type of the field that it overrides.
        types = (found.value_type for found in declarations(self.document, name))
        return without_none(next((found for found in types if found is not Any), Any))


def exported(
    settings: Settings, first: Document, further: Sequence[Document], known: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the fields of the first page, with the content of the further pages joined on.

    The record opens with the `known` values, and those are not computed again.
    """
    record = dict(known)
    for name in settings.fields:
        if name not in known:
            record[name] = None if name == "markdown" else _value(settings, first, name)
    for page in further:
        for name in (record.keys() & JOINED_FIELDS) - {"markdown"}:
            record[name] = _joined(record[name], _value(settings, page, name))
    if "markdown" in record:  # It comes last, since front matter counts towards --max-length.
        record["markdown"] = _markdown(settings, [first, *further], _front_length(settings, record))
    return record


def _front_length(settings: Settings, record: Mapping[str, Any]) -> int:
    if not (settings.front_matter and settings.max_length):
        return 0
    from ..render.front_matter import front_matter

    return len(front_matter(record, iso_dates=not settings.date_format))


def _markdown(settings: Settings, pages: list[Document], spent: int) -> str:
    """Join the pages' Markdown, and cut it at --max-length, of which `spent` is already used."""
    parts = []
    for page in pages:
        write = partial(
            page.to_markdown,
            title=settings.title and page is pages[0],
            links=not settings.no_links,
            images=not settings.no_images,
        )
        parts.append(write())
        if settings.max_length and spent + len(parts[-1]) > settings.max_length:
            parts[-1] = write(limit=max(0, settings.max_length - spent))
            break
        spent += len(parts[-1] + "\n\n")
    return "\n\n".join(filter(None, parts))


def without_none(annotation: Any) -> Any:
    """Return `int` for `int | None`, and `Any` for a union of several types."""
    if get_origin(annotation) not in (Union, UnionType):
        return annotation
    others = [choice for choice in get_args(annotation) if choice is not NoneType]
    return others[0] if len(others) == 1 else Any


def check_count(flag: str, value: object) -> None:
    if value is not None and (type(value) is not int or value < 1):
        raise ValueError(f"{flag} must be a whole number of at least 1, not {value!r}")


def document_class(choice: object) -> type[Document]:
    """Accept a class, or its name as `package.module:Story` or `folder/module.py:Story`."""
    found = _imported(choice) if isinstance(choice, str) else choice
    if not (isinstance(found, type) and issubclass(found, Document)):
        raise ValueError(f"--document must be a subclass of Document, not {choice!r}")
    return found


def new_fetcher(*, insecure: bool = False, ignore_robots: bool = False, **keywords: Any) -> Fetcher:
    """Make a fetcher from the `DOWNLOAD_FLAGS`. This is what imports the HTTP stack."""
    from ..web.fetcher import Fetcher

    return Fetcher(verify=not insecure, obey_robots=False if ignore_robots else None, **keywords)


def log_to_stderr() -> None:
    """Turn on the logging that `--verbose` asks for."""
    logging.basicConfig(format="%(name)s: %(message)s")
    logging.getLogger("lazyextract").setLevel(logging.DEBUG)


def taken(flags: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Remove these flags, and return those of them that were given."""
    return {name: flags.pop(name) for name in names if name in flags}


def _options(flags: dict[str, Any]) -> Options:
    """Remove `options` and the flags that change it from `flags`, and combine them."""
    changes = taken(flags, (part.name for part in parts_of(Options)))
    if flags.pop("no_tables", False):
        changes["include_tables"] = False
    if changes.get("fallback") == "none":
        changes["fallback"] = None
    if isinstance(changes.get("max_date"), str):
        changes["max_date"] = date.fromisoformat(changes["max_date"])
    if isinstance(changes.get("rules"), str | os.PathLike):
        changes["rules"] = Rules.load(changes["rules"])
    options = replace(checked_options(flags.pop("options", None)), **changes)
    if isinstance(changes.get("model"), str | os.PathLike) and options.method == "model":
        from ..content.model import Model

        return replace(options, model=Model.load(changes["model"]))
    return options


def _fields(document: type[Document], options: Options, flags: dict[str, Any]) -> tuple[str, ...]:
    body = BODY_FIELDS.get(flags.get("format") or "")
    if flags.get("fields") is None:
        names = list(checked_fields(document, HEAD_FIELDS if body else None, options.head_only))
    else:
        names = _listed(flags["fields"])
    if "chunks" in names and not flags.get("chunks") and not declarations(document, "chunks"):
        raise ValueError("the field chunks needs --chunks SIZE")
    checked_fields(document, (name for name in names if name != "chunks"))
    added = [body, flags.get("chunks") and "chunks"]
    return tuple(dict.fromkeys([*names, *filter(None, added)]))


def _languages(given: str | Iterable[str] | None) -> tuple[str, ...]:
    codes = [re.split("[-_]", code.lower())[0] for code in _listed(given)]
    if not all(re.fullmatch("[a-z]{2,3}", code) for code in codes):
        raise ValueError(f"--only-lang takes language codes, like en,de, and not {given!r}")
    return tuple(sorted(codes))


def _page_types(given: str | Iterable[str] | None) -> tuple[str, ...]:
    if not (names := {name.lower() for name in _listed(given)}):
        return ()
    from ..content.page_type.weights import TYPES

    if not names <= set(TYPES):
        raise ValueError(f"--only-type takes some of {','.join(TYPES)}, and not {given!r}")
    return tuple(sorted(names))


def _listed(given: str | Iterable[str] | None) -> list[str]:
    if isinstance(given, str):
        return given.replace(",", " ").split() or [given]
    return [] if given is None else list(given)


def _imported(name: str) -> object:
    module, _, attribute = name.rpartition(":")
    if not module or not attribute:
        raise ValueError(f"--document takes package.module:Class, and not {name!r}")
    folder = ""
    if module.endswith(".py"):
        folder, module = os.path.split(module.removesuffix(".py"))
    # The folder goes last, so that its files cannot shadow a package that is imported later.
    if os.path.abspath(folder) not in sys.path:
        sys.path.append(os.path.abspath(folder))
    try:
        return getattr(import_module(module), attribute)
    except Exception as error:  # The module is the user's code, which may raise anything.
        raise ValueError(f"cannot load {name}: {type(error).__name__}: {error}") from error


def _value(settings: Settings, doc: Document, name: str) -> Any:
    if name == "chunks" and settings.chunks:
        return json_ready(doc.chunks(settings.chunks, overlap=settings.overlap))
    if name == "content_html" and (settings.no_links or settings.no_images):
        from ..render.html import render_html

        return render_html(page_of(doc), links=not settings.no_links, images=not settings.no_images)
    value = doc.to_dict([name])[name]
    if value and settings.date_format and name in settings.date_fields:
        return datetime.fromisoformat(value).strftime(settings.date_format)
    return value


def _joined(old: Any, new: Any) -> Any:
    if isinstance(old, list):
        seen = [_identity(item) for item in old]
        return old + [item for item in new if _identity(item) not in seen]
    return "\n\n".join(filter(None, (old, new)))


def _identity(item: Any) -> Any:
    """Return what an item is compared by, to find repeats among the joined pages.

    Some forums repeat the opening post on each page, so only the anchor of a post's URL counts.
    """
    is_post = isinstance(item, dict) and item.keys() >= {"markdown", "url"} and item["url"]
    return item | {"url": item["url"].partition("#")[2] or item["url"]} if is_post else item
