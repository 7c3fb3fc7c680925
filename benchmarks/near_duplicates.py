"""How many edited copies --near-duplicates finds, and which different pages it joins.

The stories are the corpus's articles as lazyextract reads them. Each edit is made to each story.
"""

import random
import re
import time
from collections.abc import Callable

from corpus import pages, sets

from lazyextract import Document, LazyExtractError
from lazyextract.batch.minhash import signature
from lazyextract.batch.seen import NearDuplicates

SETS = ("wcxb", "trafilatura", "htmldate", "fundus", "magic")
SHORTEST = 500  # characters of a story that is edited; shorter texts are only compared
WORD = re.compile(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+")

chance = random.Random(0)


def stories() -> dict[str, str]:
    found = {}
    for name in (name for name in SETS if name in sets()):
        for label, html in pages(name):
            if label.get("type", "article") == "article":
                try:
                    found[f"{name}/{label['file']}"] = Document(html).text
                except LazyExtractError:
                    continue
    return {name: text for name, text in found.items() if text}


def line_of(other: str) -> str:
    return " ".join(WORD.findall(other)[:20])


def first_line(text: str, other: str) -> str:
    return f"{line_of(other)}\n\n{text[WORD.search(text, 120).start() :]}"


def end_cut(text: str, other: str) -> str:
    return text[: len(text) * 85 // 100]


def credits(text: str, other: str) -> str:
    return f"{line_of(other)}\n\n{text}\n\n{line_of(other[200:])}"


def words_changed(share: float) -> Callable[[str, str], str]:
    def edit(text: str, other: str) -> str:
        words = WORD.findall(other)
        return WORD.sub(lambda m: chance.choice(words) if chance.random() < share else m[0], text)

    return edit


def combined(text: str, other: str) -> str:
    return words_changed(0.02)(first_line(text[: len(text) * 9 // 10], other), other)


EDITS = {
    "another first line": first_line,
    "a line added at each end": credits,
    "the last 15% cut": end_cut,
    "2% of words changed": words_changed(0.02),
    "5% of words changed": words_changed(0.05),
    "first line, 10% cut and 2% of words": combined,
    "10% of words changed": words_changed(0.1),
}


def index_of(signatures: dict[str, bytes]) -> tuple[NearDuplicates, dict[str, str]]:
    index = NearDuplicates()
    found = {name: index.first(signed, name) for name, signed in signatures.items()}
    return index, {name: original for name, original in found.items() if original}


def main(texts: dict[str, str]) -> None:
    signatures = {name: signed for name, text in texts.items() if (signed := signature(text))}
    _, joined = index_of(signatures)
    unlike = {name: original for name, original in joined.items() if texts[name] != texts[original]}
    print(f"{len(signatures)} pages; {len(joined)} joined, of which these are no exact copies:")
    for name, original in unlike.items():
        print(f"  {name}: {texts[name][:60]!r}\n    = {original}: {texts[original][:60]!r}")

    long = [name for name in signatures if name not in joined and len(texts[name]) >= SHORTEST]
    print(f"Copies found, of {len(long)} stories:")
    for title, edit in EDITS.items():
        index, _ = index_of(signatures)
        copies = {name: edit(texts[name], texts[chance.choice(long)]) for name in long}
        right = sum(index.first(signature(copy), "copy") == name for name, copy in copies.items())
        print(f"  {right / len(long):6.1%}  {title}")

    print("Processor time for each page, with texts of shuffled words:")
    words, index, done = " ".join(texts[name] for name in long[:20]).split(), NearDuplicates(), 0
    for total in (1_000, 4_000, 16_000):
        started = time.process_time()
        for number in range(done, total):
            index.first(signature(" ".join(chance.choices(words, k=500))), str(number))
        print(f"  {1000 * (time.process_time() - started) / (total - done):.1f} ms up to {total:,}")
        done = total


if __name__ == "__main__":
    main(stories())
