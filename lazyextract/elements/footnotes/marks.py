"""Reads the marks that may lead to a note: raised or linked numbers, and inline notes."""

import re
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import unquote

from lxml import etree

from ...page.runs import Span
from ...source.tree import Element, tidy

LABEL = r"\d{1,4}[a-z]?|[a-zA-Z]|[ivx]{2,5}|[*†‡§]{1,3}"
RAISED_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
TYPED_MARK = re.compile(
    r"[\[¹²³⁴-⁹](?:(?<=\[)\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]|(?<!\[)[⁰¹²³⁴-⁹]{0,2})"
)
NOTE_NAME = re.compile(r"(?:foot|side|margin|end|ltx)[-_]?note|(?<![a-z])(?:fn|ftn|edn)", re.I)

_ONE = re.compile(rf"[\[(]?\s?\^?(?:[a-z]{{1,8}}\.? )?({LABEL})\s?[.)\]]?,?", re.IGNORECASE)
_SEVERAL = re.compile(r"[\[(]?\d{1,3}(?:(?:\s?[,;–-]\s?|\],?\s?\[|\s)\d{1,3}){1,20}[\])]?")
_NUMBERS = re.compile(r"(\d++)(?:\s?[–-]\s?(\d++))?")
_BODY_NAME = re.compile(r"(?:foot|side|margin|end|ltx)[-_]?note", re.IGNORECASE)
# This matches the base of an exponent: a short number, a variable or a unit. A raised number after
# it is not a mark.
_BASE = re.compile(r"(?:(?<![^\W_])(?:\d{1,3}|[a-zA-Zα-ω]|[kcm]m|ft|mc)|\d[kcm]?m)$")
_NAMING = ("class", "role", "rel", "data-type", "epub:type")
_LONGEST_RANGE = 20
_LONGEST_MARK = 80  # characters


@dataclass(slots=True, eq=False)
class Mark:
    element: Element
    position: int
    """The index of the block that the mark stands in."""
    labels: list[str]
    """The label of each note that the mark refers to. A citation such as "Reed 2019" has none."""
    names: list[str] = field(default_factory=list)
    """The values that may be the id of its note."""
    is_evident: bool = False
    """Whether the mark is raised, bracketed or named as a footnote, and is not just a link."""
    cues: tuple[Element, ...] = ()
    """The mark's element, and those around it that hint at a footnote, such as a `<sup>`."""
    body: Element | None = None
    """The note itself, if it stands in the sentence."""


def with_typed_marks(spans: list[Span]) -> list[Span]:
    """Give each "[1]" or "¹" in plain text a span of its own.

    The span's cue is a new `<sup>` element, which is not part of the tree.
    """
    found: list[Span] = []
    for span in spans:
        start = 0
        is_plain = not span.style.cues and span.style.link < 0
        if span.kind == "text" and is_plain and "code" not in span.style.marks:
            for typed in TYPED_MARK.finditer(span.text):
                found.append(span.with_text(span.text[start : typed.start()]))
                found.append(span.with_text(typed[0], etree.Element("sup")))
                start = typed.end()
        found.append(span.with_text(span.text[start:]) if start else span)
    return [span for span in found if span.text or span.kind != "text"]


def read_marks(spans: list[Span], position: int) -> list[Mark]:
    """Return the marks in one block. A number that opens a line is a note's label, not a mark.

    The dash in a range of linked numbers becomes a mark too, and its span is replaced in `spans`.
    """
    places: dict[Element, list[int]] = {}
    for index, span in enumerate(spans):
        for cue in span.style.cues:
            places.setdefault(cue, []).append(index)
    if not places:
        return []
    texts = {cue: tidy("".join(spans[i].text for i in at)) for cue, at in places.items()}
    bodies = {cue for cue, text in texts.items() if _is_body(cue, text)}
    # Where cues are nested, a link or an inline note is the mark, and the cues around it are only
    # wrappers.
    wrappers = {
        outer
        for cue, at in places.items()
        for cues in [spans[at[0]].style.cues]
        for outer in cues[: cues.index(cue)]
        if cue in bodies or (outer not in bodies and fragment(cue))
    }
    marks: list[Mark] = []
    end = 0  # This is the index of the span after the last mark.
    for cue, (first, *rest) in places.items():
        if first < end or cue in wrappers or not (before := _text_before(spans, first)):
            continue
        if cue in bodies:
            is_marked = marks and first - end < 3 and not _text_of(spans[end:first])
            if not is_marked or marks[-1].body is not None:
                marks.append(Mark(cue, position, labels_in(spans[first].text)[:1], [], True))
            marks[-1].body, marks[-1].is_evident = cue, True
        elif mark := _mark(cue, texts[cue], before, spans[first], position):
            if marks and first == end + 1 and (between := _between(marks[-1], spans[end], mark)):
                spans[end] = spans[end].with_text(spans[end].text, between.element)
                marks.append(between)
            marks.append(mark)
        else:
            continue
        end = max([first, *rest]) + 1
    return marks


