"""Moves jobs through download and extraction, and holds only a bounded number at a time.

A lane is a queue of jobs. Each host has its own lane, and local pages share one. The lanes advance
side by side, and each gives its results in order. All of this runs in the caller's thread, between
one result and the next.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from dataclasses import dataclass, field, replace
from itertools import islice
from threading import Event
from typing import TYPE_CHECKING

from ...document import Document
from ...errors import FetchError
from ...source.loading import read_response
from ...web.addresses import in_thread
from ...web.robots import DisallowedError, host_key
from ..jobs import Job, Result
from ..settings import check_count
from ..task import SETUP_ERRORS, ClusterError, Task

if TYPE_CHECKING:
    from ...web.fetcher import Fetcher

_LOCAL = "local pages"  # No host has this name.
_LANES_AT_ONCE = 32
_HOST_DEPTH = 2  # One page downloads while another is read, so an interruption loses at most two.
_WORKER_DEPTH = 32  # Each worker has this many jobs queued, so a slow page leaves the rest busy.
_EXECUTOR_DEPTH = 512  # An executor does not tell how many workers it has.
_ORDERED_WINDOW = 600  # This many records may wait in memory for an earlier one.
_UNORDERED_WINDOW = 10_000  # This many inputs are read ahead in search of other hosts.


@dataclass
class _Lane:
    depth: int
    waiting: deque[tuple[int, Job]] = field(default_factory=deque)
    download: Future[Job] | None = None
    """The download of the first waiting job."""
    running: deque[tuple[int, Job, Future[Result]]] = field(default_factory=deque)


def check_workers(task: Task, workers: int | None, executor: object) -> None:
    """Raise `ValueError` unless these workers or this executor can run the task."""
    check_count("--workers", workers)
    if workers and executor:
        raise ValueError("give workers or an executor, not both")
    if task.settings.document is not Document and (workers or executor):
        from .workers import check_reachable

        check_reachable(task.settings.document, executor)


def monitored(
    task: Task, executor: Executor | None, address: str | None = None
) -> AbstractContextManager[Executor | None]:
    """Return the executor, or connect to `address`. Dask's is wrapped in a `Cluster`."""
    if not address and type(executor).__module__ != "distributed.cfexecutor":
        return nullcontext(executor)
    from .cluster import Cluster, connect

    return connect(address, task) if address else Cluster(executor, task)


def run_jobs(
    jobs: Iterable[Job],
    task: Task,
    fetcher: Callable[[], Fetcher],
    workers: int | None = None,
    executor: Executor | None = None,
    ordered: bool = True,
) -> Generator[Result, None, None]:
    """Yield one result for each job. Unless `ordered`, a slow host delays only its own pages."""
    with ExitStack() as stack:
        submit: Callable[[Job], Future[Result]]
        if executor:
            submit, depth = lambda job: executor.submit(task.run, job), _EXECUTOR_DEPTH
        elif workers:
            from .workers import WorkerPool

            pool = stack.enter_context(closing(WorkerPool(task, workers)))
            submit, depth = pool.submit, _WORKER_DEPTH * workers
        else:
            submit, depth = lambda job: _finished(task.run(job)), 1
        runner = _Runner(task, fetcher, submit, depth)
        stack.callback(runner.cancel)
        yield from runner.results(jobs, ordered)


@dataclass
class _Runner:
    _task: Task
    _fetcher: Callable[[], Fetcher]
    _submit: Callable[[Job], Future[Result]]
    _depth: int
    _lanes: dict[str, _Lane] = field(default_factory=dict)
    _progress: Event = field(default_factory=Event)

    def results(self, jobs: Iterable[Job], ordered: bool) -> Iterator[Result]:
        window = max(_ORDERED_WINDOW if ordered else _UNORDERED_WINDOW, self._depth)
        numbered = enumerate(jobs)
        early: dict[int, Result] = {}
        taken = given = 0
        while True:
            self._progress.clear()
            before = (taken, given)
            # A waiting local job may hold a whole page, so there is never more than one.
            local = self._lanes.get(_LOCAL)
            if taken - given < window and not (local and local.waiting):
                for number, job in islice(numbered, 1):
                    self._lane_of(job).waiting.append((number, job))
                    taken += 1
            if taken == given:
                return
            for number, result in self._advance():
                early[number if ordered else given] = result
                while given in early:
                    yield early.pop(given)
                    given += 1
            if before == (taken, given):
                self._progress.wait(1)  # Without a timeout, Windows would not notice Ctrl-C.

    def cancel(self) -> None:
        for lane in self._lanes.values():
            for _, _, future in lane.running:
                future.cancel()

    def _lane_of(self, job: Job) -> _Lane:
        is_remote = job.needs_download or (job.url == job.source and job.content is None)
        name = host_key(job.url or "") if is_remote else _LOCAL
        if name not in self._lanes:
            self._lanes[name] = _Lane(_HOST_DEPTH if is_remote else self._depth)
        return self._lanes[name]

    def _advance(self) -> Iterator[tuple[int, Result]]:
        for name, lane in list(islice(self._lanes.items(), _LANES_AT_ONCE)):
            self._start(lane)
            while lane.running and lane.running[0][2].done():
                number, job, future = lane.running.popleft()
                self._progress.set()
                yield number, self._outcome(job, future)
            if not lane.waiting and not lane.running:
                del self._lanes[name]

    def _start(self, lane: _Lane) -> None:
        while lane.waiting and len(lane.running) < lane.depth:
            number, job = lane.waiting[0]
            if job.needs_download:
                if not lane.download:
                    lane.download = in_thread(self._download, self._fetcher(), job)
                    lane.download.add_done_callback(self._wake)
                if not lane.download.done():
                    return
                job, lane.download = lane.download.result(), None
            future = _finished(self._task.unread(job)) if job.is_settled else self._submit(job)
            future.add_done_callback(self._wake)
            lane.waiting.popleft()
            lane.running.append((number, job, future))

    def _wake(self, _: object) -> None:
        self._progress.set()

    def _download(self, fetcher: Fetcher, job: Job) -> Job:
        from ...web.fetcher import download_page

        settings = self._task.settings
        try:
            response = download_page(job.url or "", fetcher, settings.options, job.referrer)
            content, url, encoding, _ = read_response(response)
            job = replace(job, content=content, url=url, encoding=encoding)
            return self._with_further_pages(fetcher, job) if settings.follow_pages else job
        except DisallowedError as error:
            return replace(job, skipped=error.cause)
        except SETUP_ERRORS:
            raise
        except Exception as error:
            return job.failed(error)

    def _with_further_pages(self, fetcher: Fetcher, job: Job) -> Job:
        from ...web.linked import follow_pages

        try:
            return replace(job, further=tuple(follow_pages(self._task.document(job), fetcher)[1:]))
        except FetchError as error:
            return job.failed(FetchError(job.source, f"its page {error}"))

    def _outcome(self, job: Job, future: Future[Result]) -> Result:
        try:
            return future.result()
        except SETUP_ERRORS:
            raise
        except CancelledError as error:
            raise ClusterError(f"the executor stopped before reading {job.source}") from error
        except Exception as error:
            return self._task.unread(job.failed(error))


def _finished(result: Result) -> Future[Result]:
    future: Future[Result] = Future()
    future.set_result(result)
    return future
