"""The names in a byline, without its labels, job titles, dates and addresses."""

import re

LONGEST_BYLINE = 600  # characters
BREAK = " | "
"""Stands between the pieces of a byline that are separate elements."""
_LONGEST_NAME = 60  # characters
_MOST_WORDS = 6

_LABEL = r"""(?:(?:written|posted|published|submitted|created|authored|reported|words|story|text|texte|article|post|blog|recipe|started|reporting|analysis|opinion|review|geschrieben|verfasst|veröffentlicht|erstellt|gepostet|(?:ein\s)?(?:gast)?(?:beitrag|artikel|kommentar|interview|bericht)|écrit|rédigé|publié|posté|escrito|publicado|scritto|geschreven|skrevet|skriven)\s)
        (?:by|von|par|por|da|di|door|av|af)\b:?
    |(?:by|von|par|por|door|av|af|przez)(?:\s?:|(?=\s|$))
    |(?:about\s|über\s)?(?:the\s|den\s|die\s)?(?:authors?|author\(s\)|autor(?:in|en|a|es|e|ka)?|auteure?s?|автор[ы]?|yazar|szerző|författare|penulis|oleh|بقلم|כתב|מאת)(?:\s?:|(?=\s|$))
    |(?:text|texte|tekst|texto|words|текст|writer|byline)\s?:
    |(?:作者|记者|記者|撰文|著者|執筆|筆者|文|글)\s?[:：/／=]"""
