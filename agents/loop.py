"""The tool loop: the model speaks or calls, the gate decides, and the result goes back."""

import re
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import replace

from agents.calls import Call, Outcome, Receipt, Tier
from agents.errors import ContextFullError, ModelError
from agents.gate.gate import Gate
from agents.history import History
from agents.models import budget
from agents.models.messages import Message, Model, Thought
from agents.turn import Turn

MAX_STEPS = 10
MAX_CALLS_A_STEP = 10
_ADMITS = re.compile(
    r"n['’]t\b|\?|\b(not|no|nothing|cannot|unable|fail\w*|den(y|ied)|declined?|refused?|cancel\w*|error|sorry)\b",
    re.IGNORECASE,
)


class Loop:
    def __init__(self, model: Model, gate: Gate, history: History, prompt: str) -> None:
        self.model = model
        self.prompt = prompt
        self._gate = gate
        self._history = history
        self._first_turn = 0

    async def converse(self, turn: Turn) -> None:
        for _ in range(MAX_STEPS):
            message = await self._step(turn)
            if not message.calls:
                return
            await self.act(turn, message)
        raise ModelError(f"I stopped after {MAX_STEPS} steps without finishing. Try a smaller part of it.")

    async def act(self, turn: Turn, message: Message) -> list[Receipt]:
        """Pass a message's calls through the gate. However that ends, history has each call with its result."""
        first = len(turn.receipts)
        try:
            for index, call in enumerate(message.calls, first):
                named = call if call.id else replace(call, id=f"call_{turn.number}_{index}")
                await self._gate.run(named, turn)
        finally:
            receipts = turn.receipts[first:]
            made = replace(message, calls=tuple(receipt.call for receipt in receipts))
            self._history.add(turn.number, [made, *(Message("tool", _told(r), receipt=r) for r in receipts)])
        return receipts

    async def warm(self) -> None:
        await self.model.warm(await self._prompt(None), self._gate.specs)

    async def _step(self, turn: Turn) -> Message:
        # The estimate of a prompt's size can be too low; the server then says so, before any output.
        for share in (1.0, 0.5, 0.25):
            try:
                return await self._listen(turn, await self._prompt(turn.number, share))
            except ContextFullError:
                continue
        # Left in, a request that fits nowhere would push all earlier turns out of the next prompt.
        if not turn.receipts:
            self._history.forget(turn.number)
        raise ContextFullError

    async def _listen(self, turn: Turn, prompt: Sequence[Message]) -> Message:
        text, thinking = "", ""
        calls: list[Call] = []
        # After a call that came to nothing, the reply is read whole before any of it is given out.
        undone = _left_undone(turn.receipts)
        try:
            async with aclosing(self.model.chat(prompt, self._gate.specs)) as stream:
                async for piece in stream:
                    if isinstance(piece, Call):
                        calls.append(piece)
                    elif isinstance(piece, Thought):
                        thinking += piece.text
                    else:
                        text += piece
                        if not undone:
                            turn.say(piece)
        except BaseException:
            if text.strip() and not undone:
                self._history.add(turn.number, [Message("assistant", text)])
            raise
        if undone:
            text = "" if calls else text if _ADMITS.search(text) else plain_account(undone)
            turn.say(text)
        elif not calls and not text.strip():
            if not turn.receipts:
                raise ModelError("The model gave an empty answer. Ask again, or choose another model.")
            text = plain_account(turn.receipts[-1])
            turn.say(text)
        message = Message("assistant", text, thinking=thinking if calls else "", calls=(*calls[:MAX_CALLS_A_STEP],))
        if not calls:
            self._history.add(turn.number, [message])
        return message

    async def _prompt(self, number: int | None, share: float = 1.0) -> list[Message]:
        system = Message("system", self.prompt)
        room = int(share * budget.prompt_room(await self.model.context_size(), system, self._gate.specs))
        turns = self._history.turns()
        current = budget.shortened(turns.pop(number), room) if number else []
        kept = [each for each in turns if each >= self._first_turn]
        if dropped := budget.turns_to_drop([turns[each] for each in kept], current, room):
            self._first_turn = kept[dropped - 1] + 1
        return [system, *(message for each in kept[dropped:] for message in turns[each]), *current]


def plain_account(receipt: Receipt) -> str:
    """What happened, in words that no model wrote."""
    if receipt.outcome is Outcome.DENIED:
        return "I didn't do that, because it wasn't approved."
    if receipt.outcome is Outcome.OK:
        return receipt.result
    return f"That didn't work. {receipt.result}"


def _left_undone(receipts: Sequence[Receipt]) -> Receipt | None:
    """The last call that came to nothing and that the model hasn't since made good."""
    undone = None
    for receipt in receipts:
        if receipt.outcome is not Outcome.OK:
            undone = receipt
        elif undone and (receipt.tier is not Tier.READ or undone.tier in (Tier.READ, None)):
            undone = None
    return undone


def _told(receipt: Receipt) -> str:
    if receipt.outcome is Outcome.DENIED:
        return f"Denied: {receipt.result} It was not done. Don't try it another way; tell the user."
    return receipt.result if receipt.outcome is Outcome.OK else f"Error: {receipt.result}"
