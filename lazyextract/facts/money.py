"""Reads amounts of money from text, in the notation of any locale.

`price_in(text, page_locale(page))` gives the amount and the currency of one price.
"""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..page.page import Page, once_per_page
from ..urls import country_domain

EDGE = "\x1f"
"""Join a line's text nodes with this, so that "12<sup>99</sup>" is read as 12.99."""

# Digits are grouped in threes, except in India's lakhs. "19.–" is a price without cents.
NUMBER = re.compile(
    rf"(?<![\d.,])(?:\d{{1,3}}(?:,\d\d){{0,3}}(?:([.,'’٬]|[^\S{EDGE}])\d{{3}})(?:\1\d{{3}}){{0,3}}"
    r"|\d{1,12})(?:[.,٫]\d{1,6}|[.,:][-–—]{1,2})?(?!\d)"
)
# This matches the cents of "12<sup>99</sup>", "12<b>,99</b>" and "12€99".
_CENTS = re.compile(
    rf"(?:\s*+[.,]\s*+|(?P<euro>\s*+€{EDGE}?)|{EDGE})(?P<cents>\d\d)(?![\w%]|[.,]\d)"
)
_SYMBOLS = "$£¥€฿₡₦₩₪₫₭₮₱₲₴₵₸₹₺₼₽₾֏؋৳៛＄￥￦"
_SIGN = rf"(?:[A-Za-z]{{1,3}} ?)?[{_SYMBOLS}]|[元円원]|[^\W\d]{{1,6}}(?:\.[^\W\d]|/)?"
_SIGN_BEFORE = re.compile(rf"(?:[{_SYMBOLS}]|(?<![^\W\d])(?:{_SIGN}))\.?\s*+\Z")
_SIGN_AFTER = re.compile(rf"\s*+([元円원]|[{_SYMBOLS}](?!\d)|(?:{_SIGN})(?!\w))")
_SIGN_LIKE = re.compile(rf"[{_SYMBOLS}元円원]|[^\W\d元円원]++(?:\.[^\W\d]\b)?")
# Most prices are written as in "$12.50" or "12,50 €", which means the same in every locale.
PLAIN_PRICE = re.compile(r"(?:([$£€])\s?)?(\d{1,9}(?:[.,]\d\d)?)(?(1)|\s?([$£€]))")
_DIGIT = re.compile(r"\d")
_SIGN_REACH = 12  # A number's sign is sought in this many characters on each side of it.
# A sign in plain letters is often a word or a unit too, and so are these codes and signs. Unless it
# is in `_NEVER_WORDS`, such a sign counts only in its currency's own country.
_ALSO_WORDS = frozenset("ALL AMD BAM BOB BSD CUP CVE GEL MAD MOP PEN PHP SOS TOP р км đ".split())
_NEVER_WORDS = frozenset("kr rs rp tl lei euro euros".split())
# A sign that several currencies share most likely means one of these, unless the locale decides.
_USUAL = ("USD", "GBP", "JPY", "CNY", "RUB", "INR")


class Locale(NamedTuple):
    """What a page says about how its prices are to be read. An unknown part is empty."""

    country: str = ""
    language: str = ""
    currency: str = ""
    """The currency that the page declares. It applies unless a number's own sign contradicts it."""


class Amount(NamedTuple):
    value: Decimal
    currency: str | None
    """The ISO 4217 code."""
    sign: str
    """The currency's sign or code as written, or "" for a bare number."""
    start: int
    end: int
    """The amount, with its sign, is `text[start:end]`."""


@once_per_page
def page_locale(page: Page) -> Locale:
    """The page's locale.

    Its country comes from the domain, else from the region in a language tag, else from the
    language itself.
    """
    table = _table()
    domain = country_domain(page.address)
    tags = (page.tree.get("lang"), page.meta_content("og:locale"), page.given_lang)
    parts = [re.split("[-_]", tag[:20].lower()) for tag in tags if tag]
    countries = ["gb" if domain == "uk" else domain]
    countries += [part[-1] for part in parts if len(part) > 1]
    countries += [table["languages"].get(part[0], "") for part in parts]
    country = next((one for one in countries if one in table["countries"]), "")
    return Locale(country, parts[0][0] if parts else "")


