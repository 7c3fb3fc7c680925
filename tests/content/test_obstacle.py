"""Why a page does not show its content, on model-written pages in many languages."""

import json
from types import SimpleNamespace

import pytest

from lazyextract import Document, Options, Rules

EN = "The ferry is back in service, and it will run on every day of the week from now on. "
DE = "Die Fähre ist wieder in Betrieb und wird von nun an jeden Tag der Woche verkehren. "
ET = "Praam on taas liinil ja sõidab nüüdsest igal nädalapäeval hommikust õhtuni välja. "
JA = "フェリーは運航を再開し、これからは毎日、朝から夕方まで島と本土の間を往復します。"
MENU = "<header><nav>" + "<a href=/a>Lorem</a> " * 9 + "</nav></header>"
FOOTER = "<footer><a href=/s>Subscribe</a> or <a href=/l>log in</a> to read more from us.</footer>"
SCRIPT = "<script src=app.js></script>"
LOGIN = "<form><label>Kasutaja<input name=u></label><input type=password><button>Sisene</button>"
TEASERS = f"<div><h3><a href=/a>Ferry returns</a></h3><p>{EN}</p></div>" * 6
COOKIES = "We and our partners use cookies to measure how the site is used, and to show you ads. "
BANNER = f"<div class=cookie-banner><p>{COOKIES * 3}</p><button>Accept all</button></div>"


def page(title, content, head=""):
    return f"<html><title>{title}</title>{head}<body>{MENU}<main>{content}</main>{FOOTER}"


def paragraphs(text, count):
    return "".join(f"<p>{number}. {text * 2}</p>" for number in range(count))


def story(text, count, ending="", head=""):
    return page(
        "Ferry", f"<article><h1>Ferry</h1>{paragraphs(text, count)}{ending}</article>", head
    )


def declared(**properties):
    item = {"@type": "NewsArticle", "headline": "Ferry", "isAccessibleForFree": "False"}
    return f"<script type=application/ld+json>{json.dumps(item | properties)}</script>"


