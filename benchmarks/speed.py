"""Times lazyextract beside its peers at the same job, and beside an earlier commit of itself.

Needs the `benchmark` extra and a quiet machine. Every job starts from raw bytes. The contestants
take turns of a few pages, so that a change in the machine's speed reaches all alike.
"""

import argparse
import compileall
import importlib.util
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType

import htmldate
import trafilatura
import turbohtml
from corpus import pages as labelled
from corpus import sets
from lxml import etree
from resiliparse.extract.html2text import extract_plain_text

import lazyextract
from lazyextract.source.decode import to_utf8

CHECKOUT = Path(__file__).resolve().parents[1]
RELEASE = "72db136"
TURN = 10  # pages
METADATA = "title author date publisher description tags keywords image canonical_link".split()
PREVIEW = ["soft_title", "description", "image", "favicon"]

Job = Callable[[bytes], object]


def jobs(texts: dict[bytes, str]) -> dict[str, tuple[list[str] | None, str, Job]]:
    """By name: our fields, the peer's name, and its call. Two peers are handed decoded text."""
    extract = partial(trafilatura.extract, include_comments=False)
    return {
        "text": (["text"], "trafilatura.extract", extract),
        "uncompiled": (["text"], "trafilatura.extract", extract),
        "markdown": (
            ["markdown"],
            "the same as Markdown",
            partial(extract, output_format="markdown", include_links=True, include_images=True),
        ),
        "metadata": (METADATA, "trafilatura.extract_metadata", trafilatura.extract_metadata),
        "to_dict": (
            None,
            "trafilatura.bare_extraction",
            partial(
                trafilatura.bare_extraction,
                include_comments=False,
                with_metadata=True,
                include_links=True,
            ),
        ),
        "date": (["date"], "htmldate.find_date", partial(htmldate.find_date, original_date=True)),
        "title": (["title"], "a bare parse", bare_parse),
        "preview": (PREVIEW, "a bare parse", bare_parse),
        "product": (["product"], "a bare parse", bare_parse),
        "recipe": (["recipe"], "a bare parse", bare_parse),
        "turbohtml": (["text"], "turbohtml", lambda html: turbohtml.parse(texts[html]).article()),
        "resiliparse": (
            ["text"],
            "Resiliparse",
            lambda html: extract_plain_text(texts[html], main_content=True),
        ),
    }


def bare_parse(html: bytes) -> object:
    return etree.fromstring(html, etree.HTMLParser())


def our_job(package: ModuleType, fields: list[str] | None) -> Job:
    options = package.Options(head_only=fields is PREVIEW)
    return partial(package.extract, fields=fields, options=options)


def forgiven(peer: Job) -> Job:
    """A peer's crash only ends its turn early; one of ours ends the benchmark."""

    def run(html: bytes) -> object:
        try:
            return peer(html)
        except Exception:
            return None

    return run


def take_turns(contestants: Sequence[Job], pages: list[bytes], others: list[bytes]) -> list[float]:
    """The mean CPU time a page of each."""
    for job in contestants:  # imports and tables belong to start-up, which has its own row
        for html in others:
            job(html)
    times = [0.0] * len(contestants)
    for start in range(0, len(pages), TURN):
        for number, job in enumerate(contestants):
            started = time.process_time()
            for html in pages[start : start + TURN]:
                job(html)
            times[number] += time.process_time() - started
    return [seconds / len(pages) for seconds in times]


def import_commit(commit: str, folder: Path) -> ModuleType:
    """The package as it was then, under another name."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return import_as("earlier", folder)


def import_uncompiled(folder: Path) -> ModuleType:
    """A copy of the package as it runs without a C compiler, under another name."""
    for name in ("lazyextract", "stopwords"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("*.so"))
    return import_as("uncompiled", folder)


def import_as(name: str, folder: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, folder / "lazyextract/__init__.py")
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    return package


def start_up_times(page: Path, earlier: Path) -> Iterator[float]:
    """The CPU time of a new process that reads one text: ours, trafilatura's, the earlier."""

    def cpu_time(folder: Path, package: str, call: str) -> float:
        script = f"import sys, {package}; html = open(sys.argv[1], 'rb').read(); {package}.{call}"
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, "-c", script, page], check=True, cwd=folder)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    for folder in (CHECKOUT, earlier):  # pip compiles a peer when it installs it, but no checkout
        compileall.compile_dir(folder / "lazyextract", quiet=1)
    calls = [
        (CHECKOUT, "lazyextract", "Document(html).text"),
        (CHECKOUT, "trafilatura", "extract(html)"),
        (earlier, "lazyextract", "Document(html).text"),
    ]
    return map(min, zip(*([cpu_time(*call) for call in calls] for _ in range(9)), strict=True))


def batch_time(pages: list[bytes], workers: int) -> float:
    """Wall time a page. Five copies, so that starting the workers is a small part of it."""
    started = time.perf_counter()
    count = sum(1 for _ in lazyextract.extract_many(pages * 5, workers=workers))
    return (time.perf_counter() - started) / count


def show(job: str, peer: str, ours: float, theirs: float, earlier: float | None = None) -> None:
    cells = [job, f"{1000 * ours:.2f}", peer, f"{1000 * theirs:.2f}", f"{theirs / ours:.2f}"]
    cells += [f"{1000 * earlier:.2f}", f"{earlier / ours:.2f}"] if earlier else ["", ""]
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    texts: dict[bytes, str] = {}
    names = [*jobs(texts), "start-up", "batch"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=10, metavar="N", help="take every Nth page")
    parser.add_argument(
        "--commit", default=RELEASE, help="the earlier commit (default: %(default)s)"
    )
    parser.add_argument("--jobs", nargs="+", choices=names, default=names)
    args = parser.parse_args()
    if not lazyextract.COMPILED:
        parser.error("this checkout is not compiled: run pip install -e .")
    # Sets share pages, and a page that comes again would be answered from a peer's cache.
    everything = list(dict.fromkeys(html for name in sets() for _, html in labelled(name)))
    pages, others = everything[:: args.every], everything[1 :: 5 * args.every]
    texts |= {html: to_utf8(html).decode() for html in pages + others}
    print(f"{len(pages)} pages of {sum(map(len, pages)) / len(pages) / 1000:.0f} KB on average\n")
    print(f"| Job | ms | Peer | ms | Times faster | {args.commit}, ms | Times faster |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        earlier = import_commit(args.commit, Path(scratch))
        for name, (fields, peer, call) in jobs(texts).items():
            if name in args.jobs:
                ours = (
                    import_uncompiled(Path(scratch, name)) if name == "uncompiled" else lazyextract
                )
                contestants = our_job(ours, fields), forgiven(call), our_job(earlier, fields)
                show(name, peer, *take_turns(contestants, pages, others))
        if "start-up" in args.jobs:
            page = Path(scratch, "page.html")
            page.write_bytes(sorted(pages, key=len)[len(pages) // 2])
            show("start-up", "trafilatura", *start_up_times(page, Path(scratch)))
    if "batch" in args.jobs:
        show("two workers", "one worker", batch_time(pages, 2), batch_time(pages, 1))


if __name__ == "__main__":
    main()
