import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lazyextract import Document, Image, Link, Video
from lazyextract.content import selection
from lazyextract.elements.pictures import parse_srcset

SITE = "https://example.com"


@pytest.fixture
def between(kept):
    return lambda html: kept(f"<p>Before</p>{html}<p>After</p>")


@pytest.mark.parametrize(
    "html",
    [
        "<img src='/real.jpg'>",
        "<img src='data:image/gif;base64,AAAA' data-lazy-src='/real.jpg' width=1 height=1>",
        "<img src='/blank.gif' data-whatever='/real.jpg'>",
        "<img src='/small.jpg' srcset='/w_3,h_2/a.jpg 300w,/real.jpg 900w, /b.jpg 600w'>",
        "<picture><source srcset='/a.webp 400w'><source srcset='/real.jpg 900w'><img></picture>",
        "<img src='/blurred.jpg' alt=x><noscript><img src='/real.jpg' alt=x></noscript>",
        "<img src='/real.jpg'><noscript><img src='/count.gif' width=1 height=1></noscript>",
        "<a href='/big.jpg'><img src='/real.jpg'></a><img src='/real.jpg'>",
        "<img src='/blurred.jpg'><noscript><img src='/real.jpg' alt=x></noscript>",
        "<img src='/blurred.jpg' data-lazy-url='/real.jpg'>",
        "<img src='/blurred.jpg' class=lazyload data-full='/real.jpg'>",
        "<img src='/ajax-loader.gif' file='/real.jpg'>",
        "<img src='/real.jpg' data-fallback-src='/spare.jpg' data-thumb='/small.jpg'>",
        "<amp-img src='/real.jpg'></amp-img>",
    ],
)
def test_the_real_address_is_found_once(between, html):
    assert [image.src for image in between(html).images] == [f"{SITE}/real.jpg"]


@pytest.mark.parametrize(
    "html",
    [
        "<img src='/t.gif' width=1 height=1>",
        "<img src='/a.png' style='width: 24px; height: 24px'>",
        "<img src='/a.jpg' class='avatar' width=300>",
        "<img src='/icons/print.png'>",
        "<img src='/a.jpg' hidden>",
        "<div class=hidden><img src='/a.jpg'></div><img src='/b.jpg' class=d-none>",
        "<img src='//t.example.org/p.gif?id=1'><img src='//example.org/tr?id=1'>",
        "<img src='/author-ada.jpg' alt='Ada Reed'>",
        "<div style='display:none'><img src='/a.jpg'></div>",
        "<div class='ad-slot'><img src='/a.jpg'></div>",
        "<div data-drop><a href='/other'><img src='/a.jpg'></a><p>Another story</p></div>",
        "<div data-drop><img src='/a.jpg'><h3>Our newsletter</h3><p>Sign up</p></div>",
        "<div data-drop class='author-box'><img src='/a.jpg'><p>Writes about boats</p></div>",
    ],
)
def test_decoration_and_teasers_are_left_out(between, html):
    doc = between(html)
    assert doc.images == []
    assert doc.markdown == "Before\n\nAfter"


@pytest.mark.parametrize(
    "html",
    [
        "<img src='/lazy-river.jpg'>",
        "<img src='/button-mushrooms.jpg'>",
        "<img src='/author-reading.jpg' alt='She reads to a full hall'>",
    ],
)
def test_a_photograph_may_be_named_like_a_decoration(between, html):
    assert len(between(html).images) == 1


@pytest.mark.parametrize(
    "html",
    [
        "<figure><div>{}</div><figcaption><p>At dawn</p></figcaption></figure>",
        "<figure><figcaption>At dawn</figcaption>{}</figure>",
        "<div class='wp-caption' data-drop>{}<p class='wp-caption-text'>At dawn</p></div>",
        "<p>{}</p><p class='caption' data-drop>At dawn</p>",
        "<p data-drop>{}<br>At dawn</p>",
    ],
)
def test_captions(between, html):
    doc = between(html.format("<img src='/a.jpg' alt='Quay' width=800 height=600>"))
    assert doc.images == [Image(f"{SITE}/a.jpg", "Quay", "At dawn", 800, 600)]
    assert doc.markdown.count("*At dawn*") == doc.content_html.count("<figure>") == 1
    assert doc.text == "Before\n\nAfter"


def test_figures_after_the_last_paragraph_are_content(kept):
    figure = "<figure><img src='/{0}.jpg'><figcaption>View {0}</figcaption></figure>"
    figures = "".join(map(figure.format, range(6)))
    story = "<p>The ferry is back, and it will run on every day of the week from now on.</p>" * 3
    doc = kept(f"<article><h1>Ferry</h1>{story}{figures}</article>{figure.format('other')}")
    assert [image.caption for image in doc.images] == [f"View {number}" for number in range(6)]