PAID_PART = declared(hasPart={"isAccessibleForFree": False, "cssSelector": ".paywall"})
NOTICES = [
    (
        EN,
        "<div class=paywall><h2>Subscribe to keep reading</h2><p>It is one euro a week.</p></div>",
    ),
    (EN, "<div class=x1><p>Already a subscriber? <a href=/in>Sign in</a>.</p></div>"),
    (DE, "<div><h3>Jetzt mit dem Abo weiterlesen</h3><p>Vier Wochen für einen Euro.</p></div>"),
    (EN, "<section><p>La suite de cet article est réservée à nos abonnés.</p></section>"),
    (EN, "<div><p>Suscríbete para seguir leyendo este artículo sin límites.</p></div>"),
    (EN, "<div><p>Чтобы продолжить чтение, оформите подписку на наше издание.</p></div>"),
    (JA, "<div><p>この記事は有料会員限定です。</p><a href=/in>登録する</a></div>"),
    (EN, "<div><h2>Continue reading</h2><p>One euro a week</p><a href=/t>Subscribe</a></div>"),
    (EN, "<div><p>This content is for members only.</p><a href=/in>Log in</a></div>"),
    (ET, "<div id=PayWall><p>Edasi lugemiseks telli digipakett.</p><a href=/t>Telli</a></div>"),
]
PAGES = {
    "paywall": [
        *(story(text, 2, notice) for text, notice in NOTICES),
        story(ET, 2, head=declared()),
        story(ET, 2, "<div class=paywall></div>", PAID_PART),
        story(ET, 5, head=declared(wordCount=1400)),
        story(ET, 2, "<div id=paywall-root><div></div></div>"),
        story(ET, 5, f"<p>{ET} Kapten ütles, et…</p>", declared()),
        story(ET, 1, head="<meta property=article:content_tier content=locked>"),
        story(ET, 1, f"<div class=paywall><a href=/t>Telli</a>{LOGIN}</div>"),
        story(ET, 0, head=declared()),
        story(ET, 1, head="<meta itemprop=isAccessibleForFree content=false>"),
    ],
    "login": [
        page("Praam", f"<h1>Tere tulemast</h1>{LOGIN}"),
        page("Fähre", f"<div class=login-box><h2>Willkommen</h2>{LOGIN}<div class=g-recaptcha>"),
        page("Sign in", "<h1>Welcome</h1><form><input type=email><button>Next</button>"),
        page("Ferry", "<h1>Ferry</h1><p>Veuillez vous connecter : connectez-vous ici."),
        page("Ferry", f"<h1>Ferry</h1>{LOGIN}", declared(isAccessibleForFree=True)),
        page("401", f"<h1>401</h1>{LOGIN}"),
        story(EN, 2, "<div><p>Log in to continue reading. It is free.</p></div>"),
    ],
    "consent": [
        page("Hello", f"<h1>Hello</h1><p>{COOKIES * 9}</p><p>{EN}</p><button>I agree</button>"),
        f"<h1>Bevor Sie fortfahren</h1><p>Wir nutzen Cookies. {DE * 2}<p><a href=/y>Zustimmen</a>",
        f"<h1>Enne jätkamist</h1><p>Cookies. {ET * 2}<form><button>Jah</button><button>Ei</button>",
        f"<h1>Hei</h1><p>Käytämme evästeitä. {ET}<form><input type=submit value=Hyväksy></form>",
        f"<div id=consent-page><h1>Privacy</h1><p>{COOKIES * 2}</p><button>Accept</button></div>",
        f"<div role=dialog><h2>ご確認</h2><p>クッキーを使用します。{JA}</p><button>はい</button></div>",
        f"<h1>Ihre Wahl</h1>{paragraphs(DE, 2)}<button>Zustimmen</button><p>Cookies. {DE}",
        BANNER + SCRIPT,
    ],
    "bot_check": [
        "<title>Just a moment...</title><h1>example.com</h1><p>Checking your browser.",
        f"<title>Üks hetk</title><h1>example.com</h1><p>{ET}</p><div class=cf-turnstile></div>",
        f"<p>{ET}</p><div class=x1 data-sitekey=abc></div>",
        f"<title>403</title><p>{ET}</p><form><div class=h-captcha></div></form>",
        "<title>example.com</title><iframe src=https://example.com/captcha/?id=1></iframe>",
        "<title>Un instant</title><script>window._cf_chl_opt = {}</script>",
        "<title>Ой</title><h1>Подтвердите, что вы не робот</h1>",
        "<title>安全验证</title><p>请拖动滑块完成拼图。</p>",
    ],
    "needs_javascript": [
        f"<title>App</title><div id=root></div>{SCRIPT}",
        f"<noscript>Bu uygulama için tarayıcınızın ayarlarını değiştirin.</noscript>{SCRIPT}",
        page("App", f"<div id=app>読み込み中…</div>{SCRIPT}"),
        f"<div id=__next></div>{BANNER}{SCRIPT}",
        f"<a href=/a>Notícias</a><p>© 2024, O Diário do Porto</p><div id=app></div>{SCRIPT}",
        page("Shop", "<h1>{{ product.name }}</h1><p>{{ product.description }}</p>" + SCRIPT),
        "<app-root></app-root><script src=https://example.com/recaptcha/api.js></script>",
        f"<noscript><meta http-equiv=refresh content='0;url=/nojs'></noscript>{SCRIPT}",
    ],
    "error": [
        page("Marlow Fen", "<h1>404</h1><p>Seda lehte ei ole olemas.</p>" + TEASERS),
        page("Error 404", f"<p>{EN}</p>"),
        page("Ferry", "<h1>That’s a 404</h1><p>We looked everywhere.</p>"),
        page("404页面", "<p>请返回上一级。</p>"),
        page("Viga 404", f"<p>{ET}</p>").replace("<html>", "<html lang=et>"),
        page("Page not found", f"<h1>Oops!</h1><p>{EN}</p>{TEASERS}"),
        page("Паром", "<h1>Страница не найдена</h1><p>Возможно, она удалена.</p>") + BANNER,
        page("渡轮", "<div>抱歉，您访问的页面不存在。</div>"),
        page("Ferja", "<h1>Síða fannst ekki</h1><p><a href=/>Aftur á forsíðu</a></p>"),
        "<title>502 Bad Gateway</title><center><h1>502 Bad Gateway</h1></center>nginx",
        "<title>Not found</title><meta http-equiv=refresh content='5;url=/'><p>Sorry.",
        page("Ferry", "<h1>This page isn’t available</h1>"),
        "<title>Error</title><h1>Internal Server Error</h1><pre>Traceback: no route</pre>",
        "",
    ],
    "redirect": [
        f"<meta http-equiv=Refresh content=\"3; URL='/uus'\"><p>{ET}</p>",
        "<META HTTP-EQUIV=refresh CONTENT=0,https://example.org/>",
        "<script>window.location.replace('/neu')</script><a href=/neu>Weiter</a>",
        f"<p>{ET}</p><script>window.location.href = '/uus'</script>",
        "<title>301 Moved Permanently</title><p>The document has moved <a href=/n>here</a>.",
    ],
    None: [
        story(EN, 1, SCRIPT),
        story(EN, 1) + BANNER,
        BANNER.replace("cookie-banner", "x") + story(EN, 1),
        story(EN, 1, BANNER.replace("cookie-banner", "x")),
        page("Cookie policy", f"<h1>Cookie policy</h1><p>{COOKIES * 3}</p>") + BANNER,
        story(EN, 5, head=declared()),
        story(EN, 1, f"<div class=paywall>{paragraphs(DE, 2)}</div>", PAID_PART),
        story(EN, 1, f"<p class=paywall>{DE * 2}</p><p class=paywall>Readers may subscribe.</p>"),
        story(EN, 20, NOTICES[0][1], declared()),
        story(EN, 2, "<div><p>Subscribe to our newsletter to read more.</p></div>"),
        story(EN, 2, f"<p>{EN} And so on…</p>"),
        story(EN, 2, "<div id=comments><p>Log in to read the replies.</p></div>"),
        story(EN, 4, head="<meta http-equiv=refresh content='0;url=/app'>"),
        story(EN, 1, head="<meta http-equiv=refresh content=300>"),
        page("404 Not Found", "<h1>How to fix a 404</h1>" + paragraphs(EN, 5)),
        page("Room 404", "<h1>Room 404</h1><p>It has twelve seats and a projector.</p>"),
        page("Buslinie 502", f"<h1>Buslinie 502</h1><p>{DE}</p>"),
        page("401(k) plans", f"<h1>401(k) plans</h1><p>{EN}</p>"),
        story(EN, 8, "<div class=paywall></div>"),
        page("Peugeot 404", "<h1>Peugeot 404</h1><p>A model in tin.</p><p>19,99 €</p>"),
        page("Ferry", f"<h1>Ferry</h1><p>{EN * 2}</p><div class=sidebar>{LOGIN}</div>"),
        page("Log in", "<h1>Log in</h1><p>Run this first.</p><pre>ferry login</pre>"),
        page(
            "Write", f"<p>{EN}</p><form><textarea></textarea><div class=g-recaptcha></div></form>"
        ),
        "<img src=map.png>",
        page("Ferry", f"<div class=teaser>{paragraphs(EN, 4)}</div>{SCRIPT}"),
        story(EN, 1) + f"<div class=modal>{LOGIN}</div>",
    ],
}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        pytest.param(html, name, id=f"{name}-{number}")
        for name, pages in PAGES.items()
        for number, html in enumerate(pages)
    ],
)
def test_the_obstacle_is_named(html, expected):
    doc = Document(html, url="https://example.com/a")
    assert doc.obstacle == doc.explain("obstacle").value == expected
    if expected:
        assert doc.confidence <= 0.2
        assert doc.explain("obstacle").candidates[0].snippet
    if expected not in (None, "paywall", "login"):
        assert doc.page_type is None
    elif doc.text and not expected:
        assert doc.page_type


