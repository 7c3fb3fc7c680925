"""Small pages that each show one fault common among extractors.

The pages and the expected values in cases.jsonl are model-written.
"""

import html
import json
import re
from pathlib import Path

import lxml.html
import pytest

from lazyextract import Document
from lazyextract.fields import exported_fields, json_ready
from lazyextract.source.decode import to_utf8

FOLDER = Path(__file__).parent
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_bytes().splitlines()]
CHECKS = {
    "equals": lambda found, value: found == value,
    "contains": lambda found, value: value in found,
    "lacks": lambda found, value: value not in found,
    "once": lambda found, value: found.count(value) == 1,
}
every_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])


def saved(case):
    return (FOLDER / f"{case['name']}.html").read_bytes()


def read_path(doc, first, *parts):
    """Reads `product.price`, or over a list `sections.headings`, or `chunks.150.text`."""
    if first == "chunks":
        value, parts = json_ready(doc.chunks(int(parts[0]))), parts[1:]
    else:
        value = doc.to_dict([first])[first]
    for part in parts:
        if part == "joined":
            value = "\n\n".join(item["text"] for item in value)
        else:
            value = (
                [item[part] for item in value] if isinstance(value, list) else value and value[part]
            )
    return value


def read(doc, field):
    value = read_path(doc, *field.split("."))
    if field == "comments":
        return "\n".join(comment["text"] for comment in value)
    key = {"links": "href", "images": "src", "videos": "src"}.get(field)
    return [item[key] for item in value] if key else value


@every_case
def test_case(case):
    doc = Document(saved(case), url=case["url"])
    for expected in case["expect"]:
        found = read(doc, expected["field"])
        assert CHECKS[expected["op"]](found, expected["value"]), (expected, found)


def outside_scripts(change):
    """Applies a change of spelling to the markup, but not to scripts or preformatted text."""
    verbatim = re.compile(r"(<script.*?</script>|<style.*?</style>|<pre.*?</pre>)", re.DOTALL)

    def changed(page):
        pieces = verbatim.split(page)
        pieces[::2] = map(change, pieces[::2])
        return "".join(pieces).encode()

    return changed


def as_xhtml(page):
    page = re.sub(r"<(meta|link|img|br|input|base|hr)\b([^>]*?)/?>", r"<\1\2 />", page)
    page = page.replace("<html", '<html xmlns="http://www.w3.org/1999/xhtml"', 1)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{page}'.encode()


def entity(match):
    return f"&{html.entities.codepoint2name.get(ord(match[0]), f'#{ord(match[0])}')};"


SAVED_AS = {
    "str": lambda page: page,
    "byte-order mark": lambda page: page.encode("utf-8-sig"),
    "UTF-16": lambda page: page.encode("utf-16"),
    "GB18030": lambda page: re.sub(r'(charset="?)[\w-]+', r"\1gb18030", page).encode("gb18030"),
    "CRLF": lambda page: page.replace("\n", "\r\n").encode(),
    "upper-case tags": outside_scripts(
        lambda text: re.sub(r"</?\w+| (?:class|href|name|content)=", lambda m: m[0].upper(), text)
    ),
    "entities": outside_scripts(lambda text: re.sub(r"[^\0-\x7f]", entity, text)),
    "minified": outside_scripts(lambda text: re.sub(r">\n\s*<(?=/?(?:p|div|li|meta))", "><", text)),
    "XHTML": as_xhtml,
}


@every_case
def test_the_same_page_saved_in_other_ways_gives_the_same_values(case):
    def values(page):
        doc = Document(page, url=case["url"])
        return doc.to_dict() | doc.to_dict(["markdown", "comments", "images"])

    original = saved(case)
    page = to_utf8(original).decode()
    expected = values(original)
    for way, save in SAVED_AS.items():
        assert values(save(page)) == expected, way


@every_case
def test_every_field_reads_a_callers_tree_with_comments_everywhere(case):
    root = lxml.html.document_fromstring(to_utf8(saved(case)))
    for element in list(root.iter("*")):
        if element.tag not in ("script", "style", "title"):
            element.insert(0, lxml.html.HtmlComment("unseen"))
        element.addnext(lxml.html.HtmlComment("unseen"))
    assert "unseen" not in str(Document(root).to_dict(exported_fields(Document)))
