"""What each model says of each block, so that no feature can change its meaning unnoticed.

After training the shipped model again, run this file to pin its new probabilities. Those of the
released models are what their releases computed. They stand for users' stored files, and never change.
"""

import json
import lzma
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from lazyextract import Document, Model, Options
from lazyextract.content.model.cues import count_cues
from lazyextract.content.model.words import Words

HERE = Path(__file__).parent
PINNED = HERE / "pinned.json"
MODELS = {
    "released": HERE / "released_model.npz",
    "released 2": HERE / "released_model_2.npz",
    "shipped": None,
}

MENU = "<ul class=menu><li><a href=/>Home</a><li><a href=/boats>Boats and moorings</a></ul>"
PAGES = {
    "article": f"""<html lang=en><title>Ferry returns</title>{MENU}
    <meta name=description content="The river ferry will return to service next week.">
    <meta property=og:type content=article><article class=story><h1>Ferry returns</h1>
    <p class=byline>By Ada Reed</p><p class=lead>The river ferry will return to service next week,
    after a winter in the boatyard.</p><div class=story-body><p>Crossings will run every twenty
    minutes, and the <a href=/first>first boat</a> will meet the early train.</p><h2>Fares</h2>
    <ul><li>Adults: $4<li>Children: $2</ul><figure><img src=a.jpg><figcaption>In the yard.
    </figcaption></figure><p><b>Bicycles</b> will travel free for the first time!</p>
    <p>Subscribe to our newsletter, and have the news in your inbox.</p></div></article>
    <div class=related><h3><a href=/pool>Pool opens</a></h3><p>The council has voted to open the
    pool for longer, after a petition by its neighbours…</p></div><p>© The Courier</p>""",
    "shop": f"""<html lang=de><title>Ruder</title>{MENU}<h1>Ruder</h1><p>Unsere Ruder werden von
    Hand aus Esche gefertigt, und sie halten bei guter Pflege ein Leben lang.</p><div class=grid>
    <div class=card><img src=a.jpg><h3><a href=/a>Ruder, kurz</a></h3><p>49,00 €</p></div>
    <div class=card><img src=b.jpg><h3><a href=/b>Ruder, lang</a></h3><p>59,00 €</p></div></div>
    <h2>Wie pflege ich sie?</h2><p>Einmal im Jahr mit Leinöl, und dann gut trocknen lassen.</p>""",
    "thread": f"""<title>Flat starter</title><link rel=canonical href=https://example.com/t/7>{MENU}
    <h1>Flat starter</h1><div class=post><p class=author>Sam</p><div class=content>My starter has
    stopped rising, and I have not changed the flour. What should I try?</div></div><div class=post>
    <p class=author>Noor</p><div class=content>Move the jar somewhere warmer.</div></div>""",
}


def probabilities(model, page):
    doc = Document(PAGES[page], options=Options(model=MODELS[model]))
    return [round(score, 3) for score in scores(doc)]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("model", MODELS)
def test_probabilities_are_as_pinned(model, page):
    pinned = json.loads(PINNED.read_text())[f"{model} {page}"]
    assert probabilities(model, page) == pytest.approx(pinned, abs=0.01)


@pytest.fixture(scope="module")
def pickles():
    """Written by 72db136, with the probabilities that it gave."""
    return pickle.loads(lzma.decompress((HERE / "pickles.xz").read_bytes()))


def scores(doc):
    return [block.score for block in doc.explain("text").candidates[1:]]


@pytest.mark.parametrize("name", ["boosted", "deep"])
def test_a_pickled_model_says_what_it_said(pickles, name, tmp_path):
    model, expected = pickles[name]
    model.save(tmp_path / "again.npz")
    files = [tmp_path / "again.npz", *([HERE / "deep_trees.npz"] if name == "deep" else [])]
    for same in (model, pickle.loads(pickle.dumps(model)), *files):
        doc = Document(PAGES["article"], options=Options(model=same))
        assert scores(doc) == pytest.approx(expected, abs=1e-5)


def test_pickled_rules_and_documents_open(pickles):
    doc = pickles["document"]
    assert "text" in vars(doc) and doc.title == "By Ada Reed"
    assert scores(doc) == pytest.approx(pickles["boosted"][1], abs=1e-5)
    assert Document(PAGES["article"], options=Options(rules=pickles["rules"])).title == doc.title


def test_a_saved_model_is_what_numpy_would_write(tmp_path):
    Model.load(MODELS["released 2"]).save(tmp_path / "again.npz")
    with np.load(MODELS["released 2"]) as old, np.load(tmp_path / "again.npz") as new:
        assert {name: old[name].tolist() for name in old} == {
            name: new[name].tolist() for name in new
        }


def test_a_classifier_of_ones_own_gets_and_gives_numpy_arrays():
    model = Model.load(MODELS["released 2"])

    class Halved:
        def probabilities(self, rows):
            assert rows.dtype == np.float32 and len(rows) == len(model.features)
            return model.classifier.probabilities(rows) / 2

    own = Model(model.features, model.word_weights.copy(), Halved(), False)
    whole, half = (scores(Document(PAGES["shop"], options=Options(model=m))) for m in (model, own))
    assert half == [score / 2 for score in whole]


def test_stored_models_run_without_numpy():
    script = """import sys; sys.modules["numpy"] = None
from lazyextract import Document, Options
for model in (None, *sys.argv[2:]):
    doc = Document(sys.argv[1], options=Options(model=model))
    assert "twenty" in doc.text and doc.page_type == "article", model"""
    files = [HERE / f"{name}.npz" for name in ("released_model", "released_model_2", "deep_trees")]
    subprocess.run([sys.executable, "-c", script, PAGES["article"], *files], check=True)


def test_a_word_with_the_hash_of_a_cue_word_is_no_cue():
    words = Words(["wenn", "iscriviti"])
    assert words.hashes[0] == words.hashes[1]
    assert count_cues(words).tolist() == [0, 1]


if __name__ == "__main__":
    new = {f"shipped {page}": probabilities("shipped", page) for page in PAGES}
    lines = (f'  "{key}": {row}' for key, row in (json.loads(PINNED.read_text()) | new).items())
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
