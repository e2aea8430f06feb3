"""Works out when each event occurs. It runs in a child process."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import icalendar
import recurring_ical_events

from agents.language.naming import folded
from agents.platform import content_lines
from agents.platform.content_lines import one_line
from agents.services.accounts.calendars import ics
from agents.services.accounts.item_store import Prepared

BEHIND, AHEAD = timedelta(62), timedelta(400)
"""How far around today a series is worked out in advance."""
_SLACK = 15 * 3600
Row = tuple[float, float, str, str, str, str, str, bool]
"""The columns of `occurrences`."""


def _bound(moment: date, side: int) -> float:
    """The timestamp of `moment`.

    A day, or a time without a zone, depends on where the user is. `side` then picks its earliest (-1) or its latest
    (1) timestamp.
    """
    if isinstance(moment, datetime) and moment.tzinfo:
        return moment.timestamp()
    wall = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return wall.replace(tzinfo=UTC).timestamp() + side * _SLACK


def is_series(calendar: icalendar.Calendar) -> bool:
    return any("RRULE" in each or "RDATE" in each for each in calendar.events)


def _is_cancelled(event: Any) -> bool:
    return str(event.get("STATUS", "")).upper() == "CANCELLED"


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) else value


def between(calendar: icalendar.Calendar, start: date, end: date) -> Iterator[Any]:
    for event in calendar.events:
        if _is_cancelled(event) and "RECURRENCE-ID" not in event:
            return
        rule = _first(event.get("RRULE", {}))
        is_frequent = {"MINUTELY", "SECONDLY"} & set(rule.get("FREQ", ()))
        if is_frequent or len(rule.get("BYMINUTE", [0])) * len(rule.get("BYSECOND", [0])) > 4:
            raise ValueError("it repeats more often than a calendar can show")
        if min(rule.get("INTERVAL", [1])) < 1:
            raise ValueError("its RRULE is wrong")
    yield from (each for each in recurring_ical_events.of(calendar).between(start, end) if not _is_cancelled(each))


def _rows(calendar: icalendar.Calendar, start: date, end: date) -> list[Row]:
    rows = []
    repeats = is_series(calendar) or len(calendar.events) > 1
    for each in between(calendar, start - timedelta(2), end + timedelta(2)):
        begins, ends = each["DTSTART"].dt, each["DTEND"].dt
        if not isinstance(begins, datetime):
            ends = max(ends, begins + timedelta(1))
        title = one_line(_first(each.get("SUMMARY")))
        place = one_line(_first(each.get("LOCATION")))
        which = each["RECURRENCE-ID"].dt.isoformat() if repeats else ""
        busy = str(each.get("TRANSP", "OPAQUE" if isinstance(begins, datetime) else "")).upper() == "OPAQUE"
        rows.append(
            (_bound(begins, -1), _bound(ends, 1), begins.isoformat(), ends.isoformat(), title, place, which, busy)
        )
    return rows


def prepared(text: str, today: str) -> Prepared:
    """An event, ready to be stored. One that can't be read has no occurrences, and its facts say why."""
    events = [each for each in ics.blocks(text)[1] if each.kind == "VEVENT"]
    facts: dict[str, Any] = {"title": one_line(events[0].value("SUMMARY"), 80) if events else ""}
    new: Prepared = {"uid": events[0].value("UID") if events else "", "data": text, "words": "", "facts": facts}
    try:
        with ics.unreadable():
            calendar = ics.parsed(text)
            day = date.fromisoformat(today)
            span = (day - BEHIND, day + AHEAD) if is_series(calendar) else (date(2, 1, 1), date(9998, 1, 1))
            new["occurrences"] = _rows(calendar, *span)
    except ValueError as error:
        facts["problem"] = one_line(error, 150)
        return new
    words = (
        one_line(each.get(name), 2000)
        for each in calendar.events
        for name in ("SUMMARY", "LOCATION", "DESCRIPTION")
    )
    facts["guests"] = any("ATTENDEE" in each for each in calendar.events)
    return new | {
        "words": folded(" ".join(dict.fromkeys(words))),
        "expanded": tuple(each.isoformat() for each in span) if is_series(calendar) else None,
        "stranger": any("ORGANIZER" in each for each in calendar.events),
    }


def prepare(texts: list[str], today: str) -> list[Prepared]:
    return [prepared(text, today) for text in texts]


def expand(texts: list[str], start: str, end: str, _today: str) -> list[list[Row]]:
    return [_rows(ics.parsed(text), date.fromisoformat(start), date.fromisoformat(end)) for text in texts]


def of_text(text: str, name: str, today: str) -> tuple[list[Prepared], list[str], list[str]]:
    """The events, the open tasks, and what couldn't be read."""
    events, rest = ics.split(text, name)
    read = prepare(list(events.values()), today)
    tasks = []
    problems = [
        f"“{each['facts']['title']}” was left out: {each['facts']['problem']}."
        for each in read
        if "problem" in each["facts"]
    ]
    for part in rest:
        title = one_line(icalendar.vText.from_ical(part.value("SUMMARY")))
        if part.kind == "cut":
            problems.append(
                f"“{title[:80] or 'An entry'}” was left out: the file is cut off there. Export it again."
            )
        elif (
            title and part.value("STATUS").upper() not in ("COMPLETED", "CANCELLED") and not part.value("COMPLETED")
        ):
            tasks.append(title)
    if "BEGIN:VCALENDAR" in text.upper() and "END:VCALENDAR" not in text.upper() and not problems:
        problems.append("The file is cut off, so events may be missing. Export it again.")
    return [each for each in read if "problem" not in each["facts"]], tasks, problems


def of_file(path: str, today: str) -> tuple[list[Prepared], list[str], list[str]]:
    return of_text(content_lines.read(Path(path)), path, today)


def kept_apart(pairs: list[tuple[str, str]], today: str) -> list[Prepared]:
    """Each imported event, with another UID if the stored one with its own is unrelated."""
    return prepare([ics.apart_from(stored, imported) for stored, imported in pairs], today)


def merge(pairs: list[tuple[str, str]], today: str) -> list[Prepared]:
    """Each stored event with what was imported for it: the later version of each part wins."""
    merged = []
    for stored, imported in pairs:
        old_head, old = ics.blocks(stored)
        head, new = ics.blocks(imported)
        events = ics.newest([each for each in (*old, *new) if each.kind == "VEVENT"])
        merged.append(
            ics.assembled(head or old_head, events, [each for each in (*old, *new) if each.kind == "VTIMEZONE"])
        )
    return prepare(merged, today)
