"""Turns a frame's values into the arguments of one call, or finds that they don't fit it."""

import contextlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from agents.contracts.match import Match
from agents.language.days import take_day
from agents.language.event_times import for_the_occasion
from agents.language.moments import parse_day, parse_when
from agents.language.periods import parse_period
from agents.language.plain import as_written
from agents.language.repeats import take_repeat
from agents.language.time_words import length_in
from agents.reflex import doubts
from agents.reflex.doubts import is_doubtful, is_doubtful_text
from agents.reflex.frames import Frame
from agents.reflex.phrases import FrameRule, Heard, Reflex

_ARGUMENTS = {"application": "name", "which": "at", "days": "day"}
_APP_NOUN = re.compile(r" (?:app|application|program)$")


@dataclass(frozen=True)
class Rule:
    """A reflex that can be asked for by a frame."""

    reflex: Reflex
    frame: FrameRule
    number: int
    """The reflex's place among all of them."""

    @property
    def kind(self) -> str:
        """What the classifier must say. Calls that it can't tell apart share one kind."""
        return self.frame.kind or self.reflex.call

    def fits(self, frame: Frame) -> bool:
        asks = self.frame.asks
        if not (asks or self._accounts_for_all(frame)) or not re.search(rf"\b(?:{self.frame.cue})", frame.words):
            return False
        return not is_doubtful(re.sub(rf"\b(?:{self.frame.allows})\b", "", frame.words), acts=not asks)

    def _accounts_for_all(self, frame: Frame) -> bool:
        if self.reflex.makes_one and (
            doubts.is_about_an_existing_one(frame.words) or doubts.says_when(frame.values.get("text", ""))
        ):
            return False
        return not (doubts.has_time_left_over(frame.words) or doubts.is_a_sentence(frame.values.get("item", "")))


@dataclass(frozen=True)
class Filler:
    """Turns the words of values into arguments, and says which question to ask for one that is missing."""

    questions: Mapping[str, str]
    can_open: Callable[[str], bool]

    def fill(self, rule: Rule, frame: Frame, heard: Heard) -> Match | None:
        """None if the request has a value that the call has no use for."""
        match: Match | None = rule.reflex.match_with({})
        for name, words in frame.values.items():
            taken = (self.given(match, slot, words, heard) for slot in _slots(name, rule) if match)
            match = next(filter(None, taken), None)
        match = match and rule.reflex.refined(match, heard)
        return match and self.asking(match, rule.frame.needs)

    def asking(self, match: Match, needs: Sequence[str]) -> Match:
        missing = tuple(slot for slot in needs if _ARGUMENTS.get(slot, slot) not in match.args)
        if not missing:
            return replace(match, missing=(), question="", day="")
        key = "time" if missing[0] == "at" and (match.day or match.is_for_waking) else missing[0]
        return replace(match, missing=missing, question=self.questions[key])

    def given(self, match: Match, slot: str, words: str, heard: Heard) -> Match | None:
        """`match` with `words` as the value of `slot`, if they are one."""
        if slot == "at":
            return _at(match, for_the_occasion(words, match.args.get("title", ""), heard.now), heard.now)
        value = self._value(slot, words, heard.text, heard.now)
        if value is None:
            return None
        return replace(match, args={**match.args, _ARGUMENTS.get(slot, slot): value}) if value != "" else match

    def _value(self, slot: str, words: str, text: str, now: datetime) -> Any:
        match slot:
            case "seconds":
                return length_in(words)
            case "percent":
                number = re.fullmatch(r"(?:(?:to|by|at|on) )?(100|\d\d?)(?: percent)?", words)
                return int(number[1]) if number else None
            case "day":
                day = parse_day(words, now.date())
                if day is None:
                    return None
                return "" if day == now.date() else day.isoformat()
            case "today":
                return "" if words.removeprefix("for ") == "today" else None
            case "which":
                return words if parse_when(words, now) else None
            case "days":
                return words if parse_period(words, now) else None
            case "text" | "item" | "title":
                return None if is_doubtful_text(words) else as_written(words, text)
            case "list":
                name = re.sub(r"^(?:call it |name it |the |my )+| list$", "", words)
                return None if len(name.split()) > 5 or is_doubtful_text(name) else name
            case "application":
                name = _APP_NOUN.sub("", words)
                written = as_written(name, text)
                if is_doubtful(name, acts=False):
                    return None
                return written if name != words or self.can_open(written) else None
            case _:
                return words


def _slots(value: str, rule: Rule) -> list[str]:
    kinds = ("seconds", "at", "percent", "day", "today", "which") if value == "time" else (value,)
    return [slot for slot in rule.frame.takes if slot in kinds]


def _twice(match: Match, words: str, now: datetime) -> Match | None:
    """Reads the times of two alarms at once. A day, or a "pm", that is said once holds for both."""
    repeat, rest = take_repeat(words)
    pieces = rest.split(" and ")
    if repeat or len(pieces) != 2:
        return None
    days, clocks = zip(*(take_day(piece, now.date()) for piece in pieces), strict=True)
    half = re.search(r"(?<=[\d ])[ap]m\b", clocks[1])
    if half and clocks[0].strip()[-1:].isdecimal():
        clocks = (f"{clocks[0].strip()} {half[0]}", clocks[1])
    first, second = (
        parse_when(f"{day or other or ''} {clock}".strip(), now, waking=True)
        for day, other, clock in zip(days, days[::-1], clocks, strict=True)
    )
    if not (first and first.at and second and second.at):
        return None
    return replace(match, args={**match.args, "at": first.at.isoformat(), "also": second.at.isoformat()})


def _at(match: Match, words: str, now: datetime) -> Match | None:
    if length_in(words) and not words.startswith(("in ", "after ")):
        words = f"in {words.removeprefix('for ').removesuffix(' from now')}"
    waking = match.is_for_waking
    if waking and " and " in words and not parse_when(words, now):
        with contextlib.suppress(ValueError, OverflowError):
            return _twice(match, words, now)
    when = parse_when(f"{match.day} {words}".strip(), now, waking=waking)
    if when is None and match.day and length_in(words):
        when = parse_when(words, now, waking=waking)
    if when is None:
        return None
    if when.at is None:
        return replace(match, day=f"{match.day} {words}".strip())
    repeat = {"repeat": when.repeat.rule} if when.repeat else {}
    until = {"until": when.until.isoformat()} if when.until else {}
    # Whether "every day next week" takes in the weekend is open, so that is left to the model.
    if when.repeat and re.search(r"\b(?:this|next) week\b", words):
        return None
    return replace(match, args={**match.args, "at": when.at.isoformat(), **repeat, **until})
