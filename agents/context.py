"""Puts a prompt together from the history, within the model's context and with as stable a start as can be."""

from collections.abc import Sequence
from dataclasses import replace

from agents.calls import Receipt
from agents.history import History
from agents.memory.briefing import Briefing
from agents.models import budget
from agents.models.messages import Message, ToolSpec
from agents.toolbox import Toolbox

_KEPT_WHOLE = 2
"""The turns that keep their calls through a compaction, for a "do that again"."""


def without_tool_traffic(turn: Sequence[Message]) -> list[Message]:
    """The request and the answer. Calls and results go together."""
    answer = " ".join(each.text for each in turn if each.role == "assistant" and each.text)
    return [turn[0], *[Message("assistant", answer)] * bool(answer)]


class Context:
    def __init__(self, history: History, toolbox: Toolbox, briefing: Briefing) -> None:
        self.toolbox = toolbox
        self.receipts: list[Receipt] = []
        """Of the turns in the last prompt. An answer may repeat a result that has since been dropped."""
        self._history = history
        self._briefing = briefing
        self._memory = ""
        self._first_turn = self._first_with_background = self._first_whole = 0
        self._size = self._compactions = 0
        self._taken_for: tuple[int | None, int] = None, 0
        self.sources: list[str] = []
        """Of the strangers' text in the last prompt that no call brought."""

    @property
    def first_turn(self) -> int:
        return max(self._first_turn, self._history.start, self._briefing.folded + 1)

    def prompt(
        self, system: str, size: int, number: int | None, share: float = 1.0
    ) -> tuple[list[Message], Sequence[ToolSpec]]:
        """`number` is the turn in hand, which is never dropped. `share` scales the room, after a wrong estimate."""
        turns = self._history.turns()
        recent = " ".join(messages[0].text for messages in list(turns.values())[-3:])
        in_hand = turns.pop(number) if number else ()

        def compact(for_words: str) -> None:
            self._compactions += 1
            self._size, self._memory = size, self._briefing.copy(size)
            self._first_with_background = max(turns, default=0) + 1
            self._first_whole = min(list(turns)[-_KEPT_WHOLE:], default=0)
            self.toolbox.refill(size - 2 * budget.tokens(self._memory), for_words)

        def room() -> int:
            head = Message("system", system + self._memory)
            return int(share * budget.prompt_room(size, head, self.toolbox.shown))

        def earlier() -> dict[int, list[Message]]:
            return {each: self._shown(each, turns[each]) for each in turns if each >= self.first_turn}

        if size != self._size or self._briefing.stale:
            compact("")
        if self._taken_for != (number, self._compactions):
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
        return without_tool_traffic(turn) if number < self._first_whole else list(turn)
