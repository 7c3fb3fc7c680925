"""What the words in front of a date say that it is."""

import re
from functools import cache

_LABELS = {
    "modified": r"""updat|modifi|edited|revis|reviewed|last\s(?:change|post|repl|activ)|aktualis|geändert|änderung
        |bearbeitet|überarbeitet|\bstand\b|mis(?:e|es)?\sà\sjour|\bm[aà]j\b|actuali[sz]|atualiz|aggiorna
        |bijgewerkt|gewijzigd|aktualiz|uppdater|opdater|oppdater|päivitet|frissít|güncelle|diperbarui
        |cập\snhật|обновл|оновл|изменен|ενημερ|تحديث|עודכן|अपडेट|更新|修改|수정|업데이트""",
    "published": r"""publi[sckéz]|posted|\bpost\sdate|written|created|released|submitted|\basked|started
        |veröffentlich|erstellt|geschrieben|verfasst|gepostet|erschienen|eingestellt|posté|écrit
        |mis\sen\sligne|postado|escrito|pubblicat|scritto|geplaatst|dodano|julkais|udgivet|közzét
        |yayın|diterbitkan|опубл|публик|δημοσι|نشر|פורסם|प्रकाशित|公開|投稿|掲載|配信|发布|發布|發佈|发表|입력|등록|작성""",
    "date": r"\bdate\b|\bdatum\b|\bfecha\b|\bdata\b|\bдата\b|日期|时间|時間",
    "other": r"""accessed|retrieved|archived|joined|member\ssince|registered|join\sdate|\bborn\b|\bdied\b
        |expir|deadline|\buntil\b|\bvalid|\bends\b|\bsince\b|\btoday\b|deliver|abgerufen|zugriff|registriert
        |\bseit\b|\bbis\b|geboren|\bheute\b|consulté|jusqu|consultado""",
}
_BYLINE = r"(?:^|\s)(?:by|von|par|por|door|di|av|af|author|autor|autorin|auteur)\b|min(?:ute)?s?\sread|lesezeit"


def label(before: str) -> str:
    """`published`, `modified`, `date`, `other` or nothing, by the last telling word."""
    kinds = [found.lastgroup or "" for found in _pattern().finditer(before.lower())]
    # In "date updated" and "updated date" alike, "date" is the less telling word.
    return next((kind for kind in reversed(kinds) if kind != "date"), "date" if kinds else "")


def has_byline(text: str) -> bool:
    return bool(re.search(_BYLINE, text.lower()))


@cache
def _pattern() -> re.Pattern[str]:
    groups = (f"(?P<{kind}>{words})" for kind, words in _LABELS.items())
    return re.compile("|".join(groups), re.VERBOSE)
