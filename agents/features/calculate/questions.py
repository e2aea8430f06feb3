"""Tells which kind of calculation some words ask for, and takes its values out of them."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from fractions import Fraction

from agents.features.calculate import arithmetic, currencies
from agents.features.calculate.arithmetic import NUMBER, NoSumError, Value, number_of
from agents.features.calculate.currencies import CURRENCY, code_of
from agents.features.calculate.units import Unit, units_called
from agents.language.days import FEASTS
from agents.language.moments import parse_day, parse_when
from agents.language.plain import bare

_ASKING = re.compile(
    r"^(?:(?:(?:tell|give|show) me|do you know|i need|know|find(?: out)?|figure out|work out|calculate|compute"
    r"|solve|check|convert|change|what (?:is|are|does|would|will|do you get (?:if|when) you)|do(?= \d)"
    r"|how much (?:is|are|does|would|will)|the (?:answer|result|solution) (?:to|of|for)|with|what) )+"
)
_CLOSING = re.compile(
    r"(?: ?=| (?:equals?(?: to)?|is|be|make|come to|add up to|what|worth|today|exactly|currently))+$"
)
_AMOUNT = rf"(?P<amount>(?:minus |negative |-)?{NUMBER}|an?|the)"
_OF_A = r"(?: of)?(?: an?)? ?"
_INTO = r"(?:in|to|into|as|in to|(?:is|equals?(?: to)?|makes?) how many)"
_MONEY = re.compile(rf"(?<![a-z])({CURRENCY})(?![a-z])")
_AROUND_MONEY = """
what is are the a an of to in into for from between and versus vs against compared with per 1 how much many
exchange rate rates conversion convert converted change value worth price current currently latest today today's
todays right tell me give show find out know check look up get can could i would will do does it equal equals
equivalent make makes be there buy up down doing at moment currency money if have ratio going comparison compare
difference trading strong foreign stronger weaker higher lower than or which more that my
relation regards amount cost costs exchanged exchanging calculate need want on its it's as now at present latest
forex unit like see about if gone has
"""
_ABOUT_A_RATE = re.compile(r"exchange|price|rates?\b|worth|value|conver|how much is|versus|\bvs\b|against|doing")
_HERE = r"here|my time|local time|my time ?zone"


@dataclass(frozen=True)
class Sum:
    """A sum that has been worked out."""

    words: str
    value: Value


@dataclass(frozen=True)
class Share:
    """How many percent one number is of another."""

    part: Fraction
    whole: Fraction


@dataclass(frozen=True)
class Bill:
    """A bill, with a tip in percent, for some people."""

    amount: Fraction
    tip: Fraction
    people: int


@dataclass(frozen=True)
class Measure:
    """An amount that is wanted in another unit."""

    amount: Fraction
    unit: Unit
    to: Unit


@dataclass(frozen=True)
class Money:
    """An amount that is wanted in another currency."""

    amount: Fraction
    code: str
    to: str


@dataclass(frozen=True)
class Days:
    """The time from one day to another."""

    first: date
    last: date
    in_weeks: bool


@dataclass(frozen=True)
class ZoneTime:
    """A time in one place that is wanted for another. An empty place is the user's, and an empty time is now."""

    time: str
    place: str
    to: str


Question = Sum | Share | Bill | Measure | Money | Days | ZoneTime


def question_in(text: str, now: datetime, is_place: Callable[[str], bool]) -> Question | None:
    """Raises ToolError for a sum that has no answer."""
    signed = re.sub(r"(?<=[\d)])\s*-\s*(?=[a-z])|(?<=\s)-(?=\s)", " minus ", text).replace("²", " squared")
    if re.search(r"\d ?!(?!$)|\d,\d(?!\d\d\b)", signed):  # A factorial or a decimal comma would be misread.
        return None
    whole = bare(re.sub(r"(?<=\d)(?=[¼½¾⅓⅔])", " ", signed.replace("³", " cubed")))
    words = _CLOSING.sub("", _ASKING.sub("", whole))
    if found := _measure(words) or _money(whole) or _days(words, now.date()) or _zone_time(words, now, is_place):
        return found
    words = " ".join(_MONEY.sub(" ", words).split()) if len({*_MONEY.findall(words)}) == 1 else words
    with contextlib.suppress(NoSumError):
        return _bill(words) or _share(words) or Sum(words, arithmetic.worked_out(words))
    return None


