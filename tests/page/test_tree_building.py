"""Against html5lib, which builds the tree as the HTML standard says."""

import random
import re
from itertools import count

import html5lib
import pytest
from lxml import etree

from lazyextract import Document
from lazyextract.source.parse import parse
from lazyextract.source.repair import repaired

HIDING = {"audio", "object", "rt", "script", "select", "svg", "textarea", "title", "video"}
# Each "_" becomes a word of its own, "%" more inline markup, and "*" more blocks.
INLINE = [
    "_",
    "_ <br> _<wbr>_",
    "<b>%</b>",
    "<em>%</em> _",
    "<span>%</span>",
    "<span hidden>%</span>",
    "<a href=/x>_ <i>_</i></a>",
    "<a hidden>_</a>",
    "<button hidden>_</button>",
    "<svg><title>_</title><g><path d=M0 /><text>_</text></g></svg>",
    "<select><option>_</option><option>_</select><input>",
    "<video><source src=x>_</video>",
    "<ruby>_<rt>_</rt>_<rt>_</rt></ruby>",
    "<script>'<div>_'</script><!-- <p> -->",
]
BLOCKS = [
    "<p>% %</p>",
    "<p>%",
    "<p hidden>%</p>",
    "<h2>%</h2>",
    "<h3 hidden>%</h3>",
    "<div>* *</div>",
    "<div hidden>*</div>",
    "<section>* *</section>",
    "<section hidden><div>*</div></section>",
    "<object><div>_</div></object>",
    "<a href=/y><div>_</div></a>",
    "<form hidden><div>%</div></form>",
    "<ul><li>%</li><li hidden>%</li><li>*</li></ul>",
    "<ol><li hidden>%<li>%</ol>",
    "<dl><dt hidden>%</dt><dd>*</dd></dl>",
    "<table><tr><td hidden>%</td><td>*</td></tr><tr hidden><td>%<tr><th>%</table>",
    "<table hidden><tbody><tr><td>%</td></tr></tbody></table>",
]
START = "<!doctype html><body>"
TAG = re.compile(r"</?\w+[^<>]*>")
ALL_TAGS = sorted(set(TAG.findall("".join(INLINE + BLOCKS))))


def well_formed(rng):
    html = "<main>* * *</main>*"
    for _ in range(3):
        html = re.sub(r"\*", lambda _: rng.choice(BLOCKS), html)
        html = re.sub("%", lambda _: rng.choice(INLINE), html)
    numbers = count()
    return re.sub("[_%*]", lambda _: f" w{next(numbers)} ", html)


def with_fault(html, rng):
    first, second = rng.choice(list(zip(tags := list(TAG.finditer(html)), tags[1:], strict=False)))
    before, between = html[: first.start()], html[first.end() : second.start()]
    stray = rng.choice(ALL_TAGS)
    faults = {
        "missing": between + second[0],
        "stray": stray + first[0] + between + second[0],
        "wrong": stray + between + second[0],
        "misnested": second[0] + between + first[0],
    }
    return before + rng.choice(list(faults.values())) + html[second.end() :]


def words(root, hiding):
    """Those outside hidden elements."""
    found, elements = set(), [root]
    for element in elements:
        tag = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "script"
        if tag not in hiding and element.get("hidden") is None:
            texts = [element.text, *(child.tail for child in element)]
            found.update(re.findall(r"w\d+", " ".join(filter(None, texts))))
            elements.extend(element)
    return found


def lost_words(intact, faulty):
    """Those that a browser shows with and without the fault, and our tree hides or makes a link."""
    trees = html5lib.parse(intact), html5lib.parse(faulty), parse(faulty.encode())
    lost = set()
    for hiding in (HIDING, HIDING | {"a"}):
        meant, shown, found = (words(tree, hiding) for tree in trees)
        lost |= (meant & shown) - found
    return lost


@pytest.mark.parametrize("seed", range(3))
def test_a_faulty_tag_never_hides_text_that_a_browser_shows(seed):
    rng = random.Random(seed)
    for _ in range(100):
        intact = well_formed(rng)
        faulty = with_fault(intact, rng)
        assert not lost_words(START + intact, START + faulty), faulty


def body(html):
    markup = etree.tostring(parse(html).find("body"), encoding="unicode")
    return markup.removeprefix("<body>").removesuffix("</body>")


