"""The names in a byline, without its labels, job titles, dates and addresses."""

import re
from functools import lru_cache

from . import byline_words as words

BREAK = " | "
"""Stands between the pieces of a byline that are separate elements."""
_LONGEST_BYLINE = 2000  # characters
_LONGEST_NAME = 70
_MOST_WORDS = 7

_ADDRESS = re.compile(
    r"(?:https?://|www\.)\S++"
    r"|(?<![^\s(<])(?:[^\s@]*+@|/*+[a-z\d-]++\.(?:com|org|net)/|/[a-z]++/)\S++"
)
_BRACKETS = re.compile(r"\([^()]*+\)?|\[[^\[\]]*+\]|（[^（）]*+）|<[^<>]*+>?")
_PARTS = re.compile(r"[|•»►│｜—]| [-–~] |//| ·|· ")
_JOINER = re.compile(rf"( ?[,，、،/] ?(?:(?:{words.AND}) )?| (?:{words.AND}) )")
# Ways to write a byline that would mislead the splitting, and what to write in their place.
_REWRITES = (
    (re.compile(rf" (?:{words.AND_OR_PART}) (?=\w[^ ,]*+ \w)"), " and "),
    (re.compile(r"\b(\w++ \w++) [وו](?=\w++ \w)"), r"\1 and "),  # a prefix, or a first letter
    (re.compile(r" ?(?:선임|수습|인턴)?(?:기자|특파원)\b(?: 외\b)?"), ","),
    (re.compile(r" in [A-Z]\w++(?: [A-Z]\w++)?+(?=(?:,|,? and)(?: [A-Z][\w.-]++){2,3}+ in )"), ""),
    (words.SPLIT_DATE, r"\1 "),
)
_ENDS_IN_DATE = re.compile(r"\d\d ?(?:[ap]\.?m|uhr|h)?\W{0,3}$|[|•·–-] $", re.IGNORECASE)
_SUFFIX = re.compile(r"(?:[JS]n?r|II|III|IV|Inc|Ltd|LLC)\.?", re.IGNORECASE)
_DEGREE = re.compile(r"(?:Ph\.?D|[MB]\.?Sc|Psy\.?D|Pharm\.?D|Esq|M\.?Ed|[A-Z][A-Z.-]{1,6}+)[.®™]?")
_GIVEN_NAMES = re.compile(r"[^\W\d][\w'.-]*+(?: \w\.?)*+")
_NEVER_IN_NAMES = re.compile(r"[{}<>=?!:%$©*→#\\]")
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{4})(?<!Prof)\.(?: .*)?$")


def names_in(byline: str) -> list[str]:
    """The names of the first part that has any.

    >>> names_in("By Ada Reed, Jr. and Li Wei, Staff Writer | 5 March 2024")
    ['Ada Reed, Jr.', 'Li Wei']
    """
    return list(_names_in(byline[: _LONGEST_BYLINE + 1]))


@lru_cache(maxsize=256)  # A byline is read when it is found, ranked and cleaned.
def _names_in(byline: str) -> list[str]:
    is_credit = bool(label_end(byline.lstrip()))
    for part in _parts(byline):
        is_credit = is_credit or bool(label_end(part.lstrip()))
        part = _without_label(part)
        if words.OTHER_CREDIT.match(part):
            break
        if words.ORGANISATION.match(part) and _is_name(part := part.strip()):
            return [part]
        credit = _before_details(part)
        if not is_credit and credit != part and _opens_dateline(credit, part):
            continue
        if names := [name for group in credit.split(";") for name in _names(group)]:
            return names
        if len(part.split()) > _MOST_WORDS:
            break  # prose
    return []


def looks_personal(name: str) -> bool:
    """Whether it is written as a person's full name is."""
    count = len(_main_words(name))
    is_uncased = name.lower() == name.upper()
    return is_capitalised(name) and (2 <= count <= 4 or (count == 1 and is_uncased))


def is_capitalised(name: str) -> bool:
    return not any(word[0].islower() for word in _main_words(name))


def label_end(text: str) -> int:
    """Where the names begin, after a "By" that opens the text or follows its date; else 0."""
    if label := words.LABEL.match(text):
        return label.end()
    later = words.LATER_LABEL.search(text)
    if not later or words.OTHER_CREDIT.search(before := text[: later.start()]):
        return 0
    is_lead_in = not _before_details(before).strip(" |") or _ENDS_IN_DATE.search(before)
    return later.end() if is_lead_in else 0


