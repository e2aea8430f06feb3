"""The tool loop: the model speaks or calls, the gate decides, and the result goes back.

A small model is asked the guided way instead (`agents.seat.guided`). Either way, code tells what was changed.
"""

import asyncio
import itertools
import json
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from agents.contracts.calls import Effect, Receipt
from agents.contracts.errors import ContextFullError, ModelError
from agents.contracts.messages import Message, Model, ToolSpec
from agents.gate.audit import Audit
from agents.language import parts
from agents.language.words import content
from agents.models import warming
from agents.models.answers import json_in
from agents.seat.acting import Acting, Prompter
from agents.seat.guards import accounts
from agents.seat.guards.draft import Draft
from agents.seat.guided import intent
from agents.seat.guided.guide import Asking, Guide
from agents.seat.guided.intent import Intent
from agents.seat.guided.planner import Planner
from agents.seat.guided.prompt import rendered
from agents.seat.turn import Turn

MAX_STEPS = 15
MAX_CALLS_A_STEP = 10
MAX_NUDGES = 2
ENGLISH = "English"
_ACT = "No tool call shows that. Make the call now, or say plainly that you haven't done it."
_LOOK = "That answer rests on no result. Look it up with a tool first."
_AGAIN = "Your reply was garbled. Answer again."
_WRAP_UP = "Make no more calls. Answer from the results so far, and say what is still not done."
_TRANSLATE = "Translate this into {language}. Add nothing, and leave nothing out: {text}"
_TEXT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}


@dataclass(frozen=True)
class Instructions:
    """What opens the prompt, for each way of asking."""

    native: str
    guided: str
    language: str = ENGLISH


