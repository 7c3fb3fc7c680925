"""A label stays with the text that it labels, whatever the markup."""

import pytest

from lazyextract import Document

INTRODUCTION = (
    "<p>The kettle library heats water to a chosen temperature and reports when it is ready.</p>"
    "<p>Every part can be replaced on its own, and the sections below describe each of them.</p>"
)
CLOSING = "<p>If something goes wrong, the library raises an error that names the failed part.</p>"
PARTS = ["Lid", "Spout", "Base", "Filter", "Handle", "Lamp"]


def about(part):
    return f"Explains how the {part.lower()} is fitted, cleaned and replaced when it has worn out."


def each(template):
    return "".join(template.format(label=part, text=about(part)) for part in PARTS)


PANELS = each("<div class=tab-pane id={label}><p>{text}</p></div>")
MARKUP = {
    "cards that are links": each("<a href=/{label}><div>{label}</div><div>{text}</div></a>"),
    "cards": each("<div class=card><h3><a href=/{label}>{label}</a></h3><p>{text}</p></div>"),
    "alternating": each("<div class=name><a href=/{label}>{label}</a></div><p>{text}</p>"),
    "terms": f"<dl>{each('<dt><a href=#{label}>{label}</a></dt><dd>{text}</dd>')}</dl>",
    "details": each("<details><summary>{label}</summary><p>{text}</p></details>"),
    "accordion": each("<div><button>{label}</button><div hidden><p>{text}</p></div></div>"),
    "tabs by role": f"<ul role=tablist>{each('<li role=tab>{label}')}</ul>{PANELS}",
    "tabs as links": f"<ul class=nav-tabs>{each('<li><a href=#{label}>{label}</a>')}</ul>{PANELS}",
    "buttons by role": f"<div>{each('<button role=tab>{label}</button>')}</div>{PANELS}",
    "bare buttons": f"<div>{each('<button>{label}</button>')}</div>"
    + each("<div class=tab-pane role=tabpanel hidden><p>{text}</p></div>").replace(
        " hidden", "", 1
    ),
    "tabs as labels": f"<div class=tabbed-labels>{each('<label>{label}</label>')}</div>{PANELS}",
}


@pytest.mark.parametrize("name", MARKUP)
@pytest.mark.parametrize("closing", [CLOSING, ""], ids=["in the middle", "at the end"])
def test_labels_are_kept_with_their_text(name, closing):
    menu = each("<li><a href=/{label}>More news</a>")
    text = Document(
        f"<title>Kettle guide</title><nav><ul>{menu}</ul></nav><main><article><h1>Kettle guide</h1>"
        f"<div class=body>{INTRODUCTION}{MARKUP[name]}{closing}</div></article></main>"
    ).text
    assert [part for part in PARTS if part in text and about(part) in text] == PARTS


def test_buttons_that_switch_nothing_are_left_out():
    buttons = "<div><button>Like</button><button>Forward</button></div>"
    page = f"<article><h1>Kettle guide</h1>{INTRODUCTION}{buttons}{each('<p>{text}</p>')}</article>"
    assert "Forward" not in Document(page).text
