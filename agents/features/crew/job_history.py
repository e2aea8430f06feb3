"""A job's own conversation. It lives in memory, and its oldest steps are folded away as it grows."""

from collections.abc import Sequence
from dataclasses import replace

from agents.contracts.calls import Receipt
from agents.contracts.messages import Message, ToolSpec
from agents.models import budget
from agents.seat.toolbox import Toolbox

_MOST_RECALLED = 25


class JobHistory:
    """Builds a job's prompts from its brief and its steps. Steps that no longer fit are kept as summaries."""

    first_turn = 0

    def __init__(self, toolbox: Toolbox, brief: Message) -> None:
        self.toolbox = toolbox
        self.receipts: list[Receipt] = []
        self.sources: list[str] = []
        self._brief = brief
        self._steps: list[Sequence[Message]] = []
        self._folded: list[str] = []

    def add(self, turn: int, messages: Sequence[Message]) -> None:
        self._steps.append(messages)

    def forget(self, turn: int) -> None:
        self._steps.clear()

    def prompt(
        self, system: str, size: int, number: int | None, share: float = 1.0, *, with_tools: bool = True
    ) -> tuple[list[Message], Sequence[ToolSpec]]:
        if not self.toolbox.shown:
            self.toolbox.refill(size, self._brief.text)
            self.toolbox.take_up(self._brief.text)
        head = Message("system", system)
        room = int(share * budget.prompt_room(size, head, self.toolbox.shown if with_tools else ()))
        if budget.cost(self._messages()) > room:
            # Any cut costs the server its cache, so one cut frees half the room.
            while len(self._steps) > 1 and budget.cost(self._messages()) > room // 2:
                self._folded += [
                    f"{each.receipt.summary[:80]} ({each.receipt.outcome})"
                    for each in self._steps.pop(0)
                    if each.receipt
                ]
        return [head, *budget.shortened(self._messages(), room)], self.toolbox.shown

    def _messages(self) -> list[Message]:
        folded = f"Your earlier steps, whose results no longer fit: {'; '.join(self._folded[-_MOST_RECALLED:])}"
        brief = replace(self._brief, background=folded) if self._folded else self._brief
        return [brief, *(message for step in self._steps for message in step)]
