"""Shows how time and memory grow with a page's size, and with the number of pages read.

Each row comes from a new process. Memory is its peak resident size, which includes lxml's.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from lazyextract import Document
from lazyextract.fields import DEFAULT_FIELDS

FIELDS = (*DEFAULT_FIELDS, "markdown", "content_html", "comments")
USUAL_SIZE = 100_000  # bytes
SENTENCE = "The ferry is back in service, and it will run on every day of the week from now on."
# Each shape: what opens it, what is repeated, and what closes each repeat at the very end.
SHAPES = {
    "prose": ("", f"<p class=p{{0}}>{SENTENCE} {SENTENCE} Stop {{0}}.</p>", ""),
    "links": ("<ul>", '<li><a href="/stops/{0}">The times of the boats at stop {0}</a></li>', ""),
    "tables": (
        "<table>",
        "<tr><td>Stop {0}</td><td>Every twenty minutes</td><td>4.50</td></tr>",
        "",
    ),
    "nesting": ("", f"<div><p>{SENTENCE} Stop {{0}}.</p>", "</div>"),
}


def page(shape: str, size: int, first: int = 0) -> bytes:
    opening, unit, closing = SHAPES[shape]
    count = size // len(unit + closing)
    body = "".join(map(unit.format, range(first, first + count))) + closing * count
    story = f"<h1>Ferry returns</h1><p>{SENTENCE * 3}</p>{opening}{body}"
    return f"<html lang=en><title>Ferry returns</title><article>{story}</article>".encode()


def peak_megabytes() -> float:
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


def one_page(shape: str, size: int) -> tuple[float, float]:
    """The CPU seconds and the added megabytes of reading every field."""
    Document(page(shape, 1000)).to_dict(FIELDS)  # loads the model and the tables
    html = page(shape, size)
    memory, started = peak_megabytes(), time.process_time()
    Document(html).to_dict(FIELDS)
    return time.process_time() - started, peak_megabytes() - memory


def many_pages(count: int) -> list[tuple[int, float]]:
    """The peak megabytes after each fifth of the pages, which all differ so that caches fill."""
    peaks = []
    for number in range(1, count + 1):
        Document(page("prose", USUAL_SIZE // 10, first=100 * number)).to_dict(FIELDS)
        if number % max(1, count // 5) == 0:
            peaks.append((number, peak_megabytes()))
    return peaks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--factors", type=int, nargs="+", default=(1, 10, 100))
    parser.add_argument("--documents", type=int, default=10_000)
    args = parser.parse_args()
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        print("| Shape | Page, MB | CPU, s | s per MB | Added memory, MB |\n|---|---|---|---|---|")
        for shape in SHAPES:
            for size in (factor * USUAL_SIZE for factor in args.factors):
                seconds, memory = fresh.submit(one_page, shape, size).result()
                cells = (
                    f"{size / 1e6:g} | {seconds:.3f} | {seconds / size * 1e6:.2f} | {memory:.0f}"
                )
                print(f"| {shape} | {cells} |", flush=True)
        print("\n| Documents read | Peak memory, MB |\n|---|---|")
        for count, memory in fresh.submit(many_pages, args.documents).result():
            print(f"| {count:,} | {memory:.0f} |")


if __name__ == "__main__":
    main()
