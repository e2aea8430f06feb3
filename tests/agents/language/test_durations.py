import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from agents.language.durations import parse_duration
from agents.language.numbers import with_digits
from agents.language.wording import duration_text


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("half an hour", 1800),
        ("two and a half minutes", 150),
        ("an hour and a quarter", 4500),
        ("three quarters of an hour", 2700),
        ("1.5 hours", 5400),
        ("1h 30m", 5400),
        ("PT1M30S", 90),
        ("5 minutes, 10 minutes", None),
        ("soon", None),
    ],
)
def test_lengths(text, seconds):
    assert parse_duration(text) == seconds


@given(st.integers(1, 30 * 86400))
def test_what_is_read_back_means_the_same(seconds):
    assert parse_duration(duration_text(seconds)) == seconds


@given(st.integers(0, 99_999))
def test_number_words(number):
    assert with_digits(num2words(number).replace(",", "")) == str(number)
