"""Finds bylines on the visible page, by their markup or by a label such as "By"."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice, takewhile

from ..page import vocabulary as kind
from ..page.blocks import MOST_SHOWN, shown_lines, shown_text
from ..page.headline import headline
from ..page.languages import pattern, phrases
from ..page.page import Page, once_per_page
from ..page.regions import DISCUSSION, ELSEWHERE, IN_STORY, main_part, region, region_name
from ..page.roles import HEADINGS
from ..page.scan import Scan
from ..page.selectors import Origin
from ..page.site import letters
from ..schema.main_item import describes_other
from ..source.nodes import Nodes
from ..source.tree import tidy
from .byline_words import BREAK, LABEL, LONGEST_LABELLED, OTHER_CREDIT, YEAR, label_end
from .choice import Found
from .people import is_capitalised, long_organisation, looks_personal, names_in

# A byline is looked for in this many elements after the headline, and this many before it. Within
# `_BESIDE` elements, it counts as right beside the headline.
_AFTER, _BEFORE, _BESIDE = 50, 25, 15
_MOST_LINES = 400  # Away from the headline, this many elements are searched for a label.
_MOST_BYLINES, _MOST_COAUTHORS = 12, 30
# A box with more characters is a post, so its siblings are replies and not co-authors.
_LONGEST_COAUTHOR = 75
_LONGEST_LINE, _LONGEST_ATTRIBUTE, _LONGEST_LEAD_IN = 600, 300, 30  # characters
_LARGEST_BYLINE = 60  # A box with more elements is not a byline, even if its class says "author".
_LATER = 0.7  # A byline after the first weighs less, since it may be a reviewer's or a reply's.
_MISPLACED = 0.7  # A byline weighs less in a box that is named as a sidebar, a teaser or the like.
_MAY_HOLD_BYLINE = kind.SIDEBAR | kind.ASIDE | kind.TEASER | kind.AD | kind.CAPTION | kind.MENU
_DETAILS = kind.AVATAR | kind.FIGURE | kind.BIO | kind.SUMMARY | kind.DATE | kind.SHARE
_DETAILS |= kind.CONTROL | kind.LABEL
_FEWEST_HEADLINE_WORDS = 4
_LINE_TAGS = ("p", "em", "strong", "h3", "h4", "h5")
_WORDLESS = frozenset(("path", "svg", "g", "source", "script", "style"))
_NAMING_ATTRIBUTES = frozenset(("class", "id", "rel", "itemprop", "data-testid"))
_LABEL_WORDS = phrases("by", "by after verb", "author", "authors")
_FOLDER = re.compile(r"[/?&]_?([a-z]++)(?=[/=]([^?#]++))")
_SENTENCE_END = re.compile(r"(?:[。！？]|(?:[^\W\d]{3}|[^\W\d]{2} \d{4})[.!?])\Z")
_SOCIAL_SITE = re.compile(r"youtube\.|bsky\.|facebook\.|creativecommons\.")
# These are the parts that an element can play in a byline. A detail is a portrait, date or job.
_NO_PART, _DETAIL, _ANY_NAME, _AUTHOR, _AUTHOR_NAME = range(5)


def near_headline(page: Page) -> Iterator[Found]:
    if (start := headline(page)) >= 0:
        near = chain(_following(page.nodes, start, _AFTER), _preceding(page.nodes, start, _BEFORE))
        yield from _ranked(page, _bylines(page, near))


def anywhere(page: Page) -> Iterator[Found]:
    """Yield the bylines at any distance from the headline, found by a class or a label."""
    nodes, scope = page.nodes, main_part(page)
    likely = nodes.sifted(range(scope, nodes.ends[scope]), "class", kind.sieve_for(kind.AUTHOR))
    marked = [node for node in likely if _names_author(nodes.get(node, "class"))]
    lines = nodes.find(_LINE_TAGS, scope)[:_MOST_LINES]
    labelled = (n for n in lines if _may_have_label(t := nodes.text(n)) and LABEL.match(t.lstrip()))
    return _ranked(page, _bylines(page, chain(marked[:_MOST_LINES], labelled)))


def unmarked(page: Page) -> Iterator[Found]:
    """Yield the names under the headline that have no class or label.

    Such a name must stand beside a date, or beside a portrait whose `alt` is that name.
    """
    nodes, start = page.nodes, headline(page)
    beside = _following(nodes, start, _BESIDE) if start >= 0 else []
    portraits = {tidy(nodes.get(node, "alt")) for node in beside if nodes.tags[node] == "img"}
    for node in beside:
        text = tidy(nodes.text(node).strip()[:LONGEST_LABELLED])
        if not 0 < len(text) < _LONGEST_COAUTHOR or nodes.tags[node] in ("h2", "h3", "dt"):
            continue
        is_credited = text in portraits or _is_beside_date(page.scan, node)
        if is_credited and _is_only_names(text) and not region(page, node).kinds & ELSEWHERE:
            yield Found([text], Origin(page, [node]))


def names_coauthors(page: Page, name: str) -> bool:
    """Whether the byline under the headline opens with this name, and goes on with others."""
    if (start := headline(page)) < 0 or not name:
        return False
    nodes = page.nodes
    later = _following(nodes, start, _AFTER)
    node = next((n for n in later if name in nodes.text(n) or name in nodes.tail(n)), -1)
    lines = shown_lines(page.scan, node, onward=True, most=_BESIDE) if node >= 0 else []
    after = next((line.text.partition(name)[2] for line in lines if name in line.text), "").split()
    if len(after) < 2 or not (after[0] in ",、&" or _joins(after[0])):
        return False  # Most pages stop here, without the cost of reading the byline.
    first = next((found for found in near_headline(page) if found.weight == 1), None)
    names = [one for text in first.raw for one in names_in(text)] if first else []
    return len(names) > 1 and names[0] == name and all(map(_is_person, names))


def _is_person(name: str) -> bool:
    is_other = pattern("job", "organisation", "not a name").search(name.lower())
    return looks_personal(name) and not is_other


def text_of(scan: Scan, node: int) -> str:
    """A byline's text, without its portrait, date and job title."""
    return _listed_names(scan, node) or _line(scan, node) or shown_text(scan, node)


