"""Blocks that speak of the page and not of its subject: labels, banners and script warnings."""

from ..page.blocks import Box, Layout

LONGEST_LABEL = 40  # characters
BANNER_BLOCKS = 25  # a box with more is not just a banner

_LABELS = frozenset(
    label.strip()
    for label in """ad, ads, advert, advertisement, advertisements, advertentie, annons, annonse,
    anzeige, article continues below, continue reading below, publicidad, publicidade, publicité,
    pubblicità, reklam, reklama, sponsored, story continues below, werbung, реклама, 广告, 広告,
    광고, code: select all, copy code, copy to clipboard, copied!""".split(",")
)
_NEVER_LABELS = frozenset(("h1", "h2", "h3", "li", "pre", "td", "th"))
_CONSENT_BUTTONS = (
    *("accept", "agree", "allow", "got it", "i accept", "i agree", "ok", "reject"),
    *(
        "accett",
        "aceit",
        "acept",
        "akzept",
        "alle akzept",
        "alle cookies",
        "tout accept",
        "zustimm",
    ),
)


def notices(layout: Layout, headline: int | None) -> dict[int, str]:
    """By block index: what kind of notice it is."""
    found: dict[int, str] = {}
    for index, block in enumerate(layout.blocks):
        if len(block.text) > LONGEST_LABEL or block.box.tag in _NEVER_LABELS:
            continue
        text = block.text.lower()
        is_copy_button = block.inline_tag == "button" and text in ("copy", "copied")
        if is_copy_button or text.strip("-– ") in _LABELS:
            found[index] = "label"
        elif block.link_length and text.startswith(_CONSENT_BUTTONS):
            found |= dict.fromkeys(_banner(layout, block.box, headline), "consent banner")
    return found | _for_readers_without_scripts(layout)


def _banner(layout: Layout, box: Box, headline: int | None) -> range:
    """The smallest box around a button that speaks of cookies, unless it has the headline."""
    while box.parent and box.end - box.start <= BANNER_BLOCKS and box.tag not in ("body", "html"):
        within = range(box.start, box.end)
        if headline in within:
            break
        texts = (block.text for block in layout.blocks[box.start : box.end])
        if any(len(text) > LONGEST_LABEL and "cookies" in text.lower() for text in texts):
            return within
        box = box.parent
    return range(0)


def _for_readers_without_scripts(layout: Layout) -> dict[int, str]:
    """A `<noscript>` may hold the whole content, but more often a warning or a second copy."""
    inside = {
        index
        for box in layout.boxes
        if box.tag == "noscript"
        for index in range(box.start, box.end)
    }
    if not inside:
        return {}
    blocks = layout.blocks
    shown = {b.text for i, b in enumerate(blocks) if i not in inside and not b.box.hidden}
    warnings = (i for i in inside if len(inside) < 5 and "javascript" in blocks[i].text.lower())
    copies = (i for i in inside if len(blocks[i].text) > LONGEST_LABEL and blocks[i].text in shown)
    return dict.fromkeys(warnings, "script warning") | dict.fromkeys(copies, "repeated")
