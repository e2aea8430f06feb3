"""Takes a question by its gist, for the tools that people ask in too many ways to write down.

The values are taken out, and each word that is left must be one that the reflex knows to change nothing.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from agents.contracts.match import Match
from agents.language.parts import VERBS
from agents.language.periods import parse_period
from agents.language.time_words import is_timely
from agents.reflex.doubts import names_another_service
from agents.reflex.patterns import compiled, values_of
from agents.reflex.phrases import Gist, Heard, Phrases

_LONGEST_PERIOD = 7
_GAP = "|"
"""Stands where a value was, so that no later pattern reads across it."""


def matches(phrases: Phrases, heard: Heard) -> Iterator[Match]:
    heard = replace(heard, words=re.sub(r" or not\b", "", heard.words))
    if phrases.not_a_question.search(heard.words) or names_another_service(heard.words):
        return
    for reflex in phrases.reflexes:
        gist = reflex.gist
        if not gist or not compiled(rf"\b(?:{gist.cue})\b").search(heard.words):
            continue
        values = _values(gist, phrases.small_words, heard)
        if values is not None and (match := reflex.refined(reflex.match_with(values), heard)):
            yield match


def _values(gist: Gist, small_words: frozenset[str], heard: Heard) -> dict[str, str] | None:
    """Returns None if too much of the request is left unexplained."""
    if compiled(rf"\b(?:{gist.unless})\b").search(heard.words):
        return None
    if any(
        word in VERBS for word in re.findall(r"\b(?:and|then) (?!(?:tell|read|show|let|give) )(\w+)", heard.words)
    ):
        return None
    known = small_words | {*gist.words.split(), _GAP}
    rest = re.sub(r"\b(today|tomorrow|tonight|yesterday|week|weekend|\w+day)'?s\b", r"\1", heard.words)
    values = {}
    if gist.takes_days and (days := _days_in(rest.split(), heard.now)):
        values["day"] = days
        rest = re.sub(rf"\b{re.escape(days)}\b", _GAP, rest, count=1)
    for pattern in gist.values:
        for found in compiled(pattern).finditer(rest):
            given = {name: _trimmed(text, known, heard) for name, text in values_of(found).items()}
            if all(given.values()):
                values = given | values
                for text in given.values():
                    rest = re.sub(rf"\b{re.escape(text)}\b", _GAP, rest, count=1)
                break
    others = [word for word in compiled(rf"\b(?:{gist.cue})\b").sub(" ", rest).split() if word not in known]
    if gist.takes_a_place and others and heard.is_place(" ".join(others)):
        return {"place": " ".join(others), **values}
    if len(others) > gist.spare or any(heard.is_place(word) or is_timely(word) or word in VERBS for word in others):
        return None
    return values


def _days_in(words: list[str], now: datetime) -> str:
    """The longest stretch of `words` that names some days."""
    timely = [at for at, word in enumerate(words) if is_timely(word)]
    for size in range(_LONGEST_PERIOD if timely else 0, 0, -1):
        for start in range(len(words) - size + 1):
            stretch = " ".join(words[start : start + size])
            # "May I" names no month.
            if start + size - 1 in timely and stretch != "may" and parse_period(stretch, now):
                return stretch
    return ""


def _trimmed(value: str, known: frozenset[str], heard: Heard) -> str:
    """A value without the known words at its ends. "New York" keeps its first word."""
    words = value.split()
    while words and words[-1] in known and not words[-1].isdecimal() and not heard.is_place(" ".join(words)):
        words.pop()
    while words and words[0] in known and (words[0] == "the" or not heard.is_place(" ".join(words[:2]))):
        del words[0]
    return " ".join(words)
