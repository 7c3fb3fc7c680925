"""What the words on a date's line say about it."""

import re
from typing import NamedTuple

from .labels import has_byline, label, speaks_of_this_page
from .sighting import step
from .words import weekday

# Characters on each side of a date: read at all, able to label it, and quoted in a snippet.
_REACH, _LABEL_REACH, _SNIPPET_REACH = 160, 36, 40
# A label right in front of a date has at most so many words and characters.
_LABEL_WORDS, _NEXT_TO = 3, 16
_LENGTHS = (3, 25, 60, 120)
# With more characters before it, and this many around it, a date is part of the story.
_DATELINE_LEAD, _SENTENCE = 40, 100
# A lower-case word beside the date, past a weekday's abbreviation or a comma.
_WORD_BEFORE = re.compile(r"\b[a-zà-ÿа-я]++ (?:[A-Z][a-z]{1,2}\.,? )?\Z")
_WORD_AFTER = re.compile(r",? [a-zà-ÿа-я]{2}")
_FULL_YEAR = re.compile(r"\d{4}")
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

    def in_copyright(self) -> bool:
        # An attribute's date has no text of its own: what follows is its element's text.
        lead = (self.before[-_LABEL_REACH:] + ("" if self.date else self.after[:10])).lower()
        return "©" in lead or "copyright" in lead

    def ruled_out(self, *, has_role: bool) -> str:
        """Why a date that no class or tag vouches for cannot be the page's own, if it cannot."""
        if label(self.before[-_NEXT_TO:]) == "other":
            return "labelled as another kind of date"
        if not self._in_sentence():
            return ""
        # "Posted on 5 March 2024 in News" and "(updated 5 March 2024)" open with their label.
        lead = self.before.rpartition("(")[2]
        is_dateline = lead.count(" ") <= _LABEL_WORDS or self.has_byline()
        if has_role and (is_dateline or speaks_of_this_page(self.before[-60:])):
            return ""
        return "mentioned in a sentence"

    def _in_sentence(self) -> bool:
        _, before, _, after = self
        length = len(before) + len(after)
        if len(before) > _DATELINE_LEAD and length > _SENTENCE:
            return True
        follows_word, precedes_word = _WORD_BEFORE.search(before[-20:]), _WORD_AFTER.match(after)
        shapes = (
            follows_word and precedes_word and length > _DATELINE_LEAD,
            follows_word and after.startswith(".") and before.count(" ") > _LABEL_WORDS,
            before and precedes_word and length > _SENTENCE,
        )
        return any(shapes) and not self.has_byline()

    def has_byline(self) -> bool:
        return has_byline(f"{self.above} {self.before[-60:]} {self.after[:_LABEL_REACH]}")

    def clues(self, lang: str) -> list[str]:
        _, before, date, after = self
        facts = {
            f"on a line {step(len(before) + len(after), _LENGTHS)} characters": True,
            "beside a byline": self.has_byline(),
            "opens its line": not before,
            "follows a word": _WORD_BEFORE.search(before[-20:]),
            "precedes a word": _WORD_AFTER.match(after),
            "follows a weekday": weekday(before.rstrip().rpartition(" ")[2], lang) is not None,
            "ends a sentence": after.startswith(".") and " " in before.strip(),
            "ends a range": _RANGE_BEFORE.search(before[-6:]),
            "in brackets": before.endswith(("(", "[")),
            "spans lines": "\n" in date,
            "has a short year": date and not _FULL_YEAR.search(date),
        }
        return [clue for clue, holds in facts.items() if holds]


def line_around(text: str, start: int, end: int) -> Line:
    earlier, _, before = text[max(0, start - _REACH) : start].rpartition("\n")
    above = earlier.rpartition("\n")[2]
    after = text[end : end + _REACH].partition("\n")[0]
    return Line(above if len(above) <= _LABEL_REACH else "", before, text[start:end], after)
