"""A quick first test of whether a name or an address holds one of many words."""

from collections.abc import Iterable

from .reader import COMPILED

_OPENING = 4  # Only this many of a word's first letters are compared.
_LETTER_BITS = 5
_OPENING_BITS = (1 << _OPENING * _LETTER_BITS) - 1


class Sieve:
    """A filter that passes every text that holds one of the words, and stops most other texts.

    It ignores case, digits and punctuation, so "Top-Bar" passes a sieve for "topbar". A word that
    begins with a space counts only at the start of the text, or after a space.
    """

    def __init__(self, words: Iterable[str]) -> None:
        self._bits = bytearray(2**16 // 8)
        for word in words:
            code = size = 0
            for letter in word:
                if size < _OPENING and _is_letter(letter):
                    code, size = _followed_by(code, letter), size + 1
            # `passes` looks up `_OPENING` letters at a time. So a shorter word is entered once for
            # each combination of letters that could stand in front of it.
            for opening in range(code, _OPENING_BITS + 1, 1 << size * _LETTER_BITS):
                self._bits[_slot(opening) // 8] |= 1 << _slot(opening) % 8

    def passes(self, text: str) -> bool:
        if not COMPILED:
            return True  # In plain Python, the loop below costs more than it saves.
        code = 0
        for letter in text:
            if _is_letter(letter):
                code = _followed_by(code, letter)
                if self._bits[_slot(code) // 8] & 1 << _slot(code) % 8:
                    return True
        return False


def _is_letter(letter: str) -> bool:
    return letter <= " " or (letter >= "A" and letter != "_")


def _followed_by(code: int, letter: str) -> int:
    """Add a letter to `code`, which holds the last `_OPENING` letters as five bits each.

    A letter's five low bits are the same in upper and lower case.
    """
    return (code << _LETTER_BITS | (ord(letter) & 31 if letter > " " else 0)) & _OPENING_BITS


def _slot(code: int) -> int:
    return (code ^ code >> 7) & 0xFFFF
