"""Slots for times, numbers and addresses, which code finds in the user's words or in a result."""

import re
from collections.abc import Callable

from agents.language import spans
from agents.language.days import OCCASION
from agents.language.mail_addresses import ADDRESS
from agents.language.parts import orders_in
from agents.language.periods import parse_period
from agents.language.spans import Span, Words
from agents.seat.guided.forms import Slot
from agents.seat.guided.scene import Choice, Choices, Scene, labelled

FIRST_FREE = "the first free slot"
SOONEST = re.compile(
    r"(?i)\b(?:first|next|earliest) (?:free|available|open|empty|gap|opening)\b(?: slot| time| gap)?"
    r"|\b(?:as soon as|when(?:ever)?) I'm free\b"
)
_RULED_OUT = r"from|since|instead of|rather than|not|(?:can['’]t|cannot|won['’]t) (?:do|make(?: it)?|be \w+)"


def _has_hour(text: Words, moment: Span) -> bool:
    when = text.when(moment)
    return when is not None and when.at is not None


def _dates(text: Words) -> list[Span]:
    """The dates in the text as vCard writes them: --05-04, or with the year if one follows."""
    found = []
    for each in text.days():
        if (when := text.when(each)) and when.day:
            year = re.search(r"\b(?:19|20)\d\d\b", text.text[each.start : each.end + 7])
            found.append(Span(f"{year[0] if year else '-'}-{when.day:%m-%d}", each.start, each.end))
    return found


def _coming_days(text: Words) -> list[Span]:
    """The days on which an alarm or a reminder is to be left out. There are none where it is to go for good."""
    if text.matches(r"(?i)\b(?:for good|any ?more|permanently|from now on|altogether)\b"):
        return []
    periods = {each: parse_period(each.text, text.now) for each in text.days()}
    return [each for each, period in periods.items() if period and period.end > text.now][-1:]


LITERAL: dict[str, Callable[[Words], list[Span]]] = {
    "days": Words.days,
    "coming_days": _coming_days,
    "length": Words.lengths,
    "repeat": Words.repeats,
    "hour": lambda text: [each for each in text.moments() if _has_hour(text, each)],
    "date": _dates,
    "phone": lambda text: text.matches(spans.PHONE),
    "address": lambda text: text.matches(ADDRESS),
    "number": lambda text: text.matches(r"\b\d+(?:\.\d+)?\b"),
}


def literal(scene: Scene, slot: Slot) -> Choices:
    find = LITERAL[slot.kind]
    found = find(scene.part) or find(scene.whole)
    led = [each for each in found if slot.after and scene.whole.follows(each, slot.after)]
    if choices := labelled(led or found):
        return choices
    return {} if slot.implied else _from_results(scene, find)


def start(scene: Scene, slot: Slot) -> Choices:
    """The choices for an event's start: the first time that is free, if that is asked for, or else a moment."""
    if free := scene.whole.matches(SOONEST):
        return {FIRST_FREE: Choice(FIRST_FREE, tuple(free))}
    return moments(scene, slot)


def moments(scene: Scene, slot: Slot) -> Choices:
    text = scene.part if scene.part.moments() else scene.whole
    # "Friday's meeting" and "the mail from Monday" say which one is meant, and not when it is to be.
    every = [each for each in text.moments() if not text.is_possessive(each)]
    every = [each for each in every if not text.follows(each, _RULED_OUT)] or every
    led = [each for each in text.moments(slot.after) if not text.is_possessive(each)] if slot.after else []
    # The time in the order itself counts, and not that of the reason before it.
    orders = []
    for order in orders_in(text.text):
        at = text.text.find(order)
        if at >= 0:
            orders.append(Span(order, at, at + len(order)))
    ordered = [each for each in every if each.overlaps(orders) and _has_hour(text, each)]
    found = [each for each in led if not ordered or each.overlaps(orders)] or ordered or every
    if ordered:
        every = [each for each in every if each in ordered or not _has_hour(text, each)]
    # An hour on a day that code can't read would be taken for today's, so the user is asked for the day.
    if text.without(text.moments()).matches(OCCASION) and not any(_has_day(text, each) for each in every):
        return {}
    return _joined(text, found, every) or labelled(found) or _from_results(scene, Words.moments)


def _has_day(text: Words, moment: Span) -> bool:
    when = text.when(moment)
    return bool(when and (when.day or when.repeat))


def _joined(text: Words, found: list[Span], every: list[Span]) -> Choices:
    """Joins a day and a time of day that stand apart, as in "at 12 with Ada for May 7"."""
    if not found:
        return {}
    looks_back = text.matches(r"(?i)\bthat (?:morning|afternoon|evening|night|day)\b")
    first = 0 if looks_back else found[0].start
    read = {each: when for each in (*found, *every) if each.start >= first and (when := text.when(each))}
    days = [each for each, when in read.items() if when.at is None]
    hours = [each for each, when in read.items() if when.at and not (when.day or when.repeat)]
    if len(hours) != 1 or re.match(r"(?i)in (?!the )", hours[0].text):
        return {}
    hour = hours[0].text if hours[0].text.startswith("in ") else f"at {hours[0].text}"
    return {f"{day.text} {hour}": Choice(f"{day.text} {hour}", (day, hours[0])) for day in days}


def _from_results(scene: Scene, find: Callable[[Words], list[Span]]) -> Choices:
    # A message's own time of arrival, above its text, isn't a time that it names.
    bodies = (result.partition("\n\n")[2] or result for result in scene.results[-2:])
    found = [span for body in bodies for span in find(Words(body, scene.whole.now))]
    return {label: Choice(each.value) for label, each in labelled(found).items()}
