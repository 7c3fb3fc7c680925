import codecs

import pytest

from lazyextract import Document
from lazyextract.page.decode import header_charset, to_utf8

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
