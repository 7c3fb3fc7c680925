"""What each figure measures. A set's text is judged as its own benchmark judges it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from statistics import fmean
from typing import Any

from corpus import Label

Marks = Iterator[tuple[str, float]]
"""What one answer adds to figures, each of which is the mean of its marks."""

BY_CHARACTER = ("magic", "threads")  # sets where each Chinese or Japanese character is a word

_WORD = re.compile(r"\w+")
_CHARACTER_OR_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
_FENCE = re.compile(
    r"^[ \t>]*(?P<mark>`{3,}).*\n(?P<code>(?s:.*?))^[ \t>]*(?P=mark)$", re.MULTILINE
)
_FORMULA = re.compile(r"\$\$(?s:.+?)\$\$|(?<!\\)\$[^$\s](?:[^$\n]*[^$\s])?\$(?!\d)")
_NOT_NAMES = {"and", "und", "et", "y", "by"}


def is_judged(field: str, label: Label) -> bool:
    if field == "text":
        return "text" in label or "with" in label or "recipe" in label
    # The set with page types labels every author and date, so silence can be judged there.
    return field in label or (field in ("author", "date", "page_type") and "type" in label)


def marks(field: str, answer: Any, label: Label, name: str) -> Marks:
    """For a value as `to_dict` gives it, or `None`, on a page of the set of this name."""
    if field == "text":
        yield from _text_marks(answer or "", label, name)
    elif field == "page_type":
        yield from ((key, answer == label["type"]) for key in (field, f"{field}.{label['type']}"))
    elif field not in label:
        yield f"{field}.silent", not answer
    elif field == "product":
        yield from _product_marks(answer or {}, label[field])
    elif field == "recipe":
        yield from _recipe_marks(answer or {}, label[field])
    elif field == "markdown":
        ours = _markdown_parts(answer or "")
        for part, theirs in _markdown_parts(label[field]).items():
            if theirs:
                yield f"markdown.{part}", (ours[part] & theirs).total() / theirs.total()
    elif field == "comments":
        yield field, fmean(_contained(label[field], "\n".join(c["text"] for c in answer or ())))
    elif field == "title":
        yield field, _words(answer or "") == _words(label[field])
    elif field == "author":
        names = _words(" ".join(answer or ()))
        yield field, {*names} - _NOT_NAMES == {*_words(label[field])} - _NOT_NAMES
    elif field == "date":
        yield field, answer == label[field]
    else:
        yield field, _is_same_minute(answer, label[field])


def _product_marks(product: dict[str, Any], truth: dict[str, list[str]]) -> Marks:
    for key, kind in (("price", Decimal), ("sku", str)):
        is_given = product.get(key) is not None
        is_right = is_given and kind(product[key]) in map(kind, truth[key])
        if is_given:
            yield f"product.{key}.precision", is_right
        if truth[key]:
            yield f"product.{key}.recall", is_right


def _recipe_marks(recipe: dict[str, Any], truth: dict[str, Any]) -> Marks:
    for key in ("ingredients", "steps"):
        yield f"recipe.{key}", word_f1(" ".join(recipe.get(key, ())), " ".join(truth[key]))
    if truth["minutes"]:
        yield "recipe.minutes", recipe.get("minutes") == truth["minutes"]


def _text_marks(text: str, label: Label, name: str) -> Marks:
    if "with" in label:
        right, wrong = _contained(label["with"], text), _contained(label["without"], text)
        yield from (("text.recall", found) for found in right)
        yield from (("text.precision", 1) for found in right if found)
        yield from (("text.precision", 0) for found in wrong if found)
    elif "type" in label:
        f1 = word_f1(text, label["text"])
        yield from (("text", f1), (f"text.{label['type']}", f1))
    elif "recipe" in label:
        letters = "".join(_words(text))
        for key in ("ingredients", "steps"):
            lines = label["recipe"][key]
            yield f"text.{key}", fmean("".join(_words(line)) in letters for line in lines)
    else:
        word = _CHARACTER_OR_WORD if name in BY_CHARACTER else _WORD
        ours, theirs = _shingles(text, word), _shingles(label["text"], word)
        for figure, whole in (("text.precision", ours), ("text.recall", theirs)):
            if whole:
                yield figure, (ours & theirs).total() / whole.total()


def word_f1(found: str, right: str) -> float:
    ours, theirs = (Counter(_WORD.findall(text.lower())) for text in (found, right))
    total = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / total if total else 1.0


def _markdown_parts(markdown: str) -> dict[str, Counter[str]]:
    """Formulas are only counted, since TeX can be spelled in many ways."""
    prose = re.sub(r"\]\([^)]*\)", "] ", _FENCE.sub("", markdown))
    notes = re.findall(r"^\[\^[^\]]+\]: *(.*)", prose, re.MULTILINE)
    return {
        "code": Counter("".join(fence["code"].split()) for fence in _FENCE.finditer(markdown)),
        "footnotes": Counter(" ".join(_words(note)[:4]) for note in notes),
        "formulas": Counter("formula" for _ in _FORMULA.finditer(prose)),
    }


def _contained(segments: list[str], text: str) -> list[bool]:
    text = " ".join(text.split())
    return [" ".join(segment.split()) in text for segment in segments]


def _shingles(text: str, word: re.Pattern[str]) -> Counter[tuple[str, ...]]:
    words = word.findall(text)
    starts = range(max(1, len(words) - 3) if words else 0)
    return Counter(tuple(words[start : start + 4]) for start in starts)


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def _is_same_minute(answer: str, truth: str) -> bool:
    try:
        gap = datetime.fromisoformat(answer) - datetime.fromisoformat(truth)
    except (ValueError, TypeError):  # no time, or no zone
        return False
    return abs(gap.total_seconds()) < 60
