"""Events as Warden says them."""

from collections.abc import Sequence
from datetime import date, datetime

from agents.features.calendar.agenda import Occurrence, days_of
from agents.language.translation import tr
from agents.language.wording import day_name, day_text, listed, time_text

MOST_TOLD = 12


def when_text(start: datetime, all_day: bool, today: date | None) -> str:
    """Such as "at 3:00 PM tomorrow". Without `today`, the day is left out."""
    day = day_text(start.date(), today) if today else ""
    return (
        tr("all day {day}", day=day) if all_day else tr("at {time} {day}", time=time_text(start), day=day)
    ).strip()


def event_text(each: Occurrence, today: date, day: date | None = None) -> str:
    """An event's name, time and place. Its day is left out if that is `day`, which was named already."""
    first, last = days_of(each)
    when = when_text(each.start, each.all_day, None if first == last == day else today)
    until = ", " + tr("until {day}", day=day_name(last, today)) if last != first else ""
    return f"{each.name[:120]} {when}{until}{f' ({each.place[:60]})' if each.place else ''}"


def events_text(events: Sequence[Occurrence], today: date, day: date | None = None) -> str:
    more = "; " + tr("and {count} more", count=len(events) - MOST_TOLD) if len(events) > MOST_TOLD else ""
    return "; ".join(event_text(each, today, day) for each in events[:MOST_TOLD]) + more


def overlap_text(clashes: Sequence[Occurrence]) -> str:
    """A sentence that names the events which overlap, or nothing if none does."""
    return f" It overlaps {listed([each.name[:80] for each in clashes[:3]])}." if clashes else ""
