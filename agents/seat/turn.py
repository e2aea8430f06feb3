"""One request on its way through the seat."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from agents.contracts.calls import Call, Receipt
from agents.contracts.channel import Channel
from agents.contracts.events import Answer, CallEnded, CallStarted, Emit, ReplyText, Route


@dataclass(frozen=True)
class Errand:
    """The details of a request that the user isn't making just now, such as a scheduled one."""

    note: str
    """A note for the model on where the request comes from."""
    remark: str = ""
    """Words that open the reply."""
    is_silent: Callable[[Answer], bool] | None = None
    """If this is given, the turn is shown only once it has ended, and not at all if this returns true."""
    resumes: Call | None = None
    """A call that waited for the user, who is here now."""
    sources: tuple[str, ...] = ()
    after: int = 0
    """The turn that made that call."""
    report: Call | None = None
    """The call that fetches a finished job, for the model to go on from."""


class Turn:
    """One request and its reply so far.

    Wait for its answer, or cancel it, which stops the model, the tool and any open approval.
    """

    def __init__(
        self,
        number: int,
        text: str,
        channel: Channel,
        emit: Emit,
        errand: Errand | None = None,
    ) -> None:
        self.number = number
        self.text = text
        self.channel = channel
        self.route = Route.MODEL
        self.reply = ""
        self.receipts: list[Receipt] = []
        self.read: list[Receipt] = []
        """The results that are in the model's prompt, earlier turns' too."""
        self.background: list[str] = []
        """The sources of any other text in the prompt that a stranger wrote."""
        self.remembered = False
        """Memory has something on the request, which an answer may rest on."""
        self.error = ""
        self.errand = errand
        self.gave_way = False
        """Whether the turn was stopped to make way for a newer request, and not for its own sake."""
        self.bluffed = False
        """The model's last word claimed or promised what no result shows."""
        self.conclusion = ""
        """The reply without what was said between calls."""
        self.overheard = False
        """Whether the request was spoken without the wake word, and so may not have been meant for Warden."""
        self.by_button = False
        self.doubt = ""
        """Why a change that would run unasked must be confirmed."""
        self.asker = ""
        """The specialist whose turn it is."""
        self.task: asyncio.Task[None] | None = None
        self.emit = emit
        self._stopped = False
        self._new_paragraph = False
        self._answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()

    @property
    def origin(self) -> str:
        return self.channel.origin

    @property
    def own_words(self) -> bool:
        return self.route is Route.REFLEX and self.errand is None

    @property
    def unattended(self) -> bool:
        return not self.channel.is_attended

    @property
    def sources(self) -> tuple[str, ...]:
        read = (each.source for each in (*self.read, *self.receipts) if each.source)
        return tuple(dict.fromkeys([*(self.errand.sources if self.errand else ()), *self.background, *read]))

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
        self.emit(ReplyText(self.number, text))

    def new_paragraph(self) -> None:
        self._new_paragraph = True

    def calling(self, summary: str) -> None:
        self.emit(CallStarted(self.number, summary))

    def called(self, receipt: Receipt, *, announced: bool) -> None:
        self.receipts.append(receipt)
        self.new_paragraph()
        self.emit(CallEnded(self.number, receipt, announced))

    def conclude(self) -> Answer:
        answer = Answer(self.reply.strip(), self.route, tuple(self.receipts), self.error, self._stopped)
        self._answer.set_result(answer)
        return answer
