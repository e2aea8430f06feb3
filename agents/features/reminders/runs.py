"""Takes scheduled prompts to the seat, one at a time, and keeps in the inbox what needs the user's yes."""

from collections.abc import Awaitable, Callable
from datetime import datetime

from agents.contracts.calls import Outcome
from agents.contracts.channel import Channel, Unprompted
from agents.contracts.errors import ToolError
from agents.contracts.events import Answer, Due, Origin
from agents.features.reminders.heartbeat import NOTHING, Heartbeat, is_silence
from agents.seat.seat import Seat
from agents.seat.turn import Errand
from agents.services.schedule.entries import lateness_text
from agents.services.schedule.firings import Firing, Firings, Status, Waiting
from agents.services.schedule.outcomes import FROM_SCHEDULER, changed_something, status_of

_BEAT = f"From Scheduler: the user's standing instructions. If there is nothing to tell them, answer {NOTHING}"
_RESUMED = "From Scheduler: this waited for the user's approval. Don't repeat its earlier steps"
_DISCREET = "A scheduled task has news."


def _is_silent(answer: Answer) -> bool:
    return not changed_something(answer) and is_silence(answer.reply)


RunDigest = Callable[[Firing], Awaitable[Due | None]]


class Runs:
    """Runs what has fired, and records how that went."""

    def __init__(
        self,
        *,
        firings: Firings,
        heartbeat: Heartbeat,
        seat: Seat,
        channel: Channel,
        run_digest: RunDigest,
        now: Callable[[], datetime],
    ) -> None:
        self._unattended = Unprompted(Origin.SCHEDULER, channel, is_attended=False)
        self._attended = Unprompted(Origin.SCHEDULER, channel)
        self._run_digest = run_digest
        self._firings = firings
        self._heartbeat = heartbeat
        self._seat = seat
        self._now = now
        self._reviewing: set[int] = set()

    async def recover(self) -> list[Due]:
        """Settles the runs that were under way when Warden ended, and returns the news of them.

        Such a run may have done part of its work, so it isn't run again.
        """
        cut = await self._firings.having(Status.RUNNING)
        for firing in cut:
            await self._firings.settle(firing.id, Status.CUT_OFF)
        return [_news(f"A scheduled task was cut off: {each.text[:200]}") for each in cut if each.kind == "prompt"]

    async def run(self, firing: Firing) -> Due | None:
        """Runs a scheduled prompt, heartbeat or digest, and returns what the user should hear."""
        if firing.kind == "digest":
            return await self._run_digest(firing)
        is_heartbeat = firing.kind == "heartbeat"
        try:
            text = await self._heartbeat.instructions() if is_heartbeat else firing.text
        except ToolError as error:
            await self._firings.settle(firing.id, Status.FAILED)
            return _news(str(error))
        if not text:
            await self._firings.settle(firing.id, Status.SILENT)
            return None
        late = lateness_text(self._now().timestamp() - firing.due)
        if is_heartbeat:
            errand = Errand(_BEAT, is_silent=_is_silent)
        else:
            errand = Errand(FROM_SCHEDULER, remark=f"This is late. {late}" if late else "")
        await self._firings.settle(firing.id, Status.RUNNING)
        turn = self._seat.submit(text, self._unattended, errand=errand)
        answer = await turn.answer()
        status = status_of(answer, gave_way=turn.gave_way)
        if status is Status.DONE and is_heartbeat and _is_silent(answer):
            status = Status.SILENT
        waiting = None
        if status is Status.WAITING:
            held = answer.calls[-1]
            waiting = Waiting(held.call, held.summary, turn.sources)
        await self._firings.settle(firing.id, status, turn.number, waiting)
        if answer.stopped or (
            is_heartbeat and _is_silent(answer)
        ):  # The header already says if the model is missing.
            return None
        return _news(f"A scheduled task failed. {answer.error}" if answer.error else answer.reply)

    async def review(self, number: int) -> None:
        """Makes the call again with the user there, so that the usual dialog shows it as it is now."""
        firing = next((each for each in await self._firings.having(Status.WAITING) if each.id == number), None)
        if not firing or not firing.waiting or number in self._reviewing:
            return
        self._reviewing.add(number)
        try:
            errand = Errand(
                _RESUMED, resumes=firing.waiting.call, sources=firing.waiting.sources, after=firing.turn or 0
            )
            turn = self._seat.submit(firing.text or "Heartbeat", self._attended, errand=errand)
            answer = await turn.answer()
            if answer.calls and (outcome := answer.calls[0].outcome) is not Outcome.DENIED:
                await self._firings.settle(
                    number, Status.DONE if outcome is Outcome.OK else Status.FAILED, turn.number
                )
        finally:
            self._reviewing.discard(number)


def _news(text: str) -> Due:
    return Due(text, discreet=_DISCREET, gentle=True)
