"""Finished turns, as memory sees them: what was asked and what was answered."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from agents.contracts.messages import Message
from agents.features.memory import entries
from agents.features.memory.entries import Database, Entry, Kind, Source
from agents.language import words
from agents.language.parts import orders_in, wants_words
from agents.platform.store import number, set_state
from agents.seat.guards.accounts import left_undone
from agents.seat.history import stored_turns

FILED = "memory.filed"
"""The last turn that has been filed for recall."""
_MOST_KEPT = 2000
_LONGEST_OWN = 1000
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d")
_QUOTED = re.compile(r'"[^"]{40,}"|“[^”]{40,}”|`[^`]*`|https?://\S+')
_PASTED = re.compile(
    r"\b(?:this|these|following|below|says?|said|wrote|reads|translate|summari[sz]e|proofread|rewrite)\b[^:.]*: .*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Exchange:
    turn: int
    at: str
    request: str
    reply: str
    stranger: str
    by_reflex: bool
    about_memory: bool
    scheduled: bool
    worth_recalling: bool

    @property
    def own_words(self) -> str:
        """The request, less what looks pasted or quoted, which a stranger may have written."""
        first = self.request.partition("\n")[0]
        if self.scheduled or len(first) > _LONGEST_OWN:
            return ""
        return words.one_line(_PASTED.sub("", _QUOTED.sub("", first)))


def exchanges(db: Database, after: int, upto: int, now: datetime) -> list[Exchange]:
    return [_exchange(turn, messages, now) for turn, messages in stored_turns(db, after, upto).items()]


def _exchange(turn: int, messages: list[Message], now: datetime) -> Exchange:
    receipts = [message.receipt for message in messages if message.receipt]
    noted = _MOMENT.search(messages[0].note)
    at = datetime.fromisoformat(noted[0]).replace(tzinfo=now.tzinfo) if noted else now
    sources = [*filter(None, [each.source for each in messages] + [each.source for each in receipts])]
    return Exchange(
        turn,
        at.isoformat(timespec="seconds"),
        messages[0].text,
        " ".join(message.text for message in messages if message.role == "assistant"),
        sources[-1] if sources else "",
        messages[0].by_reflex,
        any(each.call.tool == "memory" for each in receipts),
        messages[0].scheduled,
        _is_worth_recalling(messages) and not left_undone(receipts),
    )


def _is_worth_recalling(messages: list[Message]) -> bool:
    """Not a bare command, which code alone answered, nor an order or a question that got no answer."""
    replies, request = [each for each in messages if each.role == "assistant" and each.text], messages[0].text
    return (
        any(not each.by_code for each in replies) if replies else not (orders_in(request) or wants_words(request))
    )


def file_turns(db: Database, upto: int, now: datetime, masked: Callable[[str], str]) -> None:
    """Commands and failed requests would mislead, and a turn about memory would outlive the fact that it names."""
    for each in exchanges(db, number(db, FILED), upto, now):
        if each.worth_recalling and not (each.by_reflex or each.about_memory):
            request, reply = (words.one_line(masked(text[:_MOST_KEPT])) for text in (each.request, each.reply))
            text = f"User: {request}" + f"\nWarden: {reply}" * bool(reply)
            entries.insert(
                db, Entry(Kind.TURN, text, each.at, Source.DISTILLED, turn=each.turn, stranger=each.stranger)
            )
        set_state(db, FILED, each.turn)
