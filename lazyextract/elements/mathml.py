"""Converts presentation MathML to TeX, for formulas whose page gives none."""

import re
import unicodedata
from collections.abc import Iterable

from ..source.tree import Element, tidy, without_invisible
from .formulas import is_stack

_DEEPEST = 40  # MathML that is nested deeper than this is read only as text.


def _commands(listed: str) -> dict[str, str]:
    return {entry[0]: f"\\{entry[1:]} " for entry in listed.split()}


_SYMBOLS = _commands(
    """±pm ∓mp ×times ÷div ⋅cdot ·cdot ∘circ ∗ast ⊕oplus ⊗otimes ≤le ≥ge ≠ne ≈approx ≡equiv ∼sim
    ≃simeq ≅cong ∝propto ≪ll ≫gg ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ∪cup ∩cap
    ∖setminus ∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee →to ←leftarrow ↔leftrightarrow ↦mapsto
    ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ⟹implies ⟺iff ⟶longrightarrow ∑sum ∏prod ∫int ∬iint
    ∮oint ⋃bigcup ⋂bigcap ∂partial ∇nabla ∞infty ℏhbar ℓell ℵaleph …ldots ⋯cdots ⋮vdots ⋱ddots
    ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ∣mid ∥parallel ⊥perp ⊤top ∠angle †dagger
    √surd \\backslash αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta
    ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi
    ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"""
)
_ESCAPES = {sign: f"\\{sign}" for sign in "{}%#&_$"}
_IN_MATH = str.maketrans(
    _SYMBOLS | _ESCAPES | dict.fromkeys("\u2061\u2062\u2063\u2064", "")
    | {"−": "-", "‖": r"\|", "^": r"\hat{}", "~": r"\sim "}
    | {"°": r"{}^{\circ}", "℃": r"{}^{\circ}\mathrm{C}", "℉": r"{}^{\circ}\mathrm{F}"}
    | dict.fromkeys("'′", r"{}^{\prime}") | {"″": r"{}^{\prime\prime}"}
)  # fmt: skip
_IN_TEXT = str.maketrans(_ESCAPES | {"\\": r"\textbackslash ", "^": r"\^{}", "~": r"\~{}"})
_ACCENTS = {
    "mover": _commands(
        "^hat ˆhat \u0302hat ~tilde ˜tilde \u0303tilde ¯overline ‾overline ―overline _overline"
        " \u0304bar →vec \u20d7vec ˙dot \u0307dot ¨ddot ˇcheck ˘breve ⏞overbrace"
    ),
    "munder": _commands("_underline ¯underline ―underline \u0332underline ⏟underbrace"),
}
_FUNCTIONS = frozenset(
    """arccos arcsin arctan arg cos cosh cot csc deg det dim exp gcd inf ker lim ln log max min Pr
    sec sin sinh sup tan tanh""".split()
)
_LARGE = re.compile(r"\\(?:sum|prod|[io]?int|big\w++|lim|max|min|sup|inf|(?:over|under)brace)\b")
_FONTS = {
    "bold": "mathbf",
    "bold-italic": "boldsymbol",
    "double-struck": "mathbb",
    "script": "mathcal",
    "fraktur": "mathfrak",
    "sans-serif": "mathsf",
    "monospace": "mathtt",
}
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^"}
_LIMITS = {"munder": "_", "mover": "^", "munderover": "_^"}
_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "||": "vmatrix", "{}": "Bmatrix", "{": "cases"}
# These are the only characters that TeX accepts after \left and \right.
_DELIMITERS = (
    {sign: sign for sign in "()[]|/"}
    | {"": ".", "∣": "|", "{": r"\{", "}": r"\}", "‖": r"\|", "∥": r"\|", "||": r"\|"}
    | _commands("⟨langle ⟩rangle <langle >rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil")
    | _commands("\u2329langle \u232arangle \u3008langle \u3009rangle")
)
_SCRIPT_CHARACTERS = re.compile("([⁰¹²³⁴-ⁿⁱ]++)|([₀-ₜᵢⱼ]++)")
# These characters become TeX commands that are errors inside \text.
_ONLY_IN_MATH = re.compile("([±×÷¬′″\u2100-\u23ff\u27c0-\u2aff]++)")
_RAISED = re.compile(r"\{\}\^\{([^{}]*+)\}")
_NEEDLESS_BASE = re.compile(r"(?<=[0-9a-zA-Z)])(?<!\\hat)\{\}(?=[_^])")
_NEEDLESS_SPACE = re.compile(r"(\\[a-zA-Z]++) (?![a-zA-Z])")
_ONE_TERM = re.compile(r".|\d++|\\[a-zA-Z]++(?: |\{[^{}]*+\})?")


