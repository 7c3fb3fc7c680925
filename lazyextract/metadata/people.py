"""Reads the names in a byline, without its labels, job titles, dates and addresses."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..page.languages import Template, pattern, phrases
from .byline_words import BREAK, LABEL, OTHER_CREDIT, YEAR, before_details, label_end

_LONGEST_BYLINE = 2000  # characters
_LONGEST_NAME = 70
_MOST_WORDS = 7
_MOST_COMMENTER_WORDS = 5
_LONGEST_HAN_NAME = 4  # A Chinese name has at most this many characters, unless it has a dot.

_ADDRESS = re.compile(
    r"(?:https?://|www\.)\S++"
    r"|(?<![^\s(<])(?:[^\s@]*+@|/*+[a-z\d-]++\.(?:com|org|net)/|/[a-z]++/)\S++"
)
_BRACKETS = re.compile(r"\([^()]*+\)?|\[[^\[\]]*+\]|（[^（）]*+）|<[^<>]*+>?")
_BRACKETED_LABEL = re.compile(r"^【(\w{1,4})】")
_PARTS = re.compile(r"( ?¦ [|•·] ¦ ?|[¦|•»►│｜／—]| [-–~] |//| ·|· )")
_JOINER = Template(r"(?-i:( ?[,，、،/] ?(?:(?:<and>|And|AND) )?| (?:<and>|And|AND) ))")
# These ways of writing a byline would mislead the splitting, so they are rewritten first.
_REWRITES = (
    (Template(r"(?-i: <and in names> (?=[^\Wa-z][^ ,]*+ \w))"), " and "),
    # The Hebrew and Arabic "and" is a prefix, but the same letter may also begin a name.
    (Template(r"\b(\w++ \w++) [וو](?=\w++ \w)"), r"\1 and "),
    (
        Template(
            r"(?-i: in [A-Z]\w++(?: [A-Z]\w++)?+(?=(?:,|,? and)(?: [A-Z][\w.-]++){2,3}+ in ))"
        ),
        "",
    ),
    # In "Ada Reed The Ferry Post", a comma is put in front of the employer.
    (Template(r"(?-i:^((?:[A-Z][\w.'’-]++ ){2,3})(?=The [A-Z]))"), r"\1, "),
    # A month in an element of its own is joined to the day and year that follow.
    (Template(r"¦ (?=\d\d?+[ ,¦]++\d{4})"), ""),
)
_JOB = Template(r"(?:<rank> ){0,3}<job>|\b(?:head|chief) \w++")
_ORGANISATION = Template(
    r"(?:[^ ,]++ ){0,3}?<organisation> <of|particle> |[^ ,]++ <of> (?:the )?(?-i:[A-Z])"
    r"|[^ ,]++ <and> [^ ,]++ <organisation>$"
)
_SUFFIX = re.compile(r"(?:[JS]n?r|II|III|IV|Inc|Ltd|LLC)\.?", re.IGNORECASE)
_DEGREE = re.compile(r"(?:Ph\.?D|[MB]\.?Sc|Psy\.?D|Pharm\.?D|Esq|M\.?Ed|[A-Z][A-Z.-]{1,6}+)[.®™]?")
_GIVEN_NAMES = re.compile(r"[^\W\d][\w'.-]*+(?: \w\.?)*+")
_NEVER_IN_NAMES = re.compile(r"[{}<>=?!:：。%$©*→#\\]|^&")
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{4})(?<!Prof)\.(?: .*)?$")


def names_in(byline: str) -> list[str]:
    """The names in the first part of the byline that has any.

    >>> names_in("By Ada Reed, Jr. and Li Wei, Staff Writer | 5 March 2024")
    ['Ada Reed, Jr.', 'Li Wei']
    """
    return list(_names_in(byline[: _LONGEST_BYLINE + 1]))


def commenter(line: str) -> str | None:
    """The name above a comment. It may be any user name, even "admin".

    >>> commenter("xX_bob42 says:"), commenter("Guest 6381"), commenter("Reply")
    ('xX_bob42', 'Guest 6381', None)
    """
    text = _without_label(" ".join(line[: 2 * _LONGEST_NAME].split())).lstrip("@")
    text = re.split(r" ?[:：(]", _PARTS.split(text)[0], maxsplit=1)[0]
    name = before_details(text).strip(" ,")
    if name and re.fullmatch(r"\w++ \d++", text):  # The number belongs to the user name.
        name = text
    is_short = 1 < len(name) <= _LONGEST_NAME and name.count(" ") < _MOST_COMMENTER_WORDS
    is_label = name.lower() in phrases("button", "author", "authors", "by", "today", "yesterday")
    is_name = is_short and any(map(str.isalpha, name)) and not _NEVER_IN_NAMES.search(name)
    return name if is_name and not is_label else None


def looks_personal(name: str) -> bool:
    """Whether the name is written like a person's full name."""
    count = len(_main_words(name))
    is_uncased = name.lower() == name.upper()
    is_whole = is_uncased and (len(name) <= _LONGEST_HAN_NAME or not _is_han(name))
    return is_capitalised(name) and (2 <= count <= 4 or (count == 1 and is_whole))


