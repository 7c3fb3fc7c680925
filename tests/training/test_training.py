import json
import pickle
import random
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from lazyextract import Document, Model, ModelError, Options
from lazyextract.cli import main
from lazyextract.content.model.features import MEASURED
from lazyextract.page.page import Page
from lazyextract.training import Extractor
from lazyextract.training.classifiers import fit_forest
from lazyextract.training.examples import make_example
from lazyextract.training.extractor import COMMENTS_LINE, token_scores
from lazyextract.training.labels import Segments, label_blocks

WORDS = """the a of and to in river ferry boat hull engine winter spring bank mill orchard tree rain
gauge hall choir bridge market stall crew ramp path meadow""".split()


def make_page(seed):
    """The wanted text is in a side box, so only a trained model finds it."""
    rng = random.Random(seed)

    def sentences(count, length):
        return [" ".join(rng.choices(WORDS, k=length)).capitalize() + "." for _ in range(count)]

    def paragraphs(texts):
        return "".join(f"<p>{text}</p>" for text in texts)

    notes, story, replies = sentences(3, 12), sentences(rng.randint(3, 6), 40), sentences(2, 15)
    comments = "".join(
        f'<div class="comment"><b class="author">Reader</b><p>{reply}</p></div>'
        for reply in replies
    )
    html = (
        f"<h1>Notice {seed}</h1><article>{paragraphs(story)}</article>"
        f'<div class="sidebar">{paragraphs(notes)}</div><div id="comments">{comments}</div>'
    )
    return html, "\n".join([*notes, COMMENTS_LINE, *replies])


PAGES, TEXTS = map(list, zip(*map(make_page, range(24)), strict=True))
NEW_PAGE, NEW_TEXT = make_page(99)
NEW_NOTES = NEW_TEXT.splitlines()[:3]


@pytest.fixture(scope="module")
def fitted():
    return Extractor(trees=20).fit(PAGES, TEXTS)


@pytest.mark.parametrize("classifier", ["boosted_trees", "extra_trees"])
def test_a_saved_model_finds_what_it_was_taught(classifier, tmp_path):
    path = tmp_path / "notes.model"
    Extractor(classifier=classifier, trees=20).fit(PAGES, TEXTS).save(path)
    assert Document(NEW_PAGE).text != "\n\n".join(NEW_NOTES)
    for model in (path, str(path), Model.load(path), pickle.loads(pickle.dumps(Model.load(path)))):
        assert Document(NEW_PAGE, options=Options(model=model)).text == "\n\n".join(NEW_NOTES)
    assert Extractor.load(path).evaluate([NEW_PAGE], [NEW_TEXT]) == (1, 1, 1)
    assert Extractor.load(path).classifier == classifier


def test_a_model_saved_in_format_1_still_works():
    """Never write this file again: it stands for the models that users have stored."""
    options = Options(model=Path(__file__).with_name("format_1.npz"))
    assert Document(NEW_PAGE, options=options).text == "\n\n".join(NEW_NOTES)


def test_a_file_names_its_features_and_only_those_are_computed(tmp_path, monkeypatch):
    path = tmp_path / "model.npz"
    Extractor(feature_groups=["position.by_blocks", "text.words"], trees=20).fit(PAGES, TEXTS).save(
        path
    )
    with np.load(path) as stored:
        assert stored["format"] == 2
        assert stored["features"].tolist() == ["text.words", "position.by_blocks"]
    for name in MEASURED.keys() - {"text.words", "position.by_blocks"}:
        monkeypatch.setitem(MEASURED, name, pytest.fail)
    assert Document(NEW_PAGE, options=Options(model=path)).text == "\n\n".join(NEW_NOTES)


def in_sidebar(blocks):
    return [block.element.getparent().get("class") == "sidebar" for block in blocks]


def test_a_feature_of_ones_own_is_learned_and_needed_for_loading(tmp_path):
    path = tmp_path / "model.npz"
    Extractor(feature_groups=[], features=[in_sidebar], trees=20).fit(PAGES, TEXTS).save(path)
    assert Extractor.load(path, [in_sidebar]).score([NEW_PAGE], [NEW_TEXT]) == 1
    with pytest.raises(ModelError, match=r"features=\[in_sidebar\]"):
        Model.load(path)