def labels_in(text: str) -> list[str]:
    """Return the labels in a text that is nothing but a mark.

    >>> labels_in("[3]"), labels_in("1, 4-6"), labels_in("th")
    (['3'], ['1', '4', '5', '6'], [])
    """
    text = text[:_LONGEST_MARK].strip().translate(RAISED_DIGITS)
    if one := _ONE.fullmatch(text):
        return [one[1]]
    ranges = _NUMBERS.findall(text) if _SEVERAL.fullmatch(text) else []
    return [str(n) for a, b in ranges for n in range(int(a), int(b or a) + 1)[:_LONGEST_RANGE]]


def fragment(link: Element) -> str:
    return unquote(link.get("href", "").partition("#")[2])


def _mark(cue: Element, text: str, before: str, span: Span, position: int) -> Mark | None:
    labels, cues = labels_in(text), span.style.cues
    names = " ".join(each.get(name, "") for each in cues for name in _NAMING)
    is_named = (
        "noteref" in names or "biblioref" in names or NOTE_NAME.search(f"{names} {fragment(cue)}")
    )
    inner = islice(cue.iter("sup"), 1)
    is_raised = "sup" in span.style.marks or "sup" in names or any(True for _ in inner)
    if not labels:
        is_cited = "biblioref" in names or getattr(cue.getparent(), "tag", "") == "cite"
        if fragment(cue) and is_named and is_raised and len(text) < _LONGEST_RANGE:
            return Mark(cue, position, [text], [fragment(cue)], True, cues)
        return Mark(cue, position, [], [fragment(cue)], True, cues) if is_cited else None
    if "code" in span.style.marks or (
        not (is_named or fragment(cue) or text[0] == "[") and _BASE.search(before[-8:])
    ):
        return None
    is_bracketed = text[0] == "[" or before.rfind("[") > before.rfind("]")
    pointers = (v for each in cues for k, v in each.items() if k.startswith(("data-", "aria-")))
    ids = [fragment(cue), *(value.lstrip("#") for value in pointers if not value.isdigit())]
    is_opener = text[0] in "*†‡" or cue.get("popovertarget")
    is_evident = bool(is_raised or is_bracketed or is_named or is_opener)
    return Mark(cue, position, labels, list(filter(None, ids)), is_evident, cues)


def _between(first: Mark, dash: Span, last: Mark) -> Mark | None:
    """Make a mark for the numbers inside a range, such as the 2 and 3 of "1–4"."""
    if dash.text.strip("[] ") not in ("-", "–") or not (first.labels and last.labels):
        return None
    labels = labels_in(f"{first.labels[-1]}-{last.labels[0]}")[1:-1]
    stand_in = etree.Element("sup")
    return Mark(stand_in, first.position, labels, [], True, (stand_in,)) if labels else None


def _is_body(cue: Element, text: str) -> bool:
    names = (str(cue.tag), cue.get("class", ""), cue.get("role", ""))
    is_named = _BODY_NAME.search(" ".join(names)) or names[2] == "note"
    is_prose = sum(map(str.isalnum, text[:_LONGEST_MARK])) > 1 and not labels_in(text)
    return bool(is_named) and is_prose and cue.tag not in ("a", "label", "button")


def _text_before(spans: list[Span], index: int) -> str:
    """Return the text before a span on its line, or "" if that is only a bracket or the like."""
    line = ""
    for span in reversed(spans[max(index - 2 * _LONGEST_RANGE, 0) : index]):
        if span.kind == "break" or len(line) > _LONGEST_MARK:
            break
        line = span.text[-_LONGEST_MARK:] + line
    return line if line.strip("[(^↑ \t\n\xa0") else ""


def _text_of(spans: list[Span]) -> str:
    return "".join(span.text for span in spans).strip(" \t\n\xa0[]()")
