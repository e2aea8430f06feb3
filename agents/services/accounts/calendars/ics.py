"""Cuts an iCalendar file into one small calendar for each event or series, and parses those."""

import contextlib
import functools
import hashlib
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time
from typing import Any

import icalendar
from icalendar.timezone import tzp

from agents.contracts.errors import ToolError
from agents.platform.content_lines import joined, unfolded
from agents.services.accounts.calendars.zone_names import fixed_zone, usual_zones, zone_meant

MAX_EVENTS = 50_000
HEAD = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Warden//Warden//EN"]
_PARTS = ("VEVENT", "VTODO", "VJOURNAL", "VTIMEZONE", "VFREEBUSY")
_TIMES = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID")
_ZONE = re.compile(r';TZID=(?:"([^"]*)"|([^;:]*))', re.IGNORECASE)
# Exchange can close a zone's quotes after the time.
_LATE_QUOTE = re.compile(r'(;TZID="[^"]*):(\d{8}T\d{6})"$')
_NO_QUOTES = re.compile(r"(;TZID=)((?:\((?:UTC|GMT)[^)]*\)[^:;]*|(?:UTC|GMT) ?[+-]\d\d?:\d\d))(?=[:;])")
_EMPTY = re.compile(r"(?i)(?:EXDATE|RDATE|RRULE|DTEND|DURATION)(?:;[^:]*)?:[\s,]*")


@dataclass(frozen=True)
class Block:
    """The lines of one part of a calendar, such as an event or a time zone."""

    kind: str
    lines: list[str]
    """They include its BEGIN and END lines."""

    def value(self, name: str) -> str:
        for line in self.lines[1:]:
            if line[: len(name) + 1].upper() in (f"{name}:", f"{name};"):
                return re.sub(r'^(?:[^":]|"[^"]*")*:', "", line).strip()
            if line[:6].upper() == "BEGIN:":
                break
        return ""

    @property
    def zones(self) -> set[str]:
        return {quoted or bare for line in self.lines for quoted, bare in _ZONE.findall(line[:300])}

    @property
    def zone_name(self) -> str:
        return self.value("TZID").replace("\\", "")


def blocks(text: str) -> tuple[list[str], list[Block]]:
    """The calendar's own lines that matter, and its parts. A part that was cut off has the kind "cut"."""
    head: dict[str, str] = {}
    found = []
    lines: list[str] = []
    for line in unfolded(text):
        word, _, kind = line.strip().upper()[:40].partition(":")
        if word == "BEGIN" and kind in _PARTS:
            if lines:
                found.append(Block("cut", lines))
            lines = [f"BEGIN:{kind}"]
        elif lines and word == "END" and lines[0] == f"BEGIN:{kind}":
            found.append(Block(kind, [*lines, f"END:{kind}"]))
            lines = []
        elif lines:
            exact = re.match(
                rf"(?:BEGIN|END|STATUS|TRANSP|TZ\w+|SEQUENCE|DTSTAMP|{'|'.join(_TIMES)})[:;]", line, re.IGNORECASE
            )
            if not _EMPTY.fullmatch(line):
                lines.append(_mended(line) if exact else line)
        elif word == "X-WR-TIMEZONE" and (zone := usual_zones().get(kind.lower())):
            head[word] = f"X-WR-TIMEZONE:{zone}"
        elif (word, kind) == ("METHOD", "CANCEL"):
            head[word] = "METHOD:CANCEL"
    if lines:
        found.append(Block("cut", lines))
    return list(head.values()), found


def _mended(line: str) -> str:
    """A line about time, with the slips that calendar programs make in one put right."""
    return _NO_QUOTES.sub(r'\1"\2"', _LATE_QUOTE.sub(r'\1":\2', line.rstrip().rstrip(",;")))


def assembled(head: list[str], parts: list[Block], zones: list[Block]) -> str:
    """The text of a calendar with these parts. It defines only the zones that the tz database lacks."""
    named = {name for part in parts for name in part.zones if name.lower() not in usual_zones()}
    carried = {zone.zone_name: zone for zone in zones if zone.zone_name in named}
    return joined(
        [*HEAD, *head, *(line for each in (*carried.values(), *parts) for line in each.lines), "END:VCALENDAR"]
    )


def split(text: str, name: str) -> tuple[dict[str, str], list[Block]]:
    """The events' calendars by UID, and the parts that are no events."""
    if not re.search(r"(?im)^\s*BEGIN:V(?:CALENDAR|EVENT)", text):
        raise ToolError(f"{name} isn't an iCalendar file. Export the calendar as .ics.")
    head, parts = blocks(text)
    events, zones = ([each for each in parts if each.kind == kind] for kind in ("VEVENT", "VTIMEZONE"))
    if len(events) > MAX_EVENTS:
        raise ToolError(f"{name} has over {MAX_EVENTS:,} events. Split it.")
    if "METHOD:CANCEL" in head:
        head.remove("METHOD:CANCEL")
        events = [_with(each, "STATUS", "CANCELLED") for each in events]
    series: dict[str, list[Block]] = {}
    for event in events:
        uid = event.value("UID")
        # Some programs give no UID, and some give one to all.
        if not uid or any(_only_share_a_uid(event, other) for other in series.get(uid, ())):
            marks = "\n".join([uid, *(event.value(each) for each in ("SUMMARY", "LOCATION", *_TIMES))])
            uid = hashlib.sha256(marks.encode()).hexdigest()[:32]
            event = _with(event, "UID", uid)
        series.setdefault(uid, []).append(event)
    rest = [each for each in parts if each.kind in ("VTODO", "cut")]
    return {uid: assembled(head, newest(each), zones) for uid, each in series.items()}, rest


