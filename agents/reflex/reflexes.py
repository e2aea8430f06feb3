"""Recognises everyday requests. One that isn't plainly among them goes to the model."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cache
from itertools import chain
from typing import Protocol

from hassil import Intents, recognize_all

from agents.contracts.calls import Call, Option, Outcome, Receipt
from agents.contracts.match import STOP, Match, Previous
from agents.language.parts import is_question
from agents.language.plain import bare, is_aside
from agents.language.time_words import is_timely
from agents.reflex import compounds, corrections, gists, patterns, pointing
from agents.reflex.classifier import OTHER, Classifier
from agents.reflex.doubts import is_about_an_existing_one
from agents.reflex.frames import Frame, Framer, split_reminder
from agents.reflex.phrases import Heard, Phrases, Tried
from agents.reflex.rules import Filler, Rule
from agents.reflex.templates import recognized

MAX_LENGTH = 200
ROUTINE_JOINT = ";"
"""Stands between the requests of one of the user's own phrases."""
_LONGEST_FACT = 1000
_SURE_TO_ACT = 0.7
_SURE_TO_TELL = 0.6
_BEFORE_A_THING = re.compile(r"the|my|your|our|his|her|this|an?|in|on|for|of|to|from|by")
_NO_ANSWER = re.compile(r"(?:no|nothing|yes|is|are|do you|can|tell me|hello)\b")


class OtherLanguage(Protocol):
    """The reflexes of a language that the phrases aren't in."""

    def warm(self) -> None:
        """Loads what the first request would otherwise wait for."""

    def is_stop(self, text: str, *, ringing: bool) -> bool: ...

    def match(self, text: str, now: datetime, waiting: Match | None, previous: Previous | None) -> Match | None: ...


