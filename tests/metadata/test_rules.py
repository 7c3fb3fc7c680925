"""Site rules: loading a file, matching a host, and correcting a field."""

import pickle
from pathlib import Path

import pytest

from lazyextract import Document, Options, Rules, RulesError

PAGE = """<html lang=en><title>Ferry returns</title><meta name=author content="Li Wei">
<link rel=canonical href=https://news.example.com/ferry><h1>Ferry returns</h1>
<p class=who><a>By Ada Reed</a> <a>Noor Hale, Editor</a></p><h2>Back at last | Really</h2>
<img class=lead src=/a.jpg data-Large=/b.jpg><i lang=de-AT>one</i><i>two</i>"""
RULES = '["example.com"]\nauthor = ".who a"  # Zoë\n'


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "rules.toml"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return Rules.load(path)

    return load


def read(rules, url=None):
    return Document(PAGE, url=url, options=Options(rules=rules))


@pytest.mark.parametrize(
    ("field", "selector", "value"),
    [
        ("author", ".who a", ["Ada Reed", "Noor Hale"]),
        ("title", "h2::text", "Back at last | Really"),
        ("soft_title", "h2", "Back at last | Really"),
        ("image", "img.lead", "https://news.example.com/a.jpg"),
        ("favicon", "img::attr(data-Large)", "https://news.example.com/b.jpg"),
        ("publisher", "meta[name=author]", "Li Wei"),
        ("lang", "i[lang|=de]::attr(lang)", "de"),
        ("tags", "i", ["one", "two"]),
        ("description", "i, h2", "Back at last | Really"),
    ],
)
def test_a_rule_decides(load, field, selector, value):
    doc = read(load(f'["*"]\n{field} = "{selector}"'))
    assert getattr(doc, field) == value
    assert doc.explain(field).candidates[0].source.startswith("rule ")


@pytest.mark.parametrize(
    ("url", "applies"),
    [
        (None, True),
        ("https://EXAMPLE.com.:8443/a", True),
        ("https://a.b.example.com/", True),
        ("https://notexample.com/", False),
        ("https://example.com.example.org/", False),
    ],
)
def test_hosts(load, url, applies):
    assert (read(load(RULES), url).author == ["Ada Reed", "Noor Hale"]) == applies


def test_the_most_specific_site_comes_first(load):
    rules = load(
        '["*"]\ntitle="a"\n["example.com"]\ntitle=["b", "i"]\n["x.example.com"]\ntitle="p"'
    )
    assert list(map(str, rules.selectors("x.example.com", "title"))) == ["p", "b", "i", "a"]
    assert list(map(str, rules.selectors(None, "title"))) == ["a"]


def test_international_hosts_match_in_either_spelling(load):
    assert load('["bücher.example"]\ntitle="a"').selectors("xn--bcher-kva.example", "title")


def test_a_rule_that_finds_nothing_falls_back_and_says_so(load):
    explanation = read(load('["*"]\nauthor = ".gone"')).explain("author")
    assert explanation.value == Document(PAGE).author
    assert [c.note for c in explanation.candidates if c.source == "rule .gone"] == [
        "the site rule found nothing, so it is passed over"
    ]


@pytest.mark.parametrize(
    "saved",
    [
        RULES.encode("utf-8-sig"),
        RULES.encode("utf-16"),
        RULES.replace("\n", "\r\n"),
        RULES.replace("\n", "\r"),
        RULES.replace(" ", "\xa0"),
        RULES.replace('"example.com"', "example.com"),
        RULES.replace("example.com", "https://Example.com/"),
        RULES.replace("example.com", "*.example.com"),
    ],
)
def test_files_as_people_save_and_type_them(load, saved):
    assert load(saved) == load(RULES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('["a.example"]\nautor = "p"', "site 'a.example', key 'autor': unknown key"),
        ('["a.example"]\ntitle = "p >"', "site 'a.example', key 'title': bad selector 'p >'"),
        ('["*"]\ntitle = ""', "bad selector"),
        ('["*"]\ntitle = "p::before"', "bad selector"),
        ('["*"]\ntitle = "p > svg|a"', "bad selector"),
        ('["*"]\ntitle = 3', "expected a selector"),
        ('["*"]\nremove = "p::attr(id)"', "selects elements"),
        ('["a.example/blog"]\ntitle = "p"', "must be a host"),
        ('title = "p"', "belongs under a site"),
        ('["*"]\ntitle = “p”', "line 2.*straight quotes"),
        (RULES.encode("cp1252"), "line 2 is not UTF-8"),
    ],
)
def test_faults_are_named_at_load(load, text, message):
    with pytest.raises(RulesError, match=f"rules.toml: .*{message}"):
        load(text)


def test_a_missing_file(tmp_path):
    with pytest.raises(RulesError, match=r"gone\.toml: No such file"):
        Rules.load(tmp_path / "gone.toml")


def test_rules_pickle_and_hash_after_use(load):
    rules = load(RULES)
    authors = read(rules).author
    copy = pickle.loads(pickle.dumps(rules))
    assert len({Options(rules=rules), Options(rules=copy)}) == 1
    assert read(copy).author == authors


def test_rules_pickled_by_the_first_release_still_apply():
    rules = pickle.loads(Path(__file__).with_name("rules_0.1.pickle").read_bytes())
    html = "<meta name=author content='Li Wei'><p class=byline><a>Ada Reed</a></p>"
    doc = Document(html, url="https://example.com/", options=Options(rules=rules))
    assert doc.explain("author").candidates[0].source == "rule .byline a"


def test_the_source_of_a_lazy_image_works_as_a_rule():
    html = "<h1>Ferry</h1><img src=/blank.gif data-src=/ferry.jpg width=900 height=600>"
    source = Document(html).explain("image").candidates[0].source
    rules = Rules.from_dict({"*": {"image": source}})
    assert Document(html, options=Options(rules=rules)).image == "/ferry.jpg"
