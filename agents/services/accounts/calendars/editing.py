"""Makes and changes events, in a child process. Times come as ISO 8601: a day, or a moment with its offset."""

import re
import uuid
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import x_wr_timezone

from agents.contracts.errors import ToolError
from agents.platform.content_lines import joined
from agents.services.accounts.calendars import ics, reading
from agents.services.accounts.item_store import Prepared

_DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_OF_A_SERIES = ("RRULE", "RDATE", "EXDATE")


def _moment(text: str, zone: tzinfo | None) -> Any:
    return datetime.fromisoformat(text).astimezone(zone) if "T" in text else date.fromisoformat(text)


def _set(event: Any, name: str, value: Any) -> None:
    event.pop(name, None)
    event.add(name, value)


def touch(event: Any) -> None:
    _set(event, "SEQUENCE", int(event.get("SEQUENCE", -1)) + 1)
    for name in ("DTSTAMP", "LAST-MODIFIED"):
        _set(event, name, datetime.now(UTC).replace(microsecond=0))


def around(part: Any) -> icalendar.Calendar:
    """A calendar of its own for a new event or task."""
    part.add("UID", str(uuid.uuid4()))
    touch(part)
    calendar = ics.parsed(joined([*ics.HEAD, "END:VCALENDAR"]))
    calendar.add_component(part)
    return calendar


def _finished(calendar: icalendar.Calendar, today: str) -> Prepared:
    calendar.add_missing_timezones(date(int(today[:4]) - 1, 1, 1), date(int(today[:4]) + 30, 1, 1))
    new = reading.prepared(calendar.to_ical().decode(), today)
    if "problem" in new["facts"]:
        raise ToolError(f"That would make an event that can't be read: {new['facts']['problem']}.")
    return new


def create(details: dict[str, Any], start: str, end: str, rule: str, zone: str, today: str) -> Prepared:
    """Makes an event. A single event is stored in UTC.

    A series is stored in `zone`. Without one, it keeps its time on the clock wherever the user is.
    """
    event = icalendar.Event()
    for name, text in (("DTSTART", start), ("DTEND", end)):
        event.add(name, _moment(text, UTC))
    _describe(event, details)
    if rule:
        _begin_series(event, start, end, zone)
        _repeat(event, rule, details["until"])
    return _finished(around(event), today)


def _begin_series(event: Any, start: str, end: str, zone: str) -> None:
    event.pop("DURATION", None)
    for name, text in (("DTSTART", start), ("DTEND", end)):
        if "T" in text and not zone:
            _set(event, name, datetime.fromisoformat(text).replace(tzinfo=None))
        else:
            _set(event, name, _moment(text, ZoneInfo(zone or "UTC")))


def _repeat(event: Any, rule: str, until: str) -> None:
    recurrence = icalendar.vRecur.from_ical(rule)
    first = event["DTSTART"].dt
    if until and isinstance(first, datetime):
        last = datetime.combine(date.fromisoformat(until), time(23, 59, 59), first.tzinfo)
        recurrence["UNTIL"] = [last.astimezone(UTC) if last.tzinfo else last]
    elif until:
        recurrence["UNTIL"] = [date.fromisoformat(until)]
    _set(event, "RRULE", recurrence)


def _describe(event: Any, details: dict[str, Any]) -> None:
    """Sets the event's details, which are those of `agents.features.calendar.changing.Details` as plain values."""
    for name, key in (("SUMMARY", "title"), ("LOCATION", "place"), ("DESCRIPTION", "notes")):
        if details[key]:
            _set(event, name, details[key])
        elif key in details["emptied"]:
            event.pop(name, None)
    if "alert" in details["emptied"]:
        event.subcomponents = [each for each in event.subcomponents if each.name != "VALARM"]
    guests = {str(each).casefold().removeprefix("mailto:"): each for each in _listed(event.pop("ATTENDEE", []))}
    for address in details["leaving"]:
        guests.pop(address.casefold(), None)
    for name, address in details["joining"]:
        guest = icalendar.vCalAddress(f"mailto:{address}", params={"CN": name} if name else {})
        guests.setdefault(address.casefold(), guest)
    for guest in guests.values():
        event.add("ATTENDEE", guest)
    if details["alert"] is not None:
        lead = timedelta(seconds=-details["alert"])
        if not any(getattr(each.get("TRIGGER"), "dt", None) == lead for each in event.walk("VALARM")):
            alarm = icalendar.Alarm()
            for name, value in (("ACTION", "DISPLAY"), ("DESCRIPTION", "Reminder"), ("TRIGGER", lead)):
                alarm.add(name, value)
            event.add_component(alarm)