@pytest.mark.parametrize(
    ("html", "built"),
    [
        ("<svg><g>a<p>b", "<svg><g>a</g></svg><p>b</p>"),
        ("<svg><title>a</svg>b", "<svg><title>a</title></svg>b"),
        ("<p><svg><form></svg>a", "<p><svg><form/></svg>a</p>"),
        ("<svg><style>a</svg>b", "<svg><style>a</style></svg>b"),
        ("<div><svg><script>a</div><svg></svg>", "<div><svg><script>a</script></svg></div><svg/>"),
        ("<p><select><div></select>a", "<p><select><div/></select>a</p>"),
        ("<select><option>a<p>b", "<select><option>a</option></select><p>b</p>"),
        ("<object><div>a</object>b", "<object><div>a</div></object>b"),
        ("<section><div>a</section>b", "<section><div>a</div></section>b"),
        ("<a><div>a</a>b</div>c", "<a/><div><a>a</a>b</div>c"),
        ("<a><span>a<a>b</a>c", "<a><span>a</span></a><a>b</a>c"),
        ("<a><span>a<a>b</a>c<!-- <a></a> -->", "<a><span>a</span></a><a>b</a>c"),
        ("<h2>a</h3><div>b", "<h2>a</h2><div>b</div>"),
        ("<h2>a</h3>b", "<h2>a</h2>b"),
        ("<ul><li><b>a<li>b", "<ul><li><b>a</b></li><li>b</li></ul>"),
        ("<table><b>a</b><tr><td>b", "<b>a</b><table><tbody><tr><td>b</td></tr></tbody></table>"),
        ("<table><tr><td>a</tr><p>b", "<p>b</p><table><tbody><tr><td>a</td></tr></tbody></table>"),
    ],
)
def test_elements_end_where_they_do_in_a_browser(html, built):
    assert body(html) == built


@pytest.mark.parametrize(
    "html",
    [
        "<script>a<b; '</div>'</script><!-- </div> --><p title='</p>' class=a/>b</p>",
        "<script><!-- write('<script></script></div>') --></script><p>a < b</p>",
        "<svg><foreignObject><p>a</p></foreignObject></svg><textarea><b></textarea>",
        "<svg><g><g/><path d=a /></g></svg><script src=a /><p hidden/><wbr/>a",
        "<select><button><span>a</span></button><option>b</option></select>",
    ],
)
def test_repair_leaves_good_markup_alone(html):
    html = f"<head></head><div>{html}</div>".encode()
    assert etree.tostring(etree.HTML(repaired(html))) == etree.tostring(etree.HTML(html))


def test_a_link_ends_with_its_block_although_a_browser_would_carry_it_on():
    assert body("<h2>a</h3><p><a>b<p>c<div><a>d</div>e") == (
        "<h2>a</h2><p><a>b</a></p><p>c</p><div><a>d</a></div>e"
    )


def test_repair_keeps_the_text_of_a_page_with_a_frameset():
    assert parse("<frameset></frameset><h2>a</h3><p>b").findtext(".//p") == "b"


@pytest.mark.parametrize(
    "html",
    [
        "<p><span><div>a</div></span></p>",
        "<a><div><a>a</a></div></a>",
        "<ul><li>a<ul><li>b</ul></ul>",
        "<table><input type=hidden><tr><td>a</table>",
        "<p>a<br></br>b</p></p>",
    ],
)
def test_a_harmless_fault_is_not_repaired(html, monkeypatch):
    monkeypatch.delattr("lazyextract.source.repair.repaired")
    assert "a" in "".join(parse(html).itertext())


def host(shadow, light="", mode="shadowrootmode=open"):
    return f"<x-box><template {mode}>{shadow}</template>{light}</x-box>"


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        (host("one <b>two</b> three"), "one two three"),
        (host("one", mode="shadowmode=closed"), "one"),
        (host("no", "one", mode="shadowrootmode=none"), "one"),
        (host("one <slot>no</slot> four", "two <i>three</i>"), "one two three four"),
        (host("<slot name=a></slot> <slot></slot>", "two<b slot=a>one</b>"), "one two"),
        (host("<slot name=a>one</slot>", "<b slot=b>no</b> no"), "one"),
        (host("one " + host("<slot></slot> three", "<slot></slot>"), "two"), "one two three"),
        (host("<slot></slot> two", host("one\x01")), "one two"),
    ],
)
def test_a_shadow_root_is_shown_with_its_slots_filled(html, shown):
    assert Document(f"<p>It reads: {html}.</p>").text == f"It reads: {shown}."


def test_an_element_that_cannot_host_a_shadow_root_keeps_its_text():
    html = "<ul><li><template shadowrootmode=open>no</template>It reads: one.</ul>"
    assert Document(html).text.endswith("It reads: one.")


def test_the_text_around_many_slots_is_joined():
    paragraph = parse(host(f"<p>{'<slot></slot>a' * 1000}</p>")).find(".//p")
    assert paragraph.xpath("node()") == ["a" * 1000]


@pytest.mark.parametrize("count", [100, 260, 300, 1000])
def test_the_text_within_nested_shadow_roots_is_shown(count):
    html = "<x-a><template shadowrootmode=open>" * count + "<p>It reads: one.</p>"
    assert Document(html + "</template></x-a>" * count).text == "It reads: one."
