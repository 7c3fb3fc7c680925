"""The type of a page, on model-written pages."""

from types import SimpleNamespace

import pytest

from lazyextract import Document, Options, Rules
from lazyextract.content.page_type.weights import shipped_weights
from lazyextract.content.page_type.wording import in_plain_words

WORDS = {
    "en": "The ferry is back in service, and it will run on every day of the week from now on. ",
    "de": "Die Fähre ist wieder in Betrieb und wird von nun an jeden Tag der Woche verkehren. ",
    "ru": "Паром снова ходит по расписанию и отныне будет работать каждый день недели. ",
    "zh": "渡轮已经恢复运行，从现在起每周七天都会按时往返于两岸之间，方便居民出行。",
}
MENU = "<header><nav>" + "<a href=/a>Lorem</a> " * 9 + "</nav></header>"
FOOTER = "<footer><p>© 2024 Marlow Fen. Everything here belongs to us, and may not be copied.</p>"


def page(title, content, head=""):
    return f"<html><title>{title}</title>{head}<body>{MENU}<main>{content}</main>{FOOTER}"


def pages(text):
    name = text[:18].strip()
    paragraphs = f"<p>{text * 4}</p>" * 3
    post = f"""<div class=post><a class=username href=/u/1>user{{0}}</a>
        <time>2024-03-0{{0}} 10:30</time><div class=content>{text * 2}</div></div>"""
    card = f"""<li class=product-card><a href=/p/{{0}}><img src=a.jpg>{name} {{0}}</a>
        <div class=price>1{{0}},99 €</div></li>"""
    teaser = f"""<article class=card><img src=a.jpg><h2><a href=/n/{{0}}>{text[:40]} {{0}}</a></h2>
        <time>2024-03-01</time><p>{text}…</p></article>"""
    bodies = {
        "article": f"""<article class=post><h1>{text[:50]}</h1><p class=author>Ada Reed</p>
            <time>2024-03-05</time><div class=entry-content>{paragraphs * 3}</div></article>""",
        "forum": f"<h1>{name}?</h1>" + "".join(map(post.format, range(1, 8))),
        "documentation": f"<div class=docs-content><h1>{name}</h1>"
        + f"<h2>{name}</h2><p>{text} <code>run()</code></p><pre><code>run(1)</code></pre>" * 6,
        "product": f"""<div class=product><div class=gallery><img src=a.jpg></div><h1>{name}</h1>
            <div class=price>19,99 €</div><form><select><option>M</select><input name=quantity>
            <button class=add-to-cart>+</button></form><div class=description>{text * 3}</div>""",
        "collection": f"<h1>{name}</h1><div class=filters>{name}</div><ul class=product-grid>"
        + "".join(map(card.format, range(24))),
        "listing": f"<h1>{name}</h1>" + "".join(map(teaser.format, range(16))),
    }
    return {kind: page(name, body) for kind, body in bodies.items()}


PAGES = pages(WORDS["en"])


@pytest.mark.parametrize("language", WORDS)
@pytest.mark.parametrize("kind", PAGES)
def test_the_type_holds_in_any_language(kind, language):
    assert Document(pages(WORDS[language])[kind]).page_type == kind


LOGIN = "<form><label>Kasutaja<input name=u></label><input type=password><button>Sisene</button>"


@pytest.mark.parametrize(
    ("html", "reason"),
    [(page("Praam", f"<h1>Tere tulemast</h1>{LOGIN}"), "login"), ("<img src=a.png>", "no text")],
)
def test_a_page_without_content_has_no_type(html, reason):
    doc = Document(html)
    assert doc.page_type is None
    assert reason in doc.explain("page_type").candidates[0].snippet


def test_a_refused_response_has_no_type():
    response = SimpleNamespace(
        content=PAGES["article"].encode(), status_code=404, headers={}, url="https://example.com/a"
    )
    assert Document.from_response(response).page_type is None


def test_the_explanation_ranks_every_type_with_its_evidence():
    found = Document(PAGES["forum"]).explain("page_type")
    assert found.value == found.candidates[0].value == "forum"
    assert len({candidate.value for candidate in found.candidates}) == 7
    assert sum(candidate.score for candidate in found.candidates) == pytest.approx(1, abs=0.01)
    assert "thread" in found.candidates[0].snippet


@pytest.mark.parametrize("head_only", [False, True])
def test_the_evidence_is_in_plain_words(head_only):
    html = page("Oar", "<h1>Oar</h1>", "<meta property=og:type content=product>")
    found = Document(html, options=Options(head_only=head_only)).explain("page_type")
    evidence = {candidate.value: candidate.snippet for candidate in found.candidates}
    assert "its og:type is “product”" in evidence["product"]
    assert "any page" not in str(evidence)


@pytest.mark.parametrize(
    ("feature", "words"),
    [
        ("title: prices", "“prices” in its title"),
        ("prices: 4 or more", "4 or more lines with a price"),
        ("head address: blog.", "its host starts with “blog.”"),
        ("headline length: 16 or more", "a headline of 16 or more bytes"),
        ("meta: og:price:amount", "“og:price:amount” in a <meta> or <link> tag"),
    ],
)
def test_a_feature_is_put_into_words(feature, words):
    assert in_plain_words(feature) == words


def test_no_feature_is_shown_as_its_key():
    assert [key for key in shipped_weights().starts if ": " in in_plain_words(key)] == []


@pytest.mark.parametrize(
    ("rule", "expected"),
    [("forum", "forum"), ("meta[name=kind]", "service"), ("h1", "article"), (".none", "article")],
)
def test_a_site_rule_names_the_type_or_points_to_it(rule, expected):
    options = Options(rules=Rules.from_dict({"example.com": {"page_type": rule}}))
    html = "<meta name=kind content=Service>" + PAGES["article"]
    doc = Document(html, url="https://example.com/a", options=options)
    assert doc.page_type == doc.explain("page_type").value == expected


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (
            "<meta property=og:type content=product><meta property=og:price:amount content=9>",
            "product",
        ),
        ("<meta property=og:type content=article><meta name=author content=Ada>", "article"),
        ("<title>404 Not Found</title>", None),
    ],
)
def test_the_head_alone_gives_a_type(head, expected):
    assert Document(f"<head>{head}</head>", options=Options(head_only=True)).page_type == expected
