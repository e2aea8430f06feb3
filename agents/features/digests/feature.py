"""Joins the digests feature to the rest of Warden."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from agents.contracts.channel import Channel, Unprompted
from agents.contracts.events import Answer, Due, Origin
from agents.contracts.feature import Feature
from agents.contracts.match import Match
from agents.contracts.tool import Tool
from agents.features.calendar.agenda import Agenda
from agents.features.digests.digests import NOTHING_NEW, Digests
from agents.features.digests.titles import is_spoken, span_of
from agents.features.digests.tool import DigestTool
from agents.features.mail.mailbox import Mailbox
from agents.seat.seat import Seat
from agents.seat.turn import Errand
from agents.services.schedule.entries import Entries, lateness_text
from agents.services.schedule.firings import Firing, Firings, Status
from agents.services.schedule.outcomes import FROM_SCHEDULER, status_of


class DigestsFeature(Feature):
    """Makes briefings, and gives the scheduled ones."""

    def __init__(
        self,
        *,
        agenda: Agenda,
        mailbox: Mailbox,
        entries: Entries,
        firings: Firings,
        weather: Callable[[], Awaitable[str]],
        seat: Seat,
        channel: Channel,
    ) -> None:
        self._mailbox = mailbox
        self._entries = entries
        self._firings = firings
        self._seat = seat
        self._channel = Unprompted(Origin.SCHEDULER, channel, is_attended=False)
        self.digests = Digests(agenda, mailbox, entries, firings, weather)

    def tools(self) -> Sequence[Tool[Any]]:
        return [DigestTool(self.digests, self._mailbox, self._entries)]

    async def give_scheduled(self, firing: Firing) -> Due | None:
        """Runs a scheduled digest, and returns what the user should hear. An empty hourly one stays silent."""
        late = lateness_text(self._entries.now().timestamp() - firing.due)
        errand = Errand(FROM_SCHEDULER, remark=f"This is late. {late}" if late else "", is_silent=_is_empty)
        call = Match(DigestTool.name, {"action": "get", "span": span_of(firing.text)})
        await self._firings.settle(firing.id, Status.RUNNING)
        turn = self._seat.submit(firing.text, self._channel, call, errand=errand)
        answer = await turn.answer()
        status = Status.SILENT if _is_empty(answer) else status_of(answer, gave_way=turn.gave_way)
        await self._firings.settle(firing.id, status, turn.number)
        if answer.stopped or _is_empty(answer):
            return None
        return Due(
            answer.error or answer.reply,
            discreet="Your digest is ready.",
            gentle=True,
            aloud=is_spoken(firing.text),
        )


def _is_empty(answer: Answer) -> bool:
    return answer.reply.endswith(NOTHING_NEW)