class Reflexes:
    """Tries a language's reflexes on a request, the most exact ways of asking first."""

    def __init__(
        self,
        phrases: Phrases,
        language: str,
        is_place: Callable[[str], bool],
        can_open: Callable[[str], bool],
        of_language: Callable[[str], OtherLanguage | None] = lambda _: None,
    ) -> None:
        self.phrases = phrases
        self._of_language = cache(of_language)
        self.use_language(language)
        self.classifier: Classifier | None = None
        """Without one, only the templates match."""
        self.own: Mapping[str, str] = {}
        """The user's phrases, each in its bare form, with the request that it stands for."""
        numbered = dict(enumerate(phrases.reflexes))
        self._follow_ups = [each for each in phrases.reflexes if each.after and each.tried is Tried.IN_TURN]
        others = [each for each in phrases.reflexes if not (each.after and each.tried is Tried.IN_TURN)]
        self._tried = {when: [each for each in others if each.tried is when] for when in Tried}
        self._is_place = is_place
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
        self.other = self._of_language(language)

    def meaning(self, text: str) -> str:
        """The request that `text` stands for, if it is one of the user's own phrases."""
        return self.own.get(bare(text), text) if self.own and len(text) <= MAX_LENGTH else text

    def is_stop(self, text: str, *, ringing: bool = False) -> bool:
        """Whether `text` asks Warden to stop.

        That is harmless and must always work, whatever the language setting.
        """
        if len(text) > MAX_LENGTH:
            return False
        if self.other and self.other.is_stop(self.meaning(text), ringing=ringing):
            return True
        words = re.sub(r"^(.+?)(?: \1)+$", r"\1", bare(self.meaning(text)))
        return words in self.phrases.stop or (ringing and self.phrases.dismiss.fullmatch(words) is not None)

    def follow_up(self, text: str, now: datetime, previous: Previous | None) -> Match | None:
        """The request as one that goes on from the turn before it."""
        if not (previous and self.understands) or len(text) > MAX_LENGTH:
            return None
        heard = self._heard(text, now, None, previous)
        return next(patterns.matches(self._follow_ups, heard), None)

    def match(
        self, text: str, now: datetime, waiting: Match | None = None, previous: Previous | None = None
    ) -> Match | None:
        """`waiting` is a match whose question the user may be answering."""
        if self.is_stop(text):
            return Match(STOP)
        if waiting and waiting.dictation:
            return next(patterns.matches(self._tried[Tried.WHILE_DICTATING], self._heard(text, now, waiting)), None)
        request = self.meaning(text)
        if request != text and ROUTINE_JOINT in request:
            steps = [
                self._in_the_other_language(each, now) or self._whole(each, now)
                for each in filter(None, map(str.strip, request.split(ROUTINE_JOINT)))
            ]
            return compounds.joined([*filter(None, steps)]) if steps and all(steps) else None
        found = self._in_the_other_language(request, now, waiting, previous)
        if found or (request == text and not self.understands):
            return found
        return self._whole(request, now, waiting, previous)

    def _in_the_other_language(
        self, request: str, now: datetime, waiting: Match | None = None, previous: Previous | None = None
    ) -> Match | None:
        return (
            self.other.match(request, now, waiting, previous) if self.other and len(request) <= MAX_LENGTH else None
        )

    def _whole(
        self, request: str, now: datetime, waiting: Match | None = None, previous: Previous | None = None
    ) -> Match | None:
        if len(request) > _LONGEST_FACT:
            return None
        heard = self._heard(request, now, waiting, previous)
        if found := next(patterns.matches(self._tried[Tried.FIRST], heard), None):
            return found
        if len(request) > MAX_LENGTH or not heard.words:
            return _first_that_holds(patterns.matches(self._tried[Tried.LAST], heard))

        understood: dict[tuple[str, str], Match | None] = {}

        def single(text: str, before: Match | None = None) -> Match | None:
            if (key := (text, repr(before))) not in understood:
                part = (
                    self._heard(text, now, None, _as_previous(before))
                    if before
                    else self._heard(text, now, waiting, previous)
                )
                understood[key] = _first_that_holds(self._candidates(part)) if part.words else None
            return understood[key]

        request = corrections.corrected(request, now, single)
        if not waiting and (found := self.follow_up(request, now, previous)):
            return found
        found = compounds.Splitter(single, self.phrases.own_noun).split(request) or single(request)
        # "No, set an alarm for 8" mustn't leave the first alarm standing.
        last = previous and previous.receipt
        does_it_again = (
            found
            and last
            and last.acted
            and (found.tool, found.args.get("action")) == (last.call.tool, heard.last_args.get("action"))
        )
        return None if does_it_again and heard.words.startswith("no ") else found

    def _heard(
        self, text: str, now: datetime, waiting: Match | None = None, previous: Previous | None = None
    ) -> Heard:
        return Heard(text, bare(text), now, waiting, previous, self._is_place)

    def _candidates(self, heard: Heard) -> Iterator[Match]:
        """What one request may mean, the most exact way of asking first."""
        answers = [heard.waiting and self._completed(heard.waiting, heard), pointing.answer(heard)]
        # "Play football with Sam" may be what to be reminded of. "Set a timer" is a new request.
        is_new = self.phrases.own_noun.search(heard.words) or is_question(heard.words)
        if not is_new:
            yield from filter(None, answers)
        found = chain(
            patterns.matches(self._follow_ups, heard),
            patterns.matches(self._tried[Tried.IN_TURN], heard),
            self._by_sentence(heard),
            (match for rule, frame, match in self._readings(heard) if self._agrees(rule, frame)),
            patterns.matches(self._tried[Tried.LAST], heard),
            gists.matches(self.phrases, heard),
        )
        for match in found:
            yield self._filler.asking(match, match.missing) if match.missing and not match.question else match
        yield from filter(None, answers)

    def framed(self, text: str, kind: str, now: datetime) -> list[str]:
        """The frames that an example of `kind` teaches."""
        heard = Heard(text, bare(text), now)
        if kind == OTHER:
            return [
                each.words for each in self._framer.frames(heard.words, now) if "application" not in each.values
            ]
        return [frame.words for rule, frame, _ in self._readings(heard) if kind == rule.kind][:1]

    def _by_sentence(self, heard: Heard) -> Iterator[Match]:
        if found := recognized(heard.words, self._intents, self.phrases.reflexes):
            reflex, match = found
            would_make_another = reflex.makes_one and is_about_an_existing_one(heard.words)
            if not would_make_another and (refined := reflex.refined(match, heard)):
                yield refined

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
        if slot in ("text", "item", "title", "list") and (
            is_aside(heard.text) or _NO_ANSWER.match(words) or heard.text.endswith("?")
        ):
            return None
        if slot == "text" and "at" in waiting.missing:
            words, when = split_reminder(words, heard.now)
        match = self._filler.given(waiting, slot, words, heard)
        if match and when:
            match = self._filler.given(match, "at", when, heard)
        return match and self._filler.asking(match, waiting.missing)


def _as_previous(match: Match) -> Previous:
    """A sentence's first request, for its second to go on from.

    It hasn't run, so only a thing with a title can be pointed to.
    """
    title = match.args.get("new_title") or match.args.get("title")
    named = {"title": title, "day": match.args.get("at", "") if match.args.get("action") == "create" else ""}
    is_known_by_it = title and not (match.missing or match.args.get("day"))
    options = (Option(str(title), named),) if is_known_by_it else ()
    return Previous("", "", Receipt(Call(match.tool, match.args), None, Outcome.OK, "", "", options=options))


def _first_that_holds(matches: Iterator[Match]) -> Match | None:
    """The first match. One that holds only if its thing is known gets the next one to fall back on."""
    match = next(matches, None)
    return replace(match, otherwise=_first_that_holds(matches)) if match and match.if_known else match


def _most_unknown_words(length: int) -> int:
    """How many words the classifier may not know in a frame of `length` words."""
    if length > 8:
        return 2
    return 1 if length > 2 else 0


def _stems(word: str) -> set[str]:
    stem = re.sub(r"(?:ed|ing|s)$", "", word)
    return {word, stem, f"{stem}e"}