def _is_only_names(text: str) -> bool:
    """Whether the text holds only full names, none of which is part of a label or a date."""
    names = names_in(text)
    splits = [text.partition(name) for name in names]
    is_own = all(name and not re.match(r":| \d", after) for _, name, after in splits)
    return (
        bool(names)
        and is_own
        and all(looks_personal(one) and not YEAR.search(one) for one in names)
    )


def _is_beside_date(scan: Scan, node: int) -> bool:
    """Whether the node stands beside a date. A link never counts, as it often names a section."""
    nodes, parent = scan.nodes, scan.nodes.parents[node]
    if "a" in (nodes.tags[node], nodes.tags[parent]) or len(nodes.children(parent)) > 6:
        return False
    whole = _line(scan, parent)
    line = whole if len(whole) < LONGEST_LABELLED else nodes.text(node)
    return bool(YEAR.search(line)) and not _SENTENCE_END.search(nodes.text(node).rstrip()[-12:])


def _ranked(page: Page, bylines: Iterable[tuple[int, Found]]) -> Iterator[Found]:
    nodes, first = page.nodes, None
    for node, found in islice(bylines, _MOST_BYLINES):
        kinds = region(page, node).kinds & ELSEWHERE
        around = (node, *nodes.ancestors(node, 2))
        credits = [one for one in around if "author" in nodes.get(one, "itemprop")]
        if kinds and not _belongs_to_story(page, node, kinds):
            found = found.doubted(0, region_name(kinds))
        elif any(describes_other(page, one) for one in credits):
            found = found.doubted(0, "the author of another item")
        elif found.weight and (names := names_in(found.raw[0])):
            if " " in names[0] and not (is_capitalised(names[0]) or long_organisation(names[0])):
                found = found.doubted(0, "not written like a name")
            elif (first := first or names) != names:
                found = found.doubted(_LATER, "not the first byline")
            else:
                others = _coauthors(page.scan, node)
                texts = [found.raw[0], *(_line(page.scan, other) for other in others)]
                found = Found(texts, Origin(page, [node, *others]))
            found = found.doubted(_MISPLACED, region_name(kinds)) if kinds else found
        yield found


