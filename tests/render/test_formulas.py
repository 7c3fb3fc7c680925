import pytest

from lazyextract import Document

TYPESET = "<script src=/mathjax.js></script>"
SQUARE = "<msup><mi>x</mi><mn>2</mn></msup>"
SOURCES = {
    "a data attribute": "<span data-math='x^2'><span class=katex>x2</span></span>",
    "an empty element": "<span data-latex='x^2'></span>",
    "a class and delimiters": r"<span class=arithmatex>\(x^2\)</span>",
    "a class alone": "<span class=math>x^2</span>",
    "code named as math": "<code class='language-math math-inline'>x^2</code>",
    "backticks": "<math-renderer class=js-inline-math>$`x^2`$</math-renderer>",
    "a role": r"<span role=math>\(x^2\)</span>",
    "a label": "<span class=mjx-math aria-label='x^2'><span>x</span><span>2</span></span>",
    "MathJax 4": "<mjx-container><mjx-math data-latex='x^2'><mjx-c>x</mjx-c></mjx-math></mjx-container>",
    "a parameter": "<img src='https://example.com/latex.php?latex=x%5E2&bg=fff'>",
    "a query": "<img src='https://latex.example.com/svg.image?x^2'>",
    "a path": "<img src='/equation_images/x%255E2' alt='LaTeX: x^2'>",
    "an alt with delimiters": "<img src=/img1.png alt='$x^2$'>",
    "an alt in a folder of formulas": "<img src=/_images/math/a1.png alt='x^2'>",
    "dollars": f"{TYPESET}$x^2$",
}


@pytest.mark.parametrize("name", SOURCES)
def test_tex_is_found_wherever_the_page_keeps_it(kept, name):
    doc = kept(f"<p>So {SOURCES[name]} holds.</p>")
    assert doc.markdown == "So $x^2$ holds."
    assert doc.content_html == r'<p>So <span class="math">\(x^2\)</span> holds.</p>'


@pytest.mark.parametrize(
    "html",
    [
        "<div class=math>x^2</div>",
        "<pre><code class=language-math>x^2</code></pre>",
        "<script type='math/tex; mode=display'>x^2</script>",
        f"{TYPESET}<p>$$<br>x^2<br>$$</p>",
    ],
)
def test_display(kept, html):
    assert kept(f"<p>So</p>{html}<p>holds.</p>").markdown == "So\n\n$$x^2$$\n\nholds."


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        (SQUARE, "x^{2}"),
        ("<mn>10⁻¹²</mn><mi>x₁</mi>", "10^{-12}x_{1}"),
        ("<msup><mn>90</mn><mo>°</mo></msup>", r"90^{\circ}"),
        (f"{SQUARE}<mo>°</mo>", r"x^{2}{}^{\circ}"),
        ("<mi>f</mi><mo>′</mo>", r"f^{\prime}"),
        ("<mfenced open=∥ close=∣><mi>x</mi></mfenced>", r"\left\|x\right|"),
        ("<mfenced open=⟦ close=⟧><mi>x</mi></mfenced>", "⟦x⟧"),
        ("<mtext>a&#27;&#7;b</mtext>", r"\text{ab}"),
        (
            "<mo>(</mo><mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac><mo>)</mo>",
            r"\binom{n}{k}",
        ),
        (
            "<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><mi>α</mi>",
            r"\sum_{i}^{n}\alpha",
        ),
        ("<mover><mi>v</mi><mo>→</mo></mover>", r"\vec{v}"),
        ("<mi>sin</mi><mo>&#x2061;</mo><msqrt><mi>x</mi></msqrt>", r"\sin\sqrt{x}"),
        ("<mi>x</mi><mo>∈</mo><mi>ℝ</mi>", r"x\in\mathbb{R}"),
        (
            "<mo>[</mo><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>0</mn></mtd></mtr>"
            "<mtr><mtd><mn>0</mn></mtd><mtd><mn>1</mn></mtd></mtr></mtable><mo>]</mo>",
            r"\begin{bmatrix} 1 & 0 \\ 0 & 1 \end{bmatrix}",
        ),
    ],
)
def test_mathml_becomes_tex(kept, mathml, tex):
    assert kept(f"<p>So <math>{mathml}</math></p>").markdown == f"So ${tex}$"


def test_mathml_with_a_prefix(kept):
    math = f"<math>{SQUARE}</math>".replace("<", "<mml:").replace("<mml:/", "</mml:")
    assert kept(f"<p>So {math} holds.</p>").markdown == "So $x^{2}$ holds."


def test_a_formula_between_prices(kept):
    doc = kept(rf"{TYPESET}<p>At $5 or $10, where \(z_1\) and $w_2$ are known.</p>")
    assert doc.markdown == r"At \$5 or \$10, where $z_1$ and $w_2$ are known."


def test_an_environment_needs_no_delimiters(kept):
    tex = r"\begin{align}a&=\begin{matrix}1\end{matrix}\end{align}"
    assert kept(f"{TYPESET}<p>{tex}</p>").markdown == f"$${tex}$$"


def test_unmistakable_tex_needs_no_library(kept):
    assert kept(r"<p>So \(\frac{a}{b}\) holds.</p>").markdown == r"So $\frac{a}{b}$ holds."


@pytest.mark.parametrize(
    "html",
    [
        "It costs $5 or $6.",
        "From $5-$10 a day",
        "Pay $20,000 now and US$ 30 later",
        "Set <code>$a^2$</code> first",
        "<span class='tag math'>Mathematics</span>",
        r"<img src=/a.jpg alt='C:\Users\ada'>",
    ],
)
def test_a_price_stays_a_price(kept, html):
    assert 'class="math"' not in kept(f"{TYPESET}<p>See: {html}</p>").content_html


def test_a_formula_that_ends_the_article_is_kept():
    prose = (
        "<p>The area of the basin grows with its side, as the harbour's own tables show.</p>" * 3
    )
    formula = f"<figure><div><math display=block>{SQUARE}</math></div></figure>"
    doc = Document(f"<article><h1>Areas</h1>{prose}{formula}</article><footer>© Harbour</footer>")
    assert doc.markdown.endswith("show.\n\n$$x^{2}$$")
