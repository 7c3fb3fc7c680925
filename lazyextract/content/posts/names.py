"""What class names, ids, itemprops and short lines say about the parts of a discussion."""

import re
from functools import lru_cache
from itertools import islice

from ...page.blocks import Box, TextBlock
from ...page.roles import BOX, TAG_ROLES

COMMENT, POST, SECTION, BODY, AUTHOR, DATE, META, CHROME, QUOTE = (1 << bit for bit in range(9))
PERSON = 1 << 9  # an author for certain, where a mere "name" could be that of anything
BYLINE = AUTHOR | DATE | META
FRAME = BYLINE | CHROME
_WRITER = AUTHOR | PERSON

# Every name with one of the first three roles contains one of these stems.
COMMENT_STEMS = ("comment", "komment", "coment", "koment", "reactie", "leserbrief")
POST_STEMS = ("post", "message", "msg", "reply", "answer", "question", "topic")

# What a box is: the last word of its name, or the one before words that mean only "a box".
_NOUNS = {
    COMMENT: """comment commentaire commento comentario komentar komentarz kommentar reactie
        leserbrief""",
    POST: "post postbit message msg reply answer question topic",
    SECTION: """comments commentaires commenti comentarios komentarze kommentare kommentarer
        reacties""",
}
_BODY_WORDS = frozenset("body content text texte message msg prose markdown md cooked".split())
_BOX_WORDS = _BODY_WORDS - {"message", "msg"} | frozenset(
    """item entry card wrap wrapper container box block node row single holder main inner id
    legacy""".split()
)
_LIST_WORDS = frozenset("list area section thread".split())
# What a box is for: any word of its name.
_PURPOSES = {
    AUTHOR: "creator fn name",
    _WRITER: "author autor auteur username poster nick nickname commenter benutzer",
    DATE: "date datum time timestamp posted created published",
    META: """meta metadata byline tagline submitted attribution vcard profile userinfo userdetails
        usercard""",
    CHROME: """action actions ad ads attachments avatar badge badges btn button buttons controls
        count dropdown edited foot footer head header heading lastedit like likes links menu
        notice options pagination permalink rating reactions report respond share sig signature
        stats tags thanks title toolbar tools vote voters votes voting""",
    QUOTE: "quote quotebox quoted",
}
# These make a name describe the state or the subject of a box, and not what it is.
_QUALIFIERS = frozenset(
    """add by category format has is last latest leave new no not partage popular recent related
    select tag tone top type with without write""".split()
)
_NOUN_ROLES = {word: role for role, words in _NOUNS.items() for word in words.split()}
_PURPOSE_ROLES = {word: role for role, words in _PURPOSES.items() for word in words.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_GLUED_PREFIX = re.compile(r"\b(comment|post|message|msg|reply)(?=[a-z]{4}|msg|box|row)(?!aire)")
_SAID_AS_ONE = {
    "user info": "userinfo",
    "user details": "userdetails",
    "user card": "usercard",
    "last edit": "lastedit",
    "bb wrapper": "body",
    "comment reply": "comment button",
}
_NAME_TAGS = ("h3", "h4", "h5", "h6", "dt")
_LONGEST_NAMES = 400

LONGEST_BYLINE = 120  # characters
_LONGEST_NAME = 40  # characters
_FEW_WORDS = 4  # a name has no more
_MOST_BYLINE_WORDS = 12  # a longer sentence only mentions a date
_SENTENCE_ENDS = (".", "!", "?", "…", "。")
_MOST_INLINE = 3  # elements looked at in a line: an avatar, a name and a date
_TAG_PURPOSES = {"cite": AUTHOR, "time": DATE}
_WHEN = re.compile(
    r"\d(?::\d\d|[./-]\d\d?[./-]\d\d|年|[\w.,]*+ (?:\w++\.? ){0,3}(?:19|20)\d\d\b|\s?\w++ ago\b)"
    r"|(?:[Vv]or|[Hh]ace|[Ii]l y a) \d"
)
_BARE_DATE = re.compile(
    r"\d\d? ?(?:[hdwy]|mo|min)|yesterday|today"
    r"|(?:\d\d? |(?=.*\d))(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]*+(?: \d\d?)?",
    re.IGNORECASE,
)
_WROTE = re.compile(r"(?:\S++ ){1,4}(?:wrote|says|said|schrieb|sagt|a écrit)\b(?: ?:?$|.*\d)")
_NAME_END = re.compile(r": |\n| [–—-] ")
_PROFILE = re.compile(r"[/?&](?:u|users?|members?|profiles?)(?:\b|list)")


def box_roles(box: Box) -> int:
    return roles(box.classes) | roles(box.labels) if box.labels else roles(box.classes)


def box_names(box: Box) -> dict[str, int]:
    """Each of the box's names, as lower-case words without numbers, and that name's roles."""
    return _names(box.classes) | _names(box.labels) if box.labels else _names(box.classes)


def line_roles(block: TextBlock) -> int:
    """What a short line tells, by its names, its tags and its words."""
    text = block.text
    if len(text) > LONGEST_BYLINE:
        return 0
    role = _inline_roles(block) | (DATE if _WHEN.search(text) or _BARE_DATE.fullmatch(text) else 0)
    if text.endswith(_SENTENCE_ENDS):
        if text.count(" ") >= (_MOST_BYLINE_WORDS if role & DATE else _FEW_WORDS):
            role = 0
    elif _WROTE.match(text):
        role |= _WRITER
    return role | box_roles(block.box)


def is_name(block: TextBlock) -> bool:
    """Whether the block is a few words and no sentence."""
    text = block.text
    is_short = len(text) <= _LONGEST_NAME and text.count(" ") < _FEW_WORDS
    return (
        is_short and not text.endswith(("!", "?")) and not (text[-1] == "." and text[-2:].islower())
    )


def is_set_off_name(block: TextBlock) -> bool:
    """Whether the block is a name in a small heading or in bold."""
    is_set_off = block.box.tag in _NAME_TAGS or block.inline_tag in ("b", "strong")
    return is_set_off and is_name(block)


def opens_with_name(block: TextBlock) -> bool:
    """Whether the writer's name and the message share this block."""
    if _inline_roles(block) & AUTHOR:
        return True
    name, *message = _NAME_END.split(block.text[:_LONGEST_NAME], maxsplit=1)
    return bool(block.inline_tag and message) and name.count(" ") < _FEW_WORDS


def _inline_roles(block: TextBlock) -> int:
    """Those of the inline element that the block opens with, and of a `<time>` near it."""
    role = roles(block.inline_classes) | _TAG_PURPOSES.get(block.inline_tag, 0)
    is_opening = bool(block.inline_tag)
    after = block.after
    following = after if after is block.box.element else after.itersiblings()
    for element in islice(following, _MOST_INLINE):
        if TAG_ROLES.get(str(element.tag)) == BOX:
            break
        if element.tag == "time":
            role |= DATE
        elif is_opening and isinstance(element.tag, str) and (element.text or len(element)):
            is_opening = False
            role |= roles(element.get("class", "")) | roles(element.get("itemprop", ""))
            role |= _WRITER if _PROFILE.search(element.get("href", "")[:200]) else 0
    return role


@lru_cache(maxsize=4096)
def roles(names: str) -> int:
    """The roles of all the names in a class attribute, as bits."""
    found = 0
    for role in _names(names).values():
        found |= role
    return found


@lru_cache(maxsize=4096)
def _names(names: str) -> dict[str, int]:
    return dict(_read(name.rstrip("0123456789")) for name in names[:_LONGEST_NAMES].split())


@lru_cache(maxsize=8192)
def _read(name: str) -> tuple[str, int]:
    spelled = " ".join(_WORD.findall(name)).lower()
    phrase = _GLUED_PREFIX.sub(lambda glued: f"{glued[1]} ", spelled)
    for words_apart, word in _SAID_AS_ONE.items() if " " in phrase else ():
        phrase = phrase.replace(words_apart, word)
    words = phrase.split()
    if not words or not _QUALIFIERS.isdisjoint(words):
        return spelled, 0
    role = BODY if words[-1] in _BODY_WORDS else _WRITER if words[-1] == "user" else 0
    for word in words:
        role |= _PURPOSE_ROLES.get(word, 0)
    head = next((w for w in reversed(words) if w not in _BOX_WORDS and w not in _LIST_WORDS), "")
    noun = _NOUN_ROLES.get(head, 0)
    if noun & (COMMENT | SECTION) and words[-1] == "item":
        noun = COMMENT
    elif words[-1] in _LIST_WORDS:
        noun = SECTION if noun & (COMMENT | SECTION) else 0
    return spelled, role | noun
