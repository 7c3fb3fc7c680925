"""Tags that no markup calls so, and links that only look like tags."""

import pytest

from lazyextract import Document

CANALS, LOCKS = "<a href=/{0}/canals>Canals</a>", "<a href=/{0}/locks>Locks</a>"


@pytest.mark.parametrize(
    ("html", "folder"),
    [
        (f"<ul><li>{CANALS}<li>{LOCKS}<li><a href=/topics/>More topics »</a></ul>", "topics"),
        (f"<p>Themen: {CANALS}, {LOCKS}</p>", "t"),
        (f"<div class=story-tags>{CANALS} {LOCKS}</div>", "t"),
        (f"<p>{CANALS} {LOCKS} <a href=/tag/all>See all tags</a></p>", "tag"),
        (f"<p>{CANALS} {LOCKS} <a href=/tag/all>+3 more</a></p>", "tag"),
        (f"<p>{CANALS} {LOCKS}<p><a href=/tag/oak>The town has voted for new gates.</a>", "tag"),
        (f"<p>{CANALS} {LOCKS} <a href=https://other.co.uk/tag/oak>Oak</a></p>", "tag"),
    ],
)
def test_the_storys_own_tags(html, folder):
    story = f"<article><h1>Oak gates</h1><p>The gates are new.</p>{html.format(folder)}</article>"
    assert Document(story, url="https://example.co.uk/gates").tags == ["Canals", "Locks"]
