"""Amounts and currencies, in the notation of any locale."""

import json
import re
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from ..page.page import Page, once_per_page
from ..urls import host_of

# Thousands come in threes, but for India's lakhs. "19.–" is a price without cents.
NUMBER = re.compile(
    r"(?<![\d.,])(?:\d{1,3}(?:,\d\d){0,3}(?:([.,'’٬\s])\d{3})(?:\1\d{3}){0,3}|\d{1,12})"
    r"(?:[.,٫]\d{1,6}|[.,:][-–—]{1,2})?(?!\d)"
)
_SYMBOLS = "$£¥€฿₡₦₩₪₫₭₮₱₲₴₵₸₹₺₼₽₾֏؋৳៛＄￥￦"
_SIGN = rf"(?:[A-Za-z]{{1,3}} ?)?[{_SYMBOLS}]|[元円원]|[^\W\d]{{1,6}}(?:\.[^\W\d]|/)?"
_SIGN_BEFORE = re.compile(rf"(?:[{_SYMBOLS}]|(?<![^\W\d])(?:{_SIGN}))\.?\s*+\Z")
_SIGN_AFTER = re.compile(rf"\s*+([{_SYMBOLS}元円원]|(?:{_SIGN})(?![^\W\d]))")
_SIGN_REACH = 12  # characters
# Most signs in plain letters are also words or units, as are these codes.
_WORDS = frozenset("ALL AMD BAM BOB BSD CUP CVE GEL MAD MOP PEN PHP SOS TOP р км đ".split())
_NO_WORDS = frozenset("kr rs rp tl lei euro euros".split())
_USUAL = ("USD", "GBP", "JPY", "CNY", "RUB", "INR")  # for a sign that is not the country's own


def amount(number: str, currency: str | None = None) -> Decimal:
    """The value of a match of `NUMBER`. Three digits are thousands, but for fils and the like.

    >>> [str(amount(number)) for number in ("1.299,50", "1,299", "1'299.–", "0.125")]
    ['1299.50', '1299', '1299', '0.125']
    """
    *groups, last = re.findall(r"\D?\d+", number)
    marks = {group[0] for group in groups[1:]}
    is_fraction = bool(groups) and last[0] in ".,٫" and last[0] not in marks
    if is_fraction and len(last) == 4 and not marks and 0 < int(groups[0]) < 1000:
        is_fraction = decimals(currency) == 3
    whole = re.sub(r"\D", "", "".join(groups if is_fraction else (*groups, last)))
    return Decimal(f"{whole}.{last[1:]}" if is_fraction else whole)


def decimals(currency: str | None) -> int:
    return int(_table()["decimals"].get(currency, 2))


def sign_before(text: str) -> str:
    """The sign or code of a currency that the text ends with, such as "US $"."""
    found = _SIGN_BEFORE.search(text[-_SIGN_REACH:])
    sign = found[0].strip() if found else ""
    return next((one for one in (sign, sign[-1:].strip(".")) if _is_sign(one, sign)), "")


def sign_after(text: str) -> str:
    found = _SIGN_AFTER.match(text[:_SIGN_REACH])
    return found[1].rstrip("/") if found and meanings(found[1].rstrip("/")) else ""


def sign_in(price: str) -> str:
    """The sign at the first amount in a text."""
    found = NUMBER.search(price[:200])
    return sign_before(price[: found.start()]) or sign_after(price[found.end() :]) if found else ""


def meanings(sign: str) -> list[str]:
    """The ISO 4217 codes that a sign may stand for."""
    return list(_table()["signs"].get("".join(sign.lower().split()).strip("."), ()))


def is_money(page: Page, sign: str) -> bool:
    """Whether a sign can only mean a currency on this page, as "R" does in South Africa."""
    sign = sign.strip(".")
    is_plain_word = sign in _WORDS or (sign.isascii() and sign.isalpha())
    is_code = [sign] == meanings(sign) and sign not in _WORDS
    is_local = _local_currency(page) in meanings(sign)
    return not is_plain_word or is_code or is_local or sign.lower() in _NO_WORDS


def currency_of(page: Page, sign: str) -> str | None:
    """A sign that several currencies share is read by the page's country."""
    codes = meanings(sign)
    likely = (code for code in (_local_currency(page), *_USUAL) if code in codes)
    return next(likely, codes[0] if len(codes) == 1 else None)


def _is_sign(part: str, whole: str) -> bool:
    """In "Now $5" the sign is the symbol alone."""
    return bool(meanings(part)) and (part == whole or part in _SYMBOLS)


@once_per_page
def _local_currency(page: Page) -> str | None:
    """By the country in the page's domain, else in its locale, else where its language is from."""
    table = _table()
    domain = (host_of(page.address) or "").rpartition(".")[2]
    domain = {"uk": "gb", "io": "", "co": "", "tv": "", "me": "", "ai": ""}.get(domain, domain)
    locales = (page.tree.get("lang"), page.meta_content("og:locale"), page.given_lang)
    parts = [re.split("[-_]", locale[:20].lower()) for locale in locales if locale]
    countries = [domain, *(part[-1] for part in parts if len(part) > 1)]
    countries += [table["languages"].get(part[0]) for part in parts]
    return next(filter(None, map(table["countries"].get, countries)), None)


@cache
def _table() -> dict[str, dict[str | None, Any]]:
    return dict(json.loads(Path(__file__).with_name("currencies.json").read_bytes()))
