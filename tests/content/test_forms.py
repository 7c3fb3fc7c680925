"""Captions, messages and small print that only their place and their form give away."""

import pytest

from lazyextract import Document

PARAGRAPHS = [
    f"<p>Fähre {number} fährt ab dem Frühjahr wieder, weil der alte Anleger repariert und die"
    " Fahrrinne auf ihre frühere Tiefe ausgebaggert wurde.</p>"
    for number in range(6)
]
LINE = "Der Anleger am Tag vor der Eröffnung, vom anderen Ufer aus gesehen."
PICTURE = "<img src=/pier.jpg width=800 height=500>"


def story(middle="", end="", top=""):
    body = "".join([top, *PARAGRAPHS[:3], middle, *PARAGRAPHS[3:], end])
    return Document(f"<article><h1>Die Fähre kehrt zurück</h1><div>{body}</div></article>")


@pytest.mark.parametrize(
    "figure",
    [
        f"<div>{PICTURE}<p>{LINE}</p></div>",
        f"<p>{PICTURE}<br><em>{LINE}</em></p>",
        f"<table><tr><td>{PICTURE}<tr><td><font size=2>{LINE}</font></table>",
    ],
)
def test_a_line_that_shares_a_box_with_a_picture_is_its_caption(figure):
    doc = story(figure)
    assert LINE not in doc.text
    assert [image.caption for image in doc.images] == [LINE]


def test_a_line_laid_over_a_video_is_left_out():
    assert LINE not in story(f"<div><video src=/a.mp4></video><div>{LINE}</div></div>").text


@pytest.mark.parametrize("markup", [f"<p>{PICTURE}{LINE}</p>", f"<p>{PICTURE}</p><p>{LINE}</p>"])
def test_a_plain_paragraph_beside_a_picture_stays(markup):
    assert LINE in story(markup).text


def test_a_long_sentence_that_shares_a_box_with_a_picture_stays():
    sentence = f"{LINE[:-1]}, war schon wieder voller Fahrräder, Kinderwagen und Hunde."
    assert sentence in story(f"<div>{PICTURE}<p>{sentence}</p></div>").text


def test_small_type_below_a_rule_is_small_print():
    terms = "Nachdruck und Weiterverbreitung nur mit schriftlicher Genehmigung des Verlags."
    assert terms not in story(end=f"<hr><p style='font-size:12px'>{terms}</p>").text


def test_a_headline_that_is_pasted_again_is_left_out():
    assert story(top="<h2>Die Fähre kehrt zurück</h2>").text.startswith("Fähre 0")


@pytest.mark.parametrize(
    "line", ["Anna Ried, 5. März 2024", "5 марта 2024, 12:30 Иван Петров", "2024年3月5日 山田太郎"]
)
def test_a_plain_dateline_under_the_headline_is_left_out(line):
    assert story(top=f"<p>{line}</p>").text.startswith("Fähre 0")


@pytest.mark.parametrize(
    "line",
    [
        "Die 10 Fähren von 2024",
        "Die Fähre ruht ab dem 5. März 2024.",
        "Frist: 5. März 2024",
        "12. Juni 1931 bis 5. März 2024",
    ],
)
def test_a_subtitle_a_sentence_a_labelled_date_and_a_span_are_no_datelines(line):
    assert story(top=f"<p>{line}</p>").text.startswith(line)


def test_the_first_date_of_a_diary_stays():
    doc = story(top="<p>5. März 2024</p>", middle="<p>6. März 2024</p>")
    assert doc.text.startswith("5. März 2024")
