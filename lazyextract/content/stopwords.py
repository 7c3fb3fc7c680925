"""How much of a text is made of the small words that only sentences need."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

Density = Callable[[str], float]

# These put no space between words, or (Korean) none before their particles.
_UNSPACED = ("ja", "ko", "th", "zh")
_SAMPLE = 240  # characters of a block: more would cost time and tell nothing new
_PROSE_DENSITY = 0.2  # a language whose stopwords reach this share fits well enough


def density_for(sample: str, lang: str | None) -> Density:
    """The measure for `lang` if it fits the sample, else for the language that fits best."""
    if lang in languages() and _density(lang)(sample) >= _PROSE_DENSITY:
        return _density(lang)
    candidates = (name for name in languages() if name not in _UNSPACED or not sample.isascii())
    words = set(sample.lower().split())

    def fit(name: str) -> float:
        if name in _UNSPACED:
            return len(set(_pattern(name).findall(sample)))
        return len(words & stopwords(name))

    return _density(max(candidates, key=fit))


@cache
def languages() -> tuple[str, ...]:
    names = (file.name for file in _folder().iterdir())
    return tuple(sorted(name.removesuffix(".txt") for name in names if name.endswith(".txt")))


@cache
def stopwords(lang: str) -> frozenset[str]:
    return frozenset((_folder() / f"{lang}.txt").read_text(encoding="utf-8").split())


@cache
def _density(lang: str) -> Density:
    is_stopword = stopwords(lang).__contains__

    def of_words(text: str) -> float:
        words = text[:_SAMPLE].lower().split()
        return sum(map(is_stopword, words)) / max(len(words), 1)

    def of_characters(text: str) -> float:
        sample = text[:_SAMPLE]
        return len("".join(_pattern(lang).findall(sample))) / max(len(sample), 1)

    return of_characters if lang in _UNSPACED else of_words


@cache
def _pattern(lang: str) -> re.Pattern[str]:
    words = sorted(stopwords(lang), key=lambda word: (-len(word), word))
    return re.compile("|".join(words))


def _folder() -> Traversable:
    try:
        return files("lazyextract.stopwords")
    except ModuleNotFoundError:  # run from a checkout, where the folder is beside the package
        return Path(__file__).parents[2] / "stopwords"