def _occurrence(calendar: icalendar.Calendar, which: str, start: str) -> Any:
    day = date.fromisoformat(start[:10])
    for each in reading.between(calendar, day - timedelta(2), day + timedelta(3)):
        if each["RECURRENCE-ID"].dt.isoformat() == which:
            return each
    raise ToolError("That occurrence is no longer in the calendar.")


def _without(calendar: Any, occurrence: Any) -> None:
    """Takes out the exception that stands for `occurrence`, if there is one."""
    for each in calendar.events:
        if "RECURRENCE-ID" in each and each["RECURRENCE-ID"].dt == occurrence["RECURRENCE-ID"].dt:
            if "RANGE" in each["RECURRENCE-ID"].params:
                raise ToolError(
                    "That occurrence begins a changed part of its series. Change it in the program that made it."
                )
            calendar.subcomponents = [other for other in calendar.subcomponents if other is not each]


def _master(calendar: icalendar.Calendar) -> Any:
    return next((each for each in calendar.events if "RECURRENCE-ID" not in each), None)


def _place(event: Any, start: str, end: str) -> None:
    old = event["DTSTART"].dt
    for name, text in (("DTSTART", start), ("DTEND", end)):
        floats = isinstance(old, datetime) and old.tzinfo is None and "T" in text
        _set(
            event,
            name,
            datetime.fromisoformat(text).replace(tzinfo=None)
            if floats
            else _moment(text, getattr(old, "tzinfo", UTC)),
        )
    event.pop("DURATION", None)
    touch(event)


def cancel(data: str, which: str, was: str, today: str) -> Prepared | None:
    """The event without one of its occurrences, or None if nothing is left."""
    calendar = ics.parsed(data)
    occurrence = _occurrence(calendar, which, was)
    _without(calendar, occurrence)
    if (master := _master(calendar)) is not None:
        master.add("EXDATE", _like(occurrence["RECURRENCE-ID"].dt, master["DTSTART"].dt))
        _touch_all(calendar)
    return _finished(calendar, today) if calendar.events else None


def _like(moment: Any, other: Any) -> Any:
    """`moment` in the form of `other` (a day, or a time in its zone), as a series' exceptions must be."""
    if not isinstance(other, datetime):
        return moment.date() if isinstance(moment, datetime) else moment
    return moment.astimezone(other.tzinfo) if other.tzinfo and getattr(moment, "tzinfo", None) else moment


def _touch_all(calendar: icalendar.Calendar) -> None:
    """Gives all parts the same new version, since an exception older than its series may be taken for outdated."""
    latest = max(int(each.get("SEQUENCE", 0)) for each in calendar.events)
    for each in calendar.events:
        _set(each, "SEQUENCE", latest)
        touch(each)


def move(data: str, which: str, was: str, start: str, end: str, series: bool, today: str) -> Prepared:
    calendar = ics.parsed(data)
    if not which:
        _place(calendar.events[0], start, end)
    elif series and _master(calendar) is not None:
        _move_series(calendar, _occurrence(calendar, which, was), start, end)
    else:
        _place(_set_apart(calendar, which, was), start, end)
    return _finished(calendar, today)


def update(
    data: str, which: str, was: str, details: dict[str, Any], times: list[str], series: bool, zone: str, today: str
) -> Prepared:
    """Sets new details, and the new start and end in `times`, if there are any."""
    calendar = ics.parsed(data)
    for event in calendar.events if series or not which else [_set_apart(calendar, which, was)]:
        _describe(event, details)
    _touch_all(calendar)
    keeps_its_rule = details["rule"] == _rule_of(calendar)[0]
    if times:
        calendar = ics.parsed(
            move(calendar.to_ical().decode(), which, was, times[0], times[1], series, today)["data"]
        )
    if details["rule"]:
        master = _master(calendar)
        if master is None or (which and not series) or (not which and not times):
            raise ToolError("How it repeats can be changed only for the whole series.")
        if not which:
            _begin_series(master, times[0], times[1], zone)
        # The move may have shifted the rule's weekdays.
        _repeat(master, _rule_of(calendar)[0] if keeps_its_rule else details["rule"], details["until"])
    return _finished(calendar, today)