def _belongs_to_story(page: Page, node: int, kinds: int) -> bool:
    """Whether a byline in a box named as a sidebar, a teaser or a caption is the story's own.

    The byline must stand in the story or by its headline, and its box must not link to another
    story.
    """
    if not kinds & ~DISCUSSION and region(page, node).kinds & kind.FORUM:
        return node in _above_text(page)  # Some forums call the opening post a reply too.
    if kinds & ~_MAY_HOLD_BYLINE:
        return False
    if not (region(page, node).kinds & IN_STORY or node in _above_text(page)):
        return False
    boxes = (n for n in page.nodes.ancestors(node, 4) if region(page, n).kinds & kinds)
    box = min(boxes, default=node)
    if any(_is_other_headline(page.scan, inner) for inner in _inside(page.nodes, box)):
        return False
    return not kinds & kind.CAPTION or not _credits_picture(page.scan, node)


@once_per_page
def _above_text(page: Page) -> set[int]:
    """The nodes just before the headline, and those after it up to the second paragraph."""
    if (start := headline(page)) < 0:
        return set()
    following = _following(page.nodes, start, _AFTER)
    paragraphs = (place for place, node in enumerate(following) if _is_prose(page.scan, node))
    last = max(islice(paragraphs, 2), default=0)
    return {*_preceding(page.nodes, start, _BESIDE), *following[: last + 1]}


def _is_prose(scan: Scan, node: int) -> bool:
    is_long = scan.nodes.tags[node] == "p" and len(shown_text(scan, node)) > _LONGEST_COAUTHOR
    return is_long and not _is_marked(scan, node)


def _is_other_headline(scan: Scan, node: int) -> bool:
    if scan.nodes.tags[node] != "a" or _is_marked(scan, node):
        return False
    is_heading = scan.nodes.tags[scan.nodes.parents[node]] in HEADINGS
    return shown_text(scan, node).count(" ") >= (1 if is_heading else _FEWEST_HEADLINE_WORDS)


def _credits_picture(scan: Scan, node: int) -> bool:
    """Whether a byline is the credit of a picture.

    It then stands by a picture that is not a portrait, and does not link to an author's page.
    """
    nodes = scan.nodes
    if any(_is_name_tag(scan, link) for link in nodes.find(("a",), node)[:3]):
        return False
    for box in nodes.ancestors(node, 3):
        if nodes.tags[box] in ("article", "main", "body") or nodes.first(("h1",), box) >= 0:
            break
        if (picture := nodes.first(("img", "video"), box)) >= 0:
            is_named = (alt := nodes.get(picture, "alt").strip()) and alt in _line(scan, node)
            return not (is_named or scan.meaning(picture) & (kind.AVATAR | kind.AUTHOR))
        if nodes.tags[box] == "figure":
            return True
    return False


def _bylines(page: Page, candidates: Iterable[int]) -> Iterator[tuple[int, Found]]:
    nodes = page.nodes
    for node in candidates:
        if _is_marked(page.scan, node):
            yield from _marked(page, node)
        elif _may_have_label(text := nodes.text_or_space(node)):
            yield from _labelled(page, node, tidy(text))
        if _may_have_label(tail := nodes.tail_or_space(node)):
            yield from _labelled(page, nodes.parents[node], tidy(tail))


def _may_have_label(text: str) -> bool:
    """Whether the text could hold a label such as "By". The test is quick, and few texts pass."""
    if not 0 < len(text := text.strip()) <= LONGEST_LABELLED:
        return False
    if ":" in text or not _LABEL_WORDS.isdisjoint(text.lower().split()):
        return True
    is_unspaced = not text.isascii() and max(text) > "\u0e00"
    return is_unspaced and bool(pattern("by", "author", "authors", "text", "reporter").search(text))


