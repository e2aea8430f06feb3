"""Recognises everyday requests. One that isn't plainly among them goes to the model."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime

from hassil import Intents, recognize_all

from agents.contracts.match import STOP, Match
from agents.language.plain import bare, is_aside
from agents.language.time_words import is_timely
from agents.reflex import patterns
from agents.reflex.classifier import OTHER, Classifier
from agents.reflex.doubts import is_about_an_existing_one
from agents.reflex.frames import Frame, Framer, split_reminder
from agents.reflex.phrases import Heard, Phrases, Tried
from agents.reflex.rules import Filler, Rule
from agents.reflex.templates import recognized

MAX_LENGTH = 200
_LONGEST_FACT = 1000
_SURE_TO_ACT = 0.7
_SURE_TO_TELL = 0.6
_BEFORE_A_THING = re.compile(r"the|my|your|our|his|her|this|an?|in|on|for|of|to|from|by")
_NO_ANSWER = re.compile(r"(?:no|nothing|yes|is|are|do you|can|tell me|hello)\b")


class Reflexes:
    """Tries a language's reflexes on a request, the most exact ways of asking first."""

    def __init__(
        self, phrases: Phrases, language: str, is_place: Callable[[str], bool], can_open: Callable[[str], bool]
    ) -> None:
        self.phrases = phrases
        self.use_language(language)
        self.classifier: Classifier | None = None
        """Without one, only the templates match."""
        self.own: Mapping[str, str] = {}
        """The user's phrases, each in its bare form, with the request that it stands for."""
        numbered = dict(enumerate(phrases.reflexes))
        self._tried = {when: [each for each in phrases.reflexes if each.tried is when] for when in Tried}
        self._intents = Intents.from_dict(phrases.for_hassil({at: each.sentences for at, each in numbered.items()}))
        self._rules = [Rule(each, each.frame, at) for at, each in numbered.items() if each.frame]
        self._framed = Intents.from_dict(
            phrases.for_hassil({rule.number: rule.frame.templates for rule in self._rules})
        )
        self._framer = Framer(is_place)
        self._filler = Filler(
            phrases.questions, lambda name: name.casefold() in phrases.applications or can_open(name)
        )

    def use_language(self, language: str) -> None:
        self.understands: bool = language == self.phrases.language

    def meaning(self, text: str) -> str:
        """The request that `text` stands for, if it is one of the user's own phrases."""
        return self.own.get(bare(text), text) if self.own and len(text) <= MAX_LENGTH else text

    def is_stop(self, text: str, *, ringing: bool = False) -> bool:
        """Whether `text` asks Warden to stop.

        That is harmless and must always work, whatever the language setting.
        """
        if len(text) > MAX_LENGTH:
            return False
        words = re.sub(r"^(.+?)(?: \1)+$", r"\1", bare(self.meaning(text)))
        return words in self.phrases.stop or (ringing and self.phrases.dismiss.fullmatch(words) is not None)

    def match(self, text: str, now: datetime, waiting: Match | None = None) -> Match | None:
        """`waiting` is a match whose question the user may be answering."""
        if self.is_stop(text):
            return Match(STOP)
        if waiting and waiting.dictation:
            return patterns.matched(self._tried[Tried.WHILE_DICTATING], Heard(text, bare(text), now, waiting))
        request = self.meaning(text)
        if (request == text and not self.understands) or len(request) > _LONGEST_FACT:
            return None
        heard = Heard(request, bare(request), now, waiting)
        if found := patterns.matched(self._tried[Tried.FIRST], heard):
            return found
        if len(request) > MAX_LENGTH or not heard.words:
            return patterns.matched(self._tried[Tried.LAST], heard)
        return (
            patterns.matched(self._tried[Tried.IN_TURN], heard)
            or self._by_sentence(heard)
            or next((match for rule, frame, match in self._readings(heard) if self._agrees(rule, frame)), None)
            or patterns.matched(self._tried[Tried.LAST], heard)
            or (waiting and self._completed(waiting, heard))
        )

    def framed(self, text: str, kind: str, now: datetime) -> list[str]:
        """The frames that an example of `kind` teaches."""
        heard = Heard(text, bare(text), now)
        if kind == OTHER:
            return [
                each.words for each in self._framer.frames(heard.words, now) if "application" not in each.values
            ]
        return [frame.words for rule, frame, _ in self._readings(heard) if kind == rule.kind][:1]

    def _by_sentence(self, heard: Heard) -> Match | None:
        if not (found := recognized(heard.words, self._intents, self.phrases.reflexes)):
            return None
        reflex, match = found
        if reflex.makes_one and is_about_an_existing_one(heard.words):
            return None
        refined = reflex.refined(match, heard)
        return refined and self._filler.asking(refined, refined.missing)

    def _readings(self, heard: Heard) -> Iterator[tuple[Rule, Frame, Match]]:
        for frame in self._framer.frames(heard.words, heard.now):
            fitting = [rule for rule in self._rules if rule.fits(frame)]
            filled = [(rule, match) for rule in fitting if (match := self._filler.fill(rule, frame, heard))]
            for rule, match in filled:
                # The classifier can't tell "up" from "down", so within a kind the cues must.
                if sum(other.kind == rule.kind for other, _ in filled) == 1:
                    yield rule, frame, match

    def _agrees(self, rule: Rule, frame: Frame) -> bool:
        if rule.frame.templates and any(
            each.intent.name == str(rule.number) for each in recognize_all(frame.words, self._framed)
        ):
            return True
        if self.classifier is None:
            return False
        words = frame.words.split()
        known = self.classifier.words
        if any(word not in known and (is_timely(word) or re.search(r"\d", word)) for word in words):
            return False
        # For each word that the classifier has never seen, the word before it.
        before_unknown = [
            words[at - 1] if at else "" for at, word in enumerate(words) if known.isdisjoint(_stems(word))
        ]
        names_an_unknown_thing = any(map(_BEFORE_A_THING.fullmatch, before_unknown))
        if names_an_unknown_thing or len(before_unknown) > _most_unknown_words(len(words)):
            return False
        chance = self.classifier.chances(frame.words).get(rule.kind, 0)
        return chance >= (_SURE_TO_TELL if rule.frame.asks else _SURE_TO_ACT)

    def _completed(self, waiting: Match, heard: Heard) -> Match | None:
        """Takes the request as the answer to the question that `waiting` has asked."""
        slot = waiting.missing[0]
        words = re.sub(r"^(?:to|make it|about) ", "", heard.words)
        when = ""
        if slot in ("text", "item") and (
            is_aside(heard.text) or _NO_ANSWER.match(words) or heard.text.endswith("?")
        ):
            return None
        if slot == "text" and "at" in waiting.missing:
            words, when = split_reminder(words, heard.now)
        match = self._filler.given(waiting, slot, words, heard)
        if match and when:
            match = self._filler.given(match, "at", when, heard)
        return match and self._filler.asking(match, waiting.missing)


def _most_unknown_words(length: int) -> int:
    """How many words the classifier may not know in a frame of `length` words."""
    if length > 8:
        return 2
    return 1 if length > 2 else 0


def _stems(word: str) -> set[str]:
    stem = re.sub(r"(?:ed|ing|s)$", "", word)
    return {word, stem, f"{stem}e"}