def price_in(text: str, locale: Locale) -> Amount | None:
    """The first amount that has a currency's sign, or else the first number.

    >>> price_in("2 rooms, 1,2 Mio. €", Locale("de", "de"))[:2]
    (Decimal('1200000'), 'EUR')
    """
    found = list(amounts_in(text[:200], locale))
    return next((one for one in found if one.sign), found[0] if found else None)


def amounts_in(text: str, locale: Locale) -> Iterator[Amount]:
    """Yield every number in the text as an amount.

    An amount includes its cents, its currency, and a multiplier such as "million".
    """
    if plain := PLAIN_PRICE.fullmatch(text):
        sign, value = plain[1] or plain[3], Decimal(plain[2].replace(",", "."))
        yield Amount(value, currency_of(sign, locale), sign, 0, len(text))
        return
    position = 0
    while number := NUMBER.search(text, position):
        start, previous_end = number.start(), position
        terms, end = _terms(text, number)
        before = text[max(previous_end, start - _SIGN_REACH) : start]
        sign = _sign_before(before, locale)
        cents = None
        if terms[0][1] == 1 and (cents := _CENTS.match(text, end)):
            is_whole = _value(number[0], None, Locale()).as_tuple().exponent == 0
            cents = cents if is_whole and not (sign and cents["euro"]) else None
        position = end = cents.end() if cents else end
        following = _SIGN_AFTER.match(text[end : end + _SIGN_REACH])
        after = following[1].rstrip("/") if following else ""
        # In "5 € 7 €", the sign in front of the 7 belongs to the 5.
        if sign and not (previous_end and sign == after == before.strip()):
            start -= len(before) - before.rindex(sign)
        elif cents and cents["euro"]:
            sign = "€"
        elif following and _is_sign(after, locale):
            sign, end = after, end + following.end()
        currency = currency_of(sign, locale) if sign else locale.currency or None
        value = sum((_value(n, currency, locale, size) for n, size in terms), Decimal(0))
        value += Decimal(cents["cents"]).scaleb(-2) if cents else 0
        yield Amount(value, currency, sign, start, end)


def has_price(text: str, locale: Locale) -> bool:
    """Whether the text holds an amount with a currency's sign."""
    return may_have_price(text) and any(amount.sign for amount in amounts_in(text, locale))


def may_have_price(text: str) -> bool:
    """Whether the text has a digit and what could be a currency's sign. This is a quick test."""
    return bool(_DIGIT.search(text)) and not _signs().isdisjoint(_SIGN_LIKE.findall(text.lower()))


def possible_currencies(sign: str) -> list[str]:
    """The ISO 4217 codes that a currency's sign may stand for."""
    return list(_table()["signs"].get("".join(sign.lower().split()).strip("."), ()))


@lru_cache(maxsize=256)
def currency_of(sign: str, locale: Locale) -> str | None:
    """The code of a sign. Where several currencies share the sign, the locale decides."""
    codes = possible_currencies(sign)
    likely = (locale.currency, _table()["countries"].get(locale.country), *_USUAL)
    return next((code for code in likely if code in codes), codes[0] if len(codes) == 1 else None)


def decimals(currency: str | None) -> int:
    return int(_table()["decimals"].get(currency, 2))


def _terms(text: str, number: re.Match[str]) -> tuple[list[tuple[str, int]], int]:
    """The parts of an amount such as "3万5000", each with its multiplier, and where they end."""
    terms: list[tuple[str, int]] = []
    end = number.end()
    found: re.Match[str] | None = number
    while found:
        word = _magnitude().match(text, found.end())
        size = _table()["magnitudes"].get(word[1].lower(), 1) if word else 1
        # A plain number after a space is not part of the amount, except in Korean: "3만 500원".
        is_apart = found.start() > end and not text.startswith("원", found.end())
        if terms and (size >= terms[-1][1] or (size == 1 and is_apart)):
            break
        terms.append((found[0], size))
        end = word.end() if word else found.end()
        found = NUMBER.match(text, end + text[end : end + 1].isspace()) if word else None
    if len(terms) > 1 and terms[-1][1] == 1 and max(text[number.start() : end]) < "\u3000":
        # Outside East Asia, the last digits are decimals: "2k5" is 2.5k, and "2tr5" is 2.5tr.
        digits = terms[-1][0]
        terms[-1] = (f"0.{digits}" if digits.isdigit() else "0", terms[-2][1])
    return terms, end


