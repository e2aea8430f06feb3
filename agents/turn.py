"""One request on its way through the seat."""

import asyncio
from collections.abc import Callable

from agents.calls import Receipt
from agents.events import Answer, CallEnded, CallStarted, Origin, ReplyText, Route, SeatEvent


class Turn:
    """A handle: wait for its answer, or cancel it, which stops the model, the tool and any open approval."""

    def __init__(self, number: int, text: str, origin: Origin, emit: Callable[[SeatEvent], None]) -> None:
        self.number = number
        self.text = text
        self.origin = origin
        self.route = Route.MODEL
        self.reply = ""
        self.receipts: list[Receipt] = []
        self.read: list[Receipt] = []
        """The results that are in the model's prompt, earlier turns' too."""
        self.error = ""
        self.task: asyncio.Task[None] | None = None
        self._emit = emit
        self._stopped = False
        self._new_paragraph = False
        self._answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()

    @property
    def own_words(self) -> bool:
        return self.route is Route.REFLEX

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.source for each in (*self.read, *self.receipts) if each.source))

    def cancel(self) -> None:
        if self.task and not self._stopped:
            self._stopped = self.task.cancel()

    async def answer(self) -> Answer:
        return await asyncio.shield(self._answer)

    def say(self, text: str) -> None:
        if self._new_paragraph or not self.reply:
            text = text.lstrip()
        if not text:
            return
        if self._new_paragraph and self.reply:
            text = f"\n\n{text}"
        self._new_paragraph = False
        self.reply += text
        self._emit(ReplyText(self.number, text))

    def new_paragraph(self) -> None:
        self._new_paragraph = True

    def calling(self, summary: str) -> None:
        self._emit(CallStarted(self.number, summary))

    def called(self, receipt: Receipt, *, announced: bool) -> None:
        self.receipts.append(receipt)
        self.new_paragraph()
        self._emit(CallEnded(self.number, receipt, announced))

    def conclude(self) -> Answer:
        answer = Answer(self.reply.strip(), self.route, tuple(self.receipts), self.error, self._stopped)
        self._answer.set_result(answer)
        return answer
