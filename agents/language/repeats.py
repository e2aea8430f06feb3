"""Repetition: read from people's words, kept as an iCalendar rule, and said back."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil import rrule, tz

from agents.language.days import ORDINAL, WEEKDAY, weekday_of
from agents.language.translation import tr, tr_count
from agents.language.wording import WEEKDAYS, listed, weekday_text

_FREQUENCIES = {
    "minute": "MINUTELY", "hour": "HOURLY", "day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY",
}  # fmt: skip
_UNITS = {frequency: unit for unit, frequency in _FREQUENCIES.items()}
_CODES = [day[:2].upper() for day in WEEKDAYS]
_WORKING = (0, 1, 2, 3, 4)
_FREE = (5, 6)
_RULE = re.compile(
    rf"FREQ=({'|'.join(_UNITS)})(?:;INTERVAL=([1-9]\d{{0,2}}))?(?:;BYDAY=((?:,?(?:{'|'.join(_CODES)}))+))?"
)
_EVERY = r"(?:every|each)(?: single)?"
_DAYS = rf"{WEEKDAY}s?(?: (?:and )?{WEEKDAY}s?)*"
_FORMS = [
    re.compile(rf"\b{form}\b")
    for form in (
        rf"(?:{_EVERY} |from )?(?P<first>{WEEKDAY}) (?:to|through|thru) (?P<last>{WEEKDAY})",
        rf"(?:{_EVERY} (?:week ?|work ?)day|(?:week|work)days|(?:the )?weekday(?= mornings))(?P<working>)",
        rf"(?:{_EVERY} weekend|(?:the )?weekends)(?P<free>)",
        rf"{_EVERY} (?:(?P<other>other) |week on )?(?P<days>{_DAYS})",
        rf"(?=\w+days\b)(?P<days>{_DAYS})",
        rf"{_EVERY} (?:(?P<other>other) |(?P<count>[1-9]\d{{0,2}}) )?(?P<unit>{'|'.join(_FREQUENCIES)})s?",
        r"once an? (?P<unit>hour|day|week|month|year)",
        r"(?P<unit>hour|week|month|year)ly",
        rf"(?:daily|everyday|{_EVERY}(?= (?:morning|afternoon|evening|night)))",
        r"(?=(?:morning|afternoon|evening|night)s\b)",
    )
]


@dataclass(frozen=True)
class Repeat:
    """A repetition every `count` units, such as every 2 weeks, perhaps on certain weekdays (Monday is 0)."""

    unit: str
    count: int = 1
    days: tuple[int, ...] = ()

    @classmethod
    def of_rule(cls, rule: str) -> "Repeat | None":
        if not (match := _RULE.fullmatch(rule.upper())) or (match[3] and match[1] != "WEEKLY"):
            return None
        days = {_CODES.index(code) for code in re.findall(r"\w\w", match[3] or "")}
        return cls(_UNITS[match[1]], int(match[2] or 1), tuple(sorted(days)))

    @property
    def rule(self) -> str:
        interval = f";INTERVAL={self.count}" if self.count > 1 else ""
        days = f";BYDAY={','.join(_CODES[day] for day in self.days)}" if self.days else ""
        return f"FREQ={_FREQUENCIES[self.unit]}{interval}{days}"

    @property
    def step(self) -> timedelta | None:
        """Its length, if it is shorter than a day and so pays no heed to the clock."""
        return timedelta(**{f"{self.unit}s": self.count}) if self.unit in ("minute", "hour") else None

    @property
    def keeps_clock(self) -> bool:
        """Whether it stays at its time of day when the zone changes."""
        return self.step is None

    def __str__(self) -> str:
        names = listed([*map(weekday_text, self.days)])
        if self.count == 1 and self.days:
            usual: dict[tuple[int, ...], str] = {_WORKING: tr("on weekdays"), _FREE: tr("on weekends")}
            return usual.get(self.days) or tr("every {weekday}", weekday=names)
        how_often = {
            "minute": tr_count("every minute", "every {count} minutes", self.count),
            "hour": tr_count("every hour", "every {count} hours", self.count),
            "day": tr_count("every day", "every {count} days", self.count),
            "week": tr_count("every week", "every {count} weeks", self.count),
            "month": tr_count("every month", "every {count} months", self.count),
            "year": tr_count("every year", "every {count} years", self.count),
        }[self.unit]
        return f"{how_often} {tr('on {day}', day=names)}" if self.days else how_often

    def after(self, start: datetime, moment: datetime) -> datetime:
        """The first time later than `moment`. The time of day of `start` holds in `moment`'s zone."""
        if step := self.step:
            first = start.astimezone(UTC)
            return (first + step * max(0, (moment - first) // step + 1)).astimezone(moment.tzinfo)
        # The 31st means the last day of a shorter month.
        ending = f";BYMONTHDAY={start.day},-1;BYSETPOS=1" if self.unit == "month" and start.day > 28 else ""
        series = rrule.rrulestr(self.rule + ending, dtstart=start.replace(tzinfo=None))
        walls = series.xafter(moment.replace(tzinfo=None) - timedelta(1))
        return next(at for wall in walls if (at := on_clock(wall, moment.tzinfo)).timestamp() > moment.timestamp())


def on_clock(wall: datetime, zone: tzinfo | None) -> datetime:
    """When the zone's clocks show `wall`: the first time if they do twice, an hour on if they skip it."""
    return tz.resolve_imaginary(wall.replace(tzinfo=zone, fold=0))


def take_repeat(text: str) -> tuple[Repeat | None, str]:
    """The repetition that `text` names, and the rest of it."""
    text = re.sub(rf"\b(?:on )?(?:the )?({ORDINAL})(?: day)? of {_EVERY} month", r"every month on the \1", text)
    for form in _FORMS:
        if match := form.search(text):
            return _resolved(match.groupdict("")), f"{text[: match.start()]} {text[match.end() :]}"
    return None, text


def _resolved(said: dict[str, str]) -> Repeat:
    count = 2 if said.get("other") else int(said.get("count") or 1)
    days = {weekday_of(word) for word in re.findall(WEEKDAY, said.get("days", ""))}
    if "first" in said:
        first = weekday_of(said["first"])
        days = {(first + ahead) % 7 for ahead in range((weekday_of(said["last"]) - first) % 7 + 1)}
    if "working" in said:
        days |= set(_WORKING)
    elif "free" in said:
        days |= set(_FREE)
    return Repeat("week" if days else said.get("unit", "day"), count, tuple(sorted(days)))
