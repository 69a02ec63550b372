import pytest
from hypothesis import given
from hypothesis import strategies as st

from claims.rules.likeness import likeness, likeness_keys


@pytest.mark.parametrize(
    ("one", "other", "rule"),
    [
        ("The Ashgrove Freight Company", "Ashgrove Freight Group", "other"),
        ("OAO Severlek", "Severlek Joint Stock Company", "other"),
        ("ООО «Северлек»", "Severlek LLC", "other"),
        ("青山物流株式会社", "青山物流集团", "other"),
        ("Müller Logistik GmbH", "Muller Logistik", "other"),
        ("Tanaka, Mei", "Mei Tanaka", "other"),
        ("1st Harbour Bank Int'l", "First International Harbour Bank", "other"),
        ("Ashgrove Freight", "Ashgrove Frieght", "other"),
        ("Ashgrove Freight", "Ahsgrove Freight", "other"),
        ("Ashgrove Freight", "Ashgrov Freight", "other"),
        ("Bank of Ashgrove", "Bank of Ashgrave", "other"),
        ("Ash Grove Freight Co", "The Ashgrove Freight", "other"),
        ("パナソニック", "Panasonic", "other"),
        ("GE", "General Electric Company", "first_name"),
        ("M&S", "Marks and Spencer plc", "first_name"),
        ("GSK", "GlaxoSmithKline", "first_name"),
        ("Mei", "Mei Tanaka", "first_name"),
        ("Ashgrove", "Ashgrove Freight", "first_name"),
        ("Ashgrove Freight", "Ashgrove Freight International", "first_name"),
    ],
)
def test_look_alikes_are_found_and_offered(one, other, rule):
    assert likeness_keys(one) & likeness_keys(other)
    assert likeness(one, other).rule == rule


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ashgrove Freight", "Ashgrove Foods"),
        ("Ashgrove Freight", "Ashgrove Freight Insurance"),
        ("Ashgrove", "Ashgrove New Zealand"),
        ("Ashgrove Iceland", "Ashgrove Ireland"),
        ("Ashgrove North", "Ashgrove South"),
        ("Fund VIII", "Fund IX"),
        ("Fund XXIII", "Fund XXVIII"),
        ("Ashgrove", "Ashgrove II"),
        ("Ashgrove Plan A", "Ashgrove Plan B"),
        ("INV-10042", "INV-10043"),
        ("Order 12-34", "Order 34-12"),
        ("ZFAKYX", "ZFAKYB"),
        ("Mei Tanaka", "Mei Lindqvist"),
        ("Mark Jones", "Mary Jones"),
        ("Perth to Darwin", "Darwin to Perth"),
        ("Bank", "Bank of Ashgrove"),
        ("青山物流", "青山食品"),
        ("C", "C++"),
        ("The Company", "The Group"),
    ],
)
def test_names_that_something_tells_apart_are_not_offered(one, other):
    assert likeness(one, other) is None


@pytest.mark.parametrize(
    ("one", "other"),
    [("Ashgrove Freight", "Harlow Freight"), ("Bank of Ashgrove", "Bank of Harlow"), ("Booking 41", "Booking 42")],
)
def test_a_common_word_is_no_key(one, other):
    assert not likeness_keys(one) & likeness_keys(other)


@given(st.text(), st.text())
def test_any_names_have_few_short_keys_and_one_answer_in_either_order(one, other):
    assert len(likeness_keys(one)) <= 6
    assert all(len(key) <= 40 for key in likeness_keys(one))
    assert likeness(one, other) == likeness(other, one)
