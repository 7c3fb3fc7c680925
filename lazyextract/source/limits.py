"""Defences against markup on which libxml2 gives up or takes quadratic time."""

import re

MAX_DEPTH = 512  # as in Chrome
MAX_ATTRIBUTES = 200
MAX_STRAY_END_TAGS = 250_000
MAX_COMPARISONS = 20_000_000  # of a tag with an open element; a sound page needs two a tag

_ATTRIBUTE = rb"""[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])[^\s>]*+)|(?!\s*+=))"""
_CROWD = re.compile(rb"(?:[\s/]*+%b){1000}" % _ATTRIBUTE)
# These two are seldom needed, and so are compiled then.
_FIRST_ATTRIBUTES = rb"<[^\s/>]++(?:[\s/]*+%b){%d}" % (_ATTRIBUTE, MAX_ATTRIBUTES)
_UNCROWDED = rb"""(?isx) (?: [^<]++ | <!--(?:-?>|.*?(?:--!?>|\Z)) | <(?!/?[a-z])
    | <script (?:\s++%(attribute)b){0,20}+ \s*+> (?:[^<]++|<(?!/script))*+
    | <style (?:\s++%(attribute)b){0,20}+ \s*+> (?:[^<]++|<(?!/style))*+
    | </?[^\s/>]++ (?:[\s/]*+%(attribute)b){0,1000}+ [\s/]*+> )*+""" % {b"attribute": _ATTRIBUTE}
_OPENS_VALUE = re.compile(rb"=\s*+\Z")
_WINDOW = 32_768  # a tag that is not much longer has too few attributes to be slow
_LONGEST_CROWD = 2**19


def has_crowded_tag(data: bytes) -> bool:
    """Whether some tag has thousands of attributes."""
    return _may_have_crowded_tag(data) and not re.fullmatch(_UNCROWDED, data)


def _may_have_crowded_tag(data: bytes) -> bool:
    """Looks at one place in each window. A script can look like attributes there."""
    for end in range(_WINDOW, len(data), _WINDOW):
        if (last := data.rfind(b"<", end - _WINDOW, end)) < 0:
            continue
        # That "<" opens the tag, or else stands in one of its names or values.
        starts = [last]
        for quote in (b'"', b"'"):
            opening = data.rfind(quote, max(0, last - _WINDOW), last)
            if opening > 0 and _OPENS_VALUE.search(data, max(0, opening - 8), opening):
                starts.append(data.find(quote, last, last + _LONGEST_CROWD) + 1)
        if any(_CROWD.match(data, start, start + _LONGEST_CROWD) for start in starts):
            return True
    return False


def with_few_attributes(tag: bytes) -> bytes:
    first = re.match(_FIRST_ATTRIBUTES, tag)
    return first[0] + b">" if first else tag