def _marked(page: Page, node: int) -> Iterator[tuple[int, Found]]:
    scan, end = page.scan, page.nodes.ends[node]
    if end - node <= _LARGEST_BYLINE and page.nodes.tags[node] != "article":
        shown = (n for n in range(node + 1, end) if scan.is_hidden(n) == scan.is_hidden(node))
        tag = next((inner for inner in shown if _is_name_tag(scan, inner)), node)
        if tag != node and not _lists_more(scan, node, tag):
            node = tag
        if text := _listed_names(scan, node) or _line(scan, node):
            yield node, _unless_other_credit(scan, Found([text], Origin(page, [node])), node)


def _listed_names(scan: Scan, node: int) -> str:
    """The items of a list whose class says "authors". Other lists also hold jobs or sections."""
    is_list = scan.nodes.tags[node] in ("ul", "ol")
    if not is_list or not any(word in scan.classes(node).lower() for word in phrases("authors")):
        return ""
    return "; ".join(_line(scan, item) for item in scan.nodes.children(node))


def _lists_more(scan: Scan, byline: int, tag: int) -> bool:
    """Whether the byline joins the tagged name to others, as in "Ada Reed and <a>Li Wei</a>"."""
    names = names_in(_line(scan, byline))
    return len(names) > 1 and _line(scan, tag) in names and all(map(looks_personal, names))


def _labelled(page: Page, node: int, text: str) -> Iterator[tuple[int, Found]]:
    """Yield the byline that begins with `text`, if `text` has a label such as "By".

    The label must open the text, or follow a date.
    """
    if not (end := label_end(text + " ")):
        return
    label, rest, whole = text[:end].strip(), text[end:], _line(page.scan, node)
    if not rest and whole == text and node:
        is_heading = label.lower().strip(" :：") in phrases("author", "authors")
        if is_heading and (listed := _people_after(page, node)):
            yield node, listed
            return
        whole = _line(page.scan, node := page.nodes.parents[node])
    byline = whole[max(whole.find(text), 0) :]
    if not (names := names_in(byline)):
        return
    found, is_dated = Found([byline], Origin(page, [node])), bool(YEAR.search(whole))
    if rest and not _opens_with_name(rest, names[0], label.isalpha(), is_dated):
        found = found.doubted(0, "reads like a sentence")
    yield node, _unless_other_credit(page.scan, found, node) if whole.startswith(text) else found


def _people_after(page: Page, label: int) -> Found | None:
    """The names listed one by one after "Authors", or "Author" in a language with no plural."""
    scan, nodes = page.scan, page.nodes
    items = list(islice(_later_siblings(nodes, label), _MOST_COAUTHORS))
    tag = nodes.tags[items[0]] if items else ""
    parts = nodes.children(items[0]) if tag == "div" else []
    if tag in ("ul", "ol", "td") or (parts and all(_look_alike(scan, n, parts[0]) for n in parts)):
        items, lines = items[:1], shown_lines(scan, items[0], most=MOST_SHOWN)
        names = [line.text for line in lines]
    elif tag in ("dd", "a"):
        folder = nodes.get(items[0], "href").rstrip("/").rpartition("/")[0]
        alike = takewhile(lambda item: _look_alike(scan, item, items[0]), items)
        items = [item for item in alike if nodes.get(item, "href").startswith(folder)]
        names = [_line(scan, item) for item in items]
    else:
        return None
    is_list = len(names) > 1 and all(_is_person(one) and names_in(one) == [one] for one in names)
    return Found(["; ".join(names)], Origin(page, items)) if is_list else None


def _opens_with_name(text: str, name: str, is_bare: bool, is_dated: bool) -> bool:
    """Whether the text after a label begins with the author's name.

    `is_bare` means that the label is one word without a colon. Such a label may also open a
    sentence, as in "By Monday we".
    """
    if looks_personal(name):
        return text.startswith(name.split()[0]) or (not is_bare and name.lower() == name.upper())
    if long_organisation(name):
        return text.removeprefix("the ").startswith(name)
    if is_bare:
        return text == name and (is_dated or not name.islower())
    return text == name or (is_dated and " " not in name)


