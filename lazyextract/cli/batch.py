"""`lazyextract batch|feed|sitemap SOURCE... -o OUT`."""

from __future__ import annotations

import argparse
import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, closing
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from ..batch.export import BODY_FIELDS
from ..batch.folder import Folder
from ..batch.jobs import RECORD_KEYS, Job
from ..batch.memory import without_duplicates
from ..batch.output import RecordFile
from ..batch.runner import run_jobs
from ..batch.sources import page_jobs
from ..batch.state import OutputError
from ..batch.task import Task
from ..document import Document
from ..fields import HEAD_FIELDS, checked_fields
from . import PAGE_FAILED, WRONG_CALL
from .arguments import conflict, export_from, log_to_stderr, options_from
from .batch_arguments import batch_parser, complaint, is_folder
from .batch_report import Report
from .download import fetcher_from

if TYPE_CHECKING:
    from ..web.fetcher import Fetcher

# An output holds records of one kind, so a run resumes only if these are the same.
_SETTINGS = """format front_matter fields only_lang has_metadata deduplicate lang method focus
    no_tables date_search max_date head_only rules model no_links no_images date_format
    follow_pages""".split()


def run(command: str, argv: Sequence[str]) -> int:
    parser = batch_parser(command)
    args = parser.parse_intermixed_args(argv)
    if is_folder(args.output):
        args.format = args.format or "markdown"
    fields = _fields(args)
    if problem := complaint(args) or conflict(args, fields):
        parser.error(problem)
    if args.verbose:
        log_to_stderr()
    task = Task(
        export_from(args, fields),
        options_from(args),
        lang=args.lang,
        only_langs=args.only_lang,
        has_metadata=args.has_metadata,
        follow_pages=args.follow_pages,
    )
    with ExitStack() as stack:
        executor = stack.enter_context(_cluster(args)) if args.dask else None
        try:
            output = stack.enter_context(closing(_open_output(args, task)))
        except OutputError as error:
            parser.exit(WRONG_CALL, f"lazyextract: {error}\n")
        _extract(command, args, task, executor, output)
    return PAGE_FAILED if output.counts["failed"] else 0


def _extract(
    command: str,
    args: argparse.Namespace,
    task: Task,
    executor: Executor | None,
    output: RecordFile,
) -> None:
    fetcher = cache(
        lambda: fetcher_from(args, delay=args.delay, obey_robots=not args.ignore_robots)
    )
    with Report(output, args.limit) as report:
        if command == "batch":
            report.count_ahead(args.sources)
        jobs = report.counted(islice(_jobs(command, args, fetcher, executor, output), args.limit))
        workers = args.workers or _cores()
        results = run_jobs(
            output.unfinished(jobs),
            task,
            fetcher,
            workers=workers,
            executor=executor,
            ordered=False,
        )
        with closing(results):
            for record in without_duplicates(results, output.state.first_with):
                output.write(record)
                report.add(record)


def _jobs(
    command: str,
    args: argparse.Namespace,
    fetcher: Callable[[], Fetcher],
    executor: Executor | None,
    output: RecordFile,
) -> Iterator[Job]:
    if command == "batch":
        return page_jobs(args.sources, args.max_bytes, executor, output.owns)
    from ..batch.sites import feed_jobs, sitemap_jobs

    return (feed_jobs if command == "feed" else sitemap_jobs)(args.sources, fetcher()._for_batch())


def _fields(args: argparse.Namespace) -> tuple[str, ...]:
    if body := BODY_FIELDS.get(args.format):
        return tuple(dict.fromkeys((*(args.fields or HEAD_FIELDS), body)))
    return checked_fields(Document, args.fields, args.head_only)


def _open_output(args: argparse.Namespace, task: Task) -> RecordFile:
    keys = tuple(dict.fromkeys((*RECORD_KEYS, *task.export.fields)))
    settings = {name: getattr(args, name) for name in _SETTINGS} | {"fields": task.export.fields}
    return (Folder if args.format else RecordFile)(
        Path(args.output), keys, settings, args.retry_failed
    )


def _cluster(args: argparse.Namespace) -> AbstractContextManager[Executor]:
    from ..batch.cluster import connect

    if not args.verbose:  # they log a traceback for each task that is cancelled
        for name in ("distributed", "distributed.client", "tornado.application"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
    return connect(args.dask)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
