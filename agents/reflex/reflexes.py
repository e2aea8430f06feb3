"""Matches a whole request against templates. A request that isn't plainly one of them goes to the model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from hassil import Intents, RecognizeResult, recognize_all

from agents.reflex.wording import bare
from agents.schedule.durations import DURATION, parse_duration

STOP = "stop"
MAX_LENGTH = 200

_PLACEHOLDER = "xduration"
_NOT_IN_A_NAME = re.compile(
    r"\b(?:and|then|or|but|not|no|don't|if|when|until|after|before|unless|instead|actually|every|all|at|in|on"
    r"|to|for|is|a|an|the|my|new|another|other|second|that|this|it|me|up|off|timers?|tomorrow|today|tonight"
    r"|xduration)\b|[^\w' ]"
)


@dataclass(frozen=True)
class Match:
    tool: str
    args: Mapping[str, Any] = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    question: str = ""
    """Asks for the first missing value."""


class Reflexes:
    def __init__(self, phrases: dict[str, Any], language: str) -> None:
        self._intents = Intents.from_dict(phrases)
        self._stop = frozenset(phrases["stop"])
        self._questions: dict[str, str] = phrases["questions"]
        self.understands = language == phrases["language"]

    def is_stop(self, text: str) -> bool:
        """Stopping is harmless and must always work, so it holds whatever the language setting."""
        return len(text) <= MAX_LENGTH and re.sub(r"^(.+?)(?: \1)+$", r"\1", bare(text)) in self._stop

    def match(self, text: str, now: datetime, waiting: Match | None = None) -> Match | None:
        """`waiting` is a match whose question the user may be answering."""
        if self.is_stop(text):
            return Match(STOP)
        if not self.understands or len(text) > MAX_LENGTH:
            return None
        words = bare(text)
        return (waiting and _completed(waiting, words)) or self._recognized(words)

    def _recognized(self, words: str) -> Match | None:
        lengths = DURATION.findall(words)
        results = recognize_all(DURATION.sub(_PLACEHOLDER, words), self._intents) if words else ()
        for result in sorted(results, key=lambda each: -each.text_chunks_matched):
            if (args := _arguments(result, lengths)) is not None:
                missing = tuple((result.intent_metadata or {}).get("missing", ()))
                tool, action = result.intent.name.split(".")
                return Match(
                    tool, {"action": action, **args}, missing, self._questions[missing[0]] if missing else ""
                )
        return None


def _arguments(result: RecognizeResult, lengths: list[str]) -> dict[str, Any] | None:
    args: dict[str, Any] = {}
    remaining = iter(lengths)
    for entity in result.entities_list:
        value = str(entity.value).strip()
        if entity.name == "seconds" or (entity.name == "name" and value == _PLACEHOLDER):
            words = next(remaining)
            if (seconds := parse_duration(words)) is None:
                return None
            args[entity.name] = seconds if entity.name == "seconds" else words
        elif entity.name == "name":
            if not value or len(value.split()) > 3 or _NOT_IN_A_NAME.search(value):
                return None
            args["name"] = value
        elif entity.name == "percent":
            if not value.isdecimal() or int(value) > 100:
                return None
            args["percent"] = int(value)
        else:
            args[entity.name] = entity.value
    return args


def _completed(waiting: Match, words: str) -> Match | None:
    words = re.sub(r"^(?:for|to|make it|about) ", "", words)
    value: int | None = None
    if waiting.missing[0] == "seconds":
        value = parse_duration(words)
    elif number := re.fullmatch(r"(100|\d\d?)(?: percent)?", words):
        value = int(number[1])
    if value is None:
        return None
    return replace(waiting, args={**waiting.args, waiting.missing[0]: value}, missing=(), question="")
