"""The tool loop: the model speaks or calls, the gate decides, and the result goes back."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Any, Protocol

from agents.calls import Call, Receipt
from agents.defences import Defence
from agents.errors import ContextFullError, ModelError
from agents.gate.audit import Audit
from agents.gate.gate import Gate
from agents.guards import accounts
from agents.guards.draft import Draft
from agents.guards.honesty import Honesty
from agents.models.messages import Message, Model, ToolSpec
from agents.toolbox import Toolbox
from agents.turn import Turn

MAX_STEPS = 15
MAX_CALLS_A_STEP = 10
MAX_NUDGES = 2
_ACT = "No tool call shows that. Make the call now, or say plainly that you haven't done it."
_AGAIN = "Your reply was garbled. Answer again."
_WRAP_UP = "Make no more calls. Answer from the results so far, and say what is still not done."


class Record(Protocol):
    def add(self, turn: int, messages: Sequence[Message]) -> None: ...

    def forget(self, turn: int) -> None: ...


class Prompter(Protocol):
    toolbox: Toolbox
    receipts: list[Receipt]
    sources: list[str]

    @property
    def first_turn(self) -> int: ...

    def prompt(
        self, system: str, size: int, number: int | None, share: float = 1.0
    ) -> tuple[list[Message], Sequence[ToolSpec]]: ...


class Loop:
    def __init__(
        self, model: Model, gate: Gate, history: Record, context: Prompter, audit: Audit, prompt: str
    ) -> None:
        self.model = model
        self.prompt = prompt
        self.off: frozenset[Defence] = frozenset()
        self._gate = gate
        self._history = history
        self._context = context
        self._audit = audit

    @property
    def first_shown(self) -> int:
        """The oldest turn that the prompt still has."""
        return self._context.first_turn

    async def converse(self, turn: Turn, coach: Callable[[], str] | None = None) -> None:
        """With a `coach`, who may have a word before each step, there is no limit to the steps."""
        nudges = 0
        for _ in itertools.count() if coach else range(MAX_STEPS):
            if coach and (word := coach()):
                self._remark(turn, "", word)
            draft = await self._step(turn)
            calls = draft.calls[:MAX_CALLS_A_STEP]
            if any(self._circles(call, turn) for call in calls):
                break
            undone = self._undone(turn)
            if calls:
                message = Message(
                    "assistant", "" if undone else draft.text, thinking=draft.thinking, calls=(*calls,)
                )
                if (last := (await self.act(turn, message))[-1]).last:
                    self._conclude(turn, "", last.account)
                    return
            elif nudges < MAX_NUDGES and (draft.garbled or draft.promised or (draft.false_claim and not undone)):
                nudges += 1
                self._remark(turn, "" if undone else draft.text, _AGAIN if draft.garbled else _ACT)
            else:
                self._answer(turn, draft)
                return
        self._remark(turn, "", _WRAP_UP)
        self._answer(turn, await self._step(turn, may_call=False))

    async def act(self, turn: Turn, message: Message) -> list[Receipt]:
        """Pass a message's calls through the gate. However that ends, history has each call with its result."""
        first = len(turn.receipts)
        try:
            for index, call in enumerate(message.calls):
                if index and self._circles(call, turn):
                    break
                if (await self._gate.run(call, turn)).last:
                    break
        finally:
            # A plan's steps have receipts of their own.
            receipts = [
                each if each.call.id else replace(each, call=replace(each.call, id=f"call_{turn.number}_{index}"))
                for index, each in enumerate(turn.receipts[first:], first)
            ]
            made = replace(message, calls=tuple(receipt.call for receipt in receipts))
            self._history.add(
                turn.number, [made, *(Message("tool", accounts.told(r), receipt=r) for r in receipts)]
            )
        return receipts

    async def warm(self) -> None:
        await self.model.warm(*await self.between_turns())

    async def aside(self, question: str, schema: dict[str, Any]) -> str:
        """One question outside the conversation. It opens as a turn's prompt does, so that much stays cached."""
        (head, *_), tools = await self.between_turns()
        return await self.model.answer(question, schema=schema, head=head, tools=tools)

    async def between_turns(self) -> tuple[list[Message], Sequence[ToolSpec]]:
        return self._context.prompt(self.prompt, await self.model.context_size(), None)

    def _circles(self, call: Call, turn: Turn) -> bool:
        return Defence.CIRCLING not in self.off and accounts.is_circling(call, turn.receipts)

    def _undone(self, turn: Turn) -> Receipt | None:
        return None if Defence.FAILURES in self.off else accounts.left_undone(turn.receipts)

    def _answer(self, turn: Turn, draft: Draft) -> None:
        empty_words = turn.bluffed = draft.false_claim or draft.promised
        if undone := self._undone(turn):
            self._conclude(turn, "", accounts.admitting("" if empty_words else draft.text, undone))
        elif empty_words:
            self._conclude(turn, draft.text, accounts.what_was_done(turn.receipts))
        elif draft.text.strip() and not draft.garbled:
            self._conclude(turn, draft.text, "")
        elif turn.receipts:
            self._conclude(turn, draft.text, accounts.plain_account(turn.receipts[-1]))
        else:
            fault = "The model's reply was garbled." if draft.garbled else "The model gave an empty answer."
            raise ModelError(f"{fault} Ask again, or choose another model.")

    def _conclude(self, turn: Turn, said: str, more: str) -> None:
        turn.conclusion = f"{said.strip()} {more}".strip()
        more = f" {more}" if more and said.strip() and not said[-1].isspace() else more
        turn.say(more)
        self._history.add(turn.number, [Message("assistant", said + more, source="".join(turn.sources[-1:]))])

    def _remark(self, turn: Turn, said: str, note: str) -> None:
        """A word to the model alone."""
        turn.new_paragraph()
        spoken = [Message("assistant", said)] if said.strip() else []
        self._history.add(turn.number, [*spoken, Message("user", "", note=note)])

    async def _step(self, turn: Turn, *, may_call: bool = True) -> Draft:
        # The estimate of a prompt's size can be too low; the server then says so, before any output.
        for share in (1.0, 0.5, 0.25):
            try:
                prompt, tools = self._context.prompt(
                    self.prompt, await self.model.context_size(), turn.number, share
                )
                return await self._listen(turn, prompt, tools, may_call)
            except ContextFullError:
                continue
        # Left in, a request that fits nowhere would push all earlier turns out of the next prompt.
        if not turn.receipts:
            self._history.forget(turn.number)
        raise ContextFullError

    async def _listen(
        self, turn: Turn, prompt: Sequence[Message], tools: Sequence[ToolSpec], may_call: bool
    ) -> Draft:
        turn.read, turn.background = self._context.receipts, self._context.sources
        # After a call that came to nothing, the reply is read whole before any of it is given out.
        held = self._undone(turn) is not None
        honesty = Honesty(turn.text, turn.receipts, turn.read, on=Defence.CLAIMS not in self.off)
        draft = Draft(
            honesty,
            None if Defence.STRAY in self.off else self._context.toolbox.names,
            (lambda _: None) if held else turn.say,
        )
        try:
            async with aclosing(self.model.chat(prompt, tools, may_call=may_call)) as stream:
                async for piece in stream:
                    draft.add(piece)
                    if draft.garbled:
                        break
        except BaseException:
            if draft.text.strip() and not held:
                self._history.add(
                    turn.number, [Message("assistant", draft.text, source="".join(turn.sources[-1:]))]
                )
            raise
        finally:
            if draft.raw.strip():
                await self._audit.said(turn.number, "model", draft.raw)
        draft.finish()
        return draft
