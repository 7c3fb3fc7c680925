import multiprocessing
import os
import signal
import sys
import time
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from lazyextract import Document, Model, extract_many
from lazyextract.batch.execution import workers

forks = pytest.mark.skipif(sys.platform != "linux", reason="workers must inherit the fault")


@pytest.fixture
def on_third_page(monkeypatch):
    def install(fault):
        from_file = Document.from_file

        def faulty(path, **keywords):
            if path.endswith("2.html"):
                fault()
            return from_file(path, **keywords)

        monkeypatch.setattr(Document, "from_file", faulty)

    return install


@pytest.mark.parametrize("method", ["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
def test_workers_give_the_same_records(pages, monkeypatch, method):
    monkeypatch.setattr(workers, "_START_METHOD", method)
    assert list(extract_many("pages", workers=2)) == list(extract_many("pages"))


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_any_executor_serves_and_stays_open(pages, kind):
    with kind(2) as executor:
        assert list(extract_many("pages", executor=executor)) == list(extract_many("pages"))
        assert executor.submit(abs, -1).result() == 1


@forks
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (
            lambda: os.kill(os.getpid(), signal.SIGKILL),
            "the worker was killed, most likely because it ran out of memory",
        ),
        (lambda: os._exit(3), "the worker died with exit status 3"),
        (lambda: bytes(2**60), "ran out of memory"),
        (lambda: 1 / 0, "ZeroDivisionError: division by zero"),
    ],
)
def test_one_page_takes_no_other_with_it(pages, on_third_page, fault, cause):
    on_third_page(fault)
    records = list(extract_many("pages", fields=["title"], workers=2))
    assert [record["error"] for record in records] == [None, None, cause, None, None, None]
    assert records[5]["title"] == "Story 5"


@forks
def test_hung_worker_is_replaced(pages, on_third_page, monkeypatch):
    run = workers._Worker.run

    def impatient_with_third_page(worker, job):
        # Only with that one, or a busy machine could fail the others.
        monkeypatch.setattr(workers, "PAGE_TIMEOUT", 0.1 if "2.html" in job.source else 60)
        return run(worker, job)

    monkeypatch.setattr(workers._Worker, "run", impatient_with_third_page)
    on_third_page(lambda: time.sleep(600))
    records = list(extract_many("pages", fields=["title"], workers=1))
    assert records[2]["error"] == "the worker was stopped after 0.1 s"
    assert [record["title"] for record in records] == [*pages[:2], None, *pages[3:]]


@forks
def test_broken_executor_stops_the_run_and_blames_no_page(pages, on_third_page):
    on_third_page(lambda: os._exit(1))
    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(1, fork) as executor, pytest.raises(BrokenExecutor):
        list(extract_many("pages", fields=["title"], executor=executor))


@forks
def test_leaving_early_ends_the_workers(pages, on_third_page):
    on_third_page(lambda: time.sleep(600))
    before = set(multiprocessing.active_children())
    records = extract_many("pages", fields=["title"], workers=2)
    next(records)
    assert len(set(multiprocessing.active_children()) - before) == 2
    records.close()
    assert set(multiprocessing.active_children()) <= before


def test_command_line_limits_blas_before_a_model_imports_numpy(pages, cli, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    seen = []
    monkeypatch.setattr(Model, "load", lambda path: seen.append(os.getenv("OPENBLAS_NUM_THREADS")))
    cli("pages/0.html --fields title --model mine.npz")
    assert seen == ["1"]
