from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.language.moments import parse_when
from agents.language.plain import plain
from agents.language.repeats import Repeat, take_repeat

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("now", "words", "at"),
    [
        ("2027-03-10T09:30", "at 5", "2027-03-10T17:00+01:00"),
        ("2027-03-10T09:30", "a quarter to one in the afternoon", "2027-03-10T12:45+01:00"),
        ("2027-03-10T09:30", "seven oh five tonight", "2027-03-10T19:05+01:00"),
        ("2027-03-10T09:30", "midnight tonight", "2027-03-11T00:00+01:00"),
        ("2027-03-10T09:30", "12 a.m.", "2027-03-11T00:00+01:00"),
        ("2027-03-10T09:30", "Wednesday at 8 am", "2027-03-17T08:00+01:00"),
        ("2027-03-10T09:30", "tomorrow morning", "2027-03-11T09:00+01:00"),
        ("2027-03-10T09:30", "the twenty first at 14:00", "2027-03-21T14:00+01:00"),
        ("2027-03-27T22:00", "tomorrow at 7 am", "2027-03-28T07:00+02:00"),
        ("2027-03-27T22:00", "in 8 hours", "2027-03-28T07:00+02:00"),
        ("2027-03-27T22:00", "in 2 days", "2027-03-29T22:00+02:00"),
        ("2027-03-27T22:00", "2:30 am", "2027-03-28T03:30+02:00"),
        ("2027-10-30T22:00", "2:30 am", "2027-10-31T02:30+02:00"),
        ("2027-10-30T22:00", "in 5 hours", "2027-10-31T02:00+01:00"),
        ("2027-03-10T09:30", "Monday March 16 at 9", None),
        ("2027-03-10T09:30", "7 pm in the morning", None),
        ("2027-03-10T09:30", "3/4 at 9", None),
    ],
)
def test_moments(now, words, at):
    when = parse_when(plain(words), datetime.fromisoformat(now).replace(tzinfo=BERLIN))
    assert (when and when.at.isoformat(timespec="minutes")) == at


@given(st.times().map(lambda clock: clock.replace(second=0, microsecond=0, fold=0)), st.sampled_from([3, 10]))
def test_a_daily_repeat_falls_once_a_day_across_a_clock_change(clock, month):
    start = datetime.combine(date(2027, month, 26), clock, BERLIN)
    at = start
    for days in range(1, 8):
        at = Repeat("day").after(start, at.astimezone(UTC).astimezone(BERLIN))
        assert at.date() == (start + timedelta(days)).date()
        assert at.time() == clock or (clock.hour, at.hour, at.day) == (2, 3, 28)


def test_the_end_of_the_month_is_never_skipped():
    start = datetime(2027, 1, 31, 9, tzinfo=BERLIN)
    assert Repeat("month").after(start, start).date().isoformat() == "2027-02-28"


@given(st.sets(st.integers(0, 6), min_size=1))
def test_a_repeat_reads_back_as_itself(days):
    repeat = Repeat("week", 1, tuple(sorted(days)))
    assert take_repeat(plain(str(repeat)))[0] == Repeat.of_rule(repeat.rule) == repeat
