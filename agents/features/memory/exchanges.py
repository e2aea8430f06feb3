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
    """One finished turn: the request, the reply, and what memory needs to know about how it went."""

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
        turn=turn,
        at=at.isoformat(timespec="seconds"),
        request=messages[0].text,
        reply=" ".join(message.text for message in messages if message.role == "assistant"),
        stranger=sources[-1] if sources else "",
        by_reflex=messages[0].by_reflex,
        about_memory=any(each.call.tool == "memory" for each in receipts),
        scheduled=messages[0].scheduled,
        worth_recalling=_is_worth_recalling(messages) and not left_undone(receipts),
    )


def _is_worth_recalling(messages: list[Message]) -> bool:
    """False for a bare command, which code alone answered, and for an order or question with no answer."""
    replies = [each for each in messages if each.role == "assistant" and each.text]
    if replies:
        return any(not each.by_code for each in replies)
    request = messages[0].text
    return not (orders_in(request) or wants_words(request))


def file_turns(db: Database, upto: int, now: datetime, masked: Callable[[str], str]) -> None:
    """Stores the turns up to `upto` for recall.

    Commands and failed requests are left out, since they would mislead. So is a turn about memory, which would
    outlive the fact that it names.
    """
    for each in exchanges(db, number(db, FILED), upto, now):
        if each.worth_recalling and not (each.by_reflex or each.about_memory):
            request, reply = (words.one_line(masked(text[:_MOST_KEPT])) for text in (each.request, each.reply))
            text = f"User: {request}"
            if reply:
                text += f"\nWarden: {reply}"
            entries.insert(
                db, Entry(Kind.TURN, text, each.at, Source.DISTILLED, turn=each.turn, stranger=each.stranger)
            )
        set_state(db, FILED, each.turn)
