"""What the words on a date's line say about it."""

import re
from typing import NamedTuple

from .labels import has_byline, label
from .sighting import step
from .words import weekday

# Characters on each side of a date: read at all, able to label it, and quoted in a snippet.
_REACH, _LABEL_REACH, _SNIPPET_REACH = 160, 36, 40
_LENGTHS = (3, 25, 60, 120)
# With more characters before it, and this many around it, a date is part of the story.
_DATELINE_LEAD, _SENTENCE = 40, 100
_RANGE_BEFORE = re.compile(r"\d\.?\s?[-–/]\s?\Z")


class Line(NamedTuple):
    above: str
    """The line above, if it is short enough to be a label or a byline."""
    before: str
    date: str
    after: str

    def snippet(self) -> str:
        return f"{self.before[-_SNIPPET_REACH:]}{self.date}{self.after[:_SNIPPET_REACH]}".strip()

    def label(self) -> str:
        return label((self.before or self.above)[-_LABEL_REACH:])

    def ruled_out(self) -> str:
        """Why a date that nothing marks as the page's own cannot be, if it cannot."""
        lead = self.before[-_LABEL_REACH:].lower()
        if "©" in lead or "copyright" in lead:
            return "in a copyright line"
        if len(self.before) > _DATELINE_LEAD and len(self.before + self.after) > _SENTENCE:
            return "mentioned in a sentence"
        return ""

    def clues(self, lang: str) -> list[str]:
        above, before, date, after = self
        last_word, next_word = (
            before.rstrip().rpartition(" ")[2],
            after.lstrip(" ,").partition(" ")[0],
        )
        length = len(before) + len(after)
        facts = {
            f"on a line {step(length, _LENGTHS)} characters": True,
            "beside a byline": has_byline(f"{above} {before[-60:]} {after[:_LABEL_REACH]}"),
            "opens its line": not before,
            "follows a word": last_word.isalpha() and last_word.islower(),
            "precedes a word": next_word.isalpha() and next_word.islower() and len(next_word) > 2,
            "follows a weekday": weekday(last_word, lang) is not None,
            "ends a sentence": after.startswith(".") and len(before) > 20,
            "ends a range": _RANGE_BEFORE.search(before[-6:]),
            "in brackets": before.endswith(("(", "[")),
            "spans lines": "\n" in date,
            "has a short year": date and not re.search(r"\d{4}", date),
        }
        return [clue for clue, holds in facts.items() if holds]


def line_around(text: str, start: int, end: int) -> Line:
    earlier, _, before = text[max(0, start - _REACH) : start].rpartition("\n")
    above = earlier.rpartition("\n")[2]
    after = text[end : end + _REACH].partition("\n")[0]
    return Line(above if len(above) <= _LABEL_REACH else "", before, text[start:end], after)