def _unless_other_credit(scan: Scan, found: Found, node: int) -> Found:
    if found.raw[0].startswith(("–", "—")) and not LABEL.match(found.raw[0][1:].lstrip(" ¦")):
        return found.doubted(0, "the source of a quotation")
    credit = OTHER_CREDIT.search(before := _lead_in(scan, node))
    # After "Photo: Li Wei", a "By" begins a credit of its own.
    if credit and not (LABEL.match(found.raw[0]) and names_in(before[credit.end() :])):
        return found.doubted(0, "credited with something other than writing")
    return found


def _lead_in(scan: Scan, node: int) -> str:
    """The few words in front of an element, such as "Reviewed by"."""
    nodes = scan.nodes
    for step in (node, *nodes.ancestors(node, 2)):
        previous, text = nodes.previous(step), nodes.text_before(step).strip()
        if previous >= 0 and nodes.tags[previous] == "figure":
            return ""
        if previous >= 0 and not text:
            text = shown_text(scan, previous, hidden=True)
        if text:
            return text if len(text) < _LONGEST_LEAD_IN else ""
    return ""


def _coauthors(scan: Scan, node: int) -> list[int]:
    """The elements that hold the co-authors of the name in `node`.

    They look like `node`, and stand in short wrappers that follow the wrapper of `node`.
    """
    for wrapper in (node, *scan.nodes.ancestors(node, 3)) if _is_name_tag(scan, node) else ():
        later = islice(_later_siblings(scan.nodes, wrapper), 3)
        if not any(_look_alike(scan, wrapper, sibling) for sibling in later):
            continue
        if len(text := _line(scan, wrapper)) > _LONGEST_COAUTHOR or YEAR.search(text):
            break
        # Wrappers that each have a <time> are the replies in a thread.
        if scan.nodes.first(("time",), wrapper) >= 0:
            break
        if others := list(_like_name_tags(scan, node, wrapper)):
            return others
    return []


def _like_name_tags(scan: Scan, node: int, wrapper: int) -> Iterator[int]:
    for sibling in islice(_later_siblings(scan.nodes, wrapper), _MOST_COAUTHORS):
        if scan.hides(sibling) and not scan.hides(wrapper):
            continue
        text = _line(scan, sibling)
        if not _look_alike(scan, sibling, wrapper):
            if len(text) > len("and"):
                return
            continue
        alike = (inner for inner in _inside(scan.nodes, sibling) if _look_alike(scan, inner, node))
        tag = next((inner for inner in alike if _is_name_tag(scan, inner)), -1)
        if tag < 0 or OTHER_CREDIT.search(f"{_lead_in(scan, tag)} {text}"):
            return
        yield tag


def _look_alike(scan: Scan, one: int, other: int) -> bool:
    tags = scan.nodes.tags
    return tags[one] == tags[other] and scan.classes(one) == scan.classes(other)


def _later_siblings(nodes: Nodes, node: int) -> Iterator[int]:
    while (node := nodes.next(node)) >= 0:
        yield node


def _inside(nodes: Nodes, node: int) -> range:
    return range(node, min(nodes.ends[node], node + _LARGEST_BYLINE))


def _following(nodes: Nodes, start: int, count: int) -> list[int]:
    tags = nodes.tags
    later = (node for node in range(nodes.ends[start], len(tags)) if tags[node] not in _WORDLESS)
    return list(islice(later, count))


def _preceding(nodes: Nodes, start: int, count: int) -> list[int]:
    """Up to `count` nodes before `start`.

    They are the earlier siblings of `start` and of its nearest ancestors, each with its
    descendants.
    """
    found: list[int] = []
    for node in (start, *nodes.ancestors(start, 3)):
        while len(found) < count and (node := nodes.previous(node)) >= 0:
            found += range(node, nodes.ends[node])[: count - len(found)]
    return found


