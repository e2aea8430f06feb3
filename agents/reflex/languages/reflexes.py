"""Tries the reflexes of a language other than English on a request."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

from agents.contracts.calls import Outcome, Receipt
from agents.contracts.match import Match, Previous
from agents.language.moments import parse_when
from agents.language.translation import Translation, speaking, tr
from agents.language.wording import time_text
from agents.reflex.languages import scheduling
from agents.reflex.languages.community import CommunitySentences
from agents.reflex.languages.lexicon import TIME, Lexicon, Piece
from agents.reflex.languages.request import OWN_NOUNS, SMALL, Request

_ORDINALS = ("first", "second", "third")
_LONGEST_NAME = 4

Reader = Callable[[Request], Match | None]
"""A feature's way of taking a request. It takes one only if each word is accounted for."""


class OtherReflexes:
    """One language's reflexes. Its own file is tried first, and then Home Assistant's sentences."""

    def __init__(
        self,
        *,
        data: Mapping[str, Any],
        translation: Translation,
        readers: Sequence[Reader],
        community_calls: Mapping[str, str],
        is_place: Callable[[str], bool],
    ) -> None:
        self._readers = readers
        self._community_calls = community_calls
        self._translation = translation
        self._is_place = is_place
        self._lexicon = Lexicon(translation.language, data)
        self._sentences = {call: re.compile(pattern) for call, pattern in data["sentences"].items()}
        self._stop = re.compile(data["stop"])
        self._statement = re.compile(rf"(?:{data['statement']})\b")
        self._dismiss = re.compile(data["dismiss"])

    def is_stop(self, text: str, *, ringing: bool) -> bool:
        words = re.sub(r"^(.+?)(?: \1)+$", r"\1", _bare(self._lexicon.pieces(text)))
        return bool(self._stop.fullmatch(words) or (ringing and self._dismiss.fullmatch(words)))

    def match(self, text: str, now: datetime, waiting: Match | None, previous: Previous | None) -> Match | None:
        # A call that a stranger's text may have prompted mustn't come back as the user's own.
        last = previous.receipt if previous and not (previous.by_model and previous.source) else None
        request = Request(text, self._lexicon.pieces(text), now, self._is_place, last)
        words = " ".join(each.words for each in request.pieces)
        is_a_statement = self._statement.match(words) and not (text.endswith("?") or request.has("question"))
        if not words or request.has("doubt") or is_a_statement:
            return None
        with speaking(self._translation):
            return (
                self._by_sentence(words)
                or self._by_sentence(_bare(request.pieces))
                or next(filter(None, (read(request) for read in self._readers)), None)
                or (self._completed(waiting, request) if waiting else None)
                or self._by_community(request)
                or (self._answered(last, request) if last else None)
            )

    def warm(self) -> None:
        next(self._community.matches("a"), None)

    @cached_property
    def _community(self) -> CommunitySentences:
        return CommunitySentences(self._lexicon.language, self._community_calls)

    def _by_sentence(self, words: str) -> Match | None:
        for call, pattern in self._sentences.items():
            if found := pattern.fullmatch(words):
                tool, action, fixed = re.split(r"[.?]", f"{call}?")[:3]
                if action == "thanks":
                    return Match(tool, {"action": action}, reply=tr("You're welcome."))
                values = {
                    name: int(value) if name == "percent" else value
                    for name, value in found.groupdict().items()
                    if value
                }
                args = {"action": action, **dict(parse_qsl(fixed)), **values}
                return Match(tool, args, if_known="query" in args and args["kind"] != "radio")
        return None

    def _by_community(self, request: Request) -> Match | None:
        for match in self._community.matches(request.text):
            name = match.args.get("name", "")
            # Any words fit where a timer's name goes, so they must look like one.
            if re.fullmatch(r"\d+ seconds|", name) or self._is_a_name(
                replace(request, text=name, pieces=self._lexicon.pieces(name))
            ):
                return match
        return None

    def _is_a_name(self, words: Request) -> bool:
        pieces = words.without(*SMALL).pieces
        has_a_meaning = any(each.roles or each.words[0].isdigit() for each in pieces) or words.has("and")
        return 0 < len(pieces) <= _LONGEST_NAME and not has_a_meaning

    def _completed(self, waiting: Match, request: Request) -> Match | None:
        """Takes the request as the answer to the question that `waiting` has asked."""
        if waiting.missing == ("text",):
            words = request.trimmed(first=["about", "polite"], last=["polite"])
            if words.is_only("not") or words.pieces[0].is_a("question", "not") or request.text.endswith("?"):
                return None
            return Match(waiting.tool, {**waiting.args, "text": words.written})
        if not (request.has(TIME) and request.is_only(TIME)):
            return None
        if waiting.missing == ("seconds",):
            return scheduling.with_the_length(waiting, request) if request.seconds else None
        return scheduling.with_the_moment(waiting, request)

    def _answered(self, receipt: Receipt, request: Request) -> Match | None:
        """The last call again, if it ended in a question that this request answers."""
        if receipt.asks_for:
            name = request.trimmed(first=["in", "polite", "i_live"], last=["polite"])
            is_an_answer = self._is_a_name(name) and not request.text.endswith("?")
            return (
                Match(receipt.call.tool, {**receipt.call.args, receipt.asks_for: name.written})
                if is_an_answer
                else None
            )
        return _chosen(receipt, request) if receipt.outcome is Outcome.FAILED else None


def _chosen(receipt: Receipt, request: Request) -> Match | None:
    """The answer to "which one?": its place in the row, its time, or a word of its name."""
    options = receipt.options
    words = request.without(*SMALL, *OWN_NOUNS)
    said = words.written
    when = parse_when(words.moment, words.now, waking=True)
    if when and when.at and words.is_only(TIME) and not words.moment.startswith("in "):
        said = time_text(when.at)
    fitting = [each for each in options if said and _words(said) <= _words(each.label)]
    if words.is_only(*_ORDINALS):
        fitting = [each for each, role in zip(options, _ORDINALS, strict=False) if words.has(role)]
    if len(fitting) != 1:
        return None
    (option,) = fitting
    args = receipt.call.args
    named = {name: option.label for name, value in args.items() if value and value == option.instead_of}
    return Match(receipt.call.tool, {**args, **named, **option.args}) if named or option.args else None


def _words(text: str) -> set[str]:
    return {*re.findall(r"[\w:]+", text.casefold())}


def _bare(pieces: Sequence[Piece]) -> str:
    return " ".join(each.words for each in pieces if not each.is_a("polite"))
