"""The words that stand around names in a byline. Texts are matched with single spaces."""

import re


def _any(words: str) -> str:
    """A pattern for any of the words, in which `~` stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('~', ' ')})"


_WRITTEN = _any("""
    written posted published submitted created authored reported reporting words story text
    texte article post blog recipe started analysis opinion review interview column geschrieben
    verfasst veröffentlicht erstellt gepostet kolumne (?:gast)?beitrag artikel kommentar bericht
    écrit rédigé (?:propos~)?recueillis? publié posté escrito publicado scritto geschreven
    skrevet skriven
""")
_BY = _any("by von par por (?-i:door) av af przez oleh bởi بقلم מאת")
_AUTHOR = _any("""
    authors? author\\(s\\) autor(?:in|en|a|es|e|ka)? auteure?s? авторы? yazar szerző författare
    penulis συντάκτης लेखक الكاتب
""")
_TEXT = _any("text texte tekst texto testo words текст writer byline interview redaktion")
_AUTHOR_IN_CJK = _any("作者 记者 記者 撰文 著者 執筆 筆者 文 글 작성자")

LABEL = re.compile(
    rf"(?:(?:(?:eine?|an?|this post was) )?{_WRITTEN}(?: (?:and|und|&) \w++)? (?:{_BY}|da|di)\b:?"
    rf"|(?:{_BY}|(?:(?:about|über) )?(?:(?:the|den|die) )?{_AUTHOR})(?: ?:|(?= |$))"
    rf"|\w{{0,4}}记者(?= )|{_TEXT}(?: (?:and|und|&) \w++)? ?:|{_AUTHOR_IN_CJK} ?[:：/／=＝]) ?",
    re.IGNORECASE,
)
"""What may open a byline."""

LABEL_HINT = re.compile(rf"{_BY}(?![a-z])|[:：/／=＝]|记者|{_AUTHOR}")
"""Finds, quickly and in lower case, the few texts that could have a label."""

LATER_LABEL = re.compile(r"(?<![^ |])(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or|[Dd]oor|Auth?or(?:in)?:):? ")
"""What may stand between a date and the names."""

_OTHER_WORK = _any(r"""
    review(?:ed|er) edited checked verified powered designed sponsored presented illustrat\w++
    photo\w*+ fotos? images? bild translated übersetzt hosted theme sort filter trusted approved
    developed modified
""")
OTHER_CREDIT = re.compile(rf"\b{_OTHER_WORK}\b", re.IGNORECASE)
"""Says that the name which follows is not the author's."""

_MONTH = _any("""
    jan(?:uary?|vier)? feb(?:ruary?)? mar(?:ch)? märz apr(?:il)? ma[yi] jun[ei]? jul[yi]?
    aug(?:ust)? sep(?:t|tember)? o[ck]t(?:ober)? nov(?:ember)? de[cz](?:ember)?
""")
_WEEKDAY = _any("""
    (?:mon|tues|wednes|thurs|fri|satur|sun)day (?:mon|diens|donners|frei|sams|sonn)tag mittwoch
    (?:mon|tue|wed|thu|fri|sat|sun)(?=,~\\d)
""")
_EVENT = _any(r"""
    updated? published posted modified reviewed edited checked aktualisiert geändert
    veröffentlicht publiziert publié publicado actualizado atualizado aggiornato uppdaterad
    opdateret oppdatert bijgewerkt mis~à~jour обновлено опубликовано follow view~all et~al
    illustration photos? fotos? yesterday gestern (?:an?|one|two|three|four|five|six)~\w++~ago
""")
_PREPOSITION = _any(r"""
    on am in at for For für (?:le|el|em|il|den|dnia)(?=~\d) op is ist has from aus via says wrote
""")

SPLIT_DATE = re.compile(rf"\b({_MONTH}\.?) \| (?=\d\d?+[ ,|]++\d{{4}})", re.IGNORECASE)
"""A month in an element of its own, as on a calendar leaf."""

DETAILS = re.compile(
    rf"(?<![\w.-])(?:(?:(?:last|zuletzt|medically|fact)[ -])?{_EVENT}\b|{_WEEKDAY}\b|{_MONTH}\.? \d"
    r"|\d++(?!\w)(?! (?-i:[A-Z][a-z]++ [A-Z]))|\d++(?:st|nd|rd|th|min|h)\b|\d++[年년]"
    rf"|(?<= )(?-i:{_PREPOSITION})(?: |$))",
    re.IGNORECASE,
)
"""Begins what follows the names: a date, a section or an employer."""

_RANK = _any("""
    senior chief staff contributing managing deputy associate assistant executive special
    political news content freelance guest digital lead sports business science health
    transport education environment technology economics politics foreign defen[cs]e crime arts
    culture travel food music film features investigative national local community
""")
_JOB = _any(r"""
    correspondent \w{0,20}(?:korrespondent|redakteur|reporter|experte)(?:in)? editor writer
    columnist journalist(?:in|e)? contributor (?:co-?)?founder ceo cto cmo director manager
    specialist expert analyst strategist engineer developer consultant professor president
    producer photographer officer coordinator head~of vp researcher scientist designer educator
    coach marketer copywriter intern attorney dietitian advocate \w{3,20}(?:ologist|alist)
    periodista corresponsal redactora? rédact(?:eur|rice) giornalista корреспондент редактор
    обозреватель repórter jornalista verslaggever critic commentator blogger presenter librarian
    chef teacher lecturer historian nutritionist therapist (?:head|chief)~\w++ bureau~chief
""")
JOB = re.compile(rf"\b(?:{_RANK} ){{0,3}}{_JOB}s?\b", re.IGNORECASE)

ORGANISATION = re.compile(
    r"(?:\w++ )?(?:Cent(?:er|re)|Institute?|Department|Office|Ministry|Council|Society|\w+?amt"
    r"|Agency|Association|Foundation|Bureau|School|\w+?anstalt|\w+?ministerium) (?:for|of|on|für) "
)
"""Opens a name that keeps its "for" and "and"."""

EMPLOYER = re.compile(
    r"^(?:The|dpa|afp|epd|em)\b|\b(?:Press|Post|News|Times|Journal|Magazine?|Zeitung|Foundation"
    r"|University|Universität|Institute?|Network|Media|Group|GmbH)\b"
)
"""Is no co-author, if only a comma sets it off from a person's name."""

AND = r"and|AND|And|und|UND|et|og|och|oraz|ja|és|și|en|и|і|ve|dan|và|και|with|&|\+"
AND_OR_PART = "y|e|i"
"""These join two names, but also the two surnames of one."""

PARTICLES = frozenset(
    """
    al bin da das de del della den der des di die do dos du e el i ibn la le of ten ter the van
    vom von y zu zur
    """.split()
)

NOT_NAMES = frozenset(
    """
    about account admin administrator ago all alle and anonymous array article articles artikel
    author authors autor beiträge bio blog bluesky by comment comments contact date default demo
    description email facebook false folgen follow free full get guest home in instagram join
    kommentar kommentare linkedin log login me mehr member members menu min mins more n/a name
    news none null our posts print profile read register registrieren reply request share sign
    started subscribe super teilen text the today topic tweet twitter uncategorized undefined
    unknown up us user username via view webmaster website wordpress written x you your youtube
    """.split()
)
"""A text that has no other words is a button or a placeholder."""
