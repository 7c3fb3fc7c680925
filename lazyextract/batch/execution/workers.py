"""A pool of worker processes. A page may crash or hang one without harm to the run."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any

from ...errors import LazyExtractError
from ..jobs import Job, Result
from ..task import Task

# A page may take this many seconds. Even the largest that max_bytes allows takes far less.
PAGE_TIMEOUT = 60.0

# A fork needs no `if __name__ == "__main__"` in the user's script, and starts in a millisecond.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_OUT_OF_MEMORY = 12  # A worker exits with this status when an allocation fails.
_KILLED = -9  # This is the status after SIGKILL, which the system sends when memory runs out.
_starting = threading.Lock()  # Workers start one at a time, or one would inherit another's pipe.


class WorkerError(LazyExtractError):
    """A page ended the process that was reading it."""


def check_reachable(document: type, executor: object) -> None:
    """Raise `ValueError` if the workers cannot import this class.

    Dask's workers need not import it, because they are sent a copy.
    """
    if isinstance(executor, ProcessPoolExecutor):
        method = multiprocessing.get_start_method(allow_none=True) or _START_METHOD
    elif executor or (method := _START_METHOD) == "fork":
        return
    is_script = hasattr(sys.modules["__main__"], "__file__")
    in_notebook = document.__module__ == "__main__" and not is_script
    if "<locals>" in document.__qualname__ or (in_notebook and method != "fork"):
        raise ValueError(
            f"worker processes cannot import {document.__qualname__}: "
            "define it at the top level of a module, or do without workers"
        )


class WorkerPool:
    """Unlike `ProcessPoolExecutor`, this knows a dead worker's page, and replaces that worker."""

    def __init__(self, task: Task, size: int) -> None:
        self._workers = [_Worker(task) for _ in range(size)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)

    def submit(self, job: Job) -> Future[Result]:
        return self._threads.submit(self._run, job)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()

    def _run(self, job: Job) -> Result:
        worker = self._idle.get()
        try:
            return worker.run(job)
        finally:
            self._idle.put(worker)


class _Worker:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._closed = False
        self._start()

    def run(self, job: Job) -> Result:
        # The page is tried twice, because something else may have killed the first worker.
        for _ in range(2):
            try:
                self._pipe.send(job)
                if not wait([self._pipe], PAGE_TIMEOUT):
                    self._restart()
                    raise WorkerError(f"the worker was stopped after {PAGE_TIMEOUT:g} s")
                answer: Result | Exception = self._pipe.recv()
            except (EOFError, OSError):
                status = self._restart()
                continue
            if isinstance(answer, Exception):
                raise answer
            return answer
        if status == _OUT_OF_MEMORY:
            raise MemoryError
        if status == _KILLED:
            raise WorkerError("the worker was killed, most likely because it ran out of memory")
        raise WorkerError(f"the worker died with exit status {status}")

    def close(self) -> None:
        with _starting:
            self._closed = True
            self._process.kill()
            self._process.join()

    def _start(self) -> None:
        context: Any = multiprocessing.get_context(_START_METHOD)
        with _starting:
            if self._closed:
                raise WorkerError("the run has ended")
            self._pipe, far_end = context.Pipe()
            self._process: BaseProcess = context.Process(target=_serve, args=(far_end, self._task))
            self._process.daemon = True
            with _interrupts_held():
                self._process.start()
            far_end.close()

    def _restart(self) -> int | None:
        """Replace the process, and return the old one's exit status."""
        with _starting:
            (old := self._process).kill()
            old.join()
        self._start()
        return old.exitcode


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Block Ctrl-C while a process starts, until that process has had time to ignore the signal."""
    if sys.platform == "win32":
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _serve(pipe: Connection, task: Task) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent process handles Ctrl-C.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The other cores have their own workers.
    threading.Thread(target=_die_with_parent, daemon=True).start()
    try:
        while True:
            job = pipe.recv()
            try:
                answer: Result | Exception = task.run(job)
            except Exception as error:
                answer = error
            pipe.send(answer)
    except (EOFError, OSError):
        os._exit(0)
    except MemoryError:  # Memory ran out while a job was received or its record was sent.
        os._exit(_OUT_OF_MEMORY)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
