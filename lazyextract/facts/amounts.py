"""The amounts of money in lines of text, however the markup cuts them up."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from ..page import vocabulary as kind
from ..page.languages import pattern
from ..page.lines import Line
from ..page.page import Page
from ..source.tree import Element
from .money import NUMBER, amount, currency_of, is_money, sign_after, sign_before
from .offers import declared_currency

_LONGEST_LABEL = 40  # characters
_LONGEST_PART = 3  # characters of a sign or of the cents, on a line of their own
_MOST_NODES = 4  # that are read on each side of a number
_MOST_NUMBERS = 10  # in one text node; more make a sentence or a table
_EDGE = "\x1f"  # stands between text nodes; `re` takes it for a space
# "12<sup>99</sup>", "12<b>,99</b>" and "12€99", but not the next amount in "£12 £15".
_CENTS = re.compile(
    rf"(?:\s*+[.,]\s*+|(?P<sign>\s*+€{_EDGE}?)|{_EDGE})(?P<cents>\d\d)(?![\w%]|[.,]\d)"
)
_LAST_NUMBER = re.compile(r"[\d%](?! ?[x×])(?=\D*+\Z)")


class Amount(NamedTuple):
    value: Decimal
    sign: str
    element: Element
    line: int
    before: str
    """In lower case, back to the previous number: what the amount is called."""
    after: str


class _Node(NamedTuple):
    text: str
    element: Element
    line: int


def amounts_in(page: Page, lines: list[Line]) -> Iterator[Amount]:
    """Each number that has a currency's sign, or stands alone and is named a price or ends ":-"."""
    nodes = [_Node(text.strip(), e, at) for at, line in enumerate(lines) for text, e in line.pieces]
    cents_at, last = -1, None
    for index, (text, element, line) in enumerate(nodes):
        for number in islice(NUMBER.finditer(text), _MOST_NUMBERS):
            if index <= cents_at and not any(map(str.isalnum, text[: number.start()])):
                continue
            earlier = _beside(lines, line, nodes[max(index - _MOST_NODES, 0) : index][::-1])
            later = _beside(lines, line, nodes[index + 1 : index + 1 + _MOST_NODES])
            before = " ".join([*earlier[::-1], text[: number.start()]])[-_LONGEST_LABEL:]
            after = _EDGE.join([text[number.end() :], *later])[:_LONGEST_LABEL]
            sign = sign_before(before)
            currency = currency_of(page, sign or sign_after(after)) or declared_currency(page)
            value = amount(number[0], currency)
            cents = _CENTS.match(after) if value.as_tuple().exponent == 0 else None
            if cents and not (sign and cents["sign"]):
                value += Decimal(cents["cents"]).scaleb(-2)
                after = (cents["sign"] or "") + after[cents.end() :]
                cents_at = index + cents[0].count(_EDGE)
            if sign and is_money(page, sign) and not _is_taken(before, sign, after):
                before = before.rpartition(sign)[0]
            elif sign := sign_after(after):
                after = after.partition(sign)[2]
            if value and ((sign and is_money(page, sign)) or _is_bare_price(element, text, after)):
                label = _LAST_NUMBER.split(before.lower())[-1].strip()
                # No fee exceeds its price: in "£5 ex VAT £6", the words are about the first.
                if (
                    last
                    and last.line == line
                    and last.value < value
                    and pattern("per").match(label)
                ):
                    label = ""
                last = Amount(value, sign, element, line, label, " ".join(after.lower().split()))
                yield last


def _beside(lines: list[Line], own: int, nodes: list[_Node]) -> list[str]:
    """The texts that go with a number: its line, a label above it, and parts set apart."""
    found = []
    for text, _, line in nodes:
        whole = lines[line].text
        is_part = len(whole) <= _LONGEST_PART and not any(map(str.isalpha, lines[own].text))
        is_label = line == own - 1 and whole.endswith((":", "："))
        if line != own and not is_label and not (is_part and not _is_priced(whole)):
            break
        found.append(text[-_LONGEST_LABEL:] if line < own else text[: 10 * _LONGEST_LABEL])
    return found


def _is_priced(text: str) -> bool:
    """Whether a short line is an amount by itself, as "£60" is."""
    return text[-1].isdigit() and bool(sign_after(text))


def _is_taken(before: str, sign: str, after: str) -> bool:
    """In "5 € 7 €", the sign in front of the 7 belongs to the 5."""
    return before.rpartition(sign)[0].rstrip()[-1:].isdigit() and sign_after(after) == sign


def _is_bare_price(element: Element, text: str, after: str) -> bool:
    if not NUMBER.fullmatch(text := text.strip(" *")) or after.lstrip().startswith("%"):
        return False
    around = (element, *islice(element.iterancestors(), 1))
    return not text[-1].isdigit() or any(kind.meaning_of(e) & kind.PRICE for e in around)
