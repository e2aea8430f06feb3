from datetime import date

import pytest

from agents.contracts.errors import ToolError
from agents.services.accounts.calendars import ics, reading

EVENT = "BEGIN:VEVENT\nUID:{}\nSUMMARY:{}\n{}\nEND:VEVENT\n"
# From reading each file: a window, the number of occurrences in it, and one of them.
SAMPLES = {
    "Germany": ("2019-01-01", "2020-01-01", 13, "2019-10-03"),
    "biweekly-exdate-until": ("2017-07-01", "2017-08-14", 2, "2017-07-31T09:00:00-05:00"),
    "exchange-custom-tz": ("2019-04-01", "2019-05-09", 1, "2019-04-30T09:00:00+07:00"),
    "google-recurrence-order": ("2026-02-01", "2026-03-01", 3, "2026-02-11T10:30:00-07:00"),
    "issue_18_cancel_status": ("2020-01-01", "2020-03-01", 2, "2020-01-30T22:00:00+01:00"),
    "issue_20_exdate_ignored": ("2019-10-01", "2021-01-01", 7, "2019-10-29T16:15:00+01:00"),
    "issue_27_t1": ("2020-04-01", "2020-06-01", 2, "2020-04-26T14:00:00+02:00"),
    "issue_28_rrule_with_UTC_endinginZ": ("2020-01-01", "2021-01-01", 24, "2020-04-02"),
    "issue_62_moved_event": ("2021-12-01", "2022-01-10", 1, "2021-12-17T21:30:00+01:00"),
    "issue_62_moved_event_2": ("2023-08-01", "2023-09-01", 6, "2023-08-14T14:00:00+10:00"),
    "machbar_16_feb_2019": ("2019-02-28", "2019-03-01", 5, "2019-02-28T20:00:00+01:00"),
    "ms_timezones": ("2020-06-01", "2020-06-12", 3, "2020-06-09T09:00:00+02:00"),
    "one_day_event_repeat_every_day": ("2019-03-01", "2019-03-11", 7, "2019-03-04"),
    "recurrence_sequence_number": ("2020-09-01", "2020-10-01", 4, "2020-09-22"),
    "recurring_events_changed_duration": ("2019-01-01", "2020-01-01", 7, "2019-03-18T04:00:00+01:00"),
    "tentative-apple-calendar": ("2022-01-01", "2024-01-01", 3, "2022-07-04T16:00:00-07:00"),
    "three_events_one_edited": ("2019-01-01", "2020-01-01", 3, "2019-03-19T04:00:00+01:00"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_real_exports(shared, name):
    first, after, count, one = SAMPLES[name]
    events, _, problems = reading.of_file(str(shared / "ics" / f"{name}.ics"), "2027-03-10")
    span = date.fromisoformat(first), date.fromisoformat(after)
    starts = [
        each["DTSTART"].dt.isoformat()
        for event in events
        for each in reading.between(ics.parsed(event["data"]), *span)
    ]
    assert (problems, len(starts), one in starts) == ([], count, True)


@pytest.mark.parametrize(
    ("times", "start"),
    [
        ("DTSTART;TZID=Tokyo Standard Time:20270310T090000", "2027-03-10T09:00:00+09:00"),
        ('DTSTART;TZID="(UTC+01:00) Amsterdam, Berlin":20270710T090000', "2027-07-10T09:00:00+02:00"),
        ("DTSTART;TZID=GMT+0300:20270310T090000", "2027-03-10T09:00:00+03:00"),
        ("dtstart;tzid=Europe/Lisbon:20270310T090000  ", "2027-03-10T09:00:00+00:00"),
        ("DTSTART;TZID=Nowhere:20270310T090000", None),
        ("DTSTART:20270310T090000Z\nRRULE:FREQ=SECONDLY", None),
        ("DTSTART:soon", None),
        ("LOCATION:no time", None),
    ],
)
def test_a_time_is_read_rightly_or_its_event_is_named(times, start):
    events, _, problems = reading.of_text(EVENT.format("a", "Odd", times), "x", "2027-03-10")
    assert [event["occurrences"][0][2] for event in events] == [start] * bool(start)
    assert [each[:19] for each in problems] == ["“Odd” was left out:"] * (not start)


def test_something_else_is_refused():
    with pytest.raises(ToolError, match="isn't an iCalendar file"):
        reading.of_text("<html>Sign in</html>", "x", "2027-03-10")


def test_importing_twice_changes_nothing_and_an_export_reads_back(warden, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "America/New_York")
    parts = [
        EVENT.format(
            "a",
            "Café\\, then a walk",
            "DTSTART;TZID=Europe/Paris:20270322T150000\nDURATION:PT30M\nRRULE:FREQ=WEEKLY;COUNT=2",
        ),
        EVENT.format("", "No UID", "DTSTART;VALUE=DATE:20270320\nDTEND;VALUE=DATE:20270323"),
        EVENT.format("c", "Off", "DTSTART:20270323T150000Z\nSTATUS:CANCELLED"),
        EVENT.format("d", "Too late", "DTSTART;VALUE=DATE:20270330"),
        "BEGIN:VTODO\nSUMMARY:Renew the lease\nEND:VTODO\n",
    ]
    (file := tmp_path / "a.ics").write_text(f"BEGIN:VCALENDAR\n{''.join(parts)}END:VCALENDAR", "utf-16")
    assert [warden("calendar", "import", file, "--json").records[0][name] for name in ("tasks", "unchanged")] == [
        1,
        4,
    ]

    def listed():
        records = warden("calendar", "list", "--from", "2027-03-22", "--to", "2027-03-30", "--json").records
        return [(each["title"], each["start"], each["end"]) for each in records]

    expected = [
        ("No UID", "2027-03-20", "2027-03-23"),
        ("Café, then a walk", "2027-03-22T10:00:00-04:00", "2027-03-22T10:30:00-04:00"),
        ("Café, then a walk", "2027-03-29T09:00:00-04:00", "2027-03-29T09:30:00-04:00"),
    ]
    assert listed() == expected
    warden("calendar", "export", tmp_path / "b.ics")
    monkeypatch.setenv("WARDEN_HOME", str(tmp_path / "other"))
    warden("calendar", "import", tmp_path / "b.ics")
    assert listed() == expected
    file.write_text(
        EVENT.format("a", "x", "RECURRENCE-ID:20270329T130000Z\nDTSTART:20270329T130000Z\nSTATUS:CANCELLED")
    )
    assert warden("calendar", "import", file, "--json").records[0]["updated"] == 1
    assert listed() == expected[:2]
    warden("calendar", "import", tmp_path / "none.ics", code=3)
    warden("calendar", "list", "--from", "2027-02-30", code=2)
