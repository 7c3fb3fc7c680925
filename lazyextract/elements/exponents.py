"""Tells an exponent from other uses of `<sup>`: a footnote's mark, an ordinal, a price's cents."""

import re

from ..source.nodes import Nodes

_EXPONENT = re.compile(r"(?P<sign>[-−–+])?(?:\d{1,4}(?:[.,/]\d{1,3})?|\d?[kntx](?: ?[-−–+] ?\d)?)")
# A longer number is more likely a year, and one after a currency's sign is a price.
_NUMBER = re.compile(r"(?<![\w$€£¥₹.,:/])(?<![$€£¥₹] )(?:\d[.,]\d{1,3}|\d{1,3}|\d ?[x×·] ?10)\Z")
_SYMBOL = re.compile(r"(?:(?<![^\W\d])(?<!['’])(?:[a-zA-Zα-ω]|[cdkmµμ]m|ft|yd|mc)|[-+−] ?\w\))\Z")
_UNIT = re.compile(r"(?<![^\W\d])[a-zA-Z]{1,3}\Z")
_CURRENCY = re.compile(r"\s?[$€£¥₹]")
_REACH = 12  # characters before the `<sup>`


def is_exponent(nodes: Nodes, sup: int, before: str) -> bool:
    """Whether a `<sup>` raises the end of the text `before` it to a power."""
    before = before[-_REACH:]
    if nodes.ends[sup] > sup + 3 or nodes.first(("a",), sup) >= 0 or nodes.get(sup, "class"):
        return False
    exponent = _EXPONENT.fullmatch("".join(nodes.texts(sup)).strip())
    if not exponent or nodes.tags[nodes.parents[sup]] == "a" or _CURRENCY.match(nodes.tail(sup)):
        return False
    has_base = _NUMBER.search(before) or _SYMBOL.search(before)
    return bool(has_base or (exponent["sign"] and _UNIT.search(before)))
