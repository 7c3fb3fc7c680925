"""The phrases of every language in languages.txt, by kind: "by", "updated", "comments" and so on.

Pages often declare the wrong language, or mix two, so all languages are always matched at once.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from pathlib import Path

from ..lazy import lazy

_KINDS = re.compile(r"(?<!\?P)<([a-z][a-z' |]*+)>")
_LETTER = r"[^\W\d]"
_LONGEST_AFFIX = 20  # A `*` stands for at most this many letters.


@cache
def entries() -> dict[str, dict[str, str]]:
    """The phrases by language code and then by kind, as one string with commas between them."""
    text = Path(__file__).with_name("languages.txt").read_text("utf-8")
    found = {}
    for entry in text.split("\n[")[1:]:
        code, _, lines = entry.replace(",\n    ", ", ").partition("]\n")
        found[code] = dict([line.split(": ", 1) for line in lines.split("\n") if line])
    return found


@cache
def phrases(*kinds: str) -> frozenset[str]:
    """The phrases of these kinds, in lower case. A kind that no language has is a `KeyError`."""
    found: set[str] = set()
    for kind in kinds:
        if not (lists := [entry[kind] for entry in entries().values() if kind in entry]):
            raise KeyError(kind)
        found.update(", ".join(lists).split(", "))
    return frozenset(found)


@cache
def any_of(*kinds: str) -> str:
    """A pattern, without groups, for any of the phrases as whole words in lower case."""
    listed = phrases(*kinds)
    unspaced = {phrase for phrase in listed if _is_unspaced(phrase)}
    endings = {phrase for phrase in listed if phrase[0] == "*"}
    words = _either(listed - unspaced - endings)
    if endings:
        words += rf"|\w{{0,{_LONGEST_AFFIX}}}(?:{_either(phrase[1:] for phrase in endings)})"
    return rf"(?:(?<!{_LETTER})(?:{words})(?!{_LETTER})|{_either(unspaced)})"


@cache
def pattern(*kinds: str) -> re.Pattern[str]:
    """The pattern of `any_of`, compiled at first need. It matches only lower-case text."""
    return re.compile(any_of(*kinds))


class Template:
    """A pattern in which `<by|author>` stands for any phrase of those kinds, in any case.

    It is compiled at first use, so that a module may hold many and still load quickly.
    """

    def __init__(self, source: str) -> None:
        self.source = source

    @lazy
    def _compiled(self) -> re.Pattern[str]:
        source = _KINDS.sub(lambda kinds: any_of(*kinds[1].split("|")), self.source)
        return re.compile(source, re.IGNORECASE)

    def match(self, text: str) -> re.Match[str] | None:
        return self._compiled.match(text)

    def search(self, text: str) -> re.Match[str] | None:
        return self._compiled.search(text)

    def split(self, text: str) -> list[str]:
        return self._compiled.split(text)

    def sub(self, replacement: str, text: str) -> str:
        return self._compiled.sub(replacement, text)


def _is_unspaced(phrase: str) -> bool:
    """Whether the phrase is Thai, Lao, Chinese, Japanese or Korean.

    In these languages, a word need not be followed by a space.
    """
    return "\u0e00" <= phrase[0] <= "\u0eff" or phrase[0] >= "\u3000"


def _either(listed: Iterable[str]) -> str:
    """A pattern for any of the phrases, which tries longer ones first.

    The phrases are grouped by their first letter, which makes the pattern faster.
    """
    ordered = sorted(listed, key=lambda phrase: (phrase[0], -len(phrase), phrase))
    groups = (
        f"{re.escape(first)}(?:{'|'.join(re.escape(phrase[1:]) for phrase in group)})"
        for first, group in groupby(ordered, lambda phrase: phrase[0])
    )
    return "|".join(groups).replace(r"\*", rf"{_LETTER}{{0,{_LONGEST_AFFIX}}}+") or "(?!)"
