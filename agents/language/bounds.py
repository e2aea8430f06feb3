"""When a repetition starts and ends, from words such as "next week", "for 5 days" and "until Friday"."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from agents.language.days import take_day

_WITHIN = re.compile(r"\b(?:(?:for|during) )?(?:(?:all|the rest of) )?(this|next|(?<=of )the) (week|month)\b")
_LASTING = re.compile(r"\bfor (?:the next )?(\d{1,3}|an?) (day|week|month)s?\b")
_UNTIL = re.compile(r"\b(?:until|till|through|ending(?: on)?) ")


@dataclass(frozen=True)
class Bounds:
    """The limits of a repetition: its first day, and its last day or its length. Any may be missing."""

    first: date | None = None
    last: date | None = None
    length: relativedelta | None = None

    def last_day(self, first_time: date) -> date | None:
        return first_time + self.length - timedelta(1) if self.length else self.last


def take_bounds(text: str, today: date) -> tuple[Bounds, str]:
    """Returns the bounds that `text` names, and the rest of it. Raises ValueError for a day that doesn't exist."""
    if until := _UNTIL.search(text):
        last, rest = take_day(text[until.end() :], today)
        if last:
            return Bounds(last=last), f"{text[: until.start()]} {rest}"
    if lasting := _LASTING.search(text):
        count = int(lasting[1]) if lasting[1].isdecimal() else 1
        days, months = {"day": (1, 0), "week": (7, 0), "month": (0, 1)}[lasting[2]]
        return Bounds(length=relativedelta(days=days, months=months) * count), text.replace(lasting[0], " ")
    if (within := _WITHIN.search(text)) and not re.search(r"\b(?:starting|from) $", text[: within.start()]):
        start = today - timedelta(today.weekday()) if within[2] == "week" else today.replace(day=1)
        length = relativedelta(weeks=1) if within[2] == "week" else relativedelta(months=1)
        if within[1] == "next":
            start += length
        return Bounds(max(start, today), start + length - timedelta(1)), text.replace(within[0], " ")
    return Bounds(), text
