"""Sections and chunks."""

from pathlib import Path

import pytest

from lazyextract import Document

NOTE = '<sup><a href="#fn1">1</a></sup>'


def cut(doc, size, measure=len):
    return [chunk.markdown for chunk in doc.chunks(size, measure)]


def test_sections_have_the_path_of_headings_without_the_title(kept):
    doc = kept(
        "<h1>Locks</h1><p>Intro.</p><h2 id=gates>Gates</h2><p>Oak.</p>"
        "<h4>Heel <em>posts</em></h4><ul><li>Left<li>Right</ul><h3>Paddles</h3><h2>Cost</h2><p>High."
    )
    assert [(s.headings, s.anchor, s.text) for s in doc.sections] == [
        ([], None, "Intro."),
        (["Gates"], "gates", "Gates\n\nOak."),
        (["Gates", "Heel posts"], None, "Heel posts\n\nLeft\nRight"),
        (["Gates", "Paddles"], None, "Paddles"),
        (["Cost"], None, "Cost\n\nHigh."),
    ]
    assert "\n\n".join(section.markdown for section in doc.sections) == doc.markdown
    assert doc.chunks()[:3] == doc.sections[:3]


@pytest.mark.parametrize(
    ("markup", "anchor"),
    [
        ("<h2><span id=here>Gates</span></h2>", "here"),
        ("<h2><a name=here></a>Gates</h2>", "here"),
        ("<section id=here><h2>Gates</h2><p>Oak.</p></section>", "here"),
        ("<section id=here><header><h2>Gates</h2></header></section>", "here"),
        ("<a name=here></a><h2>Gates</h2>", "here"),
        ("<p><a id=here></a></p><!-- x --><h2>Gates</h2>", "here"),
        (
            "<section id=here><span id=old></span><h2>Gates<a href=#here>¶</a></h2></section>",
            "here",
        ),
        ("<div id=wrapper><p>More.</p><h2>Gates</h2></div>", None),
        ("<div id=wrapper><h2>Paddles</h2><p>More.</p><h2>Gates</h2></div>", None),
        ("<p id=other>More.</p><h2>Gates</h2>", None),
        ("<h2>Gates<sup id=ref1><a href=#fn1>1</a></sup></h2>", None),
    ],
)
def test_anchor(kept, markup, anchor):
    assert kept(f"<p>Intro.</p>{markup}<p>End.</p>").sections[-1].anchor == anchor


def test_a_list_of_headed_items_is_cut_and_keeps_its_numbers(kept):
    doc = kept("<p>Intro.</p><ol><li><h2>Oak</h2><p>Hard.</p><li><h2>Elm</h2><p>Wet.</p></ol>")
    assert [section.markdown[:9] for section in doc.sections] == [
        "Intro.",
        "1. ## Oak",
        "2. ## Elm",
    ]


def test_cuts_fall_at_the_largest_boundary_and_small_neighbours_join(kept):
    doc = kept("<p>One.</p><p>Two.</p><p>The gates are oak. They leak a little.</p><h2>End</h2>")
    assert cut(doc, 40) == ["One.\n\nTwo.", "The gates are oak. They leak a little.", "## End"]
    assert cut(doc, 20)[1:3] == ["The gates are oak.", "They leak a little."]
    assert cut(doc, 3, lambda text: len(text.split()))[:2] == [
        "One.\n\nTwo.\n\nThe",
        "gates are oak.",
    ]


def test_scripts_without_spaces(kept):
    doc = kept("<p>水門は古い。来月、新しい門に替える。</p>")
    assert cut(doc, 12) == ["水門は古い。", "来月、新しい門に替える。"]
    assert "".join(cut(doc, 4)) == doc.text


def test_a_cut_listing_is_fenced_again(kept):
    doc = kept("<pre class=language-python>def lift():\n    raise_gate()\n    wait()</pre>")
    assert cut(doc, 44) == [
        "```python\ndef lift():\n    raise_gate()\n```",
        "```python\n    wait()\n```",
    ]


def test_a_cut_table_repeats_its_header_and_keeps_its_columns(kept):
    doc = kept("<table><tr><th>Gate<th>Age<tr><td rowspan=2>Top<td>40<tr><td>41</table>")
    header = "| Gate | Age |\n| --- | --- |\n"
    assert cut(doc, 42) == [header + "| Top | 40 |", header + "|  | 41 |"]


def test_a_footnote_goes_with_its_reference(kept):
    doc = kept(
        f"<p>Oak lasts.{NOTE} Elm does not.</p><h2>Cost</h2><ol><li id=fn1>In water only.</ol>"
    )
    assert doc.sections[0].markdown == "Oak lasts.[^1] Elm does not.\n\n[^1]: In water only."
    assert cut(doc, 40) == ["Oak lasts.[^1]\n\n[^1]: In water only.", "Elm does not.", "## Cost"]


def test_a_footnote_too_long_for_any_chunk_becomes_paragraphs(kept):
    doc = kept(f"<p>Oak lasts.{NOTE}</p><p>End.</p><ol><li id=fn1>{'In water only. ' * 9}</ol>")
    whole = " ".join(cut(doc, 50))
    assert whole.count("In water only.") == 9
    assert "[^1]" not in whole


def test_a_link_or_image_too_long_keeps_its_text(kept):
    address = "/" + "x" * 200
    doc = kept(f'<p>See <a href={address}>the plan</a> <img src={address}.png alt="of the lock">.')
    assert cut(doc, 60) == ["See the plan of the lock."]


@pytest.mark.parametrize(("size", "error"), [(0, ValueError), (1, ValueError), ("9", TypeError)])
def test_a_size_that_cannot_work_is_refused(kept, size, error):
    with pytest.raises(error, match="size"):
        kept("<p>a * b</p>").chunks(size)


