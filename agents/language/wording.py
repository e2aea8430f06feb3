"""Times, dates and lengths of time as Warden says them."""

from collections.abc import Sequence
from datetime import date, datetime, time

# Not strftime: Qt switches the process to the user's locale, and these sentences are English.
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def time_text(moment: datetime | time) -> str:
    return f"{moment.hour % 12 or 12}:{moment.minute:02} {'AM' if moment.hour < 12 else 'PM'}"


def date_text(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()].title()}, {MONTHS[day.month - 1].title()} {day.day}"


def day_text(day: date, today: date) -> str:
    """Such as "tomorrow", or "on Friday, May 7"."""
    year = f", {day.year}" if day.year != today.year else ""
    return {0: "today", 1: "tomorrow", -1: "yesterday"}.get((day - today).days, f"on {date_text(day)}{year}")


def distance_text(day: date, today: date) -> str:
    """Such as "in 9 days", or "3 days ago"."""
    days = (day - today).days
    if days > 0:
        return f"in {counted(days, 'day')}"
    if days < 0:
        return f"{counted(-days, 'day')} ago"
    return "today"


def size_text(size: float) -> str:
    for unit, bytes_ in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= bytes_:
            return f"{size / bytes_:.{1 if size < 10 * bytes_ else 0}f} {unit}"
    return counted(round(size), "byte")


def ago_text(seconds: float) -> str:
    return f"{duration_text(seconds if seconds < 60 else seconds // 60 * 60)} ago"


def sentence(text: str) -> str:
    text = text.strip()
    return f"{text[0].upper()}{text[1:]}."


def duration_text(seconds: float, *, adjective: bool = False) -> str:
    """Such as "1 hour and 5 minutes", or, before a noun, "1 hour 5 minute"."""
    parts = []
    left = round(seconds)
    for unit, size in _UNITS:
        count, left = divmod(left, size)
        if count:
            parts.append(f"{count} {unit}" if adjective else counted(count, unit))
    return (" ".join(parts) if adjective else listed(parts)) or "0 seconds"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)
