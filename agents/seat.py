"""The seat: takes requests one at a time, by reflex where it can and by the model otherwise."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from agents.calls import Call
from agents.errors import AgentError
from agents.events import Origin, Route, SeatEvent, StopAsked, TurnEnded, TurnStarted
from agents.gate.audit import Audit
from agents.gate.gate import LOCKED, Gate
from agents.loop import Loop
from agents.memory.memory import Memory
from agents.models.messages import Message
from agents.reflex.match import STOP, Match
from agents.reflex.reflexes import Reflexes
from agents.schedule.wording import WEEKDAYS
from agents.tools.tool import finished
from agents.turn import Turn

MAX_REQUEST = 100_000
MAX_WAITING = 50
ANSWER_WITHIN = 60
"""Seconds for which a question such as "For how long?" stays open."""

log = logging.getLogger(__name__)


class Seat:
    def __init__(
        self,
        loop: Loop,
        gate: Gate,
        reflexes: Reflexes,
        memory: Memory,
        audit: Audit,
        now: Callable[[], datetime],
        emit: Callable[[SeatEvent], None],
    ) -> None:
        self.loop = loop
        self.reflexes = reflexes
        self.rings_until = 0.0
        """The timestamp until which "stop the alarm" means the one that rings."""
        self._gate = gate
        self._memory = memory
        self._history = memory.history
        self._audit = audit
        self._now = now
        self._emit = emit
        self._chair = asyncio.Lock()
        self._open: list[Turn] = []
        self._question: tuple[Match, datetime] | None = None

    @property
    def locked(self) -> bool:
        return self._gate.locked

    @property
    def busy(self) -> bool:
        return bool(self._open)

    def set_locked(self, locked: bool) -> None:
        """Locking the screen ends what is under way, an open approval included."""
        if locked and not self._gate.locked:
            self.stop()
        self._gate.locked = locked

    def is_stop(self, text: str) -> bool:
        return self.reflexes.is_stop(text, ringing=self._now().timestamp() < self.rings_until)

    def understand(self, text: str) -> Match | None:
        """What the reflexes make of `text` at this point of the conversation. Changes nothing."""
        now, question = self._now(), self._question
        waiting = question[0] if question and (now - question[1]).total_seconds() < ANSWER_WITHIN else None
        return Match(STOP) if self.is_stop(text) else self.reflexes.match(text, now, waiting)

    def submit(self, text: str, origin: Origin, meaning: Match | None = None) -> Turn:
        """Queue a request. "Stop" doesn't wait its turn: it ends all those before it.

        `meaning` is for a button or a command, which says exactly what it wants.
        """
        turn = Turn(self._history.next_number(), text.strip().encode(errors="replace").decode(), origin, self._emit)
        if self.is_stop(turn.text):
            self.stop()
            self._emit(StopAsked())
        turn.task = asyncio.create_task(self._take(turn, meaning, crowded=len(self._open) >= MAX_WAITING))
        turn.task.add_done_callback(lambda _: self._end(turn))
        self._open.append(turn)
        return turn

    def stop(self, *, keep_question: bool = False) -> None:
        if not keep_question:
            self._question = None
        for turn in self._open:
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
            async with self._chair:
                try:
                    await self._memory.clear_if_idle()
                    try:
                        await self._answer(turn, meaning)
                        await self._audit.said(turn.number, "warden", turn.reply)
                        await self._history.saved()
                    finally:
                        await finished(self._memory.turn_ended(turn.number))
                except AgentError as error:
                    turn.error = str(error)
                except Exception:
                    log.exception("A turn failed")
                    turn.error = "Something went wrong inside Warden. The log has the details."

    async def _answer(self, turn: Turn, meaning: Match | None) -> None:
        self._emit(TurnStarted(turn.number, turn.text, turn.origin))
        await self._audit.said(turn.number, "user", turn.text)
        now = self._now()
        match, self._question = meaning or self.understand(turn.text), None
        note = f"{WEEKDAYS[now.weekday()].title()} {now:%Y-%m-%d %H:%M}"
        if match is None and self._gate.locked:  # The model knows the conversation, which is private.
            turn.route = Route.REFLEX
            turn.say(LOCKED)
            return
        request = Message("user", self.reflexes.meaning(turn.text), note=note, by_reflex=match is not None)
        if match is None:
            background = await self._memory.recall(request.text, self.loop.first_shown)
            self._history.add(turn.number, [replace(request, background=background)])
            await self.loop.converse(turn)
            return
        self._history.add(turn.number, [request])
        turn.route = Route.REFLEX
        if match.tool == STOP:
            reply = "Stopped."
        elif match.missing:
            reply, self._question = match.question, (match, now)
        else:
            (receipt,) = await self.loop.act(turn, Message("assistant", "", calls=(Call(match.tool, match.args),)))
            reply = receipt.result
        turn.say(reply)
        self._history.add(turn.number, [Message("assistant", reply)])

    def _end(self, turn: Turn) -> None:
        self._open.remove(turn)
        self._emit(TurnEnded(turn.number, turn.conclude()))
