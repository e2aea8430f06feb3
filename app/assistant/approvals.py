"""Open questions. Only Warden's own dialog can answer one: D-Bus has no method for it."""

import asyncio
from collections.abc import Callable

from agents.contracts.approval import Decision, Question
from app.assistant.events import Asked, Settled


class Approvals:
    def __init__(self, emit: Callable[[Asked | Settled], None]) -> None:
        self._emit = emit
        self._open: dict[Question, asyncio.Future[Decision]] = {}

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
        if (answer := self._open.get(question)) and not answer.done():
            answer.set_result(decision)
