"""Reads how an alarm, a reminder or an event is to be moved."""

import re
from collections.abc import Iterator
from datetime import datetime

from agents.language.durations import DURATION
from agents.language.moments import parse_iso, parse_when
from agents.language.time_words import is_timely
from agents.reflex.patterns import cuts
from agents.reflex.phrases import Heard

_BY = re.compile(
    rf"(?:(?P<way>back|forward|up|off|out|later|earlier) )?(?:by |for |to )?(?P<length>{DURATION.pattern})"
    r"(?: (?P<side>later|earlier|sooner))?"
)
_TO = re.compile(
    r"(?:(?:back|forward|up|over|off) )?(?:from .+? (?=to ))?(?:(?:to|for|at|until|till) )?(?P<when>.+)"
)
_CLOCK_WORDS = re.compile(r"\b(?:[ap]m|o'?clock|half|quarter|past|noon)\b")


def new_time(verb: str, change: str, now: datetime) -> str:
    """Such as "1 hour later" for "push" and "back 1 hour", or "7 pm" for "to 7 pm". Empty if it is unclear."""
    change = _without_the_old_time(change, now)
    change = re.sub(r"(?: (?:instead|(?:at the )?same time))+$|(?<=^to )(?:the )?same time (?=.)", "", change)
    if day := re.fullmatch(r"(?:to )?the (?:(next day|following day|day after)|day before)", change):
        return "1 day later" if day[1] else "1 day earlier"
    if by := _BY.fullmatch(change):
        way = by["side"] or by["way"] or ""
        if way in ("later", "back", "off", "out") or (not way and verb in ("delay", "postpone", "push")):
            return f"{by['length']} later"
        # People disagree on whether to "move" a thing forward makes it earlier.
        is_earlier = way in ("earlier", "sooner", "up") or (way == "forward" and verb in ("bring", "pull"))
        return f"{by['length']} earlier" if is_earlier else ""
    found = _TO.fullmatch(change)
    return found["when"] if found and parse_when(found["when"], now) else ""


def _without_the_old_time(change: str, now: datetime) -> str:
    """Gives "monday" for "not friday monday" and for "monday not friday"."""
    new, _, old = change.partition(" not ")
    if old and parse_when(old, now):
        return new
    for old, new in cuts(change.removeprefix("not ")) if change.startswith("not ") else ():
        new = re.sub(r"^(?:but|i meant?|make it) ", "", new)
        # "Not Friday at 3" only says what is wrong.
        if parse_when(old, now) and parse_when(new, now) and not parse_when(f"{old} {new}", now):
            return new
    return change


def as_if_said_at_first(time: str, heard: Heard) -> str:
    """A corrected half of the day also moves the day, unless the user had named one.

    At noon, an alarm "for 6" is tomorrow's. "No, 6 PM" is today's.
    """
    if not (heard.previous and heard.last_args.get("action") in ("set", "create")) or heard.last_args.get("repeat"):
        return time
    first = parse_iso(str(heard.last_args.get("at")), heard.now)
    if first and re.fullmatch(r"(?:in )?(?:the )?(?:morning|afternoon|evening)|at night", time):
        time = f"{first.hour % 12 or 12}:{first:%M} in the {time.split()[-1].replace('night', 'evening')}"
    when = parse_when(time, heard.now)
    has_its_half = re.search(r"[ap]m\b|morning|afternoon|evening", time)
    had_a_day = any(
        is_timely(each) and not each[0].isdecimal() for each in _CLOCK_WORDS.sub("", heard.previous.request).split()
    )
    return when.at.isoformat() if when and when.at and has_its_half and not (when.repeat or had_a_day) else time


def names_and_times(verb: str, words: str, now: datetime) -> Iterator[tuple[str, str]]:
    """Each way to read words such as "dentist back an hour" as a name and its new time."""
    for name, change in cuts(words):
        leads_in = re.match(r"(?:to|from|back|forward|up|by|until|till|for|off|out) ", change) or _BY.fullmatch(
            change
        )
        if name and leads_in and (time := new_time(verb, change, now)):
            yield name, time
