"""A job is one input of a batch. Each job becomes one record."""

from __future__ import annotations

from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from ..errors import FetchError, describe

if TYPE_CHECKING:
    from ..document import Document
    from ..web.addresses import Referrer

Record = dict[str, Any]

RECORD_KEYS = ("source", "url", "error", "skipped", "feed_title", "feed_date", "lastmod")


@dataclass(frozen=True, slots=True)
class Job:
    """The page is in `content`, or else in the file at `path`, or else at `url`."""

    source: str
    url: str | None = None
    path: str | None = None
    offset: int | None = None
    """Where the page's record starts, if `path` is a WARC file."""
    content: bytes | str | Document | None = None
    encoding: str | None = None
    identity: str | None = None
    """Distinguishes pages that have the same `source`, as when a WARC file has been replaced."""
    further: tuple[Document, ...] = ()
    """The article's later pages, if --follow-pages is given."""
    referrer: Referrer | None = None
    feed_title: str | None = None
    feed_date: str | None = None
    lastmod: str | None = None
    error: str | None = None
    skipped: str | None = None

    def __post_init__(self) -> None:
        # A file's name need not be valid Unicode, but the outputs must be able to hold it.
        object.__setattr__(self, "source", self.source.encode(errors="backslashreplace").decode())

    @property
    def is_settled(self) -> bool:
        """Whether the job has failed or is skipped, so that the page need not be read."""
        return bool(self.error or self.skipped)

    @property
    def needs_download(self) -> bool:
        return not self.is_settled and self.path is None and self.content is None

    def failed(self, error: BaseException) -> Self:
        # The cause omits the URL, which the record already names.
        cause = error.cause if isinstance(error, FetchError) else describe(error)
        return replace(self, error=" ".join(cause.split()), content=None)

    def record(self, fields: tuple[str, ...]) -> Record:
        """Return the job's record, with None for every extracted field."""
        return dict.fromkeys((*RECORD_KEYS, *fields)) | {k: getattr(self, k) for k in RECORD_KEYS}


class Result(NamedTuple):
    record: Record
    fingerprint: str | None = None
    """A hash of the page's text, if duplicates are to be skipped."""
    signature: bytes | None = None
    """The MinHash of the page's text, if near-duplicates are to be skipped."""


def emptied(record: Record, **cause: str) -> Record:
    """Return the record with None for each field, and with the given `error` or `skipped`."""
    return {key: value if key in RECORD_KEYS else None for key, value in record.items()} | cause


def duplicate_of(source: str) -> str:
    return f"duplicate of {source}"


def digest(data: str | bytes, size: int = 16) -> str:
    data = data.encode(errors="replace") if isinstance(data, str) else data
    return blake2b(data, digest_size=size).hexdigest()
