"""The reflexes of one language, as they are written in resources/phrases. docs/developing.md explains each key."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from agents.contracts.match import Match, Previous
from agents.language.durations import DURATION

_LAST = 1000
"""The precedence of a file that states none."""


@dataclass(frozen=True)
class Heard:
    """A request, as a reflex gets it."""

    text: str
    """As it was typed or transcribed."""
    words: str
    """Its bare form: lower case, digits for numbers, and no courtesies."""
    now: datetime
    waiting: Match | None = None
    """The match whose question the user may be answering."""
    previous: Previous | None = None
    is_place: Callable[[str], bool] = lambda _: False

    @property
    def last_args(self) -> Mapping[str, Any]:
        """The arguments of the call that came before this request."""
        return self.previous.receipt.call.args if self.previous and self.previous.receipt else {}


Refiner = Callable[[Match, Heard], Match | None]
"""Gets a match with the words that were found as its arguments. Returns the call, or None if they make none."""


class Tried(StrEnum):
    """When a reflex's patterns are tried."""

    FIRST = "first"
    IN_TURN = "in_turn"
    LAST = "last"
    WHILE_DICTATING = "while_dictating"


@dataclass(frozen=True)
class FrameRule:
    """Which frames may mean a reflex's call. A template or the classifier must then agree."""

    cue: str
    kind: str = ""
    takes: Sequence[str] = ()
    needs: Sequence[str] = ()
    allows: str = "^$"
    asks: bool = False
    templates: Sequence[str] = ()


@dataclass(frozen=True)
class Gist:
    """A loose way of asking a question: a cue, some values, and otherwise only words that change nothing."""

    cue: str
    words: str = ""
    """The words that may stand around the cue, besides the language's `small_words`."""
    takes_days: bool = False
    takes_a_place: bool = False
    """Whether words that are left over may be the name of a well-known place."""
    values: Sequence[str] = ()
    """Patterns that are searched for. Their named groups give arguments."""
    unless: str = "^$"
    spare: int = 0
    """How many other words it may have."""


@dataclass(frozen=True, kw_only=True)
class Reflex:
    """One call, and the ways of asking for it."""

    call: str
    """The tool and its action, with a dot between."""
    args: Mapping[str, Any] = field(default_factory=dict)
    missing: Sequence[str] = ()
    question: str = ""
    sentences: Sequence[str] = ()
    patterns: Sequence[str] = ()
    written: Sequence[str] = ()
    frame: FrameRule | None = None
    gist: Gist | None = None
    tried: Tried = Tried.IN_TURN
    after: str = ""
    """A pattern for the call that must have come just before, such as "alarm.set"."""
    points: bool = False
    if_known: bool = False
    reply: str = ""
    on_one_line: bool = False
    makes_one: bool = False
    is_for_waking: bool = False
    refine: Refiner | None = None

    def match_with(self, values: Mapping[str, Any]) -> Match:
        tool, action = self.call.split(".")
        args = {"action": action, **self.args, **values}
        return Match(
            tool,
            args,
            tuple(self.missing),
            self.question,
            reply=self.reply,
            is_for_waking=self.is_for_waking,
            if_known=self.if_known,
        )

    def refined(self, match: Match, heard: Heard) -> Match | None:
        return self.refine(match, heard) if self.refine else match


class Phrases:
    """All the files of one language, read as one."""

    def __init__(self, language: str, files: Mapping[str, Any], refiner: Callable[[str, str], Refiner]) -> None:
        """`files` has each file's content by its noun. `refiner` finds a noun's function by its name."""
        self.language = language
        self._files = dict(sorted(files.items(), key=lambda each: (each[1].get("precedence", _LAST), each[0])))
        self._terms = {"duration": DURATION.pattern} | self._table("terms")
        self.stop = frozenset(self._list("stop"))
        self.dismiss = re.compile("|".join(each["dismiss"] for each in self._files.values() if "dismiss" in each))
        self.small_words = frozenset(self._expanded("<<small_words>>").split())
        self.not_a_question = re.compile(self._expanded("<<not_a_question>>"))
        self.own_noun = re.compile(self._expanded(r"(?i)\b<<own_noun>>\b"))
        self.applications = frozenset(self._list("applications"))
        self.questions: Mapping[str, str] = self._table("questions")
        self.reflexes = [
            self._reflex(entry, refiner(noun, entry["refine"]) if "refine" in entry else None)
            for noun, file in self._files.items()
            for entry in file.get("reflexes", ())
        ]

    def for_hassil(self, sentences: Mapping[int, Sequence[str]]) -> dict[str, Any]:
        """Makes an intent of each list of sentences, named for its reflex's place in `reflexes`."""
        return {
            "language": self.language,
            "lists": self._table("lists"),
            "expansion_rules": self._table("expansion_rules"),
            "intents": {str(at): {"data": [{"sentences": each}]} for at, each in sentences.items() if each},
        }

    def examples(self) -> Iterator[tuple[str, str]]:
        """The requests that the classifier learns from, each with its kind."""
        for kind, text in self._table("examples").items():
            yield from ((each.strip(), kind) for line in text.splitlines() for each in line.split(" | ") if line)

    def _reflex(self, entry: Mapping[str, Any], refine: Refiner | None) -> Reflex:
        read = {
            "patterns": [*map(self._expanded, entry.get("patterns", ()))],
            "written": [*map(self._expanded, entry.get("written", ()))],
            "frame": FrameRule(**entry["frame"]) if "frame" in entry else None,
            "gist": self._gist(entry["gist"]) if "gist" in entry else None,
            "after": self._expanded(entry.get("after", "")),
            "tried": Tried(entry.get("tried", Tried.IN_TURN)),
            "refine": refine,
        }
        return Reflex(**{**entry, **read})

    def _gist(self, entry: Mapping[str, Any]) -> Gist:
        texts = {key: self._expanded(each) for key, each in entry.items() if isinstance(each, str)}
        return Gist(**{**entry, **texts, "values": [*map(self._expanded, entry.get("values", ()))]})

    def _expanded(self, pattern: str) -> str:
        return re.sub(r"<<(\w+)>>", lambda term: self._expanded(self._terms[term[1]]), pattern)

    def _table(self, key: str) -> dict[str, Any]:
        joined: dict[str, Any] = {}
        for noun, file in self._files.items():
            if twice := joined.keys() & file.get(key, {}).keys():
                raise ValueError(f"{noun}.yaml has the {key} {sorted(twice)}, which another file has too.")
            joined |= file.get(key, {})
        return joined

    def _list(self, key: str) -> list[str]:
        return [each for file in self._files.values() for each in file.get(key, ())]