LABEL = re.compile(rf"(?:{_LABEL})\s?", re.IGNORECASE | re.VERBOSE)
_LATER_LABEL = re.compile(r"(?<![^\s|])(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or|[Dd]oor|Auth?or(?:in)?:):?\s")
OTHER_CREDIT = re.compile(
    r"\b(?:review(?:ed|er)|edited|checked|verified|powered|designed|sponsored|presented|illustrat\w++"
    r"|photo\w*+|fotos?|images?|bild|translated|übersetzt|hosted|theme|sort|filter|trusted|approved|developed)\b",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?:https?://|www\.)\S++|(?<!\S)[^\s@]*+@\S++")
_BRACKETS = re.compile(r"\([^()]*+\)?|\[[^\[\]]*+\]|（[^（）]*+）")
_PARTS = re.compile(r"\s?[|•·»►│｜]\s?|\s[-–—~]\s|\s?—\s?|//")
_JOINER = re.compile(
    r"\s?[,;，、،/]\s?(?:(?:and|und|&)\s)?|\s(?:and|AND|und|UND|et|y|og|och|en|e|и|ve|dan|with|&|\+)\s|\s[وו](?=\w\w)"
)
_MONTH = r"""(?:jan(?:uary?|vier)?|feb(?:ruary?)?|mar(?:ch)?|märz|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?|aug(?:ust)?
    |sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)"""
_AFTER_NAMES = re.compile(
    rf"""(?<!\w)(?:
        (?:last\s|zuletzt\s)?(?:updated?|published|posted|modified|aktualisiert|veröffentlicht|publié|publicado)\b
        |(?:medically\s|fact.)?(?:reviewed|edited|checked)\b
        |{_MONTH}\.?\s\d|\d++(?!\w)(?![ ](?-i:[A-Z][a-z]++[ ][A-Z]))|\d++(?:st|nd|rd|th|min|h)\b
        |(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|(?:mon|diens|donners|frei|sams|sonn)tag\b|mittwoch\b
        |(?<=\s)(?-i:on|am|in|at|for|für|le(?=\s\d)|el(?=\s\d)|op|is|ist|has|from|aus|vom|via|says|wrote|On)\b
        |follow\b|view\sall|et\sal\b|기자|특파원
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_JOB = re.compile(
    r"""\b(?:(?:senior|chief|staff|contributing|managing|deputy|associate|assistant|executive|special|political|news|content|freelance|guest|digital|lead|sports|business)\s){0,3}
    (?:\w*?(?:correspondent|korrespondent(?:in)?|redakteur(?:in)?|reporter(?:in)?)|editor|writer|columnist|journalist(?:in|e)?|contributor|(?:co-?)?founder|ceo|cto|cmo|director|manager|specialist|expert|analyst|strategist|engineer|developer|consultant|professor|president|producer|photographer|officer|coordinator|head\sof|vp|researcher|scientist|designer|educator|coach|marketer|copywriter|intern|attorney|dietitian|advocate)s?\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SUFFIX = re.compile(r"(?:Jr|Sr|Jnr|II|III|IV|Inc|Ltd|LLC)\.?", re.IGNORECASE)
_DEGREE = re.compile(r"(?:Ph\.?D|[MB]\.?Sc|Psy\.?D|Pharm\.?D|Esq|M\.?Ed|[A-Z][A-Z.®™-]{1,6}+)[.®]?")
_NOT_A_NAME = frozenset(
    """about admin administrator all anonymous array author authors autor bio blog by comment comments contact
    default description email facebook false follow guest home instagram linkedin login member members menu more n/a name
    news none null posts print profile read share subscribe tweet twitter undefined unknown user username
    view website x you your us me our the and wordpress super kommentare kommentar teilen mehr uncategorized
    reply posts articles by written min ago date""".split()
)
_PARTICLES = frozenset(
    "al bin da das de del della den der des di die do dos du el ibn la le of ten ter the van vom von zu zur".split()
)


def names_in(byline: str) -> list[str]:
    """The names of the first part that has any.

    >>> names_in("By Ada Reed, Jr. and Li Wei, Staff Writer | 5 March 2024")
    ['Ada Reed, Jr.', 'Li Wei']
    """
    text = _without_label(byline[:LONGEST_BYLINE])
    text = (
        _BRACKETS.sub(" ", _ADDRESS.sub(" ", text)) if _ADDRESS.sub("", text).strip(" ()") else ""
    )
    for part in _PARTS.split(" ".join(text.split())):
        if OTHER_CREDIT.match(part):
            break
        if names := _names(_AFTER_NAMES.split(_without_label(part), maxsplit=1)[0]):
            return names
    return []


def looks_personal(name: str) -> bool:
    """Whether it is written as a person's full name is, which is asked of text without markup."""
    words = [word for word in name.split() if word.lower() not in _PARTICLES]
    if any(word[0].islower() or word[0].isdigit() for word in words):
        return False
    return 2 <= len(words) <= 4 or (len(words) == 1 and name.lower() == name.upper())


def label_end(text: str) -> int:
    """Where the names begin, after a "By" that opens the text or follows its date; else 0."""
    if label := LABEL.match(text):
        return label.end()
    later = _LATER_LABEL.search(text)
    if not later or OTHER_CREDIT.search(before := text[: later.start()]):
        return 0
    is_lead_in = not _AFTER_NAMES.split(before, maxsplit=1)[0].strip(" |") or before.endswith(
        ("| ", "• ", "· ", "– ", "- ")
    )
    is_dated = bool(re.search(r"\d\d\W{0,3}$|\d\d\s?(?:[ap]m|uhr)\W{0,3}$", before, re.I))
    return later.end() if is_lead_in or is_dated else 0


def _without_label(text: str) -> str:
    text = text.lstrip(" -–—|•·,:")
    return text[label_end(text) :]


def _names(text: str) -> list[str]:
    names: list[str] = []
    pieces = [piece.strip(" :*\"“”'-–—") for piece in _JOINER.split(text)]
    for piece in filter(None, pieces):
        if names and _SUFFIX.fullmatch(piece):
            names[-1] += f", {piece}"
        elif names and _DEGREE.fullmatch(piece) and " " in names[-1]:
            continue
        elif job := _JOB.search(piece):
            before, after = piece[: job.start()].strip(), piece[job.end() :].strip(" :")
            if not names and looks_personal(name := before or after) and _is_name(name):
                names.append(name)
        elif _is_name(piece):
            names.append(piece.removesuffix(".") if re.search(r"[^\W\d]{4}\.$", piece) else piece)
    if (
        len(names) == 2
        and "," in text
        and " " not in names[0]
        and looks_personal(turned := f"{names[1]} {names[0]}")
        and len(names[1].split()[-1].strip(".")) in (1, len(names[1]))
    ):
        return [turned]  # "Reed, Ada"
    # After a full name, a single word is a place or an agency.
    if names and " " in names[0] and "," in text:
        names = [name for name in names if " " in name or not name.isascii() or not name.istitle()]
    return names


def _is_name(text: str) -> bool:
    words = text.lower().split()
    return (
        1 < len(text) <= _LONGEST_NAME
        and len(words) <= _MOST_WORDS
        and any(map(str.isalpha, text))
        and not _NOT_A_NAME.issuperset(word.strip(".:") for word in words)
        and not re.search(r"[{}<>=?!:%$©]", text)
    )
