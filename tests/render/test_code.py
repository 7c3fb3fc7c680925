import pytest

CODE = "if a:\n\n    b(1)"


def lines(template):
    """`#N` stands for the number of each line, and `@` for its code."""
    spaced = CODE.replace("    ", "&nbsp;" * 4).split("\n")
    return "".join(
        template.replace("#N", str(number)).replace("@", line)
        for number, line in enumerate(spaced, 1)
    )


LISTINGS = {
    "plain": "<pre>\n\nif a:\r\n\r\n    b(1)\n\n</pre>",
    "a span as a button": "<pre><span role=button>Kopie</span><code>if a:\n\n    b(1)</code></pre>",
    "spans": "<pre><span class=k>if</span> a:\n\n    b(<span class=number>1</span>)</pre>",
    "breaks": "<pre>if a:<br><br>&nbsp;&nbsp;&nbsp;&nbsp;b(1)</pre>",
    "a div a line": "<pre><div>if a:</div>\n<div></div>\n<div>    b(1)</div></pre>",
    "divs with breaks": "<pre><div>if a:<br></div><div><br></div><div>    b(1)<br></div></pre>",
    "line spans": "<pre><span class=line>if a:</span><span class=line></span>"
    "<span class=line>    b(1)</span></pre>",
    "line spans with newlines": "<pre><span class=line>if a:</span>\n<span class=line></span>\n"
    "<span class=line>    b(1)</span></pre>",
    "named numbers": "<pre><span class=linenos>1</span>if a:\n<span class=ln>2</span>\n"
    "<span class=line-number> 3 </span>    b(1)</pre>",
    "unnamed numbers": "<pre><div><span>1</span><div>if a:</div></div><div><span>2</span>"
    "<div></div></div><div><span class=select-none>3</span>    b(1)</div></pre>",
    "a column of numbers": f"<table><tr><td><pre>1\n2\n3</pre><td><pre>{CODE}</pre></table>",
    "a table of lines": "<div class=syntaxhighlighter><table>\n<tr>\n<td class=gutter><div>1</div>"
    "<div>2</div></td>\n<td><div class=line>if a:</div><div class=line></div>"
    "<div class=line>&nbsp;&nbsp;&nbsp;&nbsp;b(1)</div></td></tr></table></div>",
    "no pre": "<p><code>if a:<br>\n<br>\n&nbsp;&nbsp;&nbsp;&nbsp;b(1)</code></p>",
    "no pre and no breaks": f"<div><code>{CODE}</code></div>",
    "a styled box": "<div style='font-family:monospace;white-space:pre'><b>if</b> a:\n\n    b(1)</div>",
    "a button inside": f"<pre><button>Copy</button>{CODE}<span hidden>Copied</span></pre>",
    "a title bar inside": "<pre><div><span>app.py</span><button>Copy</button></div>"
    f"<div><code>{CODE}</code></div></pre>",
    "numbers that only a style sets apart": "<pre>"
    + lines("<div><span class=a>#N</span><span class=b>@</span></div>")
    + "</pre>",
    "linked numbers": "<pre>"
    + lines("<span><a href=#l#N>#N</a></span><span>@\n</span>")
    + "</pre>",
    "numbers beside": f"<div><div>{lines('<div>#N</div>')}</div><pre>{CODE}</pre></div>",
    "a code a line": f"<pre>{lines('<code><span>@</span></code>')}</pre>",
    "a code a line, and no pre": f"<div>{lines('<div><code>@</code></div>')}</div>",
    "a pre a line": f"<div class=code-block>{lines('<pre class=line>@</pre>')}</div>",
    "an item a line": f"<div style='font-family:monospace'><ol>{lines('<li>@</li>')}</ol></div>",
    "a row a line": f"<table class=code>{lines('<tr><td>#N</td><td><code>@</code></td>')}</table>",
    "a named box of breaks": f"<div class=verbatim>{lines('@<br>')}</div>",
    "a named box of text": f"<div class=code-block>{CODE}</div>",
    "typewriter text": f"<p><tt>{lines('@<br>')}</tt></p>",
    "code around pre": f"<code><pre>{CODE}</pre></code>",
    "pasted from an editor": "<div style='font-family:monospace;white-space:pre'>"
    "<div>if a:</div><br><div>    b(1)</div></div>",
    "CodeMirror": f"<div class=cm-content>{lines('<div class=cm-line>@<br></div>')}</div>",
    "Monaco": f"<div class=view-lines>{lines('<div style=top:#N0px class=view-line>@</div>')}</div>",
    "a light and a dark theme": f"<pre class=dark:hidden>{CODE}</pre>"
    f"<pre class='hidden dark:block'>{CODE}</pre>",
    "a button beside": f"<div><span class=copy-button>Copy</span><pre>{CODE}</pre></div>",
    "a wrapper named for its button": f"<div class=has-copy-button><pre>{CODE}</pre></div>",
}


