"""The groups of tags that the HTML standard's tree building tells apart."""


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


VOID = _tags("""area base basefont bgsound br col embed frame hr img input keygen link meta param
    source track wbr""")
RAW_TEXT = _tags("iframe noembed noframes plaintext script style textarea title xmp")
HEADINGS = _tags("h1 h2 h3 h4 h5 h6")
FORMATTING = _tags("a b big code em font i nobr s small strike strong tt u")
OPTIONS = _tags("hr optgroup option script template")
"""What a `<select>` holds."""

CELLS = _tags("caption td th")
ROW_GROUPS = _tags("tbody tfoot thead")
TABLE_PARTS = CELLS | ROW_GROUPS | _tags("col colgroup tr")
TABLE_FRAME = ROW_GROUPS | _tags("colgroup table tr")
"""These hold no text of their own."""
TABLE_CHILDREN = TABLE_PARTS | _tags("script style template")
"""Browsers move anything else from there to the front of the table."""

FOREIGN = _tags("math svg")
HOLDS_HTML = _tags("annotation-xml desc foreignobject mi mn mo ms mtext")
"""Within those two."""
LEAVES_FOREIGN = HEADINGS | _tags("""b big blockquote body br center code dd div dl dt em embed head
    hr i img li listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u
    ul var td th tr""")

BLOCKS = HEADINGS | _tags("""address article aside blockquote center dd details dialog dir div dl dt
    fieldset figcaption figure footer form header hgroup hr li listing main menu nav ol p plaintext
    pre search section summary table ul xmp""")
"""These close an open `<p>`."""
SCOPE = CELLS | HOLDS_HTML | _tags("applet marquee object table template")
"""No end tag within one of these closes an element outside it."""
SPECIAL = BLOCKS | SCOPE | TABLE_PARTS | _tags("button noscript select")
"""The end tag of an inline element does not close these."""
ITEM_SCOPE = SPECIAL - _tags("address div p")
"""A list item within one of these does not close an item outside it."""
CLOSED_BY_A_SIBLING = {
    "li": _tags("li"),
    "button": _tags("button"),
    "option": _tags("option"),
    "optgroup": _tags("optgroup"),
    **dict.fromkeys(("dd", "dt"), _tags("dd dt")),
    **dict.fromkeys(("rb", "rp", "rt", "rtc"), _tags("rb rp rt")),
}
