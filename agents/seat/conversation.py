"""What the reflexes keep from one turn to the next: an open question, and what "it" may point back to."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import takewhile
from typing import Any

from agents.contracts.calls import Outcome, Receipt
from agents.contracts.errors import AgentError
from agents.contracts.match import STOP, Match, Previous
from agents.contracts.tool import Tool
from agents.language.plain import plain
from agents.reflex.reflexes import Reflexes
from agents.seat.turn import Turn

ANSWER_WITHIN = 60
"""Seconds for which a question such as "For how long?" stays open."""
POINT_BACK_WITHIN = 300
"""Seconds for which "it" and "that" can mean the last turn."""


class Conversation:
    """Gives the reflexes each request together with the turn before it."""

    def __init__(
        self, reflexes: Reflexes, tools: Callable[[], Mapping[str, Tool[Any]]], now: Callable[[], datetime]
    ) -> None:
        self.rings_until = 0.0
        """The timestamp until which "stop the alarm" means the one that rings."""
        self.question: Match | None = None
        self.previous: Previous | None = None
        self._reflexes = reflexes
        self._tools = tools
        self._now = now
        self._spoke_at = 0.0
        self._listing: Receipt | None = None
        self._run: list[Receipt] = []
        """The latest calls that did the same thing, each to one thing."""

    def is_stop(self, text: str) -> bool:
        """Just after a change, "cancel that" is no stop: it means the thing that was made."""
        now = self._now()
        ringing = now.timestamp() < self.rings_until
        if not self._reflexes.is_stop(text, ringing=ringing):
            return False
        return ringing or not self._reflexes.follow_up(text, now, self._previous_at(now))

    def understand(self, text: str) -> Match | None:
        """What the reflexes make of `text` at this point of the conversation. Changes nothing."""
        now = self._now()
        if self.is_stop(text):
            return Match(STOP)
        if self._reflexes.is_stop(text):
            return self._reflexes.follow_up(text, now, self._previous_at(now))
        waiting = self.question if now.timestamp() - self._spoke_at < ANSWER_WITHIN else None
        return self._reflexes.match(text, now, waiting, self._previous_at(now))

    async def settled(self, match: Match | None) -> list[Match]:
        """The requests of a match, once their things have been looked up. If one isn't known, there are none."""
        parts = [await self._that_holds(each) for each in (match, *match.more)] if match else []
        return [*filter(None, parts)] if all(parts) else []

    def note(self, turn: Turn, question: Match | None = None) -> None:
        """Keeps what a turn has said and done, for the next one."""
        receipt = turn.receipts[-1] if turn.receipts else None
        if receipt and len(receipt.options) > 1:
            self._listing = receipt
        elif not (receipt and self._listing and _is_about_one_of(receipt, self._listing)):
            self._listing = None
        earlier = self._run if self._now().timestamp() - self._spoke_at < POINT_BACK_WITHIN else []
        self._run = _last_run([*earlier, *turn.receipts]) if receipt else []
        self.previous = Previous(
            request=plain(turn.text),
            reply=turn.reply.strip(),
            receipt=receipt,
            source="".join(turn.sources[-1:]),
            by_model=not turn.own_words,
            listed=self._listing.options if self._listing else (),
            handled=tuple(each.options[0] for each in self._run),
        )
        self.question = question
        self._spoke_at = self._now().timestamp()

    def clear(self) -> None:
        self.question = None
        self.previous = None

    def _previous_at(self, now: datetime) -> Previous | None:
        return self.previous if now.timestamp() - self._spoke_at < POINT_BACK_WITHIN else None

    async def _that_holds(self, match: Match | None) -> Match | None:
        while match and match.if_known and not await self._is_known(match):
            match = match.otherwise
        return match and replace(match, more=())

    async def _is_known(self, match: Match) -> bool:
        tool = self._tools().get(match.tool)
        try:
            return tool is not None and await tool.knows(tool.parse(match.args))
        except AgentError:  # The request goes to the model, whose own call will say what is missing.
            return False


def _is_about_one_of(receipt: Receipt, listing: Receipt) -> bool:
    given = receipt.call.args.items()
    return receipt.call.tool == listing.call.tool and any(each.args.items() <= given for each in listing.options)


def _last_run(receipts: list[Receipt]) -> list[Receipt]:
    def is_like_the_last(each: Receipt) -> bool:
        last = receipts[-1].call
        is_the_same = (each.call.tool, each.call.args.get("action")) == (last.tool, last.args.get("action"))
        return is_the_same and each.outcome is Outcome.OK and len(each.options) == 1

    return [*takewhile(is_like_the_last, reversed(receipts))][::-1]
