"""The `calculate` tool, which answers each kind of question in `questions`."""

import asyncio
import math
import re
from collections.abc import Callable
from datetime import datetime, tzinfo
from fractions import Fraction
from functools import partial
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Action, Arguments, Caller, Tool
from agents.features.calculate import currencies, loose, questions, units
from agents.features.calculate.arithmetic import number_text
from agents.features.calculate.settings import RateServices
from agents.language.moments import parse_when
from agents.language.wording import (
    WEEKDAYS,
    counted,
    date_text,
    day_name,
    duration_text,
    listed,
    time_text,
)
from agents.language.zones import Zones
from agents.services.web.outside import Outside

_HOW = (
    'Give expression as a sum such as "(12 + 3) * 4" or "15% of 80", or as "5 miles in km", "20 USD in EUR", '
    '"days between May 1 and June 9" or "3 pm London in Tokyo".'
)
_MEASURED_DIGITS = 4
_PLAINEST_FRACTION = 64


class CalculateArguments(Arguments):
    """The arguments of a call to the `calculate` tool."""

    action: Literal["evaluate"] = "evaluate"
    expression: str = Field(min_length=1, max_length=400, description='such as "15% of 80" or "5 miles in km"')


class CalculateTool(Tool[CalculateArguments]):
    """Works out sums and conversions exactly."""

    name = "calculate"
    description = "Sums, percentages, units, currencies, days between dates, and times between zones."
    cues = r"calculat|convert|percent|%|\d ?[-+*/x] ?\d|times|divid|plus|minus|split|exchange|dollar|euro|how many"
    time_limit = 20
    arguments = CalculateArguments
    reads = ("evaluate",)
    works_while_locked = True
    overtakes = True
    is_rarely_used = True

    def __init__(self, outside: Outside, zones: Zones, now: Callable[[], datetime]) -> None:
        self.addresses = RateServices()
        self._outside = outside
        self._zones = zones
        self._now = now

    async def plan(self, args: CalculateArguments, caller: Caller) -> Action:
        words = args.expression
        if not caller.own_words and loose.has_numbers_of_its_own(words, caller.request):
            words = loose.conversion_in(caller.request) or words
        return Action(Tier.READ, "Work it out", partial(self._answer, words))

    async def _answer(self, words: str) -> str:
        match question := questions.question_in(words, self._now(), lambda place: bool(self._zones.of(place))):
            case questions.Sum(said, value):
                number = value.number
                has_parts = "/" in said or any(each in said for each in ("third", "sixth", "seventh", "ninth"))
                if (
                    has_parts
                    and value.is_exact
                    and 1 < number.denominator <= _PLAINEST_FRACTION
                    and abs(number) < 1
                ):
                    return f"That is {number}, or {value}."
                said = re.sub(r"^\(([^()]*)\)$", r"\1", said)
                return f"{_as_said(said)} is {value}." if re.match(r"\(*\d", said) else f"That is {value}."
            case questions.Share(part, whole):
                if not whole:
                    raise ToolError("Nothing can be divided by zero.")
                return (
                    f"{number_text(part)} is {number_text(100 * part / whole, digits=4)}% of {number_text(whole)}."
                )
            case questions.Bill():
                return _bill(question)
            case questions.Measure():
                return await asyncio.to_thread(_measure, question)
            case questions.Money():
                return await self._money(question)
            case questions.Days():
                return _days(question)
            case questions.ZoneTime():
                return self._zone_time(question)
        raise RefusedError(_HOW)

    async def _money(self, money: questions.Money) -> str:
        rates = await currencies.rates(self._outside, self.addresses.rates)
        for code in (money.code, money.to):
            if not rates.per_euro.get(code):
                name = currencies.name_of(code, Fraction(2))
                raise ToolError(f"I use the rates of {currencies.BANK}, and it has none for {name}.")
        result = money.amount / rates.per_euro[money.code] * rates.per_euro[money.to]
        shown = (
            _cents(result) if result >= 1 else number_text(result, is_exact=False, digits=3).removeprefix("about ")
        )
        day = day_name(rates.day, self._now().date())
        return (
            f"{number_text(money.amount)} {currencies.name_of(money.code, money.amount)} is {shown} "
            f"{currencies.name_of(money.to, result)}, at the rate of {currencies.BANK} for {day}.{rates.caveat}"
        )

    def _zone_time(self, asked: questions.ZoneTime) -> str:
        here = self._now().astimezone(self._zone(asked.place))
        when = parse_when(asked.time, here) if asked.time else None
        at = when.at if when and when.at else here
        there = at.astimezone(self._zone(asked.to))
        place, to = (f"in {_named(each)}" if each else "here" for each in (asked.place, asked.to))
        weekday = f" on {WEEKDAYS[there.weekday()].title()}" if there.date() != at.date() else ""
        answer = f"{time_text(at)} {place} is {time_text(there)}{weekday} {to}."
        seconds = (there.replace(tzinfo=None) - at.replace(tzinfo=None)).total_seconds()
        if asked.time or not seconds:
            return answer
        return f"It is {duration_text(abs(seconds))} {'later' if seconds > 0 else 'earlier'} {to}: {answer}"

    def _zone(self, place: str) -> tzinfo | None:
        now = self._now()
        zones = self._zones.of(place) if place else []
        if len({now.astimezone(zone).utcoffset() for zone in zones}) > 1:
            raise RefusedError(f"{_named(place)} has more than one time zone. Name a city.")
        return zones[0] if zones else now.tzinfo


def _named(place: str) -> str:
    place = place.removeprefix("the ").removesuffix(" time")
    return place.upper() if len(place) <= 3 else place.title()


def _as_said(words: str) -> str:
    """A sum with words for the signs that the chat would take for emphasis, or that speech would skip."""
    for sign, word in (("**", "to the power of"), ("*", "times"), ("^", "to the power of"), ("-", "minus")):
        words = words.replace(sign, f" {word} ")
    return " ".join(words.split())


def _cents(amount: Fraction) -> str:
    whole, cents = divmod(math.floor(amount * 100 + Fraction(1, 2)), 100)
    return f"{whole:,}.{cents:02}" if cents else f"{whole:,}"


def _bill(bill: questions.Bill) -> str:
    tip = bill.amount * bill.tip / 100
    total = bill.amount + tip
    told = (
        f"At {number_text(bill.tip)}%, the tip is {_cents(tip)}, which makes {_cents(total)}. " if bill.tip else ""
    )
    if bill.people == 1:
        return told.strip()
    each = Fraction(math.ceil(total * 100 / bill.people), 100)
    rounded = ", rounded up" if each * bill.people != total else ""
    return f"{told}Split {bill.people} ways, {_cents(total)} is {_cents(each)} each{rounded}."


def _measure(measure: questions.Measure) -> str:
    result = units.converted(measure.amount, measure.unit, measure.to)
    is_exact = measure.unit.varies == measure.to.varies and (result * 1000).denominator == 1
    return (
        f"{number_text(measure.amount)} {measure.unit.text(plural=measure.amount != 1)} is "
        f"{number_text(result, is_exact=is_exact, digits=_MEASURED_DIGITS)} {measure.to.text(plural=result != 1)}."
    )


def _days(days: questions.Days) -> str:
    count = abs((days.last - days.first).days)
    weeks, rest = divmod(count, 7) if days.in_weeks else (0, count)
    length = listed([counted(number, unit) for number, unit in ((weeks, "week"), (rest, "day")) if number])
    first, last = (f"{date_text(day)}, {day.year}" for day in (days.first, days.last))
    return f"It is {length or '0 days'} from {first} to {last}."