@pytest.mark.parametrize(
    ("html", "videos"),
    [
        (
            "<iframe src='about:blank' data-src='//www.youtube.com/embed/ad' width=640 height=100%>"
            "</iframe>",
            [Video("https://www.youtube.com/embed/ad", 640)],
        ),
        ("<video><source src='/a.webm'><source src='/a.mp4'></video>", [Video(f"{SITE}/a.webm")]),
        ("<object><param name=movie value='/a.swf'></object>", [Video(f"{SITE}/a.swf")]),
        ("<div class=social-embed><embed src='/a.mp4'></div>", [Video(f"{SITE}/a.mp4")]),
        ("<embed src='/a.mp4'>", [Video(f"{SITE}/a.mp4")]),
        ("<lite-youtube videoid=x></lite-youtube>", [Video("https://www.youtube.com/embed/x")]),
        ("<iframe src='/embed/7' allowfullscreen></iframe>", [Video(f"{SITE}/embed/7")]),
        (
            "<iframe src='/w/7' width=640 height=360 allowfullscreen></iframe>",
            [Video(f"{SITE}/w/7", 640, 360)],
        ),
        ("<iframe src='/a-post/embed/' width=600 height=338></iframe>", []),
        ("<iframe src='/presentation/embed/7' allowfullscreen></iframe>", []),
        ("<iframe src='/video/frame' title=Advertisement></iframe>", []),
        ("<iframe src='//sync.example.org/player/1'></iframe>", []),
        ("<iframe src='/player/1' title='Podcast player'></iframe>", []),
        ("<iframe src='//ads.example.org/video'></iframe>", []),
        ("<iframe src='/player' width=0 height=0></iframe>", []),
        ("<iframe src='/maps/embed' allowfullscreen></iframe>", []),
        ("<iframe src='/survey'></iframe><embed src='/a.pdf'>", []),
    ],
)
def test_videos(between, html, videos):
    assert between(html).videos == videos


def test_links_are_those_of_kept_text_that_lead_elsewhere(kept):
    doc = kept(
        "<p><a href='a'>One <b>l</b>ink</a> <a href='#top'>up</a></p><p data-drop><a href='b'>b</a>"
        "</p><a href='/c'><div>Two</div><div>blocks</div></a>"
    )
    assert doc.links == [Link("One link", f"{SITE}/guide/a"), Link("Two blocks", f"{SITE}/c")]


@pytest.mark.parametrize(
    ("above", "inside", "lead"),
    [
        ("", "<img src='/a.jpg' width=200><img src='/b.jpg' width=900>", "/b.jpg"),
        ("", "<img src='/a.jpg' width=900 height=90><img src='/b.jpg'>", "/b.jpg"),
        ("<div><img src='/a.jpg' width=900></div>", "<img src='/b.jpg' width=300>", "/a.jpg"),
        ("<a href='/'><img src='/a.jpg' width=900></a>", "", None),
        ("", "<img src='/a.jpg' width=100 height=100>", None),
    ],
)
def test_lead_image(kept, above, inside, lead):
    doc = kept(f"{above}<article><h1>Title</h1><p>Before</p>{inside}<p>After</p></article>")
    assert doc.image == (lead and SITE + lead)


def test_a_page_that_is_only_a_photograph_has_it_as_lead_image(kept):
    assert kept("<h1>Sunset</h1><img src='/a.jpg' width=900>").image == f"{SITE}/a.jpg"


def test_the_content_is_not_scored_for_its_lead_image(monkeypatch):
    monkeypatch.setattr(selection, "Selection", None)
    assert Document(f"<p>Text <img src='{SITE}/a.png' width=900></p>").image == f"{SITE}/a.png"


@settings(derandomize=True, database=None)
@given(
    st.lists(st.tuples(st.from_regex(r"[a-z/][a-z,/]*[a-z]", fullmatch=True), st.integers(1, 9999)))
)
def test_srcset_reads_back(offers):
    assert parse_srcset(",".join(f"{address} {width}w" for address, width in offers)) == offers


@pytest.mark.parametrize(("gap", "written"), [("<br>", "  \n"), ("\n", " "), ("", "")])
def test_the_gap_after_an_opening_picture_stays(kept, gap, written):
    doc = kept(f"<p><span><img src=/a.jpg></span>{gap}<b>At dawn</b></p>", url=None)
    assert doc.markdown == f"![](/a.jpg){written}**At dawn**"


@pytest.mark.parametrize(("name", "count"), [("element-07a6ad9", 1), ("slot-ad300", 0)])
def test_letters_in_a_generated_name_mean_nothing(kept, name, count):
    assert (
        len(kept(f"<p>One</p><div class={name}><img src=/a.jpg></div><p>Two</p>").images) == count
    )


@pytest.mark.parametrize(
    "html",
    [
        "<div class='md:hidden'><img src=/b.jpg width=400></div>"
        "<div class='hidden md:block'><img src=/a.jpg width=900></div>",
        "<img class='d-none d-md-block' src=/a.jpg><img class=d-md-none src=/b.jpg>",
        "<p><img class=pc src=/a.jpg alt=港><img class=sp src=/b.jpg alt=港></p>",
        "<img class=only-light src=/a.jpg><img class=only-dark src=/b.jpg>",
        "<img src=/a.jpg><img src=/a-300x200.jpg>",
        "<figure class=hide-mobile><img src=/a.jpg><figcaption>Quay</figcaption></figure>"
        "<figure class=hide-desktop><img src=/b.jpg><figcaption>Quay</figcaption></figure>",
    ],
)
def test_a_picture_given_for_two_screens_comes_out_once(between, html):
    doc = between(html)
    assert [image.src for image in doc.images] == [f"{SITE}/a.jpg"]
    assert doc.markdown.count("![") == 1
    assert doc.markdown.count("Quay") == ("Quay" in html)


def test_a_gallery_whose_pictures_share_their_alt_stays_whole(between):
    html = "<img src=/a.jpg alt=Quay class=mobile><img src=/b.jpg alt=Quay class=mobile>"
    assert len(between(html).images) == 2
