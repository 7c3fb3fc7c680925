"""The language, and the traps of langdetect."""

import subprocess
import sys

import pytest

from lazyextract import Document, InputError
from lazyextract.metadata.lang import _factory, detect

ENGLISH = "The ferry is back in service, and it will run on every day of the week from now on."
GERMAN = "Die Fähre ist wieder in Betrieb und fährt von nun an an jedem Tag der Woche."


@pytest.mark.parametrize(
    ("html", "lang"),
    [
        ("<html lang=pt-BR>", "pt"),
        ("<html xml:lang=FR>", "fr"),
        ("<html lang=deu>", "de"),
        ("<html lang=iw>", "he"),
        ("<meta http-equiv=Content-Language content='nl, en'>", "nl"),
        ("<meta property=og:locale content=sv_SE>", "sv"),
        ("<meta name=language content=German>", "de"),
        ("<html lang='{{ lang }}'>", "en"),
        ("<html lang=und>", "en"),
    ],
)
def test_a_declared_language_wins_if_it_is_one(html, lang):
    assert Document(f"{html}<p>{ENGLISH}").lang == lang


def test_a_given_language_wins():
    assert Document("<html lang=en><p>Ferry", lang="de-AT").lang == "de"


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        (GERMAN, "de"),
        (f"{GERMAN}<script>{ENGLISH * 9}</script><pre>{ENGLISH * 9}</pre>", "de"),
        ("Паром снова работает и теперь будет ходить каждый день недели.", "ru"),
        ("渡轮已经恢复运行，今后每天都会开航。", "zh"),
        ("渡輪已經恢復運行，今後每天都會開航，歡迎鄉親搭乘。", "zh"),
        ("渡し船の運航が再開され、これからは毎日運航します。", "ja"),
        ("나룻배가 다시 운항을 시작했으며 앞으로 매일 다닙니다.", "ko"),
        ("ბორანი კვლავ მუშაობს და ყოველდღე ივლის.", "ka"),
        ("", None),
        ("12 345 678 + 90 = ?", None),
        ("OK", None),
        ("ᚠᚢᚦᚨᚱᚲ ᚷᚹᚺᚾᛁᛃ ᛇᛈᛉᛊᛏᛒ", None),
    ],
)
def test_detection(text, lang):
    assert Document(f"<div>{text}</div>").lang == lang


def test_langdetects_chinese_loses_its_region():
    detector = _factory().create()
    detector.append(text := "渡轮已经恢复运行 " + "1 ʘʘʘʘʘʘʘʘʘʘ " * 3)
    assert (detector.detect(), detect(text)) == ("zh-cn", "zh")


def test_a_doubtful_text_always_gets_the_same_answer():
    assert len({detect("Hotel bar menu pasta radio") for _ in range(30)}) == 1


def test_the_first_detection_is_safe_in_threads_and_scores_no_content():
    script = f"""
import sys, lazyextract
from concurrent.futures import ThreadPoolExecutor
assert lazyextract.Document("<p>渡輪已經恢復運行").lang == "zh" and "langdetect" not in sys.modules
with ThreadPoolExecutor(8) as pool:
    print(*pool.map(lambda html: lazyextract.Document(html).lang, ["<p>{ENGLISH}"] * 8))
assert not {{"numpy", "lazyextract.content"}} & set(sys.modules)
assert sys.modules["langdetect.detector_factory"]._factory is None"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.split() == ["en"] * 8 and not run.returncode, run.stderr


@pytest.mark.parametrize("given", ["klingon", "xyz123"])
def test_a_given_language_that_is_no_code_is_refused(given):
    with pytest.raises(InputError, match=given):
        Document("<html lang=en>", lang=given).to_dict(["lang"])
