"""Measures the share of stopwords in a text, which is high in sentences and low in menus."""

import re
from functools import cache
from pathlib import Path

# These languages put no space between words, or, in Korean, none before particles.
_UNSPACED = ("ja", "ko", "th", "zh")
_SAMPLE = 160  # This many characters of a block are read, since more would tell nothing new.
_PROSE_DENSITY = 0.15  # A language fits a text if its stopwords make up this share.


def stopword_densities(texts: list[str], lang: str) -> list[float]:
    """Each text's share of stopwords, in `lang` if that fits, or else in the best language."""
    sample = " ".join(text[:_SAMPLE] for text in sorted(texts, key=len)[-4:])
    if lang not in languages() or _density(sample, lang) < _PROSE_DENSITY:
        lang = _best_fit(sample)
    return [_density(text[:_SAMPLE], lang) for text in texts]


def _density(text: str, lang: str) -> float:
    if lang in _UNSPACED:
        return len("".join(_pattern(lang).findall(text))) / len(text)
    words = text.lower().split()
    return sum(map(stopwords(lang).__contains__, words)) / max(len(words), 1)


def _best_fit(sample: str) -> str:
    words = set(sample.lower().split())
    is_wide = len(sample.encode(errors="replace")) > 1.5 * len(sample)

    def fit(lang: str) -> int:
        if lang in _UNSPACED:
            return len(set(_pattern(lang).findall(sample))) if is_wide else 0
        return len(words & stopwords(lang))

    return max(languages(), key=fit)


@cache
def languages() -> tuple[str, ...]:
    names = (file.name for file in _folder().iterdir())
    return tuple(sorted(name.removesuffix(".txt") for name in names if name.endswith(".txt")))


@cache
def stopwords(lang: str) -> frozenset[str]:
    return frozenset((_folder() / f"{lang}.txt").read_text(encoding="utf-8").split())


@cache
def _pattern(lang: str) -> re.Pattern[str]:
    words = sorted(stopwords(lang), key=lambda word: (-len(word), word))
    return re.compile("|".join(words))


def _folder() -> Path:
    """Return the folder of stopword lists: inside the package, or beside it in a checkout."""
    package = Path(__file__).parents[1]
    inside = package / "stopwords"
    return inside if inside.is_dir() else package.with_name("stopwords")
