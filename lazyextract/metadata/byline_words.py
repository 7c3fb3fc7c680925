"""The words that stand around the names in a byline.

The patterns expect text in which words are separated by single spaces.
"""

import re

from ..page.languages import Template, phrases

BREAK = " ¦ "
"""This stands between those pieces of a byline that are separate elements."""
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")

# Chinese and Japanese use many marks in place of a colon, and Arabic uses a dash.
_COLON = r"(?: ?[:：]|(?<![a-z]) ?[/／|｜丨=＝●◎■・]|(?<=[ء-ي]) ?-)"
LABEL = Template(
    r"(?:<written>(?: (?:<and>|&) \w++)? <by|by after verb>:?"
    r"|(?-i:<by after verb>(?= [A-Z]\w++ [A-Z]))"
    rf"|(?:<author>/)?<by|author|authors>(?:{_COLON}|(?= |$))"
    rf"|\w{{0,8}}<reporter>(?:{_COLON}|(?= ))"
    rf"|<text>(?: (?:<and>|&) \w++)?{_COLON}) ?"
)
"""Matches a label that opens a byline, such as "Written by" or "Author:"."""
OTHER_CREDIT = Template("<other credit>")
"""Matches words such as "Photo", after which a name is not the author's."""

_LATER_LABEL = Template(
    rf"(?<![^ |])<by>:? |(?P<anywhere>(?:<author|authors>|(?<= )(?![a-z])<text>){_COLON} ?)"
)
_ENDS_IN_DATE = Template(r"\d\d ?(?:[ap]\.?m|<o'clock>)?\W{0,3}$|[¦|•·–-] $")
_DETAILS = Template(
    r"(?<![a-z.-])(?:(?:<last>[ -])?<published|updated|other credit>(?<!ing)"
    r"|<yesterday|today>(?=\W*+(?:\w++ )?\d)|et al\b|view all\b|follow\b|(?-i:[a-z]++ \w++ ago\b))"
    r"|(?<![\w.-])(?P<number>\d++(?!\w)(?! (?-i:[A-Z][a-z]++ [A-Z]))|\d++(?:st|nd|rd|th|min|h)\b"
    r"|\d++[年년])|(?<![^ ])\w{1,6}+："
    r"|(?<= )(?-i:(?!<particle> [A-Z])(?:<on|wrote|ago>|For))(?: |$)"
)
LONGEST_LABELLED = 150  # A text with more characters is not a byline, even if it has a label.


def opens_byline(text: str) -> bool:
    """Whether a line begins as a byline does: with a "By" or "Author:", and then a name."""
    if len(text) > LONGEST_LABELLED or not (label := LABEL.match(text)):
        return False
    words = text[label.end() :].split()[:2]
    is_bare = label[0].strip().isalpha() and len(words) == 2 and words[1].islower()
    is_bare = is_bare and words[1] not in phrases("particle")
    return bool(words) and words[0][0].isalpha() and not words[0].islower() and not is_bare


def label_end(text: str) -> int:
    """The index at which the names begin after a label such as "By", or 0 if there is no label.

    The label must open the text, or follow a date.
    """
    if label := LABEL.match(text):
        return label.end()
    if not (later := _LATER_LABEL.search(text)):
        return 0
    before = text[: later.start()]
    if later["anywhere"] and not later[0].isascii():
        return later.end()
    if OTHER_CREDIT.search(before):
        return 0
    is_about_works = before.lower().rstrip().rpartition(" ")[2] in phrases("works")
    is_lead_in = (
        is_about_works or not before_details(before).strip(" |¦") or _ENDS_IN_DATE.search(before)
    )
    return later.end() if is_lead_in else 0


def before_details(text: str) -> str:
    """The text without what follows the names, such as a date, a section or an employer."""
    if not (found := _DETAILS.search(text)):
        return text
    before = text[: found.start()]
    if found["number"] and before:
        from .dates.calendars import month, weekday  # Most bylines have no date in them.

        for read, mark in ((month, "."), (weekday, ",")):
            start, _, word = before.rstrip().rpartition(" ")
            # A month belongs to the date in "Reed May 5", but the comma keeps it in the name in
            # "Ada May, 5 June".
            word = word.removesuffix(mark)
            if word.isalpha() and read(word, "en") is not None:
                before = start
    return before
