"""Recognises callouts, and the checkboxes of a task list.

A callout is a box that sets off a note, a tip or a warning.
"""

import re
from functools import lru_cache

from ..page.blocks import Box
from ..page.runs import Run, outwards
from ..page.vocabulary import NEGATIONS, name_words
from ..source.sieve import Sieve

LONGEST_CALLOUT = 30  # blocks

# These are GitHub's five kinds of callout, each with the words that other site generators use for
# it.
_WORDS = {
    "NOTE": "note info information seealso abstract example question faq todo",
    "TIP": "tip hint success",
    "IMPORTANT": "important attention",
    "WARNING": "warning warn deprecated",
    "CAUTION": "caution danger error bug failure",
}
KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_FRAMES = frozenset("admonition admonitionblock callout alert notice notecard".split())
# Each of these words marks a callout if it is a whole class name.
_ALONE = frozenset("note tip hint important warning caution danger".split())
# These words mark a callout in a class name that also has a word of `_ALONE`, as in `tip-box`.
_BESIDE_KIND = frozenset("aside block box panel macro message".split())
_PARTS = frozenset("title heading header label icon body content text link inner".split())
_TAGS = frozenset(("div", "aside", "section", "blockquote", "details", "p", "figure"))
_HINTS = sorted(_FRAMES | _ALONE | {"info"})
_HINT = re.compile("|".join(_HINTS))
CALLOUT_NAMES = Sieve(_HINTS)
"""A sieve that passes the class names of every callout."""
_TYPED = re.compile(r"\[!([A-Za-z]{3,12})\][+-]?\s*+")


def callout_kind(box: Box) -> str | None:
    """Return the kind of callout that a box is, such as "TIP", or None if it is no callout."""
    if box.end - box.start > LONGEST_CALLOUT or not (box.tag in _TAGS or "-" in box.tag):
        return None
    kind = _named_kind(box.classes)
    if kind is None and "note" in box.labels and box.element.get("role") == "note":
        kind = None if box.tag == "aside" and "footnote" in box.classes else ""
    if kind != "":
        return kind
    given = (value.lower() for name, value in box.element.items() if name.startswith("data-"))
    return next(filter(None, map(KINDS.get, given)), "NOTE")


def typed_kind(text: str) -> tuple[str, str] | None:
    """Split the text of a quote that opens with a literal "[!NOTE]" into its kind and the rest."""
    found = _TYPED.match(text)
    return (KINDS.get(found[1].lower(), "NOTE"), text[found.end() :]) if found else None


def ticks(runs: list[Run]) -> dict[Box, bool]:
    """For each list item that opens with a checkbox, whether the checkbox is ticked."""
    found = {}
    for run in runs:
        for inset in run.insets:
            get = run.box.scan.nodes.get
            if not inset.offset and get(inset.node, "type").lower() == "checkbox":
                item = next((box for box in outwards(run.box, 4) if box.tag == "li"), None)
                if item and item.start == run.position:
                    found[item] = get(inset.node, "checked", None) is not None
    return found


@lru_cache(maxsize=1024)
def _named_kind(classes: str) -> str | None:
    """Return the kind of callout that the class names give.

    The result is "" if they name a callout but not its kind, and None if they name no callout.
    """
    if not _HINT.search(classes.lower()):
        return None
    names = [
        words for name in classes.split() if NEGATIONS.isdisjoint((words := name_words(name))[:1])
    ]
    names = [words for words in names if _PARTS.isdisjoint(words)]
    every = [word for words in names for word in words]
    kinds = [KINDS[word] for word in every if word in KINDS]
    if _FRAMES.intersection(every):
        return kinds[0] if kinds else "" if _FRAMES.intersection(every) != {"notice"} else None
    is_named = any(len(words) == 1 and words[0] in _ALONE for words in names) or any(
        _BESIDE_KIND.intersection(words) and _ALONE.intersection(words) for words in names
    )
    return kinds[-1] if is_named else None