@pytest.mark.parametrize("name", LISTINGS)
def test_code_keeps_its_lines_and_nothing_else(kept, name):
    doc = kept(LISTINGS[name])
    assert doc.text == CODE
    assert doc.markdown == f"```\n{CODE}\n```"


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ("<pre><code class='hljs language-c++'>x</code></pre>", "c++"),
        ("<div class='highlight-python3'><div class=highlight><pre>x</pre></div></div>", "python3"),
        ("<div class=highlight-c><table><tr><td><div><pre>x</pre></div></table></div>", "c"),
        ("<pre class='brush: js notranslate'>x</pre>", "js"),
        ("<div><div><span>Python</span><button>Copy</button></div><pre>x</pre></div>", "python"),
        ("<pre data-lang='Rust'>x</pre>", "rust"),
        ("<pre data-enlighter-language=go>x</pre>", "go"),
        ("<pre class='sourceCode haskell'>x</pre>", "haskell"),
        ("<div class='highlight-default'><pre>x</pre></div>", ""),
        ("<div class='lang-de'><pre>x</pre></div>", ""),
        ("<pre data-lang='a`&lt;b>'>x</pre>", ""),
    ],
)
def test_language(kept, html, language):
    assert kept(html).markdown == f"```{language}\nx\n```"


@pytest.mark.parametrize(
    "html",
    [
        "<div class=cm-content><div class=headline>Ferry returns</div><div>It runs (daily).</div></div>",
        "<div class=promo-code>Use SPRING at the till<br>It is valid until May</div>",
        "<div class=language-picker><ul><li>English</li><li>Deutsch</li></ul></div>",
        "<div style='font-family:monospace'>The tide goes out,<br>the tide comes in.</div>",
        "<div class=code-of-conduct><p>Be kind = be heard.</p><p>Ask first.</p></div>",
    ],
)
def test_prose_is_no_listing_whatever_its_box_is_called(kept, html):
    assert "```" not in kept(html).markdown


def test_control_characters_do_not_reach_the_terminal(kept):
    doc = kept("<pre>a\x1b[2J\x9b2J\x85b</pre><pre><b>c\x90</b>\x7fd</pre>")
    assert doc.text == "a[2J2Jb\n\ncd"
    assert (doc.markdown + doc.content_html).replace("\n", "").isprintable()


def test_a_fence_is_longer_than_any_in_the_code(kept):
    assert kept("<pre>```\nx\n```</pre>").markdown == "````\n```\nx\n```\n````"


def test_numbers_that_are_the_listing_stay(kept):
    assert kept("<pre>1\n2\n3</pre><pre>print(n)</pre>").text == "1\n2\n3\n\nprint(n)"
    assert kept("<pre><b>1</b> apple\n<b>2</b> pears</pre>").text == "1 apple\n2 pears"
    samples = "<table><tr><th>In<th>Out<tr><td><pre>1</pre><td><pre>2</pre></table>"
    assert kept(samples).text == "In\tOut\n1\t2"


def test_lines_of_code_in_a_cell_leave_the_table_whole(kept):
    table = "<table><tr><th>Flag<th>Use<tr><td><code>-a<br>--all</code><td>Everything</table>"
    assert kept(table).markdown.endswith("| `-a`<br>`--all` | Everything |")


def test_a_paragraph_of_code_lines_is_fenced(kept):
    assert kept("<p><code>if a:<br>\n  b()</code></p>").markdown == "```\nif a:\n  b()\n```"


def test_a_label_opens_a_block_that_has_no_code_element(kept):
    assert kept("<pre><span class=lang>Python</span>b(1)</pre>").markdown == "```python\nb(1)\n```"
    assert kept("<pre><span class=k>python</span> b.py</pre>").text == "python b.py"
