from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QDate, QPoint, Qt, QTime
from PySide6.QtTest import QTest

from agents.features.calendar.feature import CalendarFeature
from agents.language.periods import Period
from agents.language.translation import write_in
from agents.language.wording import date_text, time_text
from app import local_time
from app.windows import moments
from app.windows.calendar.grid import Grid
from app.windows.calendar.hour_grid import HOUR, in_lanes
from app.windows.language import locale_for
from app.windows.places import Place

# The clock stands on Wednesday, 10 March 2027, in Berlin. Summer time begins there on the 28th.
pytestmark = pytest.mark.usefixtures("clock")


def stored(window):
    period = Period.of_days(date(2027, 3, 1), date(2027, 5, 1), local_time.now().tzinfo)
    events = window.do(lambda each: each.feature(CalendarFeature).agenda.during(period))
    return [f"{each.title} {each.start:%d %H:%M}-{each.end:%d %H:%M}" for each in events]


def drag(window, grid, start, by):
    QTest.mousePress(grid, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(grid, start + by)
    QTest.mouseRelease(grid, Qt.MouseButton.LeftButton, pos=start + by)
    window.settle()


def test_events_are_made_moved_and_stretched_by_mouse_and_keyboard(window):
    window.go(Place.CALENDAR)
    week = window.find("Week", Grid)
    day = (week.width() - week.gutter) // 7
    drag(window, week, QPoint(week.gutter + 3 * day + 20, 10 * HOUR + 2), QPoint(0, HOUR + HOUR // 4))
    window.fill(Title="Yoga")
    window.press("Save")
    assert stored(window) == ["Yoga 11 10:00-11 11:30"]

    drag(window, week, week.boxes[0].rect.center().toPoint(), QPoint(day, -HOUR))
    assert stored(window) == ["Yoga 12 09:00-12 10:30"]
    drag(window, week, week.boxes[0].rect.bottomLeft().toPoint() + QPoint(9, -3), QPoint(0, HOUR // 2))
    assert stored(window) == ["Yoga 12 09:00-12 11:00"]
    window.press("Undo")
    drag(window, week, week.boxes[0].rect.center().toPoint(), QPoint(5000, 0))
    assert stored(window) == ["Yoga 12 09:00-12 10:30"]

    for key in (Qt.Key.Key_Down, Qt.Key.Key_Left):
        QTest.keyClick(week, key, Qt.KeyboardModifier.ShiftModifier)
        window.settle()
    assert stored(window) == ["Yoga 11 09:15-11 10:45"]

    window.press("Month")
    month = window.find("Month", Grid)
    drag(window, month, month.boxes[0].rect.center().toPoint(), QPoint(0, 3 * month.height() // 5))
    assert stored(window) == ["Yoga 01 09:15-01 10:45"]


def test_the_form_sets_and_clears_every_part_and_changes_one_time_or_the_series(window):
    def edit(number):
        month = window.find("Month", Grid)
        QTest.mouseClick(month, Qt.MouseButton.LeftButton, pos=month.boxes[number].rect.center().toPoint())
        window.find("Title")

    window.go(Place.CALENDAR)
    window.press("Month")
    window.press("New event")
    window.press("Save")
    window.sees("Give the event a title.")
    window.fill(Title="Choir", Place="Hall", Guests="ada@example.test", Alert="30 minutes before", Notes="A;\nB, C")
    window.find("First day").setDate(QDate(2027, 3, 23))
    window.find("Start time").setTime(QTime(6, 0))
    window.press("Save")
    assert stored(window) == ["Choir 23 06:00-23 07:00"]

    edit(0)
    assert (window.find("Notes").toPlainText(), window.find("Guests").text()) == ("A;\nB, C", "ada@example.test")
    assert window.find("Alert").currentText() == "30 minutes before"
    window.fill(Place="", Guests="", Notes="", Alert="As in Settings", Repeat="Every week")
    window.press("The series ends")
    window.find("Last day of the series").setDate(QDate(2027, 4, 6))
    window.press("Save")
    assert stored(window) == ["Choir 23 06:00-23 07:00", "Choir 30 06:00-30 07:00", "Choir 06 06:00-06 07:00"]
    (data,) = window.do(lambda each: each.feature(CalendarFeature).agenda._store.rows("SELECT data FROM items"))[0]
    assert not [each for each in ("LOCATION:Hall", "ATTENDEE", "VALARM", "DESCRIPTION") if each in data]

    edit(1)
    window.fill(Title="Concert")
    window.find("End time").setTime(QTime(9, 0))
    window.press("Save")
    assert stored(window) == ["Choir 23 06:00-23 07:00", "Concert 30 06:00-30 09:00", "Choir 06 06:00-06 07:00"]
    edit(0)
    window.fill(Change="The whole series")
    assert window.find("Last day of the series").date() == QDate(2027, 4, 6)
    window.press("Delete event")
    assert stored(window) == []


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 12)), max_size=12))
def test_events_that_overlap_never_share_a_lane(parts):
    start = datetime(2027, 3, 10)  # noqa: DTZ001
    spans = [(start + timedelta(hours=at), start + timedelta(hours=at + length)) for at, length in sorted(parts)]
    placed = list(zip(spans, in_lanes(spans), strict=True))
    for at, ((_, end), (lane, lanes)) in enumerate(placed):
        beside = [place for (begins, _), place in placed[at + 1 :] if begins < end]
        assert lane < lanes
        assert all(other != lane and count == lanes for other, count in beside)


@pytest.mark.parametrize(
    ("desktop", "times", "language", "written"),
    [
        ("en_US", "", "en", "3:05\u00a0PM; Wednesday, March 10; Sun"),
        ("en_GB", "", "en", "15:05; Wednesday, 10 March; Mon"),
        ("en_US", "de_DE", "en", "15:05; Mittwoch, 10. März; Mo"),
        ("en_US", "", "es", "3:05\u00a0p.m.; miércoles, 10 de marzo; Dom"),
        ("C", "", "fr", "15:05; mercredi 10 mars; Lun."),
    ],
)
def test_times_and_the_first_day_of_the_week_follow_the_locale(
    desktop, times, language, written, monkeypatch, clock
):
    monkeypatch.setenv("LANG", f"{desktop}.UTF-8")
    monkeypatch.setenv("LC_TIME", times)
    write_in(None, locale_for(language))
    try:
        at = clock().replace(hour=15, minute=5)
        assert f"{time_text(at)}; {date_text(at.date())}; {moments.short_weekday(moments.weekdays()[0])}" == written
    finally:
        write_in(None, "")