def particulars(data: str, which: str, was: str, _today: str) -> tuple[str, list[str], int | None, str, str]:
    """An event's notes, guests, seconds of its first alert, rule of repetition and the last day of that."""
    calendar = ics.parsed(data)
    event = _occurrence(calendar, which, was) if which else calendar.events[0]
    guests = [re.sub(r"(?i)^mailto:", "", str(each)) for each in _listed(event.get("ATTENDEE", []))]
    triggers = (getattr(each.get("TRIGGER"), "dt", None) for each in event.walk("VALARM"))
    leads = [-round(each.total_seconds()) for each in triggers if isinstance(each, timedelta)]
    notes = str(_listed(event.get("DESCRIPTION", ""))[0])
    return notes, guests, next(iter(leads), None), *_rule_of(calendar)


def _rule_of(calendar: icalendar.Calendar) -> tuple[str, str]:
    """A series' rule without its end, and its last day."""
    if (master := _master(calendar)) is None:
        return "", ""
    rule: Any = icalendar.vRecur(_listed(master.get("RRULE", {}))[0])
    last = rule.pop("UNTIL", [None])[0]
    return rule.to_ical().decode(), _like(last, master["DTSTART"].dt).isoformat()[:10] if last else ""


def _set_apart(calendar: icalendar.Calendar, which: str, was: str) -> Any:
    """Makes an occurrence an exception to its series, to be changed by itself."""
    occurrence = _occurrence(calendar, which, was)
    _without(calendar, occurrence)
    for name in _OF_A_SERIES:
        occurrence.pop(name, None)
    occurrence["RECURRENCE-ID"].params.pop("RANGE", None)
    calendar.add_component(occurrence)
    return occurrence


def _move_series(calendar: Any, occurrence: Any, start: str, end: str) -> None:
    """Every occurrence moves as far on the clock as this one does. Those that were moved singly stay."""
    master = _master(calendar)
    _without(calendar, occurrence)
    first = master["DTSTART"].dt
    was = occurrence["RECURRENCE-ID"].dt
    if ("T" in start) != isinstance(first, datetime):
        raise ToolError("A series can't change between all day and a time. Cancel it, and create a new one.")
    zone = getattr(was, "tzinfo", None)
    new, until = (
        _moment(each, zone) if zone or "T" not in each else datetime.fromisoformat(each).replace(tzinfo=None)
        for each in (start, end)
    )
    shift = new - _like(was, new)
    days = new.toordinal() - was.toordinal()

    def shifted(moment: Any) -> Any:
        timed = isinstance(moment, datetime)
        if not timed:
            return moment + timedelta(days)
        if zone and moment.tzinfo:
            moment = moment.astimezone(zone)
        return moment + shift

    rule = master.get("RRULE", {})
    if (
        isinstance(rule, list)
        or "RDATE" in master
        or "BYHOUR" in rule
        or "BYMINUTE" in rule
        or (days and not _is_plain(rule))
    ):
        raise ToolError("That series repeats in a way that I can't move. Cancel it, and create a new one.")
    if "BYDAY" in rule and days:
        rule["BYDAY"] = [_DAYS[(_DAYS.index(day) + days) % 7] for day in rule["BYDAY"]]
        rule["WKST"] = [_DAYS[(_DAYS.index(rule.get("WKST", ["MO"])[0]) + days) % 7]]
    if "UNTIL" in rule:
        rule["UNTIL"] = [_like(shifted(rule["UNTIL"][0]), rule["UNTIL"][0])]
    left_out = [each.dt for dates in _listed(master.pop("EXDATE", [])) for each in dates.dts]
    for each in left_out:
        master.add("EXDATE", shifted(each))
    for each in calendar.events:
        if each is not master:
            _set(each, "RECURRENCE-ID", shifted(each["RECURRENCE-ID"].dt))
    _set(master, "DTSTART", shifted(first))
    _set(master, "DTEND", shifted(first) + (until - new))
    master.pop("DURATION", None)
    _touch_all(calendar)


def _is_plain(rule: Any) -> bool:
    parts = {name for name in rule if name.startswith("BY")}
    return not parts or (parts == {"BYDAY"} and rule["FREQ"] == ["WEEKLY"])


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def export(texts: list[str], _today: str) -> bytes:
    whole = ics.parsed(joined([*ics.HEAD, "END:VCALENDAR"]))
    zones: dict[str, icalendar.Timezone] = {}
    for text in texts:
        # X-WR-TIMEZONE holds for a whole file, so its effect is written into each event.
        calendar = x_wr_timezone.to_standard(ics.parsed(text))
        zones |= {each.tz_name: each for each in calendar.timezones}
        whole.subcomponents += calendar.events
    whole.subcomponents[:0] = zones.values()
    whole.add_missing_timezones()
    return bytes(whole.to_ical())