def is_capitalised(name: str) -> bool:
    return not any(word[0].islower() for word in _main_words(name))


def is_organisation(name: str) -> bool:
    return bool(pattern("organisation").search(name.lower()))


def long_organisation(text: str) -> str | None:
    """The organisation's name that opens the text, such as "Centre for Canal Studies", or None.

    Such a name must not be cut at its "for" or "and", as a person's would be.
    """
    if (opening := _ORGANISATION.match(text)) and is_capitalised(text[: text.index(" ")]):
        name = (opening[0] + before_details(text[opening.end() :])).strip(" ,")
        return name if _is_name(name) else None
    return None


def given_name_first(name: str) -> str:
    """Turn "Gil Vega, Ana María" into "Ana María Gil Vega".

    Use this only for a source that is known to put the family name first.
    """
    family, _, given = re.sub(r", \d{4}-\d*+\.?$", "", name).partition(",")
    is_other = "," in given or _SUFFIX.fullmatch(given.strip()) or _JOB.search(given)
    return name if is_other or is_organisation(name) else f"{given} {family}"


@lru_cache(maxsize=256)  # One byline is parsed several times: when it is found, ranked and cleaned.
def _names_in(byline: str) -> list[str]:
    is_credit = bool(label_end(byline.lstrip()))
    parts = _parts(byline)
    for place, (_, part) in enumerate(parts):
        is_credit = is_credit or bool(label_end(part.lstrip()))
        part = _without_label(part)
        if OTHER_CREDIT.match(part):
            break
        if name := long_organisation(part.removeprefix("the ")):
            return [name]
        credit = before_details(part)
        if not is_credit and credit != part and _opens_dateline(credit, part):
            continue
        if names := [name for group in credit.split(";") for name in _names(group)]:
            is_list = credit.strip() == names[0] and looks_personal(names[0])
            return [*names, *_further_names(parts[place + 1 :] if is_list else [], byline)]
        if len(part.split()) > _MOST_WORDS:
            break  # This part is a sentence.
    return []


def _further_names(parts: list[tuple[str, str]], byline: str) -> Iterator[str]:
    """Yield the names after the first in a byline such as "Ada Reed | Li Wei".

    A job or a newspaper could stand in the same place, and ends the list.
    """
    is_plural = bool(parts) and byline.partition(BREAK)[0].lower().strip(" :") in phrases("authors")
    for mark, part in parts:
        name = part.strip()
        is_other = pattern("job", "rank", "organisation", "newspaper", "not a name").search
        is_listed = is_plural or mark.strip("¦ -–—~/»►")
        if not is_listed or is_other(name.lower()) or _JOINER.search(name):
            return
        if not (name == before_details(name) and looks_personal(name) and _is_name(name)):
            return
        yield name


def _parts(byline: str) -> list[tuple[str, str]]:
    """Split the byline after its label into parts, each with the separator before it.

    Addresses and text in brackets are removed.
    """
    whole = " ".join(byline[:_LONGEST_BYLINE].split())
    if len(byline) > _LONGEST_BYLINE:
        whole = whole.rpartition(",")[0] or whole  # This avoids cutting a name in half.
    text = _ADDRESS.sub(" ", _without_label(_without_reporters(whole))).strip()
    if text[:1] in "(（" and text[-1:] in ")）" and not re.search("[)）].", text):
        text = text[1:-1]  # The byline was like "ada@example.com (Ada Reed)".
    text = " ".join(_BRACKETS.sub(" ", text).split())
    for template, replacement in _REWRITES:
        text = template.sub(replacement, text)
    split = _PARTS.split(text)
    parts = list(zip(["", *split[1::2]], split[::2], strict=True))
    labelled = (place for place, (_, part) in enumerate(parts) if LABEL.match(part.lstrip()))
    return parts if len(parts) == 1 or label_end(whole) else parts[next(labelled, 0) :]


def _without_reporters(text: str) -> str:
    """Remove the word "reporter". It comes before the names in Chinese, and after in Korean."""
    if text.isascii() or len(pieces := pattern("reporter").split(text)) == 1:
        return text
    if not _is_han(pieces[1].strip(" :：¦/")[:1]):
        return ",".join(pieces).replace(", 외", ",")
    lists = (before_details(piece.strip(" :：¦/）)")).replace(BREAK, " ") for piece in pieces[1:])
    return "、".join(" ".join(lists).split())


