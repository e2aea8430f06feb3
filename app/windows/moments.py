"""Times and dates, as the locale writes them."""

from datetime import date, datetime, time, timedelta
from functools import cache

from babel import Locale, dates
from babel.core import get_global

from agents.language import wording
from agents.language.translation import written_locale
from app import local_time
from app.windows.parts import capitalised


def moment_text(timestamp: float) -> str:
    now = local_time.now()
    return wording.moment_text(datetime.fromtimestamp(timestamp, now.tzinfo), now.date())


def day_heading(day: date) -> str:
    """Such as "Tomorrow", or "Friday, May 7"."""
    return capitalised(wording.day_name(day, local_time.now().date()))


def written(day: date, skeleton: str) -> str:
    """The parts of a date that a CLDR skeleton names. "MMMd" gives "May 7" in the US, and "7. Mai" in Germany."""
    return dates.format_skeleton(skeleton, datetime.combine(day, time()), locale=_locale())


def briefly(at: datetime) -> str:
    """The time if it is today, and otherwise the day."""
    today = local_time.now().date()
    if at.date() == today:
        return wording.time_text(at)
    return written(at.date(), "MMMd" if at.year == today.year else "yMMMd")


def short_weekday(weekday: int) -> str:
    """Monday is 0."""
    return capitalised(_locale().days["stand-alone"]["abbreviated"][weekday])


def month_text(day: date) -> str:
    return capitalised(f"{_locale().months['stand-alone']['wide'][day.month]} {day.year}")


def span_text(first: date, last: date) -> str:
    return dates.format_interval(first, last, "yMMMd", locale=_locale())


def weekdays() -> list[int]:
    """The days of the week, from the locale's first."""
    first = _locale().first_week_day
    return [(first + ahead) % 7 for ahead in range(7)]


def week_of(day: date) -> list[date]:
    first = day - timedelta(weekdays().index(day.weekday()))
    return [first + timedelta(ahead) for ahead in range(7)]


def _locale() -> Locale:
    return _parsed(written_locale() or "en")


@cache
def _parsed(name: str) -> Locale:
    """A bare language has its likeliest country's customs."""
    return Locale.parse(get_global("likely_subtags").get(name, name))