def mathml_tex(math: Element) -> str:
    tex = _NEEDLESS_BASE.sub("", without_invisible(_tex(math, _DEEPEST)))
    return _NEEDLESS_SPACE.sub(r"\1", tex).strip()


def characters_tex(text: str) -> str:
    """Spell the characters of a formula, such as `α≤10²`, in TeX."""
    pieces = []
    for index, part in enumerate(_SCRIPT_CHARACTERS.split(text)):
        if part and index % 3:
            script = unicodedata.normalize("NFKC", part).translate(_IN_MATH)
            pieces.append(f"{{}}{'^' if index % 3 == 1 else '_'}{{{script}}}")
        elif part:
            pieces += map(_styled_character, part)
    return "".join(pieces)


def _styled_character(character: str) -> str:
    """Spell one character in TeX, with a font command if it is a bold, script or similar form."""
    plain = unicodedata.normalize("NFKC", character)
    # Only these variants mean the same as the plain character. Raised or circled ones do not.
    is_variant = unicodedata.decomposition(character).startswith(("<font>", "<compat>", "<wide>"))
    if character in _SYMBOLS or not (is_variant and plain.isalnum()):
        return character.translate(_IN_MATH)
    name = unicodedata.name(character, "").lower()
    font = next((font for face, font in _FONTS.items() if f"{face} " in name), None)
    return f"\\{font}{{{plain.translate(_IN_MATH)}}}" if font else plain.translate(_IN_MATH)


def _tex(element: Element, depth: int) -> str:
    tag, children = str(element.tag), list(element.iterchildren("*"))
    if tag.startswith("annotation") or tag == "mphantom":
        return ""
    if not depth or not children:
        return _token(element, tag)
    if tag in ("semantics", "maction"):
        return _tex(children[0], depth - 1)
    if tag == "mtable":
        is_aligned = element.get("columnalign", "").startswith("right left")
        return _environment("aligned" if is_aligned else "matrix", element, depth)
    if fenced := _fenced(element, children, depth):
        return fenced
    parts = [_tex(child, depth - 1) for child in children]
    match tag, parts:
        case "mfrac", [top, bottom] if is_stack(element):
            return f"{{{top} \\atop {bottom}}}"
        case "mfrac", [top, bottom]:
            return f"\\frac{{{top}}}{{{bottom}}}"
        case "msqrt", _:
            return f"\\sqrt{{{''.join(parts)}}}"
        case "mroot", [radicand, index]:
            index = f"{{{index}}}" if "]" in index or "{" in index else index
            return f"\\sqrt[{index}]{{{radicand}}}"
        case "menclose", _:
            command = "cancel" if "strike" in element.get("notation", "") else "boxed"
            return f"\\{command}{{{''.join(parts)}}}"
        case "mfenced", _:
            inner = characters_tex(element.get("separators", ",").strip()[:1]).join(parts)
            left, right = _fences(element)
            if left in _DELIMITERS and right in _DELIMITERS:
                return f"\\left{_DELIMITERS[left]}{inner}\\right{_DELIMITERS[right]}"
            return characters_tex(left) + inner + characters_tex(right)
        case "mmultiscripts", [base, *scripts]:
            tags = [child.tag for child in children[1:]]
            cut = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
            before = _scripted("", "_^", scripts[cut + 1 :]) if cut < len(tags) else ""
            return before + _scripted(base, "_^", scripts[:cut])
        case _, [base, *scripts] if tag in _SCRIPTS:
            return _scripted(base, _SCRIPTS[tag], scripts)
        case _, [base, *scripts] if tag in _LIMITS:
            if accent := _ACCENTS.get(tag, {}).get(_characters(children[-1])):
                return f"{accent}{{{base}}}"
            return _stacked(base, _LIMITS[tag], scripts)
    return characters_tex(tidy(element.text or "")) + "".join(parts)


