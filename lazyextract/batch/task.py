"""Turns one job into its record. This is the part of a batch that runs in a worker."""

import logging
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, replace

from ..document import Document, page_of
from ..errors import LazyExtractError, ModelError, RulesError
from ..options import Options
from .inputs.warc import load_capture
from .jobs import RECORD_KEYS, Job, Result, digest
from .minhash import signature
from .settings import Settings, exported

logger = logging.getLogger(__name__)


class ClusterError(LazyExtractError):
    """The executor or the cluster behind it has failed."""


SETUP_ERRORS = (ModelError, RulesError, ImportError, ClusterError, BrokenExecutor)
"""These errors are not caused by a page and would recur with each one, so they stop the run."""


@dataclass(frozen=True)
class Task:
    settings: Settings

    def __post_init__(self) -> None:
        if names := set(self.settings.fields).intersection(RECORD_KEYS) - {"url"}:
            raise ValueError(f"every record has a key {min(names)!r}: give the field another name")

    def run(self, job: Job) -> Result:
        try:
            if job.offset is not None:
                job = load_capture(job, self.settings.options.max_bytes)
            return self.unread(job) if job.is_settled else self._extract(job)
        except SETUP_ERRORS:
            raise
        except Exception as error:
            if not isinstance(error, LazyExtractError | OSError | MemoryError):
                logger.debug("%s failed", job.source, exc_info=True)
            return self.unread(job.failed(error))

    def unread(self, job: Job) -> Result:
        return Result(job.record(self.settings.fields))

    def document(self, job: Job) -> Document:
        kind, lang, options = self.settings.document, self.settings.lang, self.settings.options
        if isinstance(job.content, Document):
            return self._adapted(job.content)
        if job.content is None:
            return kind.from_file(job.path or "", lang=lang, options=options)
        return kind(job.content, url=job.url, lang=lang, encoding=job.encoding, options=options)

    def _adapted(self, doc: Document) -> Document:
        """Return the user's document, or a new one if the batch sets another class or options."""
        settings, page = self.settings, page_of(doc)
        kind = type(doc) if isinstance(doc, settings.document) else settings.document
        asked = {k: v for k, v in vars(settings.options).items() if v != getattr(Options, k)}
        options, lang = replace(page.options, **asked), settings.lang or page.given_lang
        if (kind, options, lang) == (type(doc), page.options, page.given_lang):
            return doc
        return kind(page.source, url=page.url, lang=lang, encoding=page.encoding, options=options)

    def _extract(self, job: Job) -> Result:
        settings, doc = self.settings, self.document(job)
        job = replace(job, url=doc.url)
        if reason := self._reason_to_skip(doc):
            return self.unread(replace(job, skipped=reason))
        record = exported(settings, doc, job.further, job.record(()))
        deduplicates = settings.options.deduplicate and not settings.options.head_only
        words = " ".join(doc.text.casefold().split()) if deduplicates else ""
        minhash = signature(doc.text) if settings.near_duplicates else None
        return Result(record, digest(words) if words else None, minhash)

    def _reason_to_skip(self, doc: Document) -> str | None:
        settings = self.settings
        if settings.skip_obstacles and doc.obstacle:
            return f"filter: obstacle is {doc.obstacle}"
        if settings.only_lang and doc.lang not in settings.only_lang:
            return f"filter: language is {doc.lang or 'unknown'}"
        if settings.has_metadata:
            needed = {"title": doc.title, "URL": doc.url or doc.canonical_link, "date": doc.date}
            if missing := [name for name, value in needed.items() if not value]:
                return f"filter: no {', no '.join(missing)}"
        if settings.only_type and doc.page_type not in settings.only_type:
            return f"filter: page type is {doc.page_type or 'unknown'}"
        return None