def test_a_long_note_that_many_sections_share_is_not_repeated_without_end(kept):
    note = "See the timetable. " * 1000
    parts = "<h2>Part</h2><p>It sails.<sup><a href=#fn1>1</a></sup></p>" * 200
    first, *_, last = sections = kept(f"{parts}<ol><li id=fn1>{note}</ol>").sections
    assert first.markdown.endswith(f"[^1]: {note.strip()}")
    assert last.markdown == "## Part\n\nIt sails.[^1]"
    assert sum(len(section.markdown) for section in sections) < 30 * len(note)


@pytest.mark.parametrize("stop", "։۔॥။។")
def test_a_cut_falls_at_the_full_stop_of_any_script(kept, stop):
    sentence = f"Մեկ երկու երեք{stop}"
    assert [chunk.text for chunk in kept(f"<p>{sentence} {sentence}").chunks(25)] == [sentence] * 2


SENTENCES = [f"The gate number {number} is made of oak." for number in range(12)]


def test_a_lone_heading_goes_with_the_next_chunk(kept):
    doc = kept(f"<h1>T</h1><h2>Locks</h2><h3 id=g>Gates</h3><p>{' '.join(SENTENCES[:2])}</p>")
    assert [(c.headings, c.anchor) for c in doc.chunks()] == [(["Locks", "Gates"], "g")]
    # The paragraph would fit a chunk of its own, but the headings would then stand alone.
    assert cut(doc, 70) == [f"## Locks\n\n### Gates\n\n{SENTENCES[0]}", SENTENCES[1]]


@pytest.mark.parametrize("stop", "։।۔።。‼᱾꓿꩝𑁇")
def test_sentences_end_at_any_of_unicodes_terminators(kept, stop):
    first, second = f"αβ γδ εζ{stop}", f"ηθ ικ λμ{stop}"
    assert cut(kept(f"<p>{first} {second}</p>"), 15) == [first, second]


def test_overlap_repeats_whole_sentences_within_a_section(kept):
    paragraphs = f"<p>{' '.join(SENTENCES[:3])}</p><p>{' '.join(SENTENCES[3:6])}</p>"
    doc = kept(f"{paragraphs}<h2>Cost</h2><p>High.</p>")
    assert [chunk.markdown for chunk in doc.chunks(110, overlap=50)] == [
        " ".join(SENTENCES[:3]),
        f"{SENTENCES[2]}\n\n{SENTENCES[3]} {SENTENCES[4]}",
        f"{SENTENCES[4]} {SENTENCES[5]}",
        "## Cost\n\nHigh.",
    ]
    assert doc.chunks(110, overlap=20) == doc.chunks(110)


def test_overlap_repeats_whole_rows_and_lines(kept):
    rows = "".join(f"<tr><td>a{n}<td>b{n}" for n in range(4))
    table = kept(f"<table><tr><th>A<th>B{rows}</table>").chunks(60, overlap=12)
    assert [chunk.text.split()[2::2] for chunk in table] == [["a0", "a1", "a2"], ["a2", "a3"]]
    code = kept("<pre>one = 1\ntwo = 2\nsix = 6\nten = 0</pre>").chunks(32, overlap=8)
    assert code[1].markdown == "```\nsix = 6\nten = 0\n```"


@pytest.mark.parametrize(
    ("overlap", "error"), [(-1, ValueError), (50, ValueError), (0.2, TypeError)]
)
def test_a_bad_overlap_is_refused(kept, overlap, error):
    with pytest.raises(error, match="overlap must be"):
        kept("<p>Oak.</p>").chunks(50, overlap=overlap)


def test_to_markdown_adds_the_title_and_drops_addresses(kept):
    doc = kept("<h1>Locks *1*</h1><p>See <a href=/oak>oak</a>.</p><img src=/a.jpg width=600>")
    assert doc.to_markdown() == doc.markdown
    assert doc.to_markdown(title=True, links=False, images=False) == "# Locks \\*1\\*\n\nSee oak."
    assert doc.to_markdown(front_matter=True).endswith(f"\n---\n\n{doc.markdown}")


def test_a_limit_gives_the_longest_opening(kept):
    doc = kept(f"<p>Oak.</p><h2>Gates</h2><p>{' '.join(SENTENCES)}</p>")
    assert doc.to_markdown(limit=100) == f"Oak.\n\n## Gates\n\n{SENTENCES[0]} {SENTENCES[1]}"
    assert doc.to_markdown(limit=20) == "Oak."
    assert doc.to_markdown(limit=11, measure=lambda text: len(text.split())).endswith(
        "0 is made of oak."
    )
    assert kept(f"<p>{SENTENCES[0]}</p>").to_markdown(limit=10) == "The gate"
    with pytest.raises(ValueError, match="limit must be at least 0"):
        doc.to_markdown(limit=-1)


@pytest.mark.parametrize("name", ["article", "documentation", "thread"])
def test_every_limit_and_overlap_is_kept(name):
    doc = Document.from_file(Path(__file__).parents[2] / "examples" / f"{name}.html")
    for limit in range(0, 1500, 37):
        markdown = doc.to_markdown(title=True, front_matter=limit % 2, limit=limit)
        assert len(markdown) <= limit
        assert markdown.count("```") % 2 == 0
        assert markdown or limit < 700
    for size in (40, 150, 400):
        chunks = doc.chunks(size, overlap=size // 2)
        assert max(len(chunk.markdown) for chunk in chunks) <= size
        words = " ".join(chunk.text for chunk in chunks).split()
        assert set(filter(str.isalpha, doc.text.split())) <= set(words)