def _amount(words: str | None) -> Fraction:
    if not words or words in ("a", "an", "the"):
        return Fraction(1)
    unsigned = re.sub(r"^(?:minus |negative |-)", "", words)
    return number_of(unsigned.strip()) * (1 if unsigned == words else -1)


def _measure(words: str) -> Measure | None:
    words = re.sub(r"^(?:the )?(?:total )?(?:number|amount) of ", "how many ", words).replace("make up in", "make")
    forms = (
        rf"how many (?P<to>.+?)(?: (?:are|is|go|would be|do i need|there|does it take))*"
        rf" (?:in|to|into|for|is|are|per|to make|makes?(?: up)?|equals?) (?:{_AMOUNT}{_OF_A})?(?P<unit>.+?)",
        rf"(?:{_AMOUNT}{_OF_A})?(?P<unit>.+?)(?: (?:is|be|equal|converted))? {_INTO} (?P<to>.+)",
    )
    for found in filter(None, (re.fullmatch(form, words) for form in forms)):
        # Cups of milk are cups, and "70 degrees in Celsius" is in the other scale.
        said, wanted = (re.sub(r" of \w+(?: \w+)?$|^an? ", "", found[name]) for name in ("unit", "to"))
        if said in ("degrees", "°") and (scale := re.search("(cel|centi)|fahr", wanted)):
            said = "fahrenheit" if scale[1] else "celsius"
        for unit in units_called(said):
            for to in units_called(wanted):
                if unit.kind == to.kind and unit != to:
                    return Measure(_amount(found["amount"]), unit, to)
    return None


def _money(words: str) -> Money | None:
    words = re.sub(rf"[$£€](?=[\d.]+ {CURRENCY}\b)", "", words)  # As in "$5 USD".
    if _MONEY.search(words) or "exchange rate" in words:
        words = currencies.with_countries_as_codes(words)
    named = list(_MONEY.finditer(words))
    numbers = [each for each in re.finditer(NUMBER, words) if each[0] != "a"]
    others = set(_MONEY.sub(" ", re.sub(NUMBER, " ", words)).split()) - set(_AROUND_MONEY.split())
    if others or not 0 < len(named) <= 2 or len(numbers) > 1:
        return None
    if len(named) == 1 and not (_ABOUT_A_RATE.search(words) or words.startswith("how many")):
        return None
    # The amount belongs to the currency beside it. In "how many yen to a dollar", the first is the one wanted.
    if numbers:
        named.sort(key=lambda each: min(abs(each.start() - numbers[0].end()), abs(numbers[0].start() - each.end())))
    elif words.startswith("how many") or " how many " in words[: named[0].start()]:
        named.reverse()
    codes = [code_of(each[1]) for each in named]
    own = currencies.own_currency()
    to = codes[1] if codes[1:] else own if own != codes[0] else "EUR" if own == "USD" else "USD"
    return Money(_amount(numbers[0][0] if numbers else None), codes[0], to) if to != codes[0] else None


def _days(words: str, today: date) -> Days | None:
    found = re.fullmatch(
        r"(?:how (?:many (?P<unit>days|weeks)|long)|(?:the )?(?:number of )?days)"
        r"(?: (?:are|is|there|it|left|has it been|have passed|to go|do (?:i|we) have))* "
        r"(?:(?:between|from) (?P<first>.+?) (?:and|to|until|till) (?P<last>.+)"
        r"|(?:until|till|to|before) (?P<next>.+)"
        r"|since (?P<since>.+))",
        words,
    )
    if not found:
        return None
    if found["since"]:
        first = _day(found["since"], today)
        if first and first > today:
            first = _day(found["since"], _a_while_before(found["since"], today))
        last: date | None = today
    else:
        first = _day(found["first"] or "today", today)
        end = found["last"] or found["next"]
        last = _day(end, today if re.search("today|tomorrow|now", end) else first or today)
    return Days(first, last, found["unit"] == "weeks") if first and last else None


def _a_while_before(words: str, today: date) -> date:
    """A day from which the next such day is the last one that has passed."""
    return date.fromordinal(today.toordinal() - (6 if re.fullmatch(r"\w+day", words) else 364))


def _day(words: str, today: date) -> date | None:
    words = re.sub(r"^the (?=new)|(?<=year)'?s$", "", words.replace("now", "today"))
    return parse_day(FEASTS.get(words, words), today)