def _line(scan: Scan, node: int) -> str:
    """The element's text on one line, without details such as a portrait, a date or a job.

    `BREAK` separates the texts of different elements, unless a comma or an "and" joins them.
    """
    nodes = scan.nodes
    if nodes.is_leaf(node):
        return tidy((nodes.text(node) or nodes.get(node, "content")).strip()[:_LONGEST_LINE])
    lines = shown_lines(scan, node, lambda inner: _is_detail(scan, inner), True, False, MOST_SHOWN)
    text, joined = "", True
    for piece in filter(None, (tidy(piece) for line in lines for piece, _ in line.parts)):
        joins = joined or piece[0] in ",;" or _joins(piece.partition(" ")[0])
        text += (" " if joins else BREAK) + piece
        joined = piece[-1] in ",;" or _joins(piece.rpartition(" ")[2])
        if len(text) > _LONGEST_LINE:
            break
    return text.strip()[:_LONGEST_LINE]


def _joins(word: str) -> bool:
    return word == "/" or word.lower() in phrases("and") or word in phrases("and in names")


def _is_detail(scan: Scan, node: int) -> bool:
    """Whether an element is left out of a byline's text, as a portrait, date or button is."""
    tag, part = scan.nodes.tags[node], _part(scan.nodes, node)
    is_control = tag == "button" and part < _AUTHOR
    return is_control or part == _DETAIL or tag in ("time", "sup") or scan.hides(node)


def _is_marked(scan: Scan, node: int) -> bool:
    """Whether the element's attributes say "author", or it links to a person's page."""
    for key in scan.nodes.keys(node):
        if key == "href":
            if _is_profile_link(scan, node):
                return True
        elif key in _NAMING_ATTRIBUTES and _names_author(scan.nodes.get(node, key)):
            return True
    return False


def _is_name_tag(scan: Scan, node: int) -> bool:
    """Whether an element within a byline holds just a name."""
    is_named = _part(scan.nodes, node) in (_ANY_NAME, _AUTHOR_NAME)
    is_named = is_named or scan.nodes.get(node, "rel") == "author" or _is_profile_link(scan, node)
    return is_named and bool(names_in(_line(scan, node)))


def _is_profile_link(scan: Scan, node: int) -> bool:
    """Whether the element links to an author's page.

    A link to a member's page counts too, if the URL contains a word of the link's text.
    """
    href = scan.nodes.get(node, "href")[:_LONGEST_ATTRIBUTE]
    for folder, name in _FOLDER.findall(href):
        # Not all members are authors, so the name must match.
        if folder in phrases("people folder"):
            words, address = [letters(word) for word in _line(scan, node).split()], letters(name)
            if len(words) > 4 or not any(len(word) > 2 and word in address for word in words):
                continue
        elif not kind.means(folder, kind.AUTHOR):
            continue
        return not _SOCIAL_SITE.search(href)
    return False


def _part(nodes: Nodes, node: int) -> int:
    names = [nodes.get(node, key) for key in nodes.keys(node) if key in _NAMING_ATTRIBUTES]
    return _named_part(" ".join(names)[:_LONGEST_ATTRIBUTE])


def _names_author(names: str) -> bool:
    names = names[:_LONGEST_ATTRIBUTE]
    return kind.means(names, kind.AUTHOR) and _named_part(names) >= _AUTHOR


@lru_cache(maxsize=4096)
def _named_part(names: str) -> int:
    """The part of a byline that these class names stand for.

    The last word of a name decides, so `author-card__name` is the author's name.
    """
    known = [name for name in names.split() if kind.meaning(name)]
    of_author = [name for name in known if kind.meaning(name) & kind.AUTHOR]
    last = 0
    for name in of_author or known:
        last |= kind.word_meanings(name)[-1]
    if last & kind.NAME:
        return _AUTHOR_NAME if of_author else _ANY_NAME
    return _DETAIL if last & _DETAILS else _AUTHOR if of_author else _NO_PART
