"""CSS selectors."""

from functools import lru_cache
from itertools import pairwise

from lxml import etree

from .tree import Element


def select(tree: Element, css: str) -> list[Element]:
    """The matching elements in document order; `ValueError` for a bad selector."""
    # libxml2 takes quadratic time for a union, so the parts run one by one.
    matches: list[list[Element]] = [tree.xpath(path) for path in _paths(css)]
    if len(matches) == 1:
        return matches[0]
    matched = set().union(*matches)
    return [element for element in tree.iter() if element in matched]


def check(css: str) -> None:
    """Raise `ValueError` for a bad selector."""
    _paths(css)


@lru_cache(maxsize=1024)
def _paths(css: str) -> tuple[str, ...]:
    import cssselect

    translator = cssselect.HTMLTranslator()
    try:
        paths = tuple(
            translator.selector_to_xpath(part, translate_pseudo_elements=True)
            for part in cssselect.parse(css)
        )
        if _has_namespace(css):
            raise ValueError("HTML has no namespaces")
        for path in paths:
            etree.Element("html").xpath(path)  # cssselect lets some faults through to libxml2
    except (cssselect.SelectorError, etree.XPathError, ValueError, RecursionError) as error:
        raise ValueError(f"bad selector {css!r}: {error}") from error
    return paths


def _has_namespace(css: str) -> bool:
    """libxml2 would complain of one only on a page that has the elements around it."""
    from cssselect.parser import tokenize

    return any(
        token == ("DELIM", "|") and following != ("DELIM", "=")
        for token, following in pairwise(tokenize(css))
    )
