"""One text with two notes, as many generators write it."""

import re

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

FIRST, SECOND = "Measured at the quay.", "Except in a storm."
NOTES = f"[^1]: {FIRST}\n\n[^2]: {SECOND}"
TEXT = "The tide turns[^1] twice a day.[^2] Then it rests."


def page(mark, note="", around="{}"):
    """`#N` stands for a note's number, and `@` for its words."""

    def filled(template):
        return [template.replace("#N", n).replace("@", t) for n, t in (("1", FIRST), ("2", SECOND))]

    text = "<p>The tide turns{} twice a day.{} Then it rests.</p>".format(*filled(mark))
    return text + around.format("".join(filled(note)))


GENERATORS = {
    "Pandoc": page(
        '<a href="#fn#N" class="footnote-ref" id="fnref#N" role="doc-noteref"><sup>#N</sup></a>',
        '<li id="fn#N"><p>@<a href="#fnref#N" class="footnote-back">↩︎</a></p></li>',
        '<section class="footnotes" role="doc-endnotes"><hr><ol>{}</ol></section>',
    ),
    "markdown-it": page(
        '<sup class="footnote-ref"><a href="#fn#N" id="fnref#N">[#N]</a></sup>',
        '<li id="fn#N" class="footnote-item"><p>@ <a href="#fnref#N">↩︎</a></p></li>',
        '<hr class="footnotes-sep"><section><ol class="footnotes-list">{}</ol></section>',
    ),
    "GitHub": page(
        '<sup><a href="#user-content-fn-#N" id="user-content-fnref-#N">#N</a></sup>',
        '<li id="user-content-fn-#N"><p>@ <a href="#user-content-fnref-#N">↩<sup>2</sup></a></li>',
        '<section data-footnotes><h2 class="sr-only">Footnotes</h2><ol>{}</ol></section>',
    ),
    "a sanitiser that prefixes ids": page(
        '<sup><a href="#fn-#N" id="user-content-fnref-#N">#N</a></sup>',
        '<li id="user-content-fn-#N"><p>@ <a href="#fnref-#N">↩</a></p></li>',
        "<ol>{}</ol>",
    ),
    "Sphinx": page(
        '<a class="footnote-reference brackets" href="#f#N" id="id#N" role="doc-noteref">'
        '<span class="fn-bracket">[</span>#N<span class="fn-bracket">]</span></a>',
        '<aside class="footnote brackets" id="f#N" role="note"><span class="label"><span>[</span>'
        '<a role="doc-backlink" href="#id#N">#N</a><span>]</span></span><p>@</p></aside>',
        '<aside class="footnote-list brackets">{}</aside>',
    ),
    "Docutils, with tables": page(
        '<a class="footnote-reference" href="#f#N" id="id#N">[#N]</a>',
        '<table class="docutils footnote" id="f#N"><tbody><tr><td class="label">'
        '<a class="fn-backref" href="#id#N">[#N]</a></td><td>@</td></tr></tbody></table>',
    ),
    "Docutils, with terms": page(
        '<a class="footnote-reference brackets" href="#f#N" id="id#N">#N</a>',
        '<dt class="label" id="f#N"><span><a href="#id#N">#N</a></span></dt><dd><p>@</p></dd>',
        '<dl class="footnote brackets">{}</dl>',
    ),
    "Asciidoctor": page(
        '<sup class="footnote">[<a id="_footnoteref_#N" href="#_footnotedef_#N">#N</a>]</sup>',
        '<div class="footnote" id="_footnotedef_#N"><a href="#_footnoteref_#N">#N</a>. @</div>',
        '<div id="footnotes"><hr>{}</div>',
    ),
    "Org mode": page(
        '<sup><a id="fnr.#N" class="footref" href="#fn.#N" role="doc-backlink">#N</a></sup>',
        '<div class="footdef"><sup><a id="fn.#N" class="footnum" href="#fnr.#N">#N</a></sup> '
        '<div class="footpara" role="doc-footnote"><p class="footpara">@</p></div></div>',
        '<div id="footnotes"><div id="text-footnotes">{}</div></div>',
    ),
    "Org mode, with side notes too": page(
        '<label for="fn.#N" class="footref">#N</label><input id="fn.#N" type="checkbox" '
        'class="footref-toggle"><span class="sidenote"><sup>#N</sup> @</span>',
        '<div class="footdef"><sup><a href="#fnr.#N">#N</a></sup><div><p>@</p></div></div>',
    ),
    "Texinfo": page(
        '<a class="footnote" id="DOCF#N" href="#FOOT#N"><sup>#N</sup></a>',
        '<h5 class="footnote-body-heading"><a id="FOOT#N" href="#DOCF#N">(#N)</a></h5><p>@</p>',
        '<div class="footnotes-segment"><hr>{}</div>',
    ),
    "DocBook": page(
        '<a href="#ftn.id#N" class="footnote"><sup class="footnote" id="id#N">[#N]</sup></a>',
        '<div id="ftn.id#N" class="footnote"><p><a href="#id#N"><sup>[#N] </sup></a>@</p></div>',
        '<div class="footnotes"><br><hr>{}</div>',
    ),
    "HTMLBook": page(
        '<sup><a data-type="noteref" id="id7#N-marker" href="ch01.html#id7#N">#N</a></sup>',
        '<p data-type="footnote" id="id7#N"><sup><a href="ch01.html#id7#N-marker">#N</a></sup> @</p>',
        '<div data-type="footnotes">{}</div>',
    ),
    "LaTeX2HTML": page(
        '<a name="tex2html#N" href="#foot4#N"><sup>#N</sup></a>',
        '<dt><a name="foot4#N">... turns</a><a href="#tex2html#N"><sup>#N</sup></a><dd>@</dd>',
        "<dl>{}</dl>",
    ),
    "LaTeXML": page(
        '<span class="ltx_note ltx_role_footnote"><sup class="ltx_note_mark">#N</sup>'
        '<span class="ltx_note_outer"><span class="ltx_note_content"><sup class="ltx_note_mark">#N'
        '</sup><span class="ltx_tag ltx_tag_note">#N</span>@</span></span></span>'
    ),
    "LibreOffice": page(
        '<a class="sdfootnoteanc" name="sdfootnote#Nanc" href="#sdfootnote#Nsym"><sup>#N</sup></a>',
        '<div id="sdfootnote#N"><p><a name="sdfootnote#Nsym" href="#sdfootnote#Nanc">#N</a>@</div>',
    ),
    "Word": page(
        '<a href="#_edn#N" name="_ednref#N"><span class="MsoEndnoteReference">[#N]</span></a>',
        '<div id="edn#N"><p><a href="#_ednref#N" name="_edn#N"><span>[#N]</span></a> @</p></div>',
        "<div><br clear=all><hr>{}</div>",
    ),
    "Word, pasted with the file's address": page(
        '<a href="file:///C:/tides.docx#_ftn#N"><sup>[#N]</sup></a>',
        '<p><a href="file:///C:/tides.docx#_ftnref#N"><sup>[#N]</sup></a> @</p>',
        "<hr>{}",
    ),
    "Project Gutenberg": page(
        '<a id="FNanchor_#N"></a><a href="#Footnote_#N" class="fnanchor">[#N]</a>',
        '<div class="footnote"><p><a id="Footnote_#N"></a><a href="#FNanchor_#N">'
        '<span class="label">[#N]</span></a> @</p></div>',
    ),
    "MediaWiki": page(
        '<sup id="cite_ref-#N" class="reference"><a href="#cite_note-#N">[#N]</a></sup>',
        '<li id="cite_note-#N">^ <a href="#cite_ref-#N-0"><sup><i><b>a</b></i></sup></a> '
        '<a href="#cite_ref-#N-1"><sup><i><b>b</b></i></sup></a> <span>@</span></li>',
        '<ol class="references">{}</ol>',
    ),
    "DokuWiki": page(
        '<sup><a href="#fn__#N" id="fnt__#N" class="fn_top">#N)</a></sup>',
        '<div class="fn"><sup><a href="#fnt__#N" id="fn__#N">#N)</a></sup><div>@</div></div>',
    ),
    "Wikidot": page(
        '<sup class="footnoteref"><a id="footnoteref-#N" href="javascript:;">#N</a></sup>',
        '<div class="footnote-footer" id="footnote-#N"><a href="javascript:;">#N</a>. @</div>',
        '<div class="footnotes-footer">{}</div>',
    ),
    "a newsletter": page(
        '<a class="footnote-anchor" id="footnote-anchor-#N" href="#footnote-#N">#N</a>',
        '<div class="footnote"><a id="footnote-#N" href="#footnote-anchor-#N">#N</a>'
        '<div class="footnote-content"><p>@</p></div></div>',
    ),
    "a journal": page(
        '<sup><a data-test="citation-ref" href="/articles/s41#ref-CR#N" id="ref-link-#N">#N</a></sup>',
        '<li data-counter="#N."><p id="ref-CR#N">@</p></li>',
        "<ol>{}</ol>",
    ),
    "a journal, with roles": page(
        '<a href="#R#N" role="doc-biblioref" data-xml-rid="R#N">#N</a>',
        '<div role="listitem"><div class="label">#N</div><div id="R#N"><div>@</div></div></div>',
        '<section role="doc-bibliography"><div role="list">{}</div></section>',
    ),
    "a plugin with tooltips": page(
        '<span class="footnote_referrer"><a role="button"><sup id="tip_#N" class="footnote_plugin_'
        'tooltip_text">[#N]</sup></a><span class="footnote_tooltip">@</span></span>',
        '<tr><th><a id="ref_#N" class="footnote_backlink"><span>↑</span>#N</a></th><td>@</td></tr>',
        '<table class="footnotes_table"><tbody>{}</tbody></table>',
    ),
    "a plugin with buttons": page(
        '<sup class="modern-footnotes-footnote" data-mfn="#N"><a href="javascript:void(0)" '
        'aria-describedby="mfn-#N">#N</a></sup><span id="mfn-#N" role="tooltip" '
        'class="modern-footnotes-footnote__note">@</span>'
    ),
    "a popover": page('<button popovertarget="n#N">#N</button><span popover id="n#N">@</span>'),
    "a note in an attribute": page('<sup class="footnote" title="@">#N</sup>'),
    "markup in an attribute": page(
        '<a class="footnote" href="#fn-#N" data-footnote-content="&lt;p>@&lt;/p>"><sup>#N</sup></a>'
    ),
    "Tufte CSS": page(
        '<label for="sn-#N" class="margin-toggle sidenote-number"></label>'
        '<input type="checkbox" id="sn-#N" class="margin-toggle"><span class="sidenote">@</span>'
    ),
    "side notes, and the same in a list": page(
        '<sup class="footnote-reference" id="fr-#N"><a href="#fn-#N">#N</a></sup>'
        '<span class="sidenote"><span class="sidenote-number">#N</span>@</span>',
        '<li id="fn-#N"><p>@ <a href="#fr-#N">↩</a></p></li>',
        '<footer class="footnotes"><ol>{}</ol></footer>',
    ),
    "Distill": page("<d-footnote>@</d-footnote>"),
    "EPUB": page(
        '<a epub:type="noteref" href="#n#N">#N</a>',
        '<aside epub:type="footnote" id="n#N"><p>@</p></aside>',
    ),
    "named anchors between breaks": page(
        ' <font color="#999">[<a href="#f#Nn">#N</a>]</font>',
        '[<a name="f#Nn"><font color="#000">#N</font></a>] @<br><br>',
        "<div>{}</div>",
    ),
    "named anchors on lines": page(
        '<a href="#note#N"><sup>#N</sup></a>', '<a name="note#N"></a>#N. @<br>', "<hr><p>{}</p>"
    ),
    "an anchor before each paragraph": page(
        '<a href="#note#N">(#N)</a>', '<a name="note#N"></a><p>(#N) @</p>', "<hr>{}"
    ),
    "by hand, raised": page("<sup>#N</sup>", "<p><sup>#N</sup> @</p>"),
    "by hand, in bold": page("<sup>#N</sup>", "<p><strong>#N</strong> @</p>", "<hr>{}"),
    "by hand, in a list": page("<sup>#N</sup>", "<li>@</li>", "<hr><ol>{}</ol>"),
    "by hand, in a list with no title": page("<sup>#N</sup>", "<li>@</li>", "<ol>{}</ol>"),
    "by hand, in a bulleted list": page("[#N]", "<li>[#N] @</li>", "<ul>{}</ul>"),
    "by hand, on lines": page("<sup>#N</sup>", "#N) @<br>", "<hr><p><small>{}</small></p>"),
    "by hand, after a row of stars": page("<sup>#N</sup>", "<p>#N. @</p>", "<p data-drop>* * *{}"),
    "typed": page("[#N]", "<p>[#N]: @</p>"),
}


