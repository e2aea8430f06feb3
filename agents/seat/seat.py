"""The seat: takes requests one at a time, by reflex where it can and by the model otherwise."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from datetime import datetime

from agents.contracts.calls import Call, Option, Outcome
from agents.contracts.channel import Channel
from agents.contracts.errors import AgentError, ModelError, StoreError, ToolError
from agents.contracts.events import (
    Answer,
    Emit,
    Event,
    Origin,
    Route,
    StopAsked,
    TurnEnded,
    TurnQueued,
    TurnStarted,
)
from agents.contracts.match import STOP, Match
from agents.contracts.messages import Message
from agents.contracts.tool import finished
from agents.gate.audit import Audit
from agents.gate.gate import Gate, locked_text
from agents.language.translation import speaking, tr
from agents.language.wording import WEEKDAYS
from agents.models.priority import ModelPriority
from agents.reflex import pointing
from agents.reflex.reflexes import Reflexes
from agents.seat.conversation import Conversation
from agents.seat.features import Features
from agents.seat.guards.accounts import in_plain_words, plain_account
from agents.seat.history import History
from agents.seat.loop import Loop
from agents.seat.turn import Errand, Turn

MAX_REQUEST = 100_000
MAX_WAITING = 50
_LAPSED = "That question has lapsed. Ask again."

log = logging.getLogger(__name__)


class Seat:
    """Holds the one conversation. Every request comes here, whichever channel it came through."""

    def __init__(
        self,
        *,
        loop: Loop,
        gate: Gate,
        reflexes: Reflexes,
        features: Features,
        history: History,
        audit: Audit,
        priority: ModelPriority,
        now: Callable[[], datetime],
        emit: Emit,
    ) -> None:
        self.loop = loop
        self.reflexes = reflexes
        self.conversation = Conversation(reflexes, lambda: gate.tools, now)
        self.priority = priority
        self._gate = gate
        self._features = features
        self._history = history
        self._audit = audit
        self._now = now
        self._emit = emit
        self._one_at_a_time = asyncio.Lock()
        self._overtaking = asyncio.Lock()
        """The lock for the reflexes that are answered while the model is still busy with an earlier request."""
        self._conversing = False
        self._open: list[Turn] = []

    @property
    def locked(self) -> bool:
        return self._gate.locked

    @property
    def busy(self) -> bool:
        return bool(self._open)

    def set_locked(self, locked: bool) -> None:
        """Locking the screen ends what is under way, an open approval included."""
        if locked and not self._gate.locked:
            self.conversation.clear()
            for turn in self._open:
                if not turn.unattended:
                    turn.cancel()
        self._gate.locked = locked

    def is_stop(self, text: str) -> bool:
        return self.conversation.is_stop(text)

    def understand(self, text: str) -> Match | None:
        return self.conversation.understand(text)

    def overtakes(self, text: str) -> bool:
        """Whether a reflex would answer `text` at once, while the model works on an earlier request."""
        if not self._conversing or len(text) > MAX_REQUEST:
            return False
        return self._is_quick(self.understand(text))

    def _is_quick(self, match: Match | None) -> bool:
        tools = self._gate.tools
        parts = (match, *match.more) if match else ()
        return bool(parts) and all(
            each.tool in tools and tools[each.tool].overtakes and not each.if_known for each in parts
        )

    def submit(
        self,
        text: str,
        channel: Channel,
        meaning: Match | None = None,
        *,
        errand: Errand | None = None,
        overheard: bool = False,
    ) -> Turn:
        """Queue a request. "Stop" doesn't wait its turn: it ends all those before it.

        `meaning` is for a button or a command, which says exactly what it wants. Speech is `overheard` if it came
        without the wake word.
        """
        held: list[Event] = []
        emit = held.append if errand and errand.is_silent else self._emit
        text = text.strip().encode(errors="replace").decode()
        turn = Turn(self._history.next_number(), text, channel, emit, errand)
        turn.overheard = overheard
        if self.is_stop(turn.text) and not errand:
            self.stop()
            self._emit(StopAsked())
        overtakes = self._conversing and self._is_quick(meaning) if meaning else self.overtakes(turn.text)
        if overtakes and not errand:
            turn.task = asyncio.create_task(self._take_overtaking(turn, meaning))
        else:
            if self._open and not errand and not self.is_stop(turn.text):
                self._emit(TurnQueued(turn.number, turn.text, turn.origin))
            turn.task = asyncio.create_task(self._take(turn, meaning, crowded=len(self._open) >= MAX_WAITING))
        turn.task.add_done_callback(lambda _: self._end(turn, held))
        self._open.append(turn)
        return turn

    async def order(self, text: str, call: Match, channel: Channel) -> None:
        """Makes the call of a button. It passes the gate and lands in the conversation, as `text` would.

        Raises ToolError unless it was done.
        """
        turn = self.submit(text, channel, call)
        turn.by_button = True
        answer = await turn.answer()
        if answer.error or not any(each.outcome is Outcome.OK for each in answer.calls):
            raise ToolError(answer.error or answer.reply or "It was stopped.")

    def choose(self, option: Option, channel: Channel) -> Turn:
        """Answers the open question with one of its choices.

        A stranger's words never become the user's request, so such a choice goes by its number.
        """
        previous = self.conversation.previous
        if not (previous and previous.receipt and option in previous.receipt.options):
            return self.submit("That one", channel, Match(STOP, reply=_LAPSED))
        number = f"Number {previous.receipt.options.index(option) + 1}"
        text = number if previous.source or previous.receipt.source else option.label
        return self.submit(text, channel, pointing.chosen(option, previous))

    def stop(self, *, keep_question: bool = False) -> None:
        """Cancels all open turns. `keep_question` is for a stop that only makes way for the next request."""
        if not keep_question:
            self.conversation.question = None
        for turn in self._open:
            turn.gave_way = turn.gave_way or keep_question
            turn.cancel()

    async def close(self) -> None:
        self.stop()
        await asyncio.gather(*(turn.answer() for turn in self._open))

    async def _take(self, turn: Turn, meaning: Match | None, *, crowded: bool) -> None:
        if crowded:
            turn.error = f"{MAX_WAITING} requests are waiting already. Ask again when they are done."
        elif not turn.text or len(turn.text) > MAX_REQUEST:
            turn.error = f"A request needs between 1 and {MAX_REQUEST:,} characters."
        else:
            async with self._one_at_a_time, self._reporting_errors(turn):
                await self._features.before_turn()
                try:
                    await self._answer_and_keep(turn, meaning)
                finally:
                    if self._is_silent(turn):
                        self._history.forget(turn.number)
                    await finished(self._features.after_turn(turn.number))

    async def _take_overtaking(self, turn: Turn, meaning: Match | None) -> None:
        """Answers by reflex while the model is still busy with an earlier turn.

        Memory files turns in their order, so it takes this one up after the next ordinary turn.
        """
        async with self._overtaking, self._reporting_errors(turn):
            await self._answer_and_keep(turn, meaning or self.understand(turn.text) or Match(STOP, reply=_LAPSED))

    @contextlib.asynccontextmanager
    async def _reporting_errors(self, turn: Turn) -> AsyncIterator[None]:
        try:
            yield
        except AgentError as error:
            turn.error = str(error)
            with contextlib.suppress(StoreError):  # Or the next turn would be blamed for this one's writes.
                await self._history.saved()
        except Exception:
            log.exception("A turn failed")
            turn.error = "Something went wrong inside Warden. The log has the details."

    async def _answer_and_keep(self, turn: Turn, meaning: Match | None) -> None:
        try:
            await self._answer(turn, meaning)
        finally:
            self._history.seal(turn.number)
        await self._audit.said(turn.number, "warden", turn.reply)
        await self._history.saved()

    async def _answer(self, turn: Turn, meaning: Match | None) -> None:
        turn.emit(TurnStarted(turn.number, turn.text, turn.origin, turn.by_button))
        await self._audit.said(turn.number, turn.origin if turn.errand else "user", turn.text)
        now = self._now()
        was_locked = self._gate.locked
        note = f"{WEEKDAYS[now.weekday()].title()} {now:%Y-%m-%d %H:%M}"
        if errand := turn.errand:
            note = f"{note}. {errand.note}. {errand.remark}".rstrip()
            may_be_reflex = not (errand.is_silent or errand.resumes or errand.report)
            parts = await self.conversation.settled(self.reflexes.match(turn.text, now) if may_be_reflex else None)
            if any(each.missing for each in parts):
                parts = []
            parts = [meaning] if meaning else parts
            turn.say(errand.remark)
            turn.new_paragraph()
        else:
            parts = await self.conversation.settled(meaning or self.understand(turn.text))
            waiting = self.conversation.question
            if parts and parts[0].reply and not (waiting and waiting.dictation):
                self._pass_the_time(turn, parts[0].reply, note)
                return
            self.conversation.clear()
        # While the screen is locked only reflexes answer, because the model knows the private conversation.
        if not parts and self._gate.locked and not turn.unattended:
            turn.route = Route.REFLEX
            with speaking(self._gate.language()):
                turn.say(locked_text())
            return
        text = self.reflexes.meaning(turn.text)
        request = Message("user", text, note=note, by_reflex=bool(parts), scheduled=errand is not None)
        request = replace(request, from_crew=turn.origin == Origin.CREW)
        if errand and errand.report:
            self._history.add(turn.number, [request])
            await self._go_on_from(turn, errand.report)
            return
        if errand and errand.resumes:
            self._history.add(turn.number, [request])
            await self._resume(turn, errand.resumes, errand.after)
            return
        if parts:
            self._history.add(turn.number, [request])
            question = await self._act_by_reflex(turn, parts)
        else:
            request = await self._features.with_background(request, self.loop.first_shown)
            self._history.add(turn.number, [request])
            await self._converse(turn)
            question = None
        if not errand and was_locked == self._gate.locked:
            self.conversation.note(turn, question)

    def _pass_the_time(self, turn: Turn, reply: str, note: str) -> None:
        """Answers words such as "thanks" or "say that again", after which "it" still means what it did."""
        previous = self.conversation.previous
        turn.route = Route.REFLEX
        turn.say(reply)
        request = Message("user", turn.text, note=note, by_reflex=True)
        source = previous.source if previous and previous.reply == reply else ""
        self._history.add(turn.number, [request, Message("assistant", reply, source=source, by_code=True)])

    async def _act_by_reflex(self, turn: Turn, parts: list[Match]) -> Match | None:
        """Makes the calls of a request's parts. Returns the match that waits for an answer, which is asked last."""
        turn.route = Route.REFLEX
        question = None
        for match in sorted(parts, key=lambda each: bool(each.missing)):
            if match.tool == STOP or match.reply:
                with speaking(self._gate.language()):
                    reply = match.reply or tr("Stopped.")
            elif match.missing:
                reply = match.question
                question = match
            else:
                call = Call(match.tool, match.args)
                (receipt,) = await self.loop.act(turn, Message("assistant", "", calls=(call,)))
                reply = in_plain_words(receipt)
                if match.then and receipt.outcome is Outcome.OK:
                    reply = match.then.question
                    question = match.then
            turn.new_paragraph()
            turn.say(reply)
            self._history.add(turn.number, [Message("assistant", reply, by_code=True)])
        return question

    async def _resume(self, turn: Turn, call: Call, after: int) -> None:
        """Makes a call that had waited for the user.

        The model then goes on only if it still sees its earlier steps, or it would take them again.
        """
        earlier = self._history.turns().get(after)
        receipt = (await self.loop.act(turn, Message("assistant", "", calls=(call,))))[-1]
        if (
            earlier
            and not earlier[0].by_reflex
            and after >= self.loop.first_shown
            and receipt.outcome is Outcome.OK
        ):
            await self._converse(turn)
        else:
            turn.say(plain_account(receipt))
            self._history.add(turn.number, [Message("assistant", turn.reply, by_code=True)])

    async def _go_on_from(self, turn: Turn, call: Call) -> None:
        """Fetches a finished job's report for the model. The user hears of the job even if the model fails."""
        (receipt,) = await self.loop.act(turn, Message("assistant", "", calls=(call,)))
        try:
            await self._converse(turn)
        except ModelError:
            turn.new_paragraph()
            turn.say(plain_account(receipt))
            self._history.add(turn.number, [Message("assistant", plain_account(receipt), by_code=True)])

    async def _converse(self, turn: Turn) -> None:
        self._conversing = True
        try:
            with self.priority.held_by("seat"):
                await self.loop.converse(turn)
        finally:
            self._conversing = False

    def _is_silent(self, turn: Turn) -> bool:
        so_far = Answer(turn.reply.strip(), turn.route, tuple(turn.receipts))
        return bool(turn.errand and turn.errand.is_silent and turn.errand.is_silent(so_far))

    def _end(self, turn: Turn, held: list[Event]) -> None:
        self._open.remove(turn)
        answer = turn.conclude()
        if not self._is_silent(turn):
            for event in (*held, TurnEnded(turn.number, answer)):
                self._emit(event)