def _value(number: str, currency: str | None, locale: Locale, size: int = 1) -> Decimal:
    """The value of a match of `NUMBER`, multiplied by `size`.

    >>> [str(_value(n, "GBP", Locale())) for n in ("1.299,50", "1,299", "1'299.–", "1.245")]
    ['1299.50', '1299', '1299', '1.245']
    """
    if number.isdecimal():
        return Decimal(int(number) * size)
    *groups, last = re.findall(r"\D?\d+", number)
    marks = {group[0] for group in groups[1:]}
    is_fraction = bool(groups) and last[0] in ".,٫" and last[0] not in marks
    if is_fraction and len(last) == 4 and not marks and 0 < int(groups[0]) < 1000:
        is_fraction = _is_decimal_mark(last[0], currency if size == 1 else None, locale)
    whole = re.sub(r"\D", "", "".join(groups if is_fraction else (*groups, last)))
    value = Decimal(f"{whole}.{last[1:]}" if is_fraction else whole) * size
    return Decimal(int(value)) if size > 1 and value == int(value) else value


def _is_decimal_mark(mark: str, currency: str | None, locale: Locale) -> bool:
    """Whether the mark in a number such as "1.245" starts its decimals, and not its thousands.

    Few prices have three decimals, so the country and the currency must both use this mark.
    """
    table = _table()
    if mark == "٫" or not decimals(currency):
        return mark == "٫"
    commas = table["decimal comma"]
    homes = [country in commas for country, code in table["countries"].items() if code == currency]
    currency_uses_comma = 2 * sum(homes) > len(homes)
    if decimals(currency) == 3:
        return mark == "." or currency_uses_comma or locale.country in commas
    is_local = currency is None or table["countries"].get(locale.country) == currency
    if mark == ".":
        is_known = bool(currency or locale.country)
        return is_known and locale.country not in commas and (is_local or not currency_uses_comma)
    speaks_so = locale.country in commas and table["languages"].get(locale.language) in commas
    return speaks_so and (is_local or currency_uses_comma)


def _sign_before(text: str, locale: Locale) -> str:
    """The currency's sign that the text ends with: "US $" as a whole, but only "$" of "Now $"."""
    found = _SIGN_BEFORE.search(text)
    sign = found[0].strip() if found else ""
    if sign and _is_sign(sign, locale):
        return sign
    return sign[-1] if sign and sign[-1] in _SYMBOLS else ""


def _is_sign(sign: str, locale: Locale) -> bool:
    """Whether the sign can only mean a currency in this locale, as "R" does in South Africa."""
    sign = sign.strip(".")
    if not (codes := possible_currencies(sign)):
        return False
    may_be_word = sign in _ALSO_WORDS or (sign.isascii() and sign.isalpha() and [sign] != codes)
    is_local = _table()["countries"].get(locale.country) in codes
    return not may_be_word or is_local or sign.lower() in _NEVER_WORDS


@cache
def _magnitude() -> re.Pattern[str]:
    """Matches a word such as "million" after a number, and the "de" of "millones de euros"."""
    words = sorted(_table()["magnitudes"], key=len, reverse=True)
    unspaced = "|".join(word for word in words if word >= "\u3000" or "\u0e00" < word < "\u0f00")
    spaced = "|".join(word for word in words if len(word) > 1)
    # A single letter must touch its number or the sign, since "£5 m" may be the price of a metre.
    letters = r"(?<=\d)[km]|[km](?=[€$£])"
    return re.compile(
        rf"(?i)\s{{0,2}}({unspaced}|(?:{spaced}|{letters})(?![^\W\d]|[²³]))"
        r"(?:(?<=[^\W\d]{3})\.)?(?: d[ei](?= )| d['’])?"
    )


@cache
def _signs() -> frozenset[str]:
    """The last word or symbol of each currency's sign."""
    return frozenset(_SIGN_LIKE.findall(sign)[-1] for sign in _table()["signs"])


@cache
def _table() -> dict[str, Any]:
    return dict(json.loads(Path(__file__).with_name("currencies.json").read_bytes()))
