"""Runs jobs on a Dask cluster, and notices when the cluster is lost."""

import pickle
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from threading import Event
from typing import Any

from ...document import Document
from ...errors import LazyExtractError, needs_extra
from ...web.addresses import in_thread
from ..task import SETUP_ERRORS, ClusterError, Task

with needs_extra("dask"):
    import cloudpickle  # type: ignore[import-untyped]
    from distributed import Client, KilledWorker


_LOST = "the connection to the Dask scheduler was lost"


@contextmanager
def connect(address: str, task: Task) -> Iterator[Executor]:
    try:
        client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ClusterError(f"no Dask scheduler answers at {address}") from error
    with client, Cluster(client.get_executor(), task) as cluster:  # type: ignore[no-untyped-call]
        yield cluster


class Cluster(Executor):
    """Wraps Dask's own executor, which leaves its futures pending if the scheduler is lost.

    A task that is no longer wanted runs to its end: Dask logs a traceback for each cancelled one.
    """

    def __init__(self, executor: Any, task: Task) -> None:
        self._executor = executor
        self._client = executor._client
        self._pending: set[Future[Any]] = set()
        self._closed = Event()
        self._copied_module = None
        in_thread(self._watch)
        module = task.settings.document.__module__
        is_users_module = module not in (Document.__module__, "__main__")
        if is_users_module and not self.submit(_can_import, module).result():
            self._copied_module = sys.modules[module]
            cloudpickle.register_pickle_by_value(self._copied_module)

    def submit(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Future[Any]:
        if self._client.status != "running":
            raise ClusterError(_LOST)
        future: Future[Any] = Future()
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        # The task is pickled here, because Dask retries for ever if a worker cannot unpickle one.
        packed = cloudpickle.dumps((function, args, keywords))
        # Dask reuses the result of a pure task, but the file may have changed since.
        remote = self._executor.submit(_call, packed, pure=False)
        remote.add_done_callback(lambda remote: _settle(future, remote))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed.set()
        if self._copied_module:
            with suppress(ValueError):  # Another run with this class may have ended first.
                cloudpickle.unregister_pickle_by_value(self._copied_module)

    def _watch(self) -> None:
        while not self._closed.wait(0.5):
            if self._client.status != "running":
                for future in self._pending.copy():
                    with suppress(InvalidStateError):
                        future.set_exception(ClusterError(_LOST))


def _call(packed: bytes) -> Any:
    function, args, keywords = pickle.loads(packed)
    return function(*args, **keywords)


def _can_import(module: str) -> bool:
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
