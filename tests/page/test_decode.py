import codecs

import pytest

from lazyextract import Document
from lazyextract.source.decode import header_charset, to_utf8

FRENCH = "Le café près de l’église a rouvert, et la crème brûlée y coûte 4 € cet été."
RUSSIAN = "Паром снова ходит через реку каждый день, и первый рейс отправляется рано утром."
JAPANESE = "川の渡し船は来週から運航を再開し、平日は二十分ごとに出発する予定です。"
KOREAN = "강을 건너는 나룻배가 다음 주부터 다시 운항하며 평일에는 이십 분마다 출발합니다."


def decoded(data, encoding=None):
    return to_utf8(data, encoding).decode()


def paragraph(data, **keywords):
    return Document(data, **keywords).tree.findtext(".//p")


@pytest.mark.parametrize("head", ["", f"<!--{' ' * 5000}--><meta charset=utf-8>"])
def test_utf8_with_a_missing_or_late_label(head):
    assert paragraph(f"<title>x</title>{head}<p>{FRENCH}".encode()) == FRENCH


def test_valid_utf8_beats_a_wrong_label():
    assert FRENCH in decoded(f"<meta charset=iso-8859-1><p>{FRENCH}".encode())


def test_the_callers_encoding_beats_the_label():
    assert RUSSIAN in decoded(f"<meta charset=cp1252><p>{RUSSIAN}".encode("koi8-r"), "KOI8-R")


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32", "utf-16-le", "utf-16-be"])
def test_the_first_bytes_beat_the_callers_encoding(codec):
    assert decoded(f"<p>{FRENCH}".encode(codec), "koi8-r") == f"<p>{FRENCH}"


def test_a_big_endian_byte_order_mark():
    assert paragraph(codecs.BOM_UTF16_BE + f"<p>{RUSSIAN}".encode("utf-16-be")) == RUSSIAN


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", FRENCH),
        ("us-ascii", "cp1252", FRENCH),
        ("gb2312", "gb18030", "朱镕基𠀀"),
        ("gbk", "gb18030", "𠀀"),
        ("shift_jis", "cp932", "①髙橋"),
        ("euc-kr", "cp949", "똠방각하"),
        ("CP932", "cp932", "①"),
        ("CP949", "cp949", "똠"),
        ("iso-2022-jp", "iso2022_jp", JAPANESE),
    ],
)
def test_a_label_means_the_superset_that_browsers_use(label, codec, text):
    page = f'<meta http-equiv="Content-Type" content="text/html; charset={label}"><p>{text}'
    assert decoded(page.encode(codec)) == page


@pytest.mark.parametrize("label", ["utf-8", "utf-16", "nonsense", "hex", ""])
@pytest.mark.parametrize(
    ("codec", "text"),
    [("cp1252", FRENCH), ("cp1251", RUSSIAN), ("cp932", JAPANESE), ("cp949", KOREAN)],
)
def test_detection_where_the_label_is_impossible(label, codec, text):
    page = f"<meta charset='{label}'><p>{text}"
    assert decoded(page.encode(codec)) == page


def test_detection_looks_past_a_long_run_of_markup():
    page = f"{'<div class=row></div>' * 15_000}<p>{RUSSIAN}"
    assert decoded(page.encode("cp1251")).endswith(RUSSIAN)


def test_an_invalid_byte_in_a_legacy_encoding_costs_one_character():
    data = b"<meta charset=euc-jp><div>\xff </div><p>" + JAPANESE.encode("euc-jp")
    assert paragraph(data) == JAPANESE


def test_utf8_with_a_damaged_byte_stays_utf8():
    assert decoded(b"<p>\xe9 " + FRENCH.encode()) == f"<p>\ufffd {FRENCH}"


def test_utf8_cut_inside_a_character_stays_utf8():
    assert decoded("<p>café crè".encode()[:-1]) == "<p>café cr\ufffd"


