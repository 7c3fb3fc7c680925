"""A sieve may pass too much, but it must never stop a text that holds one of its words."""

import random

import pytest

from lazyextract import COMPILED
from lazyextract.page import vocabulary
from lazyextract.source.sieve import Sieve


@pytest.mark.parametrize("text", ["topbar", "x Top-Bar", "main_topBar2", "ad", "a\trt", "rt b"])
def test_a_word_passes_in_any_case_and_with_any_punctuation(text):
    assert Sieve(["topbar", "ad", " rt"]).passes(text)


@pytest.mark.skipif(not COMPILED, reason="without a compiler, a sieve passes everything")
@pytest.mark.parametrize("text", ["", "top bar", "chart", "to-p"])
def test_other_texts_are_stopped(text):
    assert not Sieve(["topbar", " rt"]).passes(text)


def test_means_agrees_with_meaning():
    chance = random.Random(5)
    words = [word.strip("*") for word in vocabulary.known_words()] + ["layout", "x", "9", "é"]
    for _ in range(1500):
        parts = [chance.choice((str, str.title))(word) for word in chance.sample(words, 3)]
        names = "".join(part + chance.choice(["", "-", "__", " ", "\n"]) for part in parts)
        for kind in vocabulary.KINDS.values():
            assert vocabulary.means(names, kind) == bool(vocabulary.meaning(names) & kind), names
