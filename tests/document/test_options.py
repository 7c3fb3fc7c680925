import shutil
from pathlib import Path

import pytest

from lazyextract import Document, Model, Options, Rules, extract_many


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("method", "dragnet", ValueError),
        ("focus", "high", ValueError),
        ("date_search", True, ValueError),
        ("fallback", "none", ValueError),
        ("max_bytes", 0, ValueError),
        ("max_date", "2024-03-05", TypeError),
        ("rules", "rules.toml", TypeError),
    ],
)
def test_a_bad_setting_is_refused_by_name(name, value, error):
    with pytest.raises(error, match=f"^{name} must"):
        Options(**{name: value})


def test_a_model_of_the_wrong_type_is_refused_by_name():
    doc = Document("<p>The ferry is back.</p>", options=Options(model=3))
    with pytest.raises(TypeError, match=r"^model must"):
        _ = doc.text


@pytest.mark.parametrize("read", [Document, Document.from_file, Document.from_url, extract_many])
def test_a_dict_is_no_options(read):
    with pytest.raises(TypeError, match="options must be an Options"):
        read("page", options={"focus": "recall"})


def test_paths_may_start_at_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    shutil.copy(Path(__file__).parents[1] / "training/format_1.npz", tmp_path / "old.npz")
    Model.load("~/old.npz").save("~/new.npz")
    (tmp_path / "rules.toml").write_text('["*"]\ntitle = "b"')
    options = Options(model="~/new.npz", rules=Rules.load("~/rules.toml"))
    doc = Document("<p>The <b>ferry</b> is back.</p>", options=options)
    assert (doc.title, doc.text) == ("ferry", "The ferry is back.")