def test_a_str_with_an_xml_declaration():
    assert paragraph(f'<?xml version="1.0" encoding="iso-8859-1"?><p>{FRENCH}') == FRENCH


def test_a_lone_surrogate_does_not_cut_the_page_short():
    assert paragraph("<div>\ud83d</div><p>after") == "after"


@pytest.mark.parametrize(
    ("header", "charset"),
    [('text/html; Charset="UTF-8"', "UTF-8"), ("text/html", None), (None, None)],
)
def test_header_charset(header, charset):
    assert header_charset(header) == charset


@pytest.mark.parametrize("padding", range(4))
def test_a_long_page_is_valid_utf8_wherever_its_characters_fall(padding):
    data = b" " * padding + "🚢".encode() * 10_000
    assert to_utf8(data) is data


@pytest.mark.parametrize(
    "decoy",
    [
        '<!-- <meta charset="cp1252"> -->',
        '<meta name=description content="On charset=cp1252">',
        "<meta data-charset=cp1252>",
        '<a title="<meta charset=cp1252>">',
        "<script>write('<meta charset=cp1252>')</script>",
        '<?xml version="1.0" encoding="cp1252"?>',
        "<meta charset=nonsense>",
    ],
)
@pytest.mark.parametrize(
    "label",
    ["<META CHARSET=koi8-r>", "<meta content='text/html;charset=koi8-r' http-equiv=Content-Type>"],
)
def test_what_only_looks_like_a_label(decoy, label):
    assert decoded(f"{decoy}{label}<p>Я".encode("koi8-r")).endswith("<p>Я")


def test_the_xml_declaration_counts_where_there_is_no_meta():
    assert paragraph("<?xml version='1.0' encoding='koi8-r'?><p>Я".encode("koi8-r")) == "Я"


@pytest.mark.parametrize(
    ("label", "data", "text"),
    [
        ("euc-jp", b"\xad\xa1\xc0\xee\xad\xea\xfc\xe2\xa1\xc1", "①川㈱髙～"),
        ("euc-jp", b"\xa9\xa1\xc0\xee", "\ufffd川"),
        ("gbk", b"5\x80\xb4\xa8\x805", "5€川€5"),
        ("big5", b"\xa3\xe1\xa4\x74\xa1\x45\x88\x62", "€川‧Ê̄"),
        ("iso-2022-jp", b"\x1b(I\x36\x45\x1b$B\x2d\x21\x40\x6e\x1b(B.", "ｶﾅ①川."),
        ("iso-2022-jp", b"\x1b(I\x36\x45\x1b(B", "ｶﾅ"),
        ("shift_jis", b"\x85\x9f\x90\xec\x90", "\ufffd川\ufffd"),
        ("koi8-u", b"\xae", "ў"),
        ("x-user-defined", b"\x80", "€"),
    ],
)
def test_characters_that_browsers_have_and_python_lacks(label, data, text):
    assert paragraph(b"<meta charset=%b><p>%b</p>" % (label.encode(), data)) == text


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_mark_may_start_with_white_space(codec):
    assert paragraph(f"\r\n  <p>{RUSSIAN}".encode(codec)) == RUSSIAN


@pytest.mark.parametrize("before", ["", "</x>" * 200, "<div>" * 300, "<a><div></a>"])
def test_invalid_utf8_is_noticed_whatever_else_is_wrong(before):
    assert paragraph(f"{before}<p>{RUSSIAN}".encode("cp1251")) == RUSSIAN


@pytest.mark.parametrize("label", ["cp037", "unicode_escape", "utf-7"])
def test_a_label_that_could_not_have_been_read_as_ascii_is_skipped(label):
    page = f"<meta charset={label}><meta charset=koi8-r><title>Паром</title>"
    assert Document(page.encode("koi8-r")).title == "Паром"


def test_an_unused_byte_of_a_windows_charset_is_not_shown():
    assert Document(b"<meta charset=latin1><title>Caf\xe9 \x81open</title>").title == "Café open"
