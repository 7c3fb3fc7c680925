"""What a worker does with one page."""

import logging
import re
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, replace
from hashlib import blake2b

from ..document import Document
from ..errors import InputError, LazyExtractError, ModelError, RulesError
from ..fields import content_fields
from ..options import Options
from ..page.source import read_file
from .archives import load_capture
from .export import Export
from .jobs import Job, Result

logger = logging.getLogger(__name__)

_LISTING = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:<[?!][^<>]*+>\s*+)*+<(?:(rss|feed)|urlset|sitemapindex)[\s>]"
)
_SNIFFED = 2048  # bytes


class ClusterError(LazyExtractError):
    """The executor or the cluster behind it has failed."""


SETUP_ERRORS = (ModelError, RulesError, ImportError, ClusterError, BrokenExecutor)
"""These are no page's fault and would recur with every page, so they stop the run."""


@dataclass(frozen=True)
class Task:
    export: Export
    options: Options
    lang: str | None = None
    only_langs: tuple[str, ...] = ()
    has_metadata: bool = False
    follow_pages: bool = False

    def __post_init__(self) -> None:
        content = [name for name in self.export.fields if name in content_fields(Document)]
        if self.options.head_only and content:
            raise ValueError(f"with only the head read, there is no {', '.join(content)}")

    def run(self, job: Job) -> Result:
        try:
            job = self._loaded(job)
            return self.unread(job) if job.settled else self._extract(job)
        except SETUP_ERRORS:
            raise
        except (LazyExtractError, OSError) as error:
            return self.unread(job.failed(error))
        except Exception as error:
            logger.debug("%s failed", job.source, exc_info=True)
            return self.unread(job.failed(error))

    def unread(self, job: Job) -> Result:
        return Result(job.record(self.export.fields))

    def document(self, job: Job) -> Document:
        return Document(
            job.content or b"",
            url=job.url,
            lang=self.lang,
            encoding=job.encoding,
            options=self.options,
        )

    def _loaded(self, job: Job) -> Job:
        if job.path is None:
            return job
        if job.offset is not None:
            return load_capture(job, self.options.max_bytes)
        return replace(job, content=read_file(job.path, self.options.max_bytes))

    def _extract(self, job: Job) -> Result:
        if listing := _LISTING.match(job.content or b"", 0, _SNIFFED):
            kind = "feed" if listing[1] else "sitemap"
            raise InputError(f"a {kind}, not a page: `lazyextract {kind}` reads its pages")
        doc = self.document(job)
        if reason := self._reason_to_skip(doc):
            return self.unread(replace(job, skipped=reason))
        record = job.record(self.export.fields) | self.export.record(doc, job.further)
        compared = self.options.deduplicate and not self.options.head_only
        return Result(record, _fingerprint(doc.text) if compared else None)

    def _reason_to_skip(self, doc: Document) -> str | None:
        if self.only_langs and doc.lang not in self.only_langs:
            return f"filter: language is {doc.lang or 'unknown'}"
        if self.has_metadata:
            needed = {"title": doc.title, "URL": doc.url or doc.canonical_link, "date": doc.date}
            if missing := [name for name, value in needed.items() if not value]:
                return f"filter: no {', no '.join(missing)}"
        return None


def _fingerprint(text: str) -> str | None:
    words = " ".join(text.casefold().split())
    return blake2b(words.encode(errors="replace"), digest_size=16).hexdigest() if words else None