@pytest.mark.parametrize("name", GENERATORS)
def test_marks_and_notes_are_known_however_they_are_written(kept, name):
    markdown = kept(GENERATORS[name]).markdown
    assert markdown.replace(" [^", "[^") == f"{TEXT}\n\n{NOTES}"


def test_github_reads_them_as_footnotes(kept):
    markdown = kept(GENERATORS["Pandoc"]).markdown
    html = cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_FOOTNOTES)
    assert re.findall(r'<li id="fn-?(\d)">\s*<p>([^<]+) <a', html) == [("1", FIRST), ("2", SECOND)]


def test_html_links_each_mark_to_its_note(kept):
    html = kept(GENERATORS["by hand, in bold"]).content_html
    assert 'turns<sup><a href="#fn-1">1</a></sup>' in html
    assert f'<aside id="fn-1" role="doc-footnote"><sup>1</sup>\n<p>{FIRST}</p></aside>' in html


def test_a_citation_may_name_several_notes(kept):
    notes = "".join(f"<li id=r{n}>Source number {n}.</li>" for n in range(1, 5))
    text = "<p>Known [<a href=#r1>1</a>, <a href=#r2>2</a>] well<sup>2–4</sup>.</p>"
    markdown = kept(f"{text}<h2>Sources</h2><ol>{notes}</ol>").markdown
    assert markdown.startswith("Known [^1][^2] well[^2][^3][^4].")
    assert markdown.count("]: Source number") == 4