@pytest.mark.parametrize(("text", "notice"), NOTICES)
def test_a_teaser_keeps_its_type_and_loses_the_notice(text, notice):
    doc = Document(story(text, 2, notice))
    assert doc.text == f"0. {(text * 2).strip()}\n\n1. {(text * 2).strip()}"
    assert doc.page_type


@pytest.mark.parametrize(
    ("status", "html", "expected"),
    [
        (404, story(EN, 9), "error"),
        (401, "Who are you?", "login"),
        (402, story(EN, 1), "paywall"),
        (403, PAGES["bot_check"][1], "bot_check"),
        (500, PAGES["needs_javascript"][0], "error"),
    ],
)
def test_the_status_of_a_response_counts(status, html, expected):
    response = SimpleNamespace(content=html.encode(), status_code=status, headers={}, url=None)
    assert Document.from_response(response).obstacle == expected


@pytest.mark.parametrize(
    ("rule", "html", "expected"),
    [
        ("none", PAGES["paywall"][0], None),
        ("login", story(EN, 9), "login"),
        (".gate", story(EN, 9, "<div class=gate></div>"), "paywall"),
        (".gate", story(EN, 9), None),
        (".gate", PAGES["error"][0], "error"),
        ("body::attr(data-wall)", f"<body data-wall=consent>{paragraphs(EN, 9)}", "consent"),
    ],
)
def test_a_site_rule_corrects_it(rule, html, expected):
    options = Options(rules=Rules.from_dict({"*": {"obstacle": rule}}))
    doc = Document(html, options=options)
    assert doc.obstacle == doc.explain("obstacle").value == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [(PAGES["redirect"][1], "redirect"), (PAGES["error"][1], "error"), (story(EN, 1), None)],
)
def test_the_head_alone_tells_some(html, expected):
    assert Document(html, options=Options(head_only=True)).obstacle == expected


def test_a_story_without_a_paywall_compiles_no_pattern_for_one(monkeypatch):
    monkeypatch.setattr("lazyextract.content.paywalls.pattern", None)
    assert Document(f"<h1>Ferry</h1>{paragraphs(EN, 2)}<div><p>All about the harbour").text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("Use List<int> &amp; no <b>.", "Use List<int> &amp; no <b>."),
        (f"Warning: x<html><p>{EN}</p></html>", EN.strip()),
    ],
)
def test_plain_text_in_a_response_loses_nothing(body, text):
    headers = {"Content-Type": "text/plain; charset=utf-8"}
    doc = Document.from_response(SimpleNamespace(content=body.encode(), headers=headers))
    assert doc.text.endswith(text)
    assert doc.obstacle == "error"