@pytest.mark.parametrize(
    ("classifier", "can_be_saved"),
    [
        (RandomForestClassifier(5), True),
        (DecisionTreeClassifier(), True),
        (make_pipeline(StandardScaler(), LinearSVC()), False),
        (KNeighborsClassifier(), False),
    ],
    ids=["forest", "tree", "pipeline", "unweighted"],
)
def test_any_scikit_learn_classifier_will_do(classifier, can_be_saved, tmp_path):
    extractor = Extractor(classifier=classifier, feature_groups=["text", "names"]).fit(PAGES, TEXTS)
    assert extractor.score([NEW_PAGE], [NEW_TEXT]) == 1
    if can_be_saved:
        extractor.save(tmp_path / "model")
        assert Extractor.load(tmp_path / "model").score([NEW_PAGE], [NEW_TEXT]) == 1
    else:
        with pytest.raises(ModelError, match="cannot be saved"):
            extractor.save(tmp_path / "model")


def test_scores_are_weighed_by_page(fitted):
    assert fitted.score([NEW_PAGE] * 2, [NEW_TEXT, "Unrelated"], sample_weight=[3, 1]) == 0.75


def test_comments_can_count_as_content():
    extractor = Extractor(comments=True, trees=20).fit(PAGES, TEXTS)
    assert extractor.predict([NEW_PAGE])[0].endswith(NEW_TEXT.splitlines()[-1])
    assert extractor.score([NEW_PAGE], [NEW_TEXT]) == 1


@pytest.mark.parametrize("groups", [["text"], ["words"], ["names", "position"]])
def test_cross_validation_with_chosen_feature_groups(groups):
    scores = cross_val_score(Extractor(feature_groups=groups, trees=15), PAGES, TEXTS, cv=2)
    assert scores.min() > 0.9


def test_one_page_is_enough_to_fit():
    assert Extractor(trees=20).fit(PAGES[:1], TEXTS[:1]).score(PAGES[:1], TEXTS[:1]) > 0.9


@pytest.mark.parametrize("seed", [int, np.random.RandomState])
def test_the_seed_decides_the_model(seed):
    def scores(number):
        extractor = Extractor(trees=5, random_state=seed(number)).fit(PAGES[:6], TEXTS[:6])
        doc = Document(NEW_PAGE, options=Options(model=extractor.model_))
        return [candidate.score for candidate in doc.explain("text").candidates]

    assert scores(1) == scores(1) != scores(2)


def test_exported_trees_predict_what_the_fitted_ones_do():
    rng = np.random.default_rng(0)
    x = rng.integers(10, size=(1203, 6)).astype(np.float32)
    y, weights = (x[:, 0] * x[:, 1] > 3 * x[:, 2]).astype(float), np.ones(len(x))
    reference = ExtraTreesRegressor(7, max_depth=8, max_features=0.3, random_state=3).fit(x, y)
    assert np.allclose(
        fit_forest("extra_trees", x, y, weights, 7, 3, {}).probabilities(x.T),
        reference.predict(x),
        atol=1e-5,
    )


@pytest.mark.parametrize(
    ("extractor", "pages", "texts", "message"),
    [
        (Extractor(classifier="svm"), PAGES, TEXTS, "boosted_trees, extra_trees"),
        (Extractor(feature_groups=["colour"]), PAGES, TEXTS, "colour"),
        (Extractor(features=[len]), PAGES, TEXTS, "len must return a number, or a row"),
        (Extractor(), PAGES, TEXTS[:3], "one text for each page"),
        (Extractor(), PAGES[0], TEXTS[0], "a list of pages"),
        (Extractor(), PAGES[:1], ["Nothing of this is on the page."], "found in its page"),
        (Extractor(), [b"%PDF-1.7"], ["Text"], "page 0: .*PDF"),
    ],
)
def test_bad_training_input_names_the_cause(extractor, pages, texts, message):
    with pytest.raises(ValueError, match=message):
        extractor.fit(pages, texts)


def test_predicting_needs_a_fit():
    with pytest.raises(NotFittedError):
        Extractor().predict(PAGES)


def test_token_scores():
    assert token_scores("one two", "One, two, three, four") == (1, 0.5, pytest.approx(2 / 3))
    assert token_scores("", "") == (1, 1, 1)
    assert token_scores("", "word") == (0, 0, 0)