def test_a_range_of_links_names_the_notes_between(kept):
    notes = "".join(f"<li id=r{n}>Source number {n}.</li>" for n in range(1, 4))
    text = "<p>Known<sup><a href=#r1>1</a>–<a href=#r3>3</a></sup>.</p>"
    markdown = kept(f"{text}<h2>Sources</h2><ol>{notes}</ol>").markdown
    assert markdown.startswith("Known[^1][^2][^3].")
    assert "[^2]: Source number 2." in markdown


def test_sections_keep_a_note_at_the_end_of_a_chain(kept):
    notes = "".join(f"<li id=n{n}>See<sup><a href=#n{n + 1}>{n + 1}</a></sup>" for n in (1, 2, 3))
    doc = kept(f"<p>Tides<sup><a href=#n1>1</a></sup></p><ol>{notes}<li id=n4>The last one.</ol>")
    assert doc.sections[0].markdown.count("[^4]: The last one.") == 1
    assert any("The last one." in chunk.markdown for chunk in doc.chunks(60))


def test_a_star_gets_a_number(kept):
    doc = kept("<p>Tides<a href=#n>*</a> turn.</p><p id=n>* At the quay.</p>")
    assert doc.markdown == "Tides[^1] turn.\n\n[^1]: At the quay."


def test_a_note_that_is_only_an_address_stays_on_its_line(kept):
    address = "https://example.org/tides"
    doc = kept(f"<p>Tides<sup>1</sup></p><p><sup>1</sup> <a href={address}>{address}</a></p>")
    assert doc.markdown == f"Tides[^1]\n\n[^1]: <{address}>"


