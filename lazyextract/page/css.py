"""CSS selectors."""

from .tree import Element


def select(tree: Element, css: str) -> list[Element]:
    """The matching elements in document order; `ValueError` for a bad selector."""
    import cssselect

    translator = cssselect.HTMLTranslator()
    try:
        paths = [
            translator.selector_to_xpath(part, translate_pseudo_elements=True)
            for part in cssselect.parse(css)
        ]
    except cssselect.SelectorError as error:
        raise ValueError(f"bad selector {css!r}: {error}") from error
    # libxml2 takes quadratic time for a union, so the parts run one by one.
    matches: list[list[Element]] = [tree.xpath(path) for path in paths]
    if len(matches) == 1:
        return matches[0]
    matched = set().union(*matches)
    return [element for element in tree.iter() if element in matched]
