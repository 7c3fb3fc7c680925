"""A Dask cluster as an executor that notices when the cluster has gone."""

import logging
import pickle
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from threading import Event
from typing import Any

from ...document import Document
from ...errors import LazyExtractError
from ...extras import needs_extra
from ...web.addresses import in_thread
from ..task import SETUP_ERRORS, ClusterError, Task

with needs_extra("dask"):
    import cloudpickle  # type: ignore[import-untyped]
    from distributed import Client, KilledWorker

_CONNECT_TIMEOUT = 10  # seconds


@contextmanager
def connect(address: str, task: Task) -> Iterator[Executor]:
    try:
        client: Any = Client(  # type: ignore[no-untyped-call]
            address, timeout=_CONNECT_TIMEOUT, set_as_default=False
        )
    except (OSError, ValueError) as error:
        raise ClusterError(f"no Dask scheduler answers at {address}") from error
    with client, Cluster(client.get_executor(), task) as cluster:
        yield cluster


def silence_dask() -> None:
    """It logs a traceback for each task that is cancelled."""
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)


class Cluster(Executor):
    """Wraps Dask's own executor, which leaves its futures pending if the scheduler is lost.

    A task that is no longer wanted runs to its end: Dask logs a traceback for each cancelled one.
    """

    def __init__(self, executor: Any, task: Task) -> None:
        self._executor = executor
        self._client = executor._client
        self._pending: set[Future[Any]] = set()
        self._closed = Event()
        self._sent_whole = None
        in_thread(self._watch)
        module = task.settings.document.__module__
        if (
            module not in (Document.__module__, "__main__")
            and not self.submit(_has, module).result()
        ):
            self._sent_whole = sys.modules[module]
            cloudpickle.register_pickle_by_value(self._sent_whole)

    def submit(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Future[Any]:
        if self._client.status != "running":
            raise _lost()
        future: Future[Any] = Future()
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        # Packed by us: Dask would try for ever to hand out a task that its workers cannot unpack.
        packed = cloudpickle.dumps((function, args, keywords))
        # A pure task is known by a hash of its arguments, but a file may have changed since.
        remote = self._executor.submit(_call, packed, pure=False)
        remote.add_done_callback(lambda remote: _settle(future, remote))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed.set()
        if self._sent_whole:
            with suppress(ValueError):  # another run with this class has ended first
                cloudpickle.unregister_pickle_by_value(self._sent_whole)

    def _watch(self) -> None:
        while not self._closed.wait(0.5):
            if self._client.status != "running":
                for future in self._pending.copy():
                    with suppress(InvalidStateError):
                        future.set_exception(_lost())


def _call(packed: bytes) -> Any:
    function, args, keywords = pickle.loads(packed)
    return function(*args, **keywords)


def _has(module: str) -> bool:
    try:
        return module in sys.modules or find_spec(module) is not None
    except ImportError:
        return False


def _settle(future: Future[Any], remote: Future[Any]) -> None:
    with suppress(InvalidStateError):
        try:
            future.set_result(remote.result())
        except KilledWorker:
            cause = "the page's workers died, most likely because they ran out of memory"
            future.set_exception(LazyExtractError(cause))
        except SETUP_ERRORS as error:
            future.set_exception(error)
        except Exception as error:
            future.set_exception(ClusterError(f"the Dask cluster failed: {error!r}"))


def _lost() -> ClusterError:
    return ClusterError("the connection to the Dask scheduler was lost")
