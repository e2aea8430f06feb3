"""Stretches of days, from people's words or from ISO 8601."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from dateutil.relativedelta import relativedelta

from agents.contracts.errors import RefusedError
from agents.language.days import WEEKDAY
from agents.language.moments import parse_day
from agents.language.plain import plain
from agents.language.repeats import on_clock
from agents.language.translation import other_language, tr
from agents.language.wording import MONTHS, day_name, day_text, time_text

_PARTS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (17, 24)}
_STEPS = {"this": 0, "the": 0, "my": 0, "": 0, "next": 1, "last": -1}


@dataclass(frozen=True)
class Period:
    """A stretch of time, from `start` up to but not including `end`."""

    start: datetime
    end: datetime
    text: str
    """As it is said back, such as "tomorrow" or "on Friday, May 7"."""

    @classmethod
    def of_days(cls, first: date, after: date, zone: tzinfo | None, text: str = "") -> "Period":
        return cls(midnight(first, zone), midnight(after, zone), text)

    @property
    def is_one_day(self) -> bool:
        return self.start.date() == (self.end - timedelta(seconds=1)).date()

    def told(self, today: date) -> str:
        """`text`, which is English. In another language the stretch is told by its first and last day or hour."""
        if not other_language():
            return self.text
        last = (self.end - timedelta(seconds=1)).date()
        if not self.is_one_day:
            return tr(
                "from {first} to {last}", first=day_name(self.start.date(), today), last=day_name(last, today)
            )
        day = day_text(last, today)
        start, end = time_text(self.start), time_text(self.end)
        if self.end.time() == time():
            return day if self.start.time() == time() else tr("{day} after {time}", day=day, time=start)
        if self.start.time() == time():
            return tr("{day} before {time}", day=day, time=end)
        return tr("{day} from {start} to {end}", day=day, start=start, end=end)


def midnight(day: date, zone: tzinfo | None) -> datetime:
    return on_clock(datetime.combine(day, time()), zone)


def period_of(words: str, now: datetime, *, past: bool = False) -> Period:
    if period := parse_period(words, now, past=past):
        return period
    raise RefusedError(
        'Give the days as words such as "tomorrow" or "this week", or as "2030-05-07 to 2030-05-09".'
    )


def parse_period(words: str, now: datetime, *, past: bool = False) -> Period | None:
    """With `past`, "Monday" is the last one and not the next."""
    text = re.sub(r"(?i)(?<=\d{4}-\d\d-\d\d)[T ]\d\d:[\d:.+Z-]+", "", words[:120])
    text = re.sub(
        r"^(?:(?:on|for|in|from|between|during|over) )+", "", plain(re.sub(r"(?<=\d)/(?=\d{4}-)", " to ", text))
    )
    today = now.date()
    zone = now.tzinfo
    try:
        if found := re.fullmatch(
            rf"(?:to(?=night)|(?:this|(?P<day>.+?)(?: in the)?) )(?P<part>{'|'.join(_PARTS)})", text
        ):
            day = today - timedelta(1) if found["day"] == "last" else _day(found["day"] or "today", today, past)
            if day is None:
                return None
            start, end = (
                on_clock(datetime.combine(day, time()) + timedelta(hours=hour), zone)
                for hour in _PARTS[found["part"]]
            )
            if day == today:
                return Period(start, end, text)
            return Period(start, end, f"{day_text(day, today)} in the {found['part'].replace('night', 'evening')}")
        if span := _span(text, today, past):
            first, after, said = span
            if 1 < first.year <= after.year < 9990 and first < after:
                return Period.of_days(first, after, zone, said)
    except (ValueError, OverflowError):
        pass
    return None


def within_hours(period: Period, words: str) -> Period:
    """The part of one day that words such as "after 1 pm" or "between 9 and 10:30" name."""
    found = re.fullmatch(
        r"(?:(?:between|from|after) (.+?))?(?:(?:^| )(?:and|to|until|till|before) (.+))?", plain(words)
    )
    day = period.start.date()
    start, end = (
        (each and _hour(each, midnight(day, period.start.tzinfo)) for each in found.groups())
        if found
        else (None, None)
    )
    if start and end and end <= start:
        end += timedelta(hours=12)
    if not (found and period.is_one_day) or bool(found[1]) != bool(start) or bool(found[2]) != bool(end):
        raise RefusedError('Give hours as words such as "after 1 pm", and one day.')
    span = f"from {time_text(start)} to {time_text(end)}" if start and end else ""
    span = span or (f"after {time_text(start)}" if start else f"before {time_text(end or period.end)}")
    return Period(start or period.start, end or period.end, f"{period.text} {span}")


def _hour(words: str, day: datetime) -> datetime | None:
    """Without "am" or "pm", an hour before 7 is in the afternoon."""
    found = re.fullmatch(r"(\d\d?)(?:[:. ](\d\d))? ?(?:([ap])m|o'?clock)?", words.replace("noon", "12 pm"))
    if not found or int(found[1]) > 23 or int(found[2] or 0) > 59:
        return None
    hour = int(found[1])
    if found[3] or hour < 7:
        hour = hour % 12 + (0 if found[3] == "a" else 12)
    return day.replace(hour=hour, minute=int(found[2] or 0))


def _day(text: str, today: date, past: bool) -> date | None:
    if found := re.fullmatch(rf"last ({WEEKDAY})", text):
        return parse_day(found[1], today - timedelta(7))
    day = parse_day(text, today)
    if not (past and day and day > today) or re.search(r"\d{4}|tomorrow|next|in ", text):
        return day
    if re.fullmatch(rf"(?:this )?{WEEKDAY}", text):
        return day - relativedelta(days=7)
    if re.fullmatch(r"the \w+", text):
        return day - relativedelta(months=1)
    return day - relativedelta(years=1)


def _span(text: str, today: date, past: bool) -> tuple[date, date, str] | None:
    if found := re.fullmatch(r"(?:the rest of )?(?:(this|the|my|next|last) )?(week|weekend|month|year)", text):
        return _calendar_span(_STEPS[found[1] or ""], found[2], today, past)
    if found := re.fullmatch(r"(?:the )?(next|coming|last|past) (?:(\d{1,3}|few) )?(day|week|month)s?", text):
        count = 3 if found[2] == "few" else int(found[2] or 1)
        days = count * {"day": 1, "week": 7, "month": 30}[found[3]]
        ahead = found[1] in ("next", "coming")
        first = today if ahead else today - timedelta(days)
        return first, today + timedelta(days if ahead else 1), f"in the {text.removeprefix('the ')}"
    if found := re.fullmatch(rf"({'|'.join(MONTHS)})(?: (\d{{4}}))?", text):
        month = MONTHS.index(found[1]) + 1
        if found[2]:
            year = int(found[2])
        elif past:
            year = today.year - 1 if month > today.month else today.year
        else:
            year = today.year + 1 if month < today.month else today.year
        return date(year, month, 1), date(year, month, 1) + relativedelta(months=1), f"in {found[1].title()} {year}"
    if text.startswith("since ") and (since := _span(text[6:], today, past=True)):
        return since[0], today + timedelta(1), f"since {since[2].removeprefix('on ').removeprefix('in ')}"
    if day := _day(text, today, past):
        return day, day + timedelta(1), day_text(day, today)
    found = re.fullmatch("(.+) (?:to|and|until|through) (.+)", text)
    if found and (begin := _day(found[1], today, past)):
        last = _day(found[2], today if re.search("today|tomorrow|yesterday", found[2]) else begin, past=False)
        names = (day_name(each, today) for each in (begin, last or begin))
        return (begin, last + timedelta(1), f"from {' to '.join(names)}") if last else None
    return None


def _calendar_span(step: int, unit: str, today: date, past: bool) -> tuple[date, date, str]:
    """Returns the first day, the day after the last, and the name of a week, weekend, month or year.

    What is gone of the current one is left out, unless the `past` is asked about.
    """
    if unit.startswith("week"):
        monday = today + timedelta(7 * step - today.weekday())
        first = monday + timedelta(5) if unit == "weekend" else monday
        after = monday + timedelta(7)
    else:
        length = relativedelta(months=1 if unit == "month" else 12)
        first = today.replace(month=today.month if unit == "month" else 1, day=1) + length * step
        after = first + length
    if step == 0 and not past:
        first = max(first, today)
    which = {0: "this", 1: "next", -1: "last"}[step]
    return first, after, f"{which} {unit}"
