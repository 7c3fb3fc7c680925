"""Write the table of currencies that prices are read with.

It comes from the Unicode Common Locale Data Repository (CLDR, Unicode License v3), through Babel.

    pip install babel && python scripts/make_currencies.py
"""

import json
from collections import defaultdict
from pathlib import Path

from babel import Locale, localedata, numbers
from babel.core import get_global

TABLE = Path(__file__).resolve().parents[1] / "lazyextract" / "facts" / "currencies.json"
# What shops write, besides the official signs.
INFORMAL = """
    AED dhs د.إ; AUD au$; BGN лв лева; BYN руб р б.р; CAD c$ cdn$ can$; CHF fr sfr; CNY 元 ¥ ￥ rmb;
    CZK kc; DKK dkr; EGP جنيه le; EUR euro euros eura евро; HKD 元; ILS ש"ח ש״ח; INR rs रु;
    IRR ریال; JPY 円 ￥; KRW 원 ￦; KZT тг; MAD dh dhs; NOK nkr; PHP p; PLN zl; RON lei;
    RSD din дин; RUB руб р рублей рубля; SAR sr ريال ر.س; SEK skr; SGD s$; THB บาท; TRY tl;
    TWD 元 nt; UAH грн; USD us$ u$s ＄; VND đ vnđ đồng
"""


def countries() -> dict[str, str]:
    in_use = {code: numbers.get_territory_currencies(code) for code in Locale("en").territories}
    return {code.lower(): found[0] for code, found in in_use.items() if found}


def languages() -> dict[str, str]:
    """The country in which a language is most at home."""
    likely = get_global("likely_subtags")
    return {code: full.split("_")[-1].lower() for code, full in likely.items() if len(code) == 2}


def key(sign: str) -> str:
    return "".join(sign.lower().split()).strip(".\u200b\u200e\u200f")


def signs() -> dict[str, list[str]]:
    """The currencies that each sign may stand for."""
    by_country, found = countries(), defaultdict(set)
    for locale in map(Locale.parse, localedata.locale_identifiers()):
        if code := by_country.get((locale.territory or "").lower()):
            found[code.lower()].add(code)
            for seen_from in (locale, "en"):
                found[key(numbers.get_currency_symbol(code, seen_from))].add(code)
    for code, *written in map(str.split, INFORMAL.split(";")):
        for sign in written:
            found[sign].add(code)
    return {sign: sorted(codes) for sign, codes in found.items() if sign}


if __name__ == "__main__":
    codes = set(countries().values())
    table = {
        "countries": countries(),
        "languages": languages(),
        "signs": signs(),
        "decimals": {c: n for c in codes if (n := numbers.get_currency_precision(c)) != 2},
    }
    lines = (
        f'"{name}": {json.dumps(part, ensure_ascii=False, sort_keys=True)}'
        for name, part in table.items()
    )
    TABLE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