def _zone_time(words: str, now: datetime, is_place: Callable[[str], bool]) -> ZoneTime | None:
    there = (
        r"(?:what (?:time (?:is it|will it be|would it be|is that)|is the time|will be the time)|time is it|time)"
    )
    its = r"(?:if|when) (?:it|the time) is (?P<time>.+?) (?:(?:in|on) (?P<place>.+?)|here)"
    clock = r"(?P<time>(?:noon|midnight|\d[\d:. ]*?)(?: ?[ap]m| o'?clock)?)"
    forms = (
        rf"{its} {there} (?:in|on) (?P<to>.+)",
        rf"{its} {there} (?P<to>{_HERE})",
        rf"(?:the )?{there} in (?P<to>.+?) (?:if|when) (?:the time in )?(?P<place>.+?)(?: time)? is (?P<time>.+)",
        rf"(?:the )?{there}(?: (?:is|will be))? (?:in (?P<to>.+?)|here) "
        rf"(?:{its}|at (?P<time_>.+?)(?: (?:in )?(?P<place_>[a-z' ]+))??)",
        rf"(?:time (?:is|will) )?{clock}(?: (?:in )?(?P<place>[a-z' ]+?))??(?: be)? (?:in|to|into) (?P<to>.+)",
        r"(?:the )?(?:time difference|difference(?=.* time$)) (?:between|from) (?P<place>.+) (?:and|to) (?P<to>.+)",
        r"(?:the |this )?(?:current )?time (?:to|into) (?P<to>.+)",
        r"(?:the )?time difference (?:to|with|in) (?P<to>.+)",
        r"(?:the time (?:in|from) )?(?P<place>.+?)(?: time)? (?:to|into) (?P<to>.+?)(?: time)?",
        r"how (?:many hours|far) (?:ahead|behind)(?:(?: of)? (?:us|me))? is (?P<to>.+)",
    )
    for form in forms:
        if (found := re.fullmatch(form, words)) and (form != forms[-2] or "time" in words):
            said = {name.rstrip("_"): value for name, value in found.groupdict().items() if value}
            place, to = (re.sub(rf"^(?:{_HERE})$", "", said.get(name, "")) for name in ("place", "to"))
            when = parse_when(said["time"], now) if "time" in said else None
            if (
                place != to
                and all(map(is_place, filter(None, (place, to))))
                and ("time" not in said or (when and when.at))
            ):
                return ZoneTime(said.get("time", ""), place, to)
    return None


def _bill(words: str) -> Bill | None:
    found = {
        name: re.search(pattern, words)
        for name, pattern in (
            ("tip", rf"({NUMBER}) percent (?:tip|gratuity|service)|(?:tip|gratuity) of ({NUMBER}) percent"),
            (
                "people",
                r"(?:between|among|amongst|by|for|into)(?: the)? (\d+)(?![\d.]| percent)(?! bill)"
                r"|(\d+) (?:ways|people)",
            ),
        )
    }
    splits = re.search(r"\b(?:split|share|divide)\b", words)
    if not splits:
        found["people"] = None
    rest = words
    for each in filter(None, found.values()):
        rest = rest.replace(each[0], " ", 1)
    amounts = re.findall(NUMBER, rest)
    small = (
        r"\b(?:split|share|divide|an?|the|my|our|bill|check|tab|total|of|on|with|plus|and|people|us|ways|for|evenly"
        r"|equally|including|add|to|friends|meal|dinner)\b"
    )
    if len(amounts) != 1 or re.sub(small, "", rest.replace(amounts[0], "", 1)).strip():
        return None
    tip, people = (next(filter(None, each.groups())) if each else "" for each in found.values())
    if (
        (splits and not int(people or 0))
        or not (tip or people)
        or (splits and splits[0] == "divide" and " by " in words)
    ):
        return None
    return Bill(number_of(amounts[0].strip()), number_of(tip.strip()) if tip else Fraction(), int(people or 1))


def _share(words: str) -> Share | None:
    forms = (
        rf"percent(?:age)? of (?P<whole>{NUMBER}) is (?P<part>{NUMBER})",
        rf"percent(?:age)? is (?P<part>{NUMBER}) (?:out )?of (?P<whole>{NUMBER})",
        rf"(?P<part>{NUMBER}) (?:is what|as a) percent(?:age)? of (?P<whole>{NUMBER})",
        rf"(?P<part>{NUMBER}) out of (?P<whole>{NUMBER}) (?:as a|in) percent(?:age)?",
    )
    found = next(filter(None, (re.fullmatch(form, words) for form in forms)), None)
    return Share(_amount(found["part"]), _amount(found["whole"])) if found else None
