"""Puts the names of features, which are the keys of the weights, into plain words for `explain`."""

import re

# These are the plain names of the kinds of block that measures.py counts.
_BLOCKS = {
    "prices": "lines with a price",
    "dates": "lines with a year",
    "links": "lines of links",
    "cut summaries": "texts that end in “…”",
}
# The first pattern that matches a feature's whole name gives its wording.
_WORDINGS = {
    r"address: (.*\.)": "its host starts with “{0}”",
    "address: /(.*)": "“{0}” in the last part of its address",
    "address: (.*)": "“{0}” in its address",
    "type: og:none": "it has no og:type",
    "type: og:(.*)": "its og:type is “{0}”",
    "type: many (.*)": "it declares several {0} items",
    "type: (.*)": "it declares the type {0}",
    "meta: (.*)": "“{0}” in a <meta> or <link> tag",
    "(title|description): (.*)": "“{1}” in its {0}",
    "name: (.*)": "a tag, class or id “{0}”",
    "name (around|near) headline: (.*)": "a tag, class or id “{1}” {0} the headline",
    "line near headline: (.*)": "“{0}” in a short line near the headline",
    "line: (.*)": "“{0}” in a short line",
    "paragraph: (.*)": "“{0}” in a paragraph",
    "addresses: .*": "its address is known",
    "threads: .*": "its posts form a thread",
    "comments sections: .*": "it has a section for comments",
    "parts of the path: (.*)": "{0} parts in its address's path",
    "digits in the path: (.*)": "{0} digits in its address's path",
    "words that end the path: (.*)": "{0} words in the last part of its address",
    "headline length: (.*)": "a headline of {0} bytes",
    "blocks from headline to (.*): (.*)": "no {0} for {1} blocks after the headline",
    "distinct blocks: (.*)": "{0} of its blocks differ from each other",
    "paragraphs a box: (.*)": "{0} paragraphs per container",
    "boxes with prose: (.*)": "{0} containers with prose",
    "bytes of prose in one box: (.*)": "{0} bytes of prose in one container",
    "share of prose in one box: (.*)": "{0} of its prose is in one container",
    "cards: (.*)": "a list of {0} similar items",
    "card length: (.*)": "listed items of {0} characters",
    "cards with (.*): (.*)": "{1} of the listed items have {0}",
    "share of text in cards: (.*)": "{0} of its text is in listed items",
    "bytes of prose before cards: (.*)": "{0} bytes of prose before any listed items",
    "share of (.*): (.*)": "{1} of its blocks are {0}",
    "(.*) below the headline: (.*)": "{1} {0} just below the headline",
    "(.*): (.*)": "{1} {0}",
}


def in_plain_words(feature: str) -> str:
    """Say what a page that has this feature shows.

    >>> in_plain_words("type: og:product"), in_plain_words("share of prices: 10% or more")
    ('its og:type is “product”', '10% or more of its blocks are lines with a price')
    """
    name = feature.removeprefix("head ")
    for pattern, wording in _WORDINGS.items():
        if found := re.fullmatch(pattern, name):
            is_measure = name.endswith(" or more")  # Otherwise the parts are the page's own words.
            return wording.format(*(_BLOCKS.get(p, p) if is_measure else p for p in found.groups()))
    return name
