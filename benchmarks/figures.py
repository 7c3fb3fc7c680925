"""Defines what each figure measures. A set's text is judged as its own benchmark judges it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from statistics import fmean
from typing import Any
from urllib.parse import unquote

from corpus import Label

Marks = Iterator[tuple[str, float]]
"""The marks that one answer earns, each with its figure. A figure is the mean of its marks."""

BY_CHARACTER = ("magic", "threads", "daniel")
"""In these sets, each Chinese or Japanese character counts as a word."""
INTACT = 0.8
"""A page's text is intact if it holds this share of the labelled text."""
SHORT_LINE = 6
"""A line of up to this many words, such as a heading or a term, is short."""
SAME_POST = 0.8
"""A post matches a labelled one if their words reach this F1."""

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
    if field == "next_page":
        return "next" in label
    # The set with page types labels every author and date, so a missing label means there is none.
    return field in label or (field in ("author", "date", "page_type") and "type" in label)


def given_url(label: Label) -> str | None:
    """An extractor is told the page's URL only in the sets whose labels hold addresses."""
    return label.get("url") if label.keys() & {"entries", "next", "posts"} else None


def marks(field: str, answer: Any, label: Label, name: str) -> Marks:
    """Mark an answer, in the shape of `to_dict` or `None`, on a page of the set called `name`."""
    if field == "text":
        yield from _text_marks(answer or "", label, name)
    elif field == "page_type":
        yield from ((key, answer == label["type"]) for key in (field, f"{field}.{label['type']}"))
    elif field == "next_page":
        yield from _value_marks(field, answer and _address(answer), [*map(_address, label["next"])])
    elif field not in label:
        yield f"{field}.silent", not answer
    elif field == "product":
        yield from _product_marks(answer or {}, label[field])
    elif field == "recipe":
        yield from _recipe_marks(answer or {}, label[field])
    elif field == "posts":
        yield from _post_marks(answer or [], label[field])
    elif field == "entries":
        yield from _entry_marks(answer or [], label[field])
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


def _value_marks(figure: str, answer: object, right_values: list[Any]) -> Marks:
    """Mark a value that a page may lack. Its figure is the F1 over all pages."""
    if answer is not None:
        yield f"{figure}.precision", answer in right_values
    if right_values:
        yield f"{figure}.recall", answer in right_values


def _post_marks(posts: list[dict[str, Any]], truths: list[dict[str, Any]]) -> Marks:
    unmatched, parts = list(posts), defaultdict(list)
    for truth in truths:
        post = next((p for p in unmatched if word_f1(p["text"], truth["text"]) >= SAME_POST), None)
        if post is None:
            continue
        unmatched.remove(post)
        if truth["author"]:
            parts["author"].append(_words(post["author"] or "") == _words(truth["author"]))
        if truth["date"]:
            parts["date"].append(_is_within_a_day(post["date"], truth["date"]))
        if truth["number"]:
            parts["url"].append(truth["number"] in (post["url"] or ""))
    yield "posts", 2 * (len(posts) - len(unmatched)) / (len(posts) + len(truths))
    yield from ((f"posts.{part}", fmean(are_right)) for part, are_right in parts.items())


def _entry_marks(entries: list[dict[str, Any]], truths: list[dict[str, Any]]) -> Marks:
    # Of several entries with one address, the first counts.
    ours, theirs = ({_address(e["url"]): e for e in reversed(side)} for side in (entries, truths))
    pairs = [(ours[url], truth) for url, truth in theirs.items() if url in ours]
    yield "entries", 2 * len(pairs) / (len(ours) + len(theirs))
    for part, form in (("title", _words), ("price", _digits)):
        if are_right := [form(e[part] or "") == form(t[part]) for e, t in pairs if part in t]:
            yield f"entries.{part}", fmean(are_right)


def _product_marks(product: dict[str, Any], truth: dict[str, list[str]]) -> Marks:
    for key, kind in (("price", Decimal), ("sku", str)):
        answer = None if product.get(key) is None else kind(product[key])
        yield from _value_marks(f"product.{key}", answer, [*map(kind, truth[key])])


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
        if label["type"] in ("article", "documentation"):
            yield "text.intact", _is_intact(Counter(_words(text)), Counter(_words(label["text"])))
        if label["type"] == "documentation":
            yield from _short_line_marks(text, label)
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
        if theirs:
            yield "text.intact", _is_intact(ours, theirs)


def _is_intact(ours: Counter[Any], theirs: Counter[Any]) -> bool:
    return (ours & theirs).total() >= INTACT * theirs.total()


def _short_line_marks(text: str, label: Label) -> Marks:
    found, title = " ".join(_words(text)), _words(label.get("title", ""))
    lines = map(_words, label["text"].splitlines())
    if short := [line for line in lines if 0 < len(line) <= SHORT_LINE and line != title]:
        yield "text.short_lines", fmean(" ".join(line) in found for line in short)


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


def _address(url: str | None) -> str:
    return unquote(url or "").partition("#")[0].rstrip("/")


def _digits(amount: object) -> str:
    """Reduce an amount to its digits, so that "1.299,50 €" and 1299.5 are equal."""
    return re.sub(r"\D", "", str(amount)).strip("0")


def _is_within_a_day(answer: str | None, truth: str) -> bool:
    """A day's difference is allowed, since a page may show one time zone and declare another."""
    if answer is None:
        return False
    return abs((date.fromisoformat(answer) - date.fromisoformat(truth)).days) <= 1


def _is_same_minute(answer: str, truth: str) -> bool:
    try:
        gap = datetime.fromisoformat(answer) - datetime.fromisoformat(truth)
    except (ValueError, TypeError):  # The answer has no time, or no zone.
        return False
    return abs(gap.total_seconds()) < 60
