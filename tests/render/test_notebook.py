from pathlib import Path

import pandas as pd
import pytest
from IPython.core.completer import provisionalcompleter
from IPython.core.interactiveshell import InteractiveShell
from lxml import etree
from traitlets.config import Config

from lazyextract import Candidate, Document, Explanation, Options
from lazyextract.content.selection import select_content
from lazyextract.display import MOST_ROWS
from lazyextract.fields import DEFAULT_FIELDS, exported_fields
from tests.content.test_obstacle import PAGES

DATA_FIELDS = exported_fields(Document)

EXAMPLES = Path(__file__).parents[2] / "examples"
ATTACK = "&lt;img src=x onerror=f()&gt;&quot;&gt;&lt;script&gt;f()&lt;/script&gt;"


@pytest.fixture
def doc():
    return Document.from_file(EXAMPLES / "article.html")


@pytest.fixture
def shell(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    return InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))


def rows(markup):
    return [[cell.text or "" for cell in row] for row in etree.HTML(markup).iter("tr")]


def pending(markup):
    return [chip.text for chip in etree.HTML(markup).iter("span")]


def test_the_card_shows_the_byline_without_scoring_content(doc):
    card = doc._repr_html_()
    assert "River ferry returns after winter repairs" in card
    assert "Ada Reed · 2024-03-05 · Alder Valley Post" in card
    assert {"text", "image", "lang"} <= set(pending(card))
    assert select_content.__wrapped__ not in doc._page.results


def test_a_field_joins_the_card_once_computed(doc):
    doc.to_dict(["lang", "links"])
    card = doc._repr_html_()
    assert rows(card) == [["lang", "en"], ["links", "2 found"]]
    assert "lang" not in pending(card)


@pytest.mark.parametrize("obstacle", ["paywall", "bot_check"])
def test_the_card_warns_of_an_obstacle(doc, obstacle):
    assert f"does not show its content: {obstacle}" in Document(PAGES[obstacle][0])._repr_html_()
    assert "does not show" not in doc._repr_html_()


def test_empty_and_head_only_pages_have_a_card():
    assert "No title" in Document("")._repr_html_()
    head = Document("<title>Ferry</title><body>", options=Options(head_only=True))
    assert "Ferry" in head._repr_html_()


def test_page_text_is_escaped():
    doc = Document(
        f'<title>{ATTACK}</title><meta name="description" content="{ATTACK}">'
        f'<p id="{ATTACK}">The boat is back in the water, and it is as good as new. {ATTACK}</p>',
        url='https://example.com/"><script>',
    )
    doc.to_dict(DATA_FIELDS)
    for shown in (doc, doc.explain("description"), doc.explain("text")):
        tree = etree.HTML(shown._repr_html_())
        assert "<script>" in "".join(tree.itertext())
        assert not tree.xpath("//script | //img | //@onerror")


def test_an_explanation_is_a_table_with_its_winner_marked():
    candidates = [Candidate("Ferry", "h1", "<h1>", 0.9, "won"), Candidate("Post", "title")]
    explanation = Explanation("title", "Ferry", candidates)
    assert rows(explanation._repr_html_())[1:] == [
        ["✓", "0.90", "Ferry", "h1", "won", "<h1>"],
        ["", "0.00", "Post", "title", "", ""],
    ]
    assert repr(explanation).splitlines() == [
        "title: Ferry",
        "   score  value  source  note  snippet",
        "*  0.90   Ferry  h1      won   <h1>",
        "   0.00   Post   title",
    ]
    assert repr(Explanation("date", None, [])) == "date: nothing found"


def test_kept_blocks_are_shaded_and_dropped_ones_are_not(doc):
    _, *table = etree.HTML(doc.explain("text")._repr_html_()).iter("tr")
    kept = [row for row in table if row[0].text == "kept"]
    assert len(kept) == len(doc.blocks) < len(table)
    shades = {row.get("style") for row in kept}
    assert shades.isdisjoint(row.get("style") for row in table if row not in kept)


def test_a_long_explanation_is_cut_short():
    markup = Explanation("tags", ["a"], [Candidate("a", "link")] * (MOST_ROWS + 5))._repr_html_()
    assert len(rows(markup)) == MOST_ROWS + 1
    assert "5 more" in markup


@pytest.mark.parametrize("use_jedi", [True, False])
def test_tab_completion_computes_nothing(doc, shell, use_jedi):
    shell.user_ns["doc"] = doc
    shell.Completer.use_jedi = use_jedi
    with provisionalcompleter():
        offered = {found.text.split(".")[-1] for found in shell.Completer.completions("doc.", 4)}
    assert offered >= set(DATA_FIELDS)
    assert vars(doc).keys() == {"_page"}


def test_documents_make_a_data_frame():
    docs = map(Document.from_file, sorted(EXAMPLES.glob("*.html")))
    frame = pd.DataFrame(doc.to_dict() for doc in docs)
    assert tuple(frame.columns) == DEFAULT_FIELDS
    assert pd.to_datetime(frame["date"])[0] == pd.Timestamp("2024-03-05")