def test_a_note_keeps_all_its_blocks(kept):
    doc = kept(
        "<p>Tides<sup><a href=#n>1</a></sup></p>"
        "<ol><li id=n><p>Run this first:</p><pre>tide --now</pre></li></ol>"
    )
    assert doc.markdown == "Tides[^1]\n\n[^1]: Run this first:\n\n    ```\n    tide --now\n    ```"


def test_a_note_goes_with_the_section_that_cites_it(kept):
    doc = kept(GENERATORS["Pandoc"].replace("<section", "<h2>Fares</h2><p>Four.</p><section"))
    assert [s.markdown for s in doc.sections] == [f"{TEXT}\n\n{NOTES}", "## Fares\n\nFour."]


@pytest.mark.parametrize(
    "html",
    [
        "<p>It covers 40 m<sup>2</sup>.</p><h2>Steps</h2><ol><li>Dig.<li>Fill it.</ol>",
        "<p>So x<sup>2</sup> grows.</p><hr><p>2 boats are left.</p>",
        "<p>Read <code>row[1]</code> first.</p><p>[1] is the second cell.</p>",
        "<p>See step <a href=#s2>2</a>.</p><ol><li id=s1>Dig.<li id=s2>Fill it.</ol>",
        "<p>See table <a href=#t>[1]</a>.</p><table id=t><tr><th>Day<th>Fare<tr><td>1<td>4</table>",
        "<p>See part <sup><a href=#p>2</a></sup>.</p><h2 id=p>2 Fares</h2><p>Four euros.</p>",
        "<p>Tides<sup>1</sup> turn.</p><hr><p><sup>1</sup></p>",
    ],
)
def test_other_numbers_are_no_footnotes(kept, html):
    doc = kept(html)
    assert "[^" not in doc.markdown
    assert re.findall(r"\d", doc.text) == re.findall(r"\d", "".join(s.text for s in doc.sections))


def test_a_numbered_link_to_another_page_is_no_mark(kept):
    links = "See <a href=/a>[1]</a> and <a href=/b>[2]</a>."
    doc = kept(f"<p>{links}</p><h2>Steps</h2><ol><li>Row out<li>Row back</ol>")
    assert doc.markdown.endswith("1. Row out\n2. Row back")
