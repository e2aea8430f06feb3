"""Matches a whole request against the templates that have their values in fixed places."""

import re
from collections.abc import Sequence
from typing import Any

from hassil import Intents, RecognizeResult, recognize_all

from agents.contracts.match import Match
from agents.language.durations import DURATION, parse_duration
from agents.reflex.phrases import Reflex

_PLACEHOLDER = "xduration"
_NOT_IN_A_NAME = re.compile(
    r"\b(?:and|then|or|but|not|no|don't|if|when|until|after|before|unless|instead|actually|every|all|at|in|on"
    r"|to|for|is|a|an|the|my|new|another|other|second|that|this|it|me|up|off|timers?|tomorrow|today|tonight"
    r"|xduration)\b|[^\w' ]"
)


def recognized(words: str, intents: Intents, reflexes: Sequence[Reflex]) -> tuple[Reflex, Match] | None:
    """Returns the reflex whose template fits best, with its match.

    Each intent is named for the place of its reflex in `reflexes`.
    """
    lengths = DURATION.findall(words)
    results = recognize_all(DURATION.sub(_PLACEHOLDER, words), intents)
    for result in sorted(results, key=lambda each: -each.text_chunks_matched):
        if (args := _arguments(result, lengths)) is not None:
            reflex = reflexes[int(result.intent.name)]
            return reflex, reflex.match_with(args)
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
