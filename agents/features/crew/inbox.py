"""Takes finished jobs to the seat, which starts the next step or tells the user."""

from collections.abc import AsyncIterator

from agents.contracts.calls import Call, Outcome, Tier
from agents.contracts.channel import Channel, Unprompted
from agents.contracts.events import Answer, Origin
from agents.contracts.match import Match
from agents.features.crew.crew import Crew
from agents.features.crew.jobs import Job, Status
from agents.platform.waiting import Wakeup
from agents.seat.seat import Seat
from agents.seat.turn import Errand

_GO_ON = (
    "From the crew. The user asked: “{}”. If that needs a further step, start its job now; it gets this result. "
    "Otherwise tell the user the outcome, and any dissent"
)


def _only_chained(answer: Answer) -> bool:
    changes = [each for each in answer.calls if each.tier is not Tier.READ]
    return bool(changes) and all((each.call.tool, each.outcome) == ("job", Outcome.OK) for each in changes)


class Inbox:
    """The jobs that have ended, and of which the user hasn't heard yet."""

    def __init__(self, crew: Crew, seat: Seat, channel: Channel, changed: Wakeup) -> None:
        """`changed` is set whenever a job begins or ends."""
        self._channel = Unprompted(Origin.CREW, channel)
        self._changed = changed
        self._crew = crew
        self._seat = seat

    async def waiting(self) -> list[Job]:
        """The ended jobs that the user hasn't heard of, with the urgent ones first."""
        ended = [
            each for each in await self._crew.stored("NOT told") if not each.live and each.id not in self._crew.runs
        ]
        return sorted(ended, key=lambda each: not each.urgent)

    async def see_through(self) -> AsyncIterator[Answer]:
        """Delivers jobs as they end, until none is left. This is for a process that runs without the app."""
        while True:
            busy = bool(self._crew.runs)
            if waiting := await self.waiting():
                if answer := await self.drain(waiting[0]):
                    yield answer
            elif busy:
                await self._changed.sleep()
            else:
                return

    async def drain(self, job: Job) -> Answer | None:
        """Hands one ended job to the seat, and returns what the user should hear.

        Failures and a routine's findings are worded by code, without the model.
        """
        text = f"{job.name} has ended job {job.id}"
        fetch = Call("job", {"action": "result", "id": job.id})
        if job.status is Status.DONE and job.role not in self._crew.routines:
            errand = Errand(_GO_ON.format(job.request[:1500]), is_silent=_only_chained, report=fetch)
            turn = self._seat.submit(text, self._channel, errand=errand)
        else:
            turn = self._seat.submit(
                text, self._channel, Match(fetch.tool, fetch.args), errand=Errand("From the crew")
            )
        self._crew.reporting = turn.number, job
        try:
            answer = await turn.answer()
        finally:
            self._crew.reporting = None
        unheard = (
            answer.stopped
            and (turn.gave_way or self._seat.locked)
            and all(each.tier is Tier.READ for each in answer.calls)
        )
        if not unheard:
            await self._crew.mark_told(job)
        return None if answer.stopped or _only_chained(answer) else answer
