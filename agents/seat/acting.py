"""What both ways of asking a model share: making its calls, and ending its turn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from agents.contracts.calls import Call, Receipt
from agents.contracts.messages import Message, ToolSpec
from agents.gate.gate import Gate
from agents.seat.guards import accounts
from agents.seat.guards.guard import Guard
from agents.seat.toolbox import Toolbox
from agents.seat.turn import Turn


class Record(Protocol):
    """Where the messages of each turn are kept."""

    def add(self, turn: int, messages: Sequence[Message]) -> None: ...

    def forget(self, turn: int) -> None: ...


class Prompter(Protocol):
    """Builds the model's prompt, and knows which results and strangers' texts the last prompt held."""

    toolbox: Toolbox
    receipts: list[Receipt]
    sources: list[str]

    @property
    def first_turn(self) -> int: ...

    def prompt(
        self, system: str, size: int, number: int | None, share: float = 1.0, *, with_tools: bool = True
    ) -> tuple[list[Message], Sequence[ToolSpec]]: ...


class Acting:
    """Makes a model's calls through the gate, gives out the reply, and writes both to the history."""

    def __init__(self, gate: Gate, history: Record, guards: Sequence[Guard]) -> None:
        self.guards = guards
        self.gate = gate
        self.history = history

    def must_stop_before(self, call: Call, turn: Turn) -> bool:
        return any(guard.stops(call, turn.receipts) for guard in self.guards)

    async def call(self, turn: Turn, message: Message) -> list[Receipt]:
        """Pass a message's calls through the gate. However that ends, history has each call with its result."""
        first = len(turn.receipts)
        try:
            for index, call in enumerate(message.calls):
                if index > 0 and self.must_stop_before(call, turn):
                    break
                if (await self.gate.run(call, turn)).last:
                    break
        finally:
            # A plan's steps have receipts of their own.
            receipts = [
                each if each.call.id else replace(each, call=replace(each.call, id=f"call_{turn.number}_{index}"))
                for index, each in enumerate(turn.receipts[first:], first)
            ]
            made = replace(message, calls=tuple(receipt.call for receipt in receipts))
            self.history.add(turn.number, [made, *(Message("tool", accounts.told(r), receipt=r) for r in receipts)])
        return receipts

    def tell(self, turn: Turn, text: str, *, by_code: bool = True) -> None:
        """Say a further part of the reply."""
        if text.strip():
            turn.say(f" {text.strip()}" if turn.reply[-1:].strip() else text.strip())
            self.said(turn, text.strip(), by_code=by_code)

    def said(self, turn: Turn, text: str, *, by_code: bool = False) -> None:
        """Note a part of the reply that has been given out."""
        turn.conclusion = f"{turn.conclusion} {text.strip()}".strip()
        source = "".join(turn.sources[-1:])
        self.history.add(turn.number, [Message("assistant", text, source=source, by_code=by_code)])

    def remark(self, turn: Turn, said: str, note: str) -> None:
        """Adds a note that only the model sees to the history, after anything that the model `said`."""
        turn.new_paragraph()
        spoken = [Message("assistant", said)] if said.strip() else []
        self.history.add(turn.number, [*spoken, Message("user", "", note=note)])