class Loop:
    """Takes a turn through the model: it asks, makes the model's calls, and asks again until there is an answer."""

    def __init__(
        self,
        *,
        model: Callable[[], Model],
        instructions: Callable[[], Instructions],
        acting: Acting,
        context: Prompter,
        audit: Audit,
        planner: Planner,
    ) -> None:
        """`model` and `instructions` give those that are in force, since the settings can change both."""
        self._model = model
        self._instructions = instructions
        self._guards = acting.guards
        self._requires_a_call = any(guard.requires_a_call for guard in self._guards)
        self._acting = acting
        self._context = context
        self._audit = audit
        self._planner = planner
        self._guide = Guide(planner, acting)
        self._reading = asyncio.Lock()

    @property
    def model(self) -> Model:
        return self._model()

    @property
    def instructions(self) -> Instructions:
        return self._instructions()

    @property
    def first_shown(self) -> int:
        """The oldest turn that the prompt still has."""
        return self._context.first_turn

    async def converse(self, turn: Turn, coach: Callable[[], str] | None = None) -> None:
        """Has the model answer the turn.

        A `coach` may give the model a note before each step. With one, there is no limit to the steps.
        """
        # Wait for any warming to end: the turn needs that prefix, and a later piece would push the turn out.
        async with self._reading:
            pass
        try:
            foreign = None if turn.errand else await self._foreign_intent(turn.text)
            if await self.model.is_guided():
                asking = Asking(
                    model=self.model,
                    prompt=partial(self._guided_prompt, turn),
                    draft=partial(self._draft, turn),
                    heard=partial(self._log_model_text, turn),
                    coach=coach,
                )
                await self._guide.converse(turn, asking, foreign)
            elif turn.errand or not self._requires_a_call:
                await self._converse_natively(turn, Intent(), coach)
            else:
                wish = foreign or await intent.by_router(self._planner.router, turn.text)
                await self._converse_natively(turn, wish, coach)
        except ContextFullError:
            # Left in, a request that fits nowhere would push all earlier turns out of the next prompt.
            if not turn.receipts:
                self._acting.history.forget(turn.number)
            raise
        except ModelError:
            if not (turn.errand or turn.conclusion):  # What was changed is told even though the model has gone.
                self._acting.tell(turn, accounts.changes(turn.receipts))
            raise

    async def act(self, turn: Turn, message: Message) -> list[Receipt]:
        return await self._acting.call(turn, message)

    async def warm(self, progress: Callable[[float], None] | None = None) -> None:
        """Has the model read the prompt ahead of the next request.

        With `progress`, the prompt is read in pieces, and `progress` is given the share that has been read.
        """
        await self._planner.router.chances("")
        messages, tools = await self.between_turns()
        if progress is None:
            await self.model.warm(messages, tools)
            return
        async with self._reading:
            for share, some_messages, some_tools in warming.pieces(messages, tools):
                progress(share)
                await self.model.warm(some_messages, some_tools)

    async def write(self, order: str) -> str:
        """Has the model write one text outside the conversation. It is empty if the answer is garbled."""
        schema = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
        answer = await self.aside(f'{order}\nReply with {{"text": "…"}}.', schema)
        try:
            return str(json_in(answer)["text"]).encode(errors="replace").decode()
        except (ValueError, KeyError, TypeError, RecursionError):
            return ""

    async def aside(self, question: str, schema: dict[str, Any]) -> str:
        """One question outside the conversation. It opens as a turn's prompt does, so that much stays cached."""
        (head, *_), tools = await self.between_turns()
        return await self.model.answer(question, schema=schema, head=head, tools=tools)

    async def between_turns(self) -> tuple[list[Message], Sequence[ToolSpec]]:
        size = await self.model.context_size()
        if await self.model.is_guided():
            return rendered(self._context.prompt(self.instructions.guided, size, None, with_tools=False)[0], ""), ()
        return self._context.prompt(self.instructions.native, size, None)

    async def _foreign_intent(self, request: str) -> Intent | None:
        """Asks the model what a request in another language is after. None for English, which code can read."""
        english = self.instructions.language == ENGLISH and await self._planner.router.is_english(request)
        if english or not self._requires_a_call:
            return None
        return await intent.by_model(self.aside, request, self._planner.areas)

    async def _guided_prompt(self, turn: Turn, share: float) -> Sequence[Message]:
        size = await self.model.context_size()
        return self._context.prompt(self.instructions.guided, size, turn.number, share, with_tools=False)[0]

    async def _converse_natively(self, turn: Turn, wish: Intent, coach: Callable[[], str] | None) -> None:
        nudges = 0
        for _ in itertools.count() if coach else range(MAX_STEPS):
            if coach and (word := coach()):
                self._acting.remark(turn, "", word)
            draft = await self._step(turn, wish)
            calls = draft.calls[:MAX_CALLS_A_STEP]
            if any(self._acting.must_stop_before(call, turn) for call in calls):
                break
            if not (calls or wish.sure or turn.receipts):
                wish = await intent.by_model(self.aside, turn.text, self._planner.areas) or Intent()
            said = "" if draft.held else draft.text
            if calls:
                message = Message("assistant", said, thinking=draft.thinking, calls=(*calls,))
                receipts = await self.act(turn, message)
                if receipts[-1].last:
                    await self._tell(turn, receipts[-1].account)
                    return
            elif nudges < MAX_NUDGES and (nudge := self._nudge(turn, wish, draft)):
                nudges += 1
                self._acting.remark(turn, said, nudge)
            else:
                await self._answer(turn, wish, draft)
                return
        self._acting.remark(turn, "", _WRAP_UP)
        await self._answer(turn, wish, await self._step(turn, wish, may_call=False))

    def _undone(self, turn: Turn) -> Receipt | None:
        return next(filter(None, (guard.left_undone(turn.receipts) for guard in self._guards)), None)

    def _changes(self, turn: Turn) -> str:
        return "".join(guard.changes(turn.receipts) for guard in self._guards)

    def _is_unfounded(self, turn: Turn, wish: Intent) -> bool:
        """Whether the turn still lacks a call: for the change that was asked, or for a look at the user's data."""
        if wish.acts:
            return all(each.effect is Effect.READS for each in turn.receipts)
        return wish.looks and not (turn.receipts or turn.read or turn.remembered)

    def _nudge(self, turn: Turn, wish: Intent, draft: Draft) -> str:
        if draft.garbled:
            return _AGAIN
        if draft.promised:
            return _ACT
        if self._undone(turn):
            return ""
        if self._is_unfounded(turn, wish) and not accounts.question_in(draft.text):
            return _ACT if wish.acts else _LOOK
        return _ACT if draft.false_claim and not accounts.asks_what_was_done(turn.text) else ""

    async def _answer(self, turn: Turn, wish: Intent, draft: Draft) -> None:
        """Code tells what was changed and what failed. The model's words follow where they answer something."""
        changes = self._changes(turn)
        undone = self._undone(turn)
        turn.bluffed = draft.false_claim or draft.promised
        words = "" if draft.garbled else draft.text
        if not draft.held and words.strip():
            self._acting.said(turn, words)
        await self._tell(turn, changes)
        if undone:
            await self._tell(turn, accounts.one_of_several(undone, turn.receipts))
            if accounts.has_output(undone) and not turn.bluffed:
                self._acting.tell(turn, words, by_code=False)
        elif self._is_unfounded(turn, wish):
            if question := accounts.question_in(words):
                self._acting.tell(turn, question, by_code=False)
            else:
                await self._tell(turn, accounts.NOT_DONE if wish.acts else accounts.NOT_LOOKED_UP)
            return
        elif draft.held and not (changes and wish.acts and not parts.wants_words(turn.text)):
            self._acting.tell(turn, words, by_code=False)
        if turn.bluffed and not undone:
            await self._tell(turn, accounts.instead_of_a_claim(turn.text, turn.receipts, turn.read))
        if draft.cut_short:
            await self._tell(turn, accounts.CUT_SHORT)
        if not turn.conclusion and turn.receipts:
            await self._tell(turn, accounts.plain_account(turn.receipts[-1]))
        elif not turn.conclusion:
            fault = "The model's reply was garbled." if draft.garbled else "The model gave an empty answer."
            raise ModelError(f"{fault} Ask again, or choose another model.")

    async def _tell(self, turn: Turn, text: str) -> None:
        """Code writes English, so for another language the model translates what it wrote."""
        if text and self.instructions.language != ENGLISH:
            question = _TRANSLATE.format(
                language=self.instructions.language, text=json.dumps(text, ensure_ascii=False)
            )
            with suppress(ModelError, ValueError, KeyError, TypeError):
                text = str(json.loads(await self.aside(question, _TEXT))["text"]) or text
        self._acting.tell(turn, text)

    async def _step(self, turn: Turn, wish: Intent, *, may_call: bool = True) -> Draft:
        # The estimate of a prompt's size can be too low; the server then says so, before any output.
        for share in (1.0, 0.5, 0.25):
            try:
                size = await self.model.context_size()
                prompt, tools = self._context.prompt(self.instructions.native, size, turn.number, share)
                turn.read = self._context.receipts
                turn.remembered = _memory_bears_on(turn.text, prompt, self.instructions.native)
                held = bool(self._undone(turn) or self._changes(turn) or self._is_unfounded(turn, wish))
                return await self._read_reply(turn, prompt, tools, self._draft(turn, held), may_call)
            except ContextFullError:
                continue
        raise ContextFullError

    def _draft(self, turn: Turn, held: bool) -> Draft:
        """Starts a draft with the guards' filters. A `held` one is read whole before any of it is given out."""
        turn.read = self._context.receipts
        turn.background = self._context.sources
        tools = self._context.toolbox.names
        filters = [each for guard in self._guards for each in guard.filters(turn, tools)]
        return Draft(filters, None if held else turn.say)

    async def _log_model_text(self, turn: Turn, raw: str) -> None:
        if raw.strip():
            await self._audit.said(turn.number, "model", raw)

    async def _read_reply(
        self, turn: Turn, prompt: Sequence[Message], tools: Sequence[ToolSpec], draft: Draft, may_call: bool
    ) -> Draft:
        try:
            async with aclosing(self.model.chat(prompt, tools, may_call=may_call)) as stream:
                async for piece in stream:
                    draft.add(piece)
                    if draft.garbled:
                        break
        except BaseException:
            if draft.text.strip() and not draft.held:
                self._acting.said(turn, draft.text)
            raise
        finally:
            await self._log_model_text(turn, draft.raw)
        draft.finish()
        return draft


def _memory_bears_on(request: str, prompt: Sequence[Message], instructions: str) -> bool:
    """Whether what memory has put into the prompt shares a word with the request, and so may answer it."""
    remembered = [prompt[0].text.removeprefix(instructions), *(each.background for each in prompt)]
    return bool(content(request[:2000]) & content(" ".join(remembered)))