def _parts(byline: str) -> list[str]:
    """From the label on, if there is one, and without addresses and asides."""
    whole = " ".join(byline[:_LONGEST_BYLINE].split())
    if len(byline) > _LONGEST_BYLINE:
        whole = whole.rpartition(",")[0] or whole  # rather than half a name
    text = _ADDRESS.sub(" ", _without_label(whole)).strip()
    if text.startswith("(") and text.find(")") == len(text) - 1:  # ada@example.com (Ada Reed)
        text = text[1:-1]
    space = "、" if "记者" in whole else " "  # Chinese lists its reporters with spaces
    text = space.join(_BRACKETS.sub(" ", text).split())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    parts = _PARTS.split(text)
    labelled = (place for place, part in enumerate(parts) if words.LABEL.match(part.lstrip()))
    return parts if label_end(whole) else parts[next(labelled, 0) :]


def _without_label(text: str) -> str:
    text = text.lstrip(" -–—|•·,:")
    return text[label_end(text) :]


def _before_details(text: str) -> str:
    return words.DETAILS.split(text, maxsplit=1)[0]


def _opens_dateline(words_before: str, text: str) -> bool:
    """One word in front of a date is a weekday, month or label in some language: "Mardi 14"."""
    word = words_before.strip(" ,.:")
    return word.istitle() and " " not in word and bool(YEAR.search(text))


def _names(text: str) -> list[str]:
    names: list[str] = []
    split = _JOINER.split(text.strip())
    joiners = ["", *(joiner.strip() for joiner in split[1::2])]
    pieces = [piece.strip(" :\"“”'-–—") for piece in split[::2]]
    if inverted := _turned_round(joiners, pieces):
        return inverted
    jobs = [words.JOB.search(piece) for piece in pieces]
    after_job = False
    for place, (joiner, piece, job) in enumerate(zip(joiners, pieces, jobs, strict=True)):
        after_full_name = bool(names) and " " in names[-1]
        has_own_job = any(jobs[place + 1 : place + 2])
        if names and _SUFFIX.fullmatch(piece):
            names[-1] += f", {piece}"
        elif (after_full_name or after_job) and joiner == "," and _DEGREE.fullmatch(piece):
            continue
        elif job:
            after_job = True
            name = (piece[: job.start()] or piece[job.end() :]).strip(" :")
            if (not names or joiner not in (",", "&")) and looks_personal(name) and _is_name(name):
                names.append(name)
        elif after_job and names and joiner in (",", "&", "/") and not has_own_job:
            continue  # the employer
        elif after_full_name and joiner == "," and _is_place_or_employer(piece):
            continue
        elif after_full_name and piece.islower() and is_capitalised(names[-1]):
            continue  # a job or a weekday in any language
        elif _is_name(piece := _SENTENCE_END.sub("", piece)):
            names.append(piece)
            after_job = False
    return names


def _is_place_or_employer(piece: str) -> bool:
    return (" " not in piece and piece.istitle()) or bool(words.EMPLOYER.search(piece))


def _turned_round(joiners: list[str], pieces: list[str]) -> list[str]:
    """The names in "Reed, Ada and Wei, Li" or "Ash, Tom, Jr."; none if any is not written so."""
    suffix = ""
    if len(pieces) == 3 and _SUFFIX.fullmatch(pieces[2]):
        suffix, joiners, pieces = f", {pieces[2]}", joiners[:2], pieces[:2]
    if len(pieces) % 2 or set(joiners[1::2]) != {","} or "," in joiners[::2]:
        return []
    pairs = list(zip(pieces[::2], pieces[1::2], strict=True))
    if not all(_is_inverted(*pair) for pair in pairs):
        return []
    return [f"{given} {family}{suffix}" for family, given in pairs]


def _is_inverted(family: str, given: str) -> bool:
    """As in "Reed, Ada B."."""
    return (
        len(_main_words(family)) == 1
        and bool(_GIVEN_NAMES.fullmatch(given))
        and not (_SUFFIX.fullmatch(given) or words.JOB.search(given) or family.isupper())
        and not (given.isupper() and "." not in given)
        and family.lower() != family
        and is_capitalised(name := f"{given} {family}")
        and _is_name(name)
    )


def _main_words(name: str) -> list[str]:
    return [word for word in name.split() if word.lower() not in words.PARTICLES]


def _is_name(text: str) -> bool:
    parts = text.lower().split()
    return (
        1 < len(text) <= _LONGEST_NAME
        and len(parts) <= _MOST_WORDS
        and any(map(str.isalpha, text))
        and not words.NOT_NAMES.issuperset(part.strip(".:") for part in parts)
        and not _NEVER_IN_NAMES.search(text)
    )
