"""Puts a prompt together from the history, within the model's context and with as stable a start as can be."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from agents.contracts.calls import Receipt
from agents.contracts.messages import Message, ToolSpec
from agents.models import budget
from agents.seat.guided.weighing import POINTS_BACK
from agents.seat.history import History
from agents.seat.toolbox import Toolbox

_LONGEST_KEPT = 120
_KEPT_WHOLE = 2
"""The turns that keep their calls through a compaction, for a "do that again"."""


def condensed(turn: Sequence[Message]) -> list[Message]:
    """The request and the answer, and the last change or look as a short call.

    A confirmation without its call would teach the model to confirm without calling.
    """
    answers = [each for each in turn if each.role == "assistant" and each.text]
    answer = Message("assistant", " ".join(each.text for each in answers), by_code=all(e.by_code for e in answers))
    receipts = [each.receipt for each in turn if each.receipt]
    traffic = []
    for receipt in ([each for each in receipts if each.acted] or receipts)[-1:]:
        args = {name: _short(value) for name, value in receipt.call.args.items()}
        call = replace(receipt.call, args=args)
        told = _short(receipt.result) if receipt.acted and not receipt.source else "[No longer shown.]"
        traffic = [
            Message("assistant", "", calls=(call,)),
            Message("tool", told, receipt=receipt),
        ]
    return [turn[0], *traffic, *([answer] if answers else [])]


def _short(value: Any) -> Any:
    return f"{str(value)[:_LONGEST_KEPT]}…" if len(str(value)) > _LONGEST_KEPT else value


class Briefing(Protocol):
    """What is remembered of the user and of earlier turns, for the start of the prompt."""

    stale: bool
    """Whether the copy in the prompt should be replaced."""
    folded: int
    """The last turn that its summary stands for."""

    def copy(self, context: int) -> str: ...


class Context:
    """Builds the seat's prompts, and condenses or drops old turns when they no longer fit."""

    def __init__(self, history: History, toolbox: Toolbox, briefing: Briefing) -> None:
        self.toolbox = toolbox
        self.receipts: list[Receipt] = []
        """The receipts of the turns in the last prompt.

        An answer may repeat a result that has since been dropped.
        """
        self._history = history
        self._briefing = briefing
        self._memory = ""
        self._first_turn = 0
        self._first_with_background = 0
        self._first_whole = 0
        self._size = 0
        self._compactions = 0
        self._taken_for: tuple[int | None, int] = None, 0
        self.sources: list[str] = []
        """The sources of the strangers' text in the last prompt that came as background, and not from a call."""

    @property
    def first_turn(self) -> int:
        return max(self._first_turn, self._history.start, self._briefing.folded + 1)

    def prompt(
        self, system: str, size: int, number: int | None, share: float = 1.0, *, with_tools: bool = True
    ) -> tuple[list[Message], Sequence[ToolSpec]]:
        """Returns the prompt's messages, and the tools to show.

        `number` is the turn in hand, which is never dropped. `share` scales the room, after a wrong estimate.
        """
        # A reflex that has overtaken the turn in hand is no part of its prompt.
        turns = {each: turn for each, turn in sorted(self._history.turns().items()) if not number or each <= number}
        recent = " ".join(messages[0].text for messages in list(turns.values())[-3:])
        in_hand = turns.pop(number) if number else ()
        # A small model would answer a request that failed or was stopped, in place of the one in hand.
        meant = max(turns, default=0) if in_hand and POINTS_BACK.search(in_hand[0].text) else 0
        turns = {each: turn for each, turn in turns.items() if len(turn) > 1 or each == meant}

        def compact(for_words: str) -> None:
            self._compactions += 1
            self._size = size
            self._memory = self._briefing.copy(size)
            self._first_with_background = max(turns, default=0) + 1
            self._first_whole = min(list(turns)[-_KEPT_WHOLE:], default=0)
            self.toolbox.refill(size - 2 * budget.tokens(self._memory), for_words)

        def room() -> int:
            head = Message("system", system + self._memory)
            return int(share * budget.prompt_room(size, head, self.toolbox.shown if with_tools else ()))

        def earlier() -> dict[int, list[Message]]:
            return {each: self._shown(each, turns[each]) for each in turns if each >= self.first_turn}

        if size != self._size or self._briefing.stale:
            compact("")
        if with_tools and self._taken_for != (number, self._compactions):
            # Once a turn, or a tool that the model went and found could be pushed out again.
            self.toolbox.take_up(in_hand[0].text if in_hand else "", in_hand[0].tools if in_hand else ())
            self._taken_for = number, self._compactions
        if room() < size // 8:  # So many tools have joined that they crowd the conversation out.
            compact(recent)
        if budget.cost([*in_hand, *(message for turn in earlier().values() for message in turn)]) > room():
            if earlier():
                compact(recent)
            in_hand = tuple(budget.shortened(in_hand, room()))
            if dropped := budget.turns_to_drop(list(earlier().values()), in_hand, room()):
                self._first_turn = list(earlier())[dropped - 1] + 1
        kept = earlier()
        read = (*(message for each in kept for message in turns[each]), *in_hand)
        self.receipts = [message.receipt for message in read if message.receipt]
        self.sources = [message.source for message in read if message.role == "user" and message.source]
        messages = [message for turn in kept.values() for message in turn]
        return [Message("system", system + self._memory), *messages, *in_hand], self.toolbox.shown

    def _shown(self, number: int, turn: Sequence[Message]) -> list[Message]:
        if number < self._first_with_background:
            turn = [replace(turn[0], background=""), *turn[1:]]
        return condensed(turn) if number < self._first_whole else list(turn)
