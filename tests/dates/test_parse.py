import datetime as dt
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lazyextract.metadata.dates import calendars
from lazyextract.metadata.dates.parse import find_stamps, parse_value

SEEDED = settings(derandomize=True, max_examples=150, deadline=None)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        *(("", text) for text in ("2024-03-15", "2024/3/15", "20240315", "2024. 03. 15.")),
        *(("", text) for text in ("15.03.2024", "15/3/24", "3/15/2024", "15-Mar-24")),
        *(("en", text) for text in ("March 15th, 2024", "the 15th of March 2024", "Mar. 15 2024")),
        ("en", "Guide for 2026 March 15, 2024"),
        ("de", "Freitag, 15. März 2024"),
        ("de", "15. Maerz 2024"),
        ("fr", "le 15 mars 2024"),
        ("es", "15 de marzo de 2024"),
        ("es", "marzo 15 de 2024"),
        ("ca", "15 de març del 2024"),
        ("pl", "15 marca 2024 r."),
        ("ru", "15 марта 2024 г."),
        ("fi", "15. maaliskuuta 2024"),
        ("tr", "15 MART 2024"),
        ("el", "15 Μαρτίου 2024"),
        ("hu", "2024. március 15."),
        ("lt", "2024 m. kovo 15 d."),
        ("lv", "2024. gada 15. marts"),
        ("vi", "ngày 15 tháng 3 năm 2024"),
        ("ar", "١٥ مارس ٢٠٢٤"),
        ("he", "15 במרץ 2024"),
        ("hi", "15 मार्च 2024"),
        ("th", "15 มีนาคม พ.ศ. 2567"),
        ("fa", "۱۴۰۲/۱۲/۲۵"),
        ("fa", "۲۵ اسفند ۱۴۰۲"),
        ("zh", "2024年3月15日"),
        ("zh", "民國113年3月15日"),
        ("ja", "令和６年３月１５日"),
        ("ko", "2024년 3월 15일"),
    ],
)
def test_a_day_in_many_notations(lang, text):
    assert parse_value(text, lang).day == dt.date(2024, 3, 15)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2024-03-15T22:45:10.123-07:00", "22:45:10-07:00"),
        ("2024-03-15T22:45+0530", "22:45:00+05:30"),
        ("2024-03-15 22:45:10", "22:45:10"),
        ("20240315T224510Z", "22:45:10+00:00"),
        ("1710542710", "22:45:10+00:00"),
        ("1710542710000", "22:45:10+00:00"),
        ("Fri, 15 Mar 2024 22:45:10 -0500", "22:45:10-05:00"),
        ("Fri Mar 15 22:45:10 CET 2024", "22:45:10+01:00"),
        ("March 15, 2024 at 10:45 p.m. EDT", "22:45:00-04:00"),
        ("March 15, 2024, 12:05 AM GMT+2", "00:05:00+02:00"),
        ("March 15, 2024, 9am ET", "09:00:00-04:00"),
        ("March 15, 2024, 10:45 IST", "10:45:00"),
        ("March 15, 2024, 10:00-11:30", "10:00:00"),
        ("10:45 PM PST, Fri March 15, 2024", "22:45:00-08:00"),
        ("15.03.2024, 22.45 Uhr", "22:45:00"),
        ("15 de março de 2024, às 22h45", "22:45:00"),
        ("2024年3月15日 午後10時45分", "22:45:00"),
        ("MAR 15, 2024, 10.45 PM IST", "22:45:00"),
        ("15 Maret 2024, 22.45 WIB", "22:45:00+07:00"),
        ("15.3.2024 klo 9.45", "09:45:00"),
        ("15.03.2024, 22.45", "22:45:00"),
        ("15 March 2024, $12.45", None),
        ("15.03.2024 - 16.03.2024", None),
        ("2024-03-15T25:61", None),
        ("March 15, 2024, 5 min read", None),
    ],
)
def test_times_and_zones(text, time):
    stamp = parse_value(text, "en")
    assert (stamp.day, stamp.time and stamp.time.isoformat()) == (dt.date(2024, 3, 15), time)


@pytest.mark.parametrize(
    "text",
    ["", "March 2024", "2023-02-29", "31 April 2024", "10.1.12.24", "5 boats 2024", "1" * 5000],
)
def test_what_is_no_date(text):
    assert parse_value(text) is None


def test_a_name_that_two_languages_share_follows_the_page():
    assert parse_value("5 listopada 2020", "pl").day.month == 11
    assert parse_value("5. listopada 2020", "hr").day.month == 10


def test_a_weekday_settles_the_order():
    assert parse_value("Wed, 03/08/2023").day == dt.date(2023, 3, 8)
    assert parse_value("jeudi 03/08/2023", "fr").swapped is None
    assert parse_value("03/08/2023").swapped == dt.date(2023, 3, 8)


def test_persian_leap_day():
    assert parse_value("1403/12/30", "fa").day == dt.date(2025, 3, 20)
    assert parse_value("1402/12/30", "fa") is None


def test_every_month_name_in_the_table_is_read():
    months = json.loads(Path(calendars.__file__).with_name("words.json").read_bytes())["months"]
    assert len(months) >= 60
    for lang, names in months.items():
        for name, number in names.items():
            assert parse_value(f"15 {name} 2024", lang).day == dt.date(2024, number, 15), name


@SEEDED
@given(st.datetimes(dt.datetime(1995, 1, 1), dt.datetime(2090, 1, 1)), st.integers(-48, 56))
def test_iso_stamps_round_trip(moment, quarters):
    moment = moment.replace(microsecond=0, tzinfo=dt.timezone(dt.timedelta(minutes=15 * quarters)))
    stamp = parse_value(moment.isoformat())
    assert dt.datetime.combine(stamp.day, stamp.time).isoformat() == moment.isoformat()


@SEEDED
@given(st.lists(st.sampled_from([*"0129 -./:,T+年月", "2024", "May", "15", "pm", "ET"])))
def test_stamps_come_in_order_and_within_the_text(parts):
    text = "".join(parts)
    ends = [stamp.end for stamp in find_stamps(text)]
    assert ends == sorted(set(ends))
    assert all(end <= len(text) for end in ends)
