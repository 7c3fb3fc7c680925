import pickle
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
from lazyextract.records import TextExplanation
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


def small_page():
    notes = [("Home", 0.0, "dropped"), ("All our boats", 0.1, "dropped"), ("News", 0.0, "dropped")]
    notes += [("Ferry", 0.9, "dropped: headline"), ("It is back.", 0.9, "kept")]
    notes += [("Maybe.", 0.45, "kept"), ("Or not.", 0.3, "dropped"), ("Legal", 0.0, "dropped")]
    blocks = [Candidate(text, "p", "", score, note) for text, score, note in notes]
    winner = Candidate("It is back.", "model", "div.story", 0.8, "kept 2 of 8 blocks")
    containers = [(3, 7, "main"), (4, 6, "div.story")]
    return TextExplanation("text", "It is back.", [winner, *blocks], 0.4, ["p"] * 8, containers)


def test_the_explanation_of_text_reads_like_the_page_in_a_terminal():
    lines = repr(small_page()).splitlines()
    assert lines[0] == "text: chosen by model; kept 2 of 8 blocks; confidence 0.80; threshold 0.40"
    assert lines[4:] == [
        "-  (3 dropped blocks, such as “All our boats”)",
        "   ┌ main",
        "-  │ [headline] Ferry",
        "   │ ┌ div.story",
        "+  │ │ It is back.",
        "+? │ │ [0.45 ≥ 0.40] Maybe.",
        "-? │ [0.30 < 0.40] Or not.",
        "-  Legal",
    ]


def test_the_explanation_of_text_reads_like_the_page_in_a_notebook():
    tree = etree.fromstring(small_page()._repr_html_())  # XML, so that every tag must be closed
    blocks = {list(div.itertext())[-1]: div for div in tree.xpath("//div[@title]")}
    assert tree.xpath("//details/div/text()") == ["Home", "All our boats", "News"]
    assert blocks["It is back."].getparent()[0].text == "div.story"
    assert blocks["Or not."].getparent()[0].text == "main"
    assert blocks["Or not."][0].text == "0.30 < 0.40"
    shown = "It is back.", "Maybe.", "Or not.", "Legal"
    assert len({blocks[text].get("style") for text in shown}) == 4


def test_a_real_page_has_its_threshold_and_containers(doc):
    found = doc.explain("text")
    assert 0 < found.threshold < 1
    assert doc.select(found.candidates[0].snippet) == [doc.top_node]
    assert f"┌ {found.candidates[0].snippet}\n" in repr(found)
    assert pickle.loads(pickle.dumps(found)) == found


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
