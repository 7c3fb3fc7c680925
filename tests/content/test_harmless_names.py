"""Class names that look like those of banners and ads, and hold the story."""

import pytest

from lazyextract import Document, Options

PARAGRAPH = "<p>The ferry is back in service, and it will run on every day of the week {}.</p>"


@pytest.mark.parametrize("method", ["model", "gravity"])
@pytest.mark.parametrize("name", ["cmp-text", "paywall", "ad6ed79d-88fd", "jXK9ad", "ad-free"])
def test_text_and_pictures_stay(name, method):
    picture = f"<div class={name}><img src=/ferry.jpg width=800 height=600></div>"
    first, second, third = map(PARAGRAPH.format, ("in May", "in June", "in July"))
    html = f"<h1>Ferry returns</h1><div>{first}{picture}<div class={name}>{second}</div>{third}"
    doc = Document(html, options=Options(method=method))
    assert "in June" in doc.text
    assert [image.src for image in doc.images] == ["/ferry.jpg"]
