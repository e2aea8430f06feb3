"""Times, dates and lengths of time as Warden says them."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time

from agents.language.translation import other_language, tr, tr_count, written_locale

# Not strftime: Qt switches the process to the user's locale, and these sentences are English.
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_YEAR = re.compile(r"(?:,? | 'de' )?y+(?:[.年년]|\s'[^']+'\.?)?")
"""The year in one of Babel's patterns for a date, with the words and marks that belong to it."""


def time_text(moment: datetime | time) -> str:
    if locale := written_locale():
        from babel.dates import format_time

        return format_time(time(moment.hour, moment.minute), "short", locale=locale).replace("\u202f", "\u00a0")
    if other_language():
        return _by_babel(datetime(2000, 1, 1, moment.hour, moment.minute, tzinfo=UTC), tr("h:mm a"))
    return f"{moment.hour % 12 or 12}:{moment.minute:02} {'AM' if moment.hour < 12 else 'PM'}"


def weekday_text(weekday: int) -> str:
    """Monday is 0."""
    if other_language() or written_locale():
        return _by_babel(date.fromisocalendar(2000, 1, weekday + 1), "EEEE")
    return WEEKDAYS[weekday].title()


def date_text(day: date, *, with_year: bool = False) -> str:
    if locale := written_locale():
        from babel.dates import get_date_format

        full = get_date_format("full", locale).pattern
        return _by_babel(day, full if with_year else _YEAR.sub("", full).strip(" ,"))
    if other_language():
        return _by_babel(day, tr("EEEE, MMMM d, y") if with_year else tr("EEEE, MMMM d"))
    year = f", {day.year}" if with_year else ""
    return f"{weekday_text(day.weekday())}, {MONTHS[day.month - 1].title()} {day.day}{year}"


def day_name(day: date, today: date) -> str:
    """Such as "tomorrow", or "Friday, May 7"."""
    near = {0: tr("today"), 1: tr("tomorrow"), -1: tr("yesterday")}
    return near.get((day - today).days) or date_text(day, with_year=day.year != today.year)


def day_text(day: date, today: date) -> str:
    """Such as "tomorrow", or "on Friday, May 7"."""
    name = day_name(day, today)
    return name if abs((day - today).days) <= 1 else tr("on {day}", day=name)


def moment_text(moment: datetime, today: date) -> str:
    """Such as "7:00 AM tomorrow"."""
    return tr("{time} {day}", time=time_text(moment), day=day_text(moment.date(), today))


def distance_text(day: date, today: date) -> str:
    """Such as "in 9 days", or "3 days ago"."""
    days = (day - today).days
    if days > 0:
        return tr_count("in {count} day", "in {count} days", days)
    if days < 0:
        return tr_count("{count} day ago", "{count} days ago", -days)
    return tr("today")


def size_text(size: float) -> str:
    for unit, bytes_ in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= bytes_:
            return f"{size / bytes_:.{1 if size < 10 * bytes_ else 0}f} {unit}"
    return counted(round(size), "byte")


def ago_text(seconds: float) -> str:
    return tr("{length} ago", length=duration_text(seconds if seconds < 60 else seconds // 60 * 60))


def sentence(text: str) -> str:
    text = text.strip()
    return f"{text[0].upper()}{text[1:]}."


def duration_text(seconds: float, *, adjective: bool = False) -> str:
    """Such as "1 hour and 5 minutes", or, before a noun, "1 hour 5 minute"."""
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    every_part = (
        (days, tr_count("{count} day", "{count} days", days)),
        (hours, tr_count("{count} hour", "{count} hours", hours)),
        (minutes, tr_count("{count} minute", "{count} minutes", minutes)),
        (rest, tr_count("{count} second", "{count} seconds", rest)),
    )
    parts = [text for count, text in every_part if count] or [every_part[-1][1]]
    return (
        " ".join(each.removesuffix("s") for each in parts) if adjective and not other_language() else listed(parts)
    )


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], joint: str = "and") -> str:
    if language := other_language():
        from babel.lists import format_list

        return format_list(items, "or" if joint == "or" else "standard", language)
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def _by_babel(value: date, pattern: str) -> str:
    from babel.dates import parse_pattern

    return parse_pattern(pattern).apply(value, written_locale() or other_language())
