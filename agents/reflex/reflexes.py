"""Recognises everyday requests. One that isn't plainly among them goes to the model."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import Any

from hassil import Intents, recognize_all

from agents.contracts.match import STOP, Match
from agents.language.plain import bare, is_aside
from agents.language.time_words import is_timely
from agents.reflex.classifier import OTHER, Classifier
from agents.reflex.daily import about_the_day
from agents.reflex.delegating import about_the_crew, to_hand_off
from agents.reflex.doubts import is_about_an_existing_one
from agents.reflex.frames import Frame, Framer, split_reminder
from agents.reflex.noting import about_notes, dictated, to_note
from agents.reflex.planning import about_the_schedule
from agents.reflex.playing import about_playing
from agents.reflex.remembering import about_memory, to_remember
from agents.reflex.rules import Filler, Rule
from agents.reflex.templates import recognized

MAX_LENGTH = 200
_LONGEST_FACT = 1000
_SURE_TO_ACT, _SURE_TO_TELL = 0.7, 0.6
_BEFORE_A_THING = (
    "the",
    "my",
    "your",
    "our",
    "his",
    "her",
    "this",
    "a",
    "an",
    "in",
    "on",
    "for",
    "of",
    "to",
    "from",
    "by",
)
_NO_ANSWER = re.compile(r"(?:no|nothing|yes|is|are|do you|can|tell me|hello)\b")


class Reflexes:
    def __init__(
        self,
        phrases: dict[str, Any],
        language: str,
        is_place: Callable[[str], bool],
        can_open: Callable[[str], bool],
    ) -> None:
        self._language = phrases["language"]
        self.use_language(language)
        self.classifier: Classifier | None = None
        """Without one, only the templates match."""
        self.own: Mapping[str, str] = {}
        """The user's phrases, each in its bare form, with the request that it stands for."""
        self._intents = Intents.from_dict(phrases)
        self._stop, self._dismiss = frozenset(phrases["stop"]), re.compile(phrases["dismiss"])
        self._rules = [Rule(intent, **fields) for intent, fields in phrases["rules"].items()]
        framed = {rule.intent: {"data": [{"sentences": rule.templates}]} for rule in self._rules if rule.templates}
        self._framed = Intents.from_dict(phrases | {"intents": framed})
        self._framer = Framer(is_place)
        apps = frozenset(phrases["applications"])
        self._filler = Filler(phrases["questions"], lambda name: name.casefold() in apps or can_open(name))

    def use_language(self, language: str) -> None:
        self.understands: bool = language == self._language

    def meaning(self, text: str) -> str:
        """The request that `text` stands for, if it is one of the user's own phrases."""
        return self.own.get(bare(text), text) if self.own and len(text) <= MAX_LENGTH else text

    def is_stop(self, text: str, *, ringing: bool = False) -> bool:
        """Stopping is harmless and must always work, so it holds whatever the language setting."""
        if len(text) > MAX_LENGTH:
            return False
        words = re.sub(r"^(.+?)(?: \1)+$", r"\1", bare(self.meaning(text)))
        return words in self._stop or (ringing and self._dismiss.fullmatch(words) is not None)

    def match(self, text: str, now: datetime, waiting: Match | None = None) -> Match | None:
        """`waiting` is a match whose question the user may be answering."""
        if self.is_stop(text):
            return Match(STOP)
        if waiting and waiting.dictation:
            return dictated(waiting, text)
        request = self.meaning(text)
        if (request == text and not self.understands) or len(request) > _LONGEST_FACT:
            return None
        if found := to_hand_off(request) or to_note(request) or to_remember(request):
            return found
        if len(request) > MAX_LENGTH or not (words := bare(request)):
            return about_memory(request)
        if (
            found := about_the_schedule(words)
            or about_the_crew(words)
            or about_playing(words, request)
            or about_notes(words, request)
            or about_the_day(words, request, now)
        ):
            return found
        found = recognized(words, self._intents)
        if found and not (found.args["action"] == "start" and is_about_an_existing_one(words)):
            return self._filler.asking(found, found.missing)
        found = next(
            (match for rule, frame, match in self._readings(request, now) if self._agrees(rule, frame)), None
        )
        return found or about_memory(request) or (waiting and self._completed(waiting, request, now))

    def framed(self, text: str, kind: str, now: datetime) -> list[str]:
        """The frames that an example of `kind` teaches."""
        if kind == OTHER:
            return [frame.words for frame in self._framer.frames(bare(text), now) if "app" not in frame.values]
        return [frame.words for rule, frame, _ in self._readings(text, now) if kind == (rule.kind or rule.intent)][
            :1
        ]

    def _readings(self, text: str, now: datetime) -> Iterator[tuple[Rule, Frame, Match]]:
        for frame in self._framer.frames(bare(text), now):
            fitting = [rule for rule in self._rules if rule.fits(frame)]
            filled = [(rule, match) for rule in fitting if (match := self._filler.fill(rule, frame, text, now))]
            for rule, match in filled:
                # The classifier can't tell "up" from "down", so within a kind the cues must.
                if not rule.kind or sum(other.kind == rule.kind for other, _ in filled) == 1:
                    yield rule, frame, match

    def _agrees(self, rule: Rule, frame: Frame) -> bool:
        if rule.templates and any(
            each.intent.name == rule.intent for each in recognize_all(frame.words, self._framed)
        ):
            return True
        if self.classifier is None:
            return False
        words, known = frame.words.split(), self.classifier.words
        if any(word not in known and (is_timely(word) or re.search(r"\d", word)) for word in words):
            return False
        strange = [words[at - 1] if at else "" for at, word in enumerate(words) if known.isdisjoint(_stems(word))]
        if len(strange) > (len(words) > 2) + (len(words) > 8) or any(
            before in _BEFORE_A_THING for before in strange
        ):
            return False
        chance = self.classifier.chances(frame.words).get(rule.kind or rule.intent, 0)
        return chance >= (_SURE_TO_TELL if rule.asks else _SURE_TO_ACT)

    def _completed(self, waiting: Match, text: str, now: datetime) -> Match | None:
        slot, words, when = waiting.missing[0], re.sub(r"^(?:to|make it|about) ", "", bare(text)), ""
        if slot in ("text", "item") and (is_aside(text) or _NO_ANSWER.match(words) or text.endswith("?")):
            return None
        if slot == "text" and "at" in waiting.missing:
            words, when = split_reminder(words, now)
        match = self._filler.given(waiting, slot, words, text, now)
        if match and when:
            match = self._filler.given(match, "at", when, text, now)
        return match and self._filler.asking(match, waiting.missing)


def _stems(word: str) -> set[str]:
    stem = re.sub(r"(?:ed|ing|s)$", "", word)
    return {word, stem, f"{stem}e"}
