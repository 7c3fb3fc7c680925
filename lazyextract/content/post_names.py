"""What class names, ids and itemprops say about the parts of a discussion."""

import re
from functools import lru_cache

from ..page.blocks import Box

COMMENT, POST, SECTION, BODY, AUTHOR, DATE, META, CHROME, QUOTE = (1 << bit for bit in range(9))
BYLINE = AUTHOR | DATE | META
FRAME = BYLINE | CHROME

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
    AUTHOR: "author autor auteur username poster creator fn nick nickname name commenter benutzer",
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
_LONGEST_NAMES = 400


def box_roles(box: Box) -> int:
    return roles(box.classes) | roles(box.labels) if box.labels else roles(box.classes)


def box_names(box: Box) -> dict[str, int]:
    """Each of the box's names, as lower-case words without numbers, and that name's roles."""
    return _names(box.classes) | _names(box.labels) if box.labels else _names(box.classes)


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
    phrase = _GLUED_PREFIX.sub(r"\1 ", spelled)
    for words_apart, word in _SAID_AS_ONE.items():
        phrase = phrase.replace(words_apart, word)
    words = phrase.split()
    if not words or not _QUALIFIERS.isdisjoint(words):
        return spelled, 0
    role = BODY if words[-1] in _BODY_WORDS else AUTHOR if words[-1] == "user" else 0
    for word in words:
        role |= _PURPOSE_ROLES.get(word, 0)
    head = next((w for w in reversed(words) if w not in _BOX_WORDS and w not in _LIST_WORDS), "")
    noun = _NOUN_ROLES.get(head, 0)
    if noun & (COMMENT | SECTION) and words[-1] == "item":
        noun = COMMENT
    elif words[-1] in _LIST_WORDS:
        noun = SECTION if noun & (COMMENT | SECTION) else 0
    return spelled, role | noun