def apart_from(stored: str, imported: str) -> str:
    """`imported`, under a UID of its own if it only happens to have that of the `stored` event."""
    _, old = blocks(stored)
    head, new = blocks(imported)
    one, other = (
        next((each for each in parts if each.kind == "VEVENT" and not each.value("RECURRENCE-ID")), None)
        for parts in (old, new)
    )
    if not (one and other) or _is_a_version(one, other):
        return imported
    marks = "\n".join(other.value(each) for each in ("UID", "SUMMARY", "DTSTART"))
    uid = hashlib.sha256(marks.encode()).hexdigest()[:32]
    events = [_with(each, "UID", uid) for each in new if each.kind == "VEVENT"]
    return assembled(head, events, [each for each in new if each.kind == "VTIMEZONE"])


def _is_a_version(one: Block, other: Block) -> bool:
    """Whether two events with one UID are versions of the same event.

    They are if one organizer has sent both, or if they share a title or a start and their organizers don't differ.
    """
    organizers = {each.value("ORGANIZER").casefold() for each in (one, other)}
    if len(organizers - {""}) > 1:
        return False
    return "" not in organizers or any(one.value(each) == other.value(each) for each in ("SUMMARY", "DTSTART"))


def newest(events: list[Block]) -> list[Block]:
    """The latest version of a series and of each of its exceptions. Of two equals, the later in the list."""

    def version(event: Block) -> tuple[int, str]:
        sequence = event.value("SEQUENCE")
        number = int(sequence) if re.fullmatch("[0-9]{1,12}", sequence) else 0
        return number, event.value("LAST-MODIFIED")

    latest = {each.value("RECURRENCE-ID"): each for each in sorted(events, key=version)}
    return [latest[key] for key in sorted(latest)]


def _only_share_a_uid(one: Block, other: Block) -> bool:
    if one.value("RECURRENCE-ID") or other.value("RECURRENCE-ID"):
        return False
    same = ("SEQUENCE", "LAST-MODIFIED")
    differs = ("SUMMARY", "DTSTART")
    return all(one.value(each) == other.value(each) for each in same) and any(
        one.value(each) != other.value(each) for each in differs
    )


def _with(block: Block, name: str, value: str) -> Block:
    rest = [line for line in block.lines[1:] if not re.match(f"{name}[:;]", line, re.IGNORECASE)]
    return Block(block.kind, [block.lines[0], f"{name}:{value}", *rest])


@functools.lru_cache(1)
def _define(_zones: str) -> None:
    """Clears icalendar's zones whenever `_zones` differs from the last call's.

    icalendar keeps a zone by its name for good, and two files may mean different things by one name.
    """
    tzp.use_default()


def parsed(text: str) -> icalendar.Calendar:
    """Parses a calendar, after mending its zones. Raises ValueError if a time in it can't be trusted."""
    head, parts = blocks(text)
    zones = [each for each in parts if each.kind == "VTIMEZONE"]
    own = [each for each in parts if each.kind in ("VEVENT", "VTODO")]
    undefined = {name for each in own for name in each.zones} - {each.zone_name for each in zones}
    zones += [Block("VTIMEZONE", lines) for name in undefined if (lines := fixed_zone(name))]
    _define(str(zones))
    warnings.simplefilter("ignore")
    text = assembled(head, own, zones)
    for name in undefined - {each.zone_name for each in zones}:
        if name.lower() in usual_zones() or not tzp.timezone(name):
            meant = f"TZID={zone_meant(name)}"
            lines = [
                line.replace(f"TZID={name}", meant, 1).replace(f'TZID="{name}"', meant, 1)
                for line in unfolded(text)
            ]
            text = joined(lines)
    calendar = icalendar.Calendar.from_ical(text.encode())
    for wrong, fault in (error for each in calendar.subcomponents for error in each.errors):
        if wrong in _TIMES:
            raise ValueError(f"its {wrong} is wrong ({fault[:80]})")
    assert isinstance(calendar, icalendar.Calendar)
    for event in (each for each in calendar.events if "DTSTART" in each):
        _include_the_last_day(event)
    return calendar


def _include_the_last_day(event: Any) -> None:
    """An UNTIL that is only a day, on an event with a time, means the whole of that day."""
    start = event["DTSTART"].dt
    rules = event.get("RRULE", [])
    for rule in rules if isinstance(rules, list) else [rules]:
        for last in rule.get("UNTIL", ()):
            if isinstance(start, datetime) and not isinstance(last, datetime):
                end = datetime.combine(last, time(23, 59, 59), start.tzinfo)
                rule["UNTIL"] = [end.astimezone(UTC) if start.tzinfo and end.year < 9999 else end]


@contextlib.contextmanager
def unreadable() -> Iterator[None]:
    """The libraries fail in many ways on a damaged event. This makes each a ValueError."""
    try:
        yield
    except (KeyError, TypeError, AttributeError, OverflowError, AssertionError, IndexError) as error:
        raise ValueError("its times are missing or don't fit together") from error