def test_a_repeated_passage_is_labelled_where_its_neighbours_are():
    lead, body = "The ferry is back in service today.", "It runs on every day of the week."
    blocks = [lead, "Home", "Menu", "News", "Fares", lead, body, "Fares"]
    assert label_blocks(blocks, f"{lead}\n{body}\nFares")[:2] == [0, 0]
    assert label_blocks(blocks, f"{lead}\n{body}\nFares")[5:7] == [1, 1]
    assert label_blocks(blocks, Segments(["every day"], ["Home"]))[:3] == [None, 0, None]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "upgrade lazyextract"),
        ({"leaves": np.zeros((3, 3))}, "damaged"),
        ({"features": ["text.words"]}, "damaged"),
        ({"features": ["text.colour"]}, "unknown feature 'text.colour'"),
        ({"features": np.array([print], object)}, "damaged"),
    ],
)
def test_a_changed_model_file_is_refused(fitted, tmp_path, change, message):
    path = tmp_path / "model.npz"
    fitted.save(path)
    with np.load(path) as stored:
        arrays = dict(stored)
    np.savez(path, **arrays | change)
    with pytest.raises(ModelError, match=message):
        Model.load(path)


@pytest.mark.parametrize("length", [0, 10, 2000, None])
def test_a_cut_or_missing_model_file_is_refused(fitted, tmp_path, length):
    path = tmp_path / "model.npz"
    if length is not None:
        fitted.save(path)
        path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(ModelError, match=r"model\.npz"):
        Document(NEW_PAGE, options=Options(model=path)).to_dict(["text"])


def write_dragnet(folder):
    for name in ("HTML", "Corrected"):
        (folder / name).mkdir(parents=True)
    for number, (page, text) in enumerate(zip(PAGES, TEXTS, strict=True)):
        (folder / f"HTML/{number}.html").write_text(page)
        (folder / f"Corrected/{number}.html.corrected.txt").write_text(text, "utf-16")
    return folder


def write_labels(folder):
    (folder / "pages").mkdir(parents=True)
    with (folder / "labels.jsonl").open("w", encoding="utf-8-sig") as labels:
        for number, (page, text) in enumerate(zip(PAGES, TEXTS, strict=True)):
            (folder / f"pages/{number}.html").write_text(page)
            notes = text.splitlines()[:3]
            label = (
                {"with": notes, "without": ["Reader"]}
                if number == 1
                else {"text": "\n".join(notes)}
            )
            print(json.dumps({"file": f"pages/{number}.html", **label}), file=labels)
    return folder


def write_archive(folder):
    with tarfile.open(folder.with_suffix(".tar.xz"), "w:xz") as archive:
        archive.add(write_labels(folder), ".")
    return folder.with_suffix(".tar.xz")


@pytest.mark.parametrize("write", [write_dragnet, write_labels, write_archive])
def test_the_train_command_reads_each_layout(write, tmp_path, capsys):
    model = tmp_path / "model.npz"
    source = write(tmp_path / "set")
    assert main(["train", str(source), "-o", str(model), "--trees=20", "--test-fold=0"]) == 0
    assert "On 5 held-out pages: precision 1.000, recall 1.000" in capsys.readouterr().out
    assert Document(NEW_PAGE, options=Options(model=model)).text == "\n\n".join(NEW_NOTES)


def test_the_train_command_names_a_bad_folder_or_line(tmp_path, capsys):
    assert main(["train", str(tmp_path)]) == 1
    assert "neither a labels.jsonl" in capsys.readouterr().err
    (tmp_path / "labels.jsonl").write_text('\n{"text": "No file"}')
    assert main(["train", str(tmp_path)]) == 1
    assert "line 2: 'file' is missing" in capsys.readouterr().err


@pytest.mark.parametrize("flags", [[], [".", "--trees=many"], [".", "--features=colour"]])
def test_a_wrong_call_of_the_train_command_prints_one_line(flags, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["train", *flags])
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(ImportError, match=r"pip install \"\.\[train\]\""):
        Extractor(feature_groups=["text"]).fit(PAGES, TEXTS)


def test_the_first_visible_copy_of_a_passage_gets_its_label():
    first = "The ferry will return to service next week, after a winter in the yard."
    second = "Crossings will run every twenty minutes until the end of the summer."
    html = f"<p hidden>{second}</p><p>{second}</p><p>Share</p><p>{first}</p><p>{second}</p>"
    example = make_example(Page(html), f"{first}\n{second}", ("text.words",), "site")
    assert example.labels.tolist() == [0, 1, 0, 1, 0]
