"""Puts a prompt together from the history, within the model's context and with as stable a start as can be."""

from collections.abc import Sequence

from agents.calls import Receipt
from agents.history import History
from agents.models import budget
from agents.models.messages import Message, ToolSpec
from agents.toolbox import Toolbox


def receipts_in(messages: Sequence[Message]) -> list[Receipt]:
    return [message.receipt for message in messages if message.receipt]


class Context:
    def __init__(self, history: History, toolbox: Toolbox) -> None:
        self.toolbox = toolbox
        self._history = history
        self._first_turn = 0
        self._size = 0

    def prompt(
        self, system: str, size: int, number: int | None, share: float = 1.0
    ) -> tuple[list[Message], Sequence[ToolSpec]]:
        """`number` is the turn in hand, which is never dropped. `share` scales the room, after a wrong estimate."""
        turns, head = self._history.turns(), Message("system", system)
        request = turns[number][0].text if number else ""
        recent = " ".join(messages[0].text for messages in list(turns.values())[-3:])
        if size != self._size:
            self._size = size
            self.toolbox.refill(size, "")
        self.toolbox.take_up(request)

        def room() -> int:
            return int(share * budget.prompt_room(size, head, self.toolbox.shown))

        if room() < size // 8:  # So many tools have joined that they crowd the conversation out.
            self.toolbox.refill(size, recent)
        current = budget.shortened(turns.pop(number), room()) if number else []
        kept = [each for each in turns if each >= self._first_turn]
        if dropped := budget.turns_to_drop([turns[each] for each in kept], current, room()):
            self._first_turn = kept[dropped - 1] + 1
            self.toolbox.refill(size, recent)
        earlier = [message for each in kept[dropped:] for message in turns[each]]
        return [head, *earlier, *current], self.toolbox.shown
