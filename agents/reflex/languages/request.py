"""A request in pieces, and the questions that the reflexes put to it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import dropwhile
from typing import Any

from agents.contracts.calls import Outcome, Receipt
from agents.language.durations import parse_duration
from agents.language.periods import parse_period
from agents.reflex.languages.lexicon import TIME, Piece

SMALL = ("small", "polite", "the", "and")
"""The roles of words that change nothing."""
ASKING = ("ask", "question")
OWN_NOUNS = ("timer", "timers", "alarm", "alarms", "remind", "reminder", "reminders", "wake")
"""Within the words of an entry, these show a further request."""
_LONGEST_PLACE = 4
_HOUR = re.compile(r"(\d+) h\b(?: (\d\d?)\b(?! \w+s\b))?")
"""Where one word means both "o'clock" and "hours", the language's file writes "h"."""


@dataclass(frozen=True)
class Request:
    """The text of a request, with those of its pieces that are still to be accounted for."""

    text: str
    pieces: Sequence[Piece]
    now: datetime
    is_place: Callable[[str], bool]
    last: Receipt | None
    """That of the call in the turn before."""

    def has(self, *roles: str) -> bool:
        return any(each.is_a(*roles) for each in self.pieces)

    def is_only(self, *roles: str) -> bool:
        """Whether each word has one of these roles, or changes nothing."""
        return all(each.is_a(*roles, *SMALL) for each in self.pieces)

    def without(self, *roles: str) -> "Request":
        return self.part([each for each in self.pieces if not each.is_a(*roles)])

    def part(self, pieces: Sequence[Piece]) -> "Request":
        return replace(self, pieces=pieces)

    def trimmed(self, *, first: Sequence[str] = (), last: Sequence[str] = ()) -> "Request":
        """Without the words at its start, and at its end, that have those roles."""
        pieces = [*dropwhile(lambda each: each.is_a(*first), self.pieces)]
        return self.part([*dropwhile(lambda each: each.is_a(*last), reversed(pieces))][::-1])

    def around(self, *roles: str) -> "tuple[Request, Piece, Request]":
        """What stands before the first piece that has one of the roles, that piece, and what follows it."""
        at = next(at for at, each in enumerate(self.pieces) if each.is_a(*roles))
        return self.part(self.pieces[:at]), self.pieces[at], self.part(self.pieces[at + 1 :])

    def without_the_place(self, roles: Sequence[str]) -> "tuple[str, Request]":
        """The name that follows a word for "in", and the rest. `roles` are those of all other words."""
        pieces = self.pieces
        unknown = [at for at, each in enumerate(pieces) if not self.part([each]).is_only(*roles)]
        last_in = max((at for at in range(unknown[0]) if pieces[at].is_a("in")), default=None) if unknown else None
        if last_in is None:
            return "", self
        name = self.part(pieces[last_in + 1 : unknown[-1] + 1])
        place = name.written
        # Where all is typed in lower case, capitals show nothing.
        is_a_name = place[0].isupper() or (self.text.islower() and unknown == [last_in + 1])
        if (
            len(name.pieces) > _LONGEST_PLACE
            or name.has(TIME, "in", "and")
            or not (is_a_name or self.is_place(place))
        ):
            return "", self
        return place, self.part([*pieces[:last_in], *pieces[unknown[-1] + 1 :]])

    def goes_on_from(self, tool: str) -> Mapping[str, Any]:
        """The arguments of the tool's call just before, if this request only names another time for it."""
        last = self.last
        if not (last and last.call.tool == tool and last.outcome is Outcome.OK and not last.asks_for):
            return {}
        return last.call.args if self.has(TIME) and self.is_only(TIME, *ASKING) and not self.has("planned") else {}

    @property
    def written(self) -> str:
        """Its pieces as the user wrote them."""
        text = ""
        for before, piece in zip((None, *self.pieces), self.pieces, strict=False):
            gap = self.text[before.end : piece.start] if before else ""
            text += (" " if re.search(r"\w", gap) else gap) + self.text[piece.start : piece.end]
        return text

    @property
    def seconds(self) -> int | None:
        """The length of time that it names."""
        words = _HOUR.sub(lambda found: f"{found[1]} hours {found[2] or 0} minutes", self._times)
        return parse_duration(words.removeprefix("in "))

    @property
    def moment(self) -> str:
        """Its words of time, in English."""
        if self.seconds and (self._times.startswith("in ") or not _HOUR.search(self._times)):
            is_in_days = re.fullmatch(r"(?:in )?(\d+ (?:day|week)s)", self._times)
            return f"in {is_in_days[1]}" if is_in_days else f"in {self.seconds} seconds"
        return _HOUR.sub(lambda found: f"at {found[1]}:{int(found[2] or 0):02}", self._times)

    @property
    def days(self) -> str:
        """The days, or the part of one, that it names. Empty unless its words of time are just that."""
        part = re.search(r"(?:in the )?(?<!this )\b(morning|afternoon|evening|night)\b", self._times)
        words = f"{self._times.replace(part[0], '').strip() or 'today'} {part[1]}" if part else self._times
        return words if words and parse_period(words, self.now) else ""

    @property
    def _times(self) -> str:
        return " ".join(each.value for each in self.pieces if each.is_a(TIME))
