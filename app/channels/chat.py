"""The chat window and the approval dialog, as the seat sees them."""

import asyncio
from dataclasses import dataclass

from agents.contracts.approval import Decision, Question
from agents.contracts.channel import Channel
from agents.contracts.events import Emit, Event, Origin


@dataclass(frozen=True)
class Asked(Event):
    """The dialog should show this question."""

    question: Question


@dataclass(frozen=True)
class Settled(Event):
    """The question is no longer open, however that came about."""

    question: Question


class ChatChannel(Channel):
    """Passes events to the windows, and puts questions in the approval dialog.

    Only Warden's own dialog, or the user's voice, can answer its questions. D-Bus has no method for that.
    """

    origin = Origin.CHAT
    is_at_screen = True

    def __init__(self, to_windows: Emit, emit: Emit) -> None:
        self._to_windows = to_windows
        self._emit = emit
        self._open: dict[Question, asyncio.Future[Decision]] = {}

    def deliver(self, event: Event) -> None:
        self._to_windows(event)

    async def ask(self, question: Question) -> Decision:
        answer: asyncio.Future[Decision] = asyncio.get_running_loop().create_future()
        self._open[question] = answer
        self._emit(Asked(question))
        try:
            return await answer
        finally:
            del self._open[question]
            self._emit(Settled(question))

    def answer(self, question: Question, decision: Decision) -> None:
        """An answer to a question that has lapsed does nothing."""
        answer = self._open.get(question)
        if answer and not answer.done():
            answer.set_result(decision)
