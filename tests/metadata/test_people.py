"""Names come out of a byline clean, and rightly split."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lazyextract.metadata.people import names_in


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("By Ada Reed", "Ada Reed"),
        ("Written by: Ada Reed and Li Wei", "Ada Reed; Li Wei"),
        ("Ada Reed, Li Wei, and Lio van der Meer", "Ada Reed; Li Wei; Lio van der Meer"),
        ("Ada Reed, Jr. & Li Wei", "Ada Reed, Jr.; Li Wei"),
        ("Reed, Ada B.", "Ada B. Reed"),
        ("Ada Reed, PhD, MD", "Ada Reed"),
        ("Ada Reed, Senior Editor, Valley Post", "Ada Reed"),
        ("Ada Reed, Editor, Li Wei, Staff Writer", "Ada Reed; Li Wei"),
        ("Ada Reed Staff Writer", "Ada Reed"),
        ("Ada Reed, Lisbon", "Ada Reed"),
        ("By Ada Reed for the Valley Post", "Ada Reed"),
        ("Ada Reed (ada@example.com) https://example.com/ada @ada", "Ada Reed"),
        ("ada@example.com (Ada Reed)", "Ada Reed"),
        ("Posted on March 5, 2024 by ada_r", "ada_r"),
        ("5 March 2024 | Ada Reed | 4 min read", "Ada Reed"),
        ("April Reed March 5, 2024", "April Reed"),
        ("By Ada Reed. Photographs by Li Wei", "Ada Reed"),
        ("Ada O'Reed-Hart", "Ada O'Reed-Hart"),
        ("Von Jörg Maß und Ida von Au am 5.3.2024", "Jörg Maß; Ida von Au"),
        ("Par Zoé Le Gall et Léo Roy, le 5 mars 2024", "Zoé Le Gall; Léo Roy"),
        ("Por Ana Gil y Luis de la Vega", "Ana Gil; Luis de la Vega"),
        ("José Ortiga y Casal", "José Ortiga y Casal"),
        ("Ana Costa e Silva", "Ana Costa e Silva"),
        ("Автор: Анна Белова и Иван Орлов", "Анна Белова; Иван Орлов"),
        ("作者：王小雨、李大山", "王小雨; 李大山"),
        ("记者 王小雨 李大山", "王小雨; 李大山"),
        ("文＝山田 花子", "山田 花子"),
        ("ジョン・リード", "ジョン・リード"),
        ("约翰·里德", "约翰·里德"),
        ("김하늘 기자, 이바다 기자", "김하늘; 이바다"),
        ("بقلم: سارة حسن وعمر خالد", "سارة حسن; عمر خالد"),
        ("أحمد وليد", "أحمد وليد"),
        ("דנה וייס", "דנה וייס"),
        ("Centre for Rivers and Lakes", "Centre for Rivers and Lakes"),
    ],
)
def test_names(byline, names):
    assert names_in(byline) == names.split("; ")


@pytest.mark.parametrize(
    "byline",
    [
        *("", "By", "admin", "Staff Writer", "https://example.com/ada", "@ada", "{{ author }}"),
        *("Tuesday, March 14, 2023", "Sat, 20 Dec, 2025 - 06:36", "Updated 5 min ago"),
        *("Reviewed by Ada Reed", "Photo: Ada Reed", "Sign up", "4 min read"),
    ],
)
def test_no_names(byline):
    assert names_in(byline) == []


PIECES = ["By ", "Ada", " Reed", ", ", " and ", "Jr.", " | ", "(", ")", "Editor", "2024", " ", "."]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_text_gives_short_trimmed_names(byline):
    for name in names_in(byline):
        assert name == " ".join(name.split()) and any(map(str.isalpha, name))