def _token(element: Element, tag: str) -> str:
    text = _characters(element)
    if tag == "mspace":
        return "" if element.get("width", "0").startswith(("-", "0em")) else r"\;"
    if tag in ("mtext", "ms") and text:
        spaced = re.sub(r"\s++", " ", "".join(element.itertext()))
        return "".join(
            characters_tex(part) if index % 2 else f"\\text{{{part.translate(_IN_TEXT)}}}"
            for index, part in enumerate(_ONLY_IN_MATH.split(spaced))
            if part
        )
    if text in _FUNCTIONS:
        return f"\\{text} "
    is_word = len(text) > 1 and text.isalpha()
    font = _FONTS.get(element.get("mathvariant", ""), "mathrm" if is_word else "")
    return f"\\{font}{{{characters_tex(text)}}}" if font and text else characters_tex(text)


def _characters(element: Element) -> str:
    return tidy("".join(element.itertext())) if len(element) < 2 else ""


def _fences(element: Element) -> tuple[str, str]:
    return tidy(element.get("open", "(")), tidy(element.get("close", ")"))


def _fenced(element: Element, children: list[Element], depth: int) -> str | None:
    """Return the TeX of a binomial or a matrix, which are known by the brackets around them."""
    if element.tag == "mfenced" and len(children) == 1:
        fences = "".join(_fences(element))
    elif len(children) in (2, 3) and element.tag in ("mrow", "math", "mstyle"):
        sides = [_unwrapped(child) for child in children[::2]]
        fences = "".join(_characters(side) if side.tag == "mo" else "?" for side in sides)
    else:
        return None
    inner = _unwrapped(children[len(children) // 2])
    if fences == "()" and is_stack(inner) and len(parts := list(inner.iterchildren("*"))) == 2:
        return "\\binom" + "".join(f"{{{_tex(part, depth - 1)}}}" for part in parts)
    if inner.tag == "mtable" and fences in _MATRICES:
        return _environment(_MATRICES[fences], inner, depth)
    return None


def _unwrapped(element: Element) -> Element:
    while element.tag in ("mrow", "mstyle") and len(element) == 1:
        element = element[0]
    return element


def _environment(name: str, table: Element, depth: int) -> str:
    def row(cells: Iterable[Element]) -> str:
        text = " & ".join(_tex(cell, depth - 1) for cell in cells)
        # Without the "{}", TeX would read a leading "[" or "*" as an option of the \\ before it.
        return "{}" + text if text.startswith(("[", "*")) else text

    # The first child of an <mlabeledtr> is its equation number, which is left out.
    rows = (
        row(list(r.iterchildren("*"))[r.tag == "mlabeledtr" :]) for r in table.iterchildren("*")
    )
    return f"\\begin{{{name}}} " + r" \\ ".join(rows) + f" \\end{{{name}}}"


def _scripted(base: str, signs: str, scripts: list[str]) -> str:
    base = base if _ONE_TERM.fullmatch(base) else f"{{{base}}}"
    for index, script in enumerate(scripts):
        sign = signs[index % len(signs)]
        if index and sign == signs[0]:
            base += "{}"  # TeX allows only one script of each kind on a base.
        if sign == "^" and not _RAISED.sub("", script):
            # A degree or a prime is raised already, and must not be raised twice.
            script = _RAISED.sub(r"\1 ", script).strip()
        base += f"{sign}{{{script}}}" if script else ""
    return base


def _stacked(base: str, signs: str, scripts: list[str]) -> str:
    if _LARGE.match(base):
        return _scripted(base, signs, scripts)
    for sign, script in zip(signs, scripts, strict=False):
        base = f"\\{'under' if sign == '_' else 'over'}set{{{script}}}{{{base}}}"
    return base
