"""From CSS selectors to XPath."""

from functools import lru_cache
from itertools import pairwise

from lxml import etree


@lru_cache(maxsize=1024)
def xpaths(css: str) -> tuple[str, ...]:
    """One for each part of a union; `ValueError` for a bad selector."""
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