def _without_label(text: str) -> str:
    text = _BRACKETED_LABEL.sub(r"\1：", text.lstrip(" -–—|¦•·,:"))
    return text[label_end(text) :].lstrip(" ¦:")


def _opens_dateline(words_before: str, text: str) -> bool:
    """Whether `words_before` is one word before a date, as in "Mardi 14", and so not a name."""
    word = words_before.strip(" ,،.:")
    is_word = word.istitle() or (word.lower() == word.upper() and word[:1] < "\u3000")
    return is_word and " " not in word and bool(YEAR.search(text))


def _names(text: str) -> list[str]:
    names: list[str] = []
    split = _JOINER.split(_han_list(text.strip()))
    joiners = ["", *(joiner.strip() for joiner in split[1::2])]
    pieces = [piece.strip(" :\"“”'-–—") for piece in split[::2]]
    if inverted := _turned_round(joiners, pieces):
        return inverted
    if joiners == ["", "&"] and _is_employer(pieces[0]):  # "Fen News & Views" is one name.
        return [text.strip()] if _is_name(text.strip()) else []
    jobs = [_JOB.search(piece) for piece in pieces]
    in_details = False
    for place, (joiner, piece, job) in enumerate(zip(joiners, pieces, jobs, strict=True)):
        after_full_name = bool(names) and looks_personal(names[-1])
        is_after_comma = after_full_name and joiner in (",", "/")
        has_own_job = any(jobs[place + 1 : place + 2])
        is_within_list = any(later not in (",", "/") for later in joiners[place + 1 :])
        if names and _SUFFIX.fullmatch(piece):
            names[-1] += f", {piece}"
        elif (after_full_name or in_details) and joiner in (",", "/") and _DEGREE.fullmatch(piece):
            continue  # This piece is a degree, or the initials of a news agency.
        elif job:
            name = (piece[: job.start()] or piece[job.end() :]).strip(" :")
            is_own = not names or not (in_details or joiner in (",", "&"))
            if is_own and looks_personal(name) and _is_name(name):
                names.append(name)
            in_details = True
        elif in_details and names and joiner in (",", "&", "/") and not has_own_job:
            continue  # This piece is the employer.
        elif is_after_comma and " " not in piece and piece.istitle():
            in_details = has_own_job  # This piece is a place, or the first word of a job.
        elif is_after_comma and not is_within_list and _is_employer(piece):
            continue
        elif after_full_name and (piece.islower() or (joiner == "," and not is_capitalised(piece))):
            continue  # This piece is a job or a weekday, in any language.
        elif _is_name(piece := _SENTENCE_END.sub("", piece)):
            names.append(piece)
            in_details = False
    return names


def _han_list(text: str) -> str:
    """Put commas between Chinese names, but not between the two halves of a Japanese name."""
    words = [word for word in text.split() if word not in phrases("text", "by") or word.isascii()]
    if words and all(map(_is_han, words)) and (len(words) > 2 or {*map(len, words)} == {3}):
        return "、".join(words)
    return " ".join(words)


def _is_han(text: str) -> bool:
    return bool(text) and all("\u4e00" <= character <= "\u9fff" for character in text)


def _is_employer(piece: str) -> bool:
    lower = piece.lower()
    return lower.startswith("the ") or bool(pattern("organisation", "newspaper").search(lower))


def _turned_round(joiners: list[str], pieces: list[str]) -> list[str]:
    """The names of a list that puts family names first, with their given names moved in front.

    Examples are "Reed, Ada and Wei, Li" and "Ash, Tom, Jr.". The result is empty if any name is
    written otherwise.
    """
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
    """Whether the two are one name with the family name first, as in "Reed, Ada B."."""
    return (
        len(_main_words(family)) == 1
        and bool(_GIVEN_NAMES.fullmatch(given))
        and not (_SUFFIX.fullmatch(given) or _JOB.search(given) or family.isupper())
        and not (given.isupper() and "." not in given)
        and family.lower() != family
        and is_capitalised(name := f"{given} {family}")
        and _is_name(name)
    )


def _main_words(name: str) -> list[str]:
    return [word for word in name.split() if word.lower() not in phrases("particle")]


def _is_name(text: str) -> bool:
    parts = text.lower().split()
    return (
        1 < len(text) <= _LONGEST_NAME
        and len(parts) <= _MOST_WORDS
        and any(map(str.isalpha, text))
        and not phrases("not a name", "author", "authors").issuperset(
            part.strip(".:") for part in parts
        )
        and not _NEVER_IN_NAMES.search(text)
    )
