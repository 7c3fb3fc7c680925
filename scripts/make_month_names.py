"""Write the table of month and weekday names that the date parser reads.

The names come from the Unicode Common Locale Data Repository (CLDR, Unicode License v3),
through Babel.

    pip install babel && python scripts/make_month_names.py
"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from babel import Locale
from babel.core import get_cldr_version

from lazyextract.metadata.dates import calendars

# Where a name has several meanings and the page's language does not settle it, the first wins.
# Chinese, Japanese, Korean and Vietnamese number their months, so they give only weekdays.
LOCALES = """
    en de de_AT fr es es_PE pt it nl pl ru uk tr id ms sv da nb nn fi is cs sk sl hr bs sr sr_Latn
    bg mk be ro hu el sq et lv lt ca gl eu ga cy mt af sw fil az kk uz hy ka he ar ar_SY ar_MA
    ar_DZ fa ur hi mr ne bn gu pa ta te kn ml si th km my zh ja ko vi
"""
# Shorter abbreviations in the Latin alphabet are too often ordinary words.
SHORTEST_LATIN_MONTH = 3


def spellings(names: Mapping[str, Mapping[str, Mapping[int, str]]]) -> Iterator[tuple[str, int]]:
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in names[context][width].items():
                if not any(map(str.isdigit, name)) and (key := calendars.key(name)):
                    yield key, number


def main() -> None:
    months: dict[str, dict[str, int]] = {}
    weekdays: dict[str, dict[str, int]] = {}
    for locale in map(Locale.parse, LOCALES.split()):
        for key, number in spellings(locale.months):
            if locale.language != "zh" and (len(key) >= SHORTEST_LATIN_MONTH or not key.isascii()):
                months.setdefault(locale.language, {})[key] = number
        weekdays.setdefault(locale.language, {}).update(spellings(locale.days))
    table = {
        "source": f"Unicode CLDR {get_cldr_version()}, Unicode License v3",
        "months": months,
        "weekdays": weekdays,
    }
    text = json.dumps(table, ensure_ascii=False, separators=(",", ":")).replace("},", "},\n")
    Path(calendars.__file__).with_name("words.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
