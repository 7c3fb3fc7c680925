"""What the words in front of a date say that it is."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from ..regions import OTHER_SECTION

# Patterns for lower-case text, with white space between them. Most are the stems of words.
_LABELS = {
    "modified": r"""updat modifi edited revis(?:ed|ion) reviewed last.(?:change|post|repl|activ)
        aktuali[sz] geändert änderung (?:be|über)arbeitet \bstand\b mise?.à.jour \bm[aà]j\b
        ac?tuali[sz] aggiorna bijgewerkt gewijzigd uppdater opp?dater päivitet frissít güncelle
        diperbarui cập.nhật обновл оновл изменен ενημερ تحديث עודכן अपडेट 更新 修改 수정 업데이트""",
    "published": r"""publi(?:sh|ca[dtc]|[kéz]|cer|ser) posted \bpost.date written created released
        submitted \basked started veröffentlich erstellt geschrieben verfasst gepostet erschienen
        eingestellt posté écrit mis.en.ligne postado escrito pubblicat scritto geplaatst dodano
        julkais udgivet közzét yayın diterbitkan опубл публик δημοσι نشر פורסם प्रकाशित 公開 投稿
        掲載 配信 发布 發布 發佈 发表 입력 등록 작성""",
    "date": r"\b(?:date|datum|fecha|data|дата)\b 日期 时间 時間",
    "other": r"""accessed retrieved archived joined registered join.date expir deadline deliver
        \b(?:born|died|until|valid|ends|since|today|seit|bis|heute)\b
        version current.time is.currently abgerufen zugriff registriert geboren
        consulté jusqu consultado""",
}
_BYLINE = re.compile(
    r"(?:^|\s)(?:by|von|par|por|door|di|av|af|author|autor|autorin|auteur)\b"
    r"|min\w{0,4} read|lesezeit"
)
_THIS_PAGE = re.compile(
    r"\b(?:this|originally|entry|article|page|post"
    r"|dieser?|beitrag|artikel|cet|cette|est[ae]|questo)\b"
)
_OTHER_SECTION = re.compile(rf"\n{OTHER_SECTION}\n", re.VERBOSE | re.IGNORECASE)


def other_sections(text: str, start: int) -> Iterator[int]:
    """Where the lines begin that could head the comments or a list of other stories."""
    return (found.start() + 1 for found in _OTHER_SECTION.finditer(text, start))


@lru_cache(maxsize=1024)
def label(before: str) -> str:
    """`published`, `modified`, `date`, `other` or nothing, by the last telling word."""
    kinds = [found.lastgroup or "" for found in _pattern().finditer(before.lower())]
    # In "date updated" and "updated date" alike, "date" is the less telling word.
    return next((kind for kind in reversed(kinds) if kind != "date"), "date" if kinds else "")


def has_byline(text: str) -> bool:
    return bool(_BYLINE.search(text.lower()))


def speaks_of_this_page(text: str) -> bool:
    """As "This entry was posted on" does, and "The novel was published on" does not."""
    return bool(_THIS_PAGE.search(text.lower()))


@cache
def _pattern() -> re.Pattern[str]:
    groups = (f"(?P<{kind}>{'|'.join(words.split())})" for kind, words in _LABELS.items())
    return re.compile("|".join(groups))
