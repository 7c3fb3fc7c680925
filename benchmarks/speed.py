"""Times lazyextract beside its peers, on every tenth page of the corpus, from raw bytes.

Needs the `benchmark` extra and a quiet machine. Each job gets a new Document. The two sides take
turns of a few pages, so that a change in the machine's speed reaches both alike.
"""

import argparse
import compileall
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import htmldate
import trafilatura
import turbohtml
from corpus import pages as labelled
from corpus import sets
from lxml import etree
from resiliparse.extract.html2text import extract_plain_text

import lazyextract
from lazyextract import Options, extract, extract_many
from lazyextract.page.decode import to_utf8

TURN = 20  # pages

Job = Callable[[bytes], object]
Row = tuple[str, str, float, float]
"""Our job, the peer's, and the seconds that each took."""


def fields(*names: str, head_only: bool = False) -> Job:
    return partial(extract, fields=names, options=Options(head_only=head_only))


def page_rows(pages: list[bytes], others: list[bytes]) -> Iterator[Row]:
    # Two peers take only text. Decoding it for them is not timed, which is in their favour.
    texts = {html: to_utf8(html).decode() for html in pages + others}
    ours = {
        "text": fields("text"),
        "title, date, author, image": fields("title", "date", "author", "image"),
        "date": fields("date"),
        "title": fields("title"),
        "head_only preview": fields(
            "soft_title", "description", "image", "favicon", head_only=True
        ),
    }
    peers: dict[str, Job] = {
        "trafilatura.extract": trafilatura.extract,
        "trafilatura.extract_metadata": trafilatura.extract_metadata,
        "htmldate.find_date": htmldate.find_date,
        "a bare lxml parse": lambda html: etree.fromstring(html, etree.HTMLParser()),
        "turbohtml article": lambda html: turbohtml.parse(texts[html]).article(),
        "resiliparse": lambda html: extract_plain_text(texts[html], main_content=True),
    }
    compiled = [("text", "turbohtml article"), ("text", "resiliparse")]
    for job, peer in [*zip(ours, peers, strict=False), *compiled]:
        yield job, peer, *take_turns(ours[job], peers[peer], pages, others)


def take_turns(
    ours: Job, peer: Job, pages: list[bytes], others: list[bytes]
) -> tuple[float, float]:
    """The mean CPU time a page of each."""
    for html in others:  # imports and tables belong to start-up, which has its own row
        ours(html)
        peer_cpu_time(peer, html)
    our_time = peer_time = 0.0
    for start in range(0, len(pages), TURN):
        our_time += sum(cpu_time(ours, html) for html in pages[start : start + TURN])
        peer_time += sum(peer_cpu_time(peer, html) for html in pages[start : start + TURN])
    return our_time / len(pages), peer_time / len(pages)


def cpu_time(job: Job, html: bytes) -> float:
    started = time.process_time()
    job(html)
    return time.process_time() - started


def peer_cpu_time(job: Job, html: bytes) -> float:
    """A peer's crash only ends its turn early; one of ours ends the benchmark."""
    started = time.process_time()
    with suppress(Exception):
        job(html)
    return time.process_time() - started


def start_up_row(page: Path) -> Row:
    def cpu_time_of(package: str, call: str) -> float:
        script = f"import sys, {package}; {package}.{call}(open(sys.argv[1], 'rb').read()).title"
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, "-c", script, page], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    # pip compiles the peer when it installs it, but not a checkout.
    compileall.compile_dir(Path(lazyextract.__file__).parent, quiet=1)
    times = [
        (cpu_time_of("lazyextract", "Document"), cpu_time_of("trafilatura", "extract_metadata"))
        for _ in range(5)
    ]
    ours, peer = map(min, zip(*times, strict=True))
    return "a new process, one title", "the same with trafilatura", ours, peer


def batch_row(files: list[Path]) -> Row:
    def wall_time(workers: int) -> float:
        started = time.perf_counter()
        count = sum(1 for _ in extract_many(files, workers=workers))
        return (time.perf_counter() - started) / count

    return "a batch on two workers", "one worker (wall time)", wall_time(2), wall_time(1)


def show(row: Row) -> None:
    job, peer, ours, theirs = row
    ratio = f"{theirs / ours:.2f} times faster" if ours < theirs else f"{ours / theirs:.2f} as long"
    print(f"| {job} | {1000 * ours:.2f} | {peer} | {1000 * theirs:.2f} | {ratio} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=10, metavar="N", help="take every Nth page")
    every = parser.parse_args().every
    everything = [html for name in sets() for _, html in labelled(name)]
    pages = everything[::every]
    others = [html for html in everything[1 :: 5 * every] if html not in pages]
    print(f"{len(pages)} pages\n\n| Job | ms | Beside | ms | Ratio |\n|---|---|---|---|---|")
    for row in page_rows(pages, others):
        show(row)
    with tempfile.TemporaryDirectory() as folder:
        # Ten copies, so that starting the workers is a small part of the batch.
        files = [Path(folder, f"{number}.html") for number in range(10 * len(pages))]
        for file, html in zip(files, pages * 10, strict=True):
            file.write_bytes(html)
        show(start_up_row(sorted(files, key=lambda file: file.stat().st_size)[len(files) // 2]))
        show(batch_row(files))


if __name__ == "__main__":
    main()
