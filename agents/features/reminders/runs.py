"""Takes scheduled prompts to the seat, one at a time, and keeps in the inbox what needs the user's yes."""

from collections.abc import Callable
from datetime import datetime

from agents.contracts.calls import Outcome, Tier
from agents.contracts.errors import ToolError
from agents.contracts.events import Answer, Origin
from agents.contracts.match import Match
from agents.features.digests.digests import NOTHING_NEW
from agents.features.digests.titles import is_spoken, span_of
from agents.features.reminders.heartbeat import NOTHING, Heartbeat, is_silence
from agents.seat.seat import Seat
from agents.seat.turn import Errand, Turn
from agents.services.schedule.deadlines import Due
from agents.services.schedule.entries import lateness_text
from agents.services.schedule.firings import Firing, Firings, Status, Waiting

_FROM = "From Scheduler: the user scheduled this earlier, and may be away. Do it now"
_BEAT = f"From Scheduler: the user's standing instructions. If there is nothing to tell them, answer {NOTHING}"
_RESUMED = "From Scheduler: this waited for the user's approval. Don't repeat its earlier steps"
_DISCREET = "A scheduled task has news."


def _changed_something(answer: Answer) -> bool:
    return any(each.tier not in (Tier.READ, None) for each in answer.calls)


def _is_silent(answer: Answer) -> bool:
    return not _changed_something(answer) and is_silence(answer.reply)


class Runs:
    def __init__(self, firings: Firings, heartbeat: Heartbeat, seat: Seat, now: Callable[[], datetime]) -> None:
        self._firings = firings
        self._heartbeat = heartbeat
        self._seat = seat
        self._now = now
        self._reviewing: set[int] = set()

    async def recover(self) -> list[Due]:
        """A run that Warden's end cut short may have done part of its work, so it isn't run again."""
        cut = await self._firings.having(Status.RUNNING)
        for firing in cut:
            await self._firings.settle(firing.id, Status.CUT_OFF)
        return [_news(f"A scheduled task was cut off: {each.text[:200]}") for each in cut if each.kind == "prompt"]

    async def run(self, firing: Firing) -> Due | None:
        """Returns what the user should hear."""
        if firing.kind == "digest":
            return await self._digest(firing)
        beats = firing.kind == "heartbeat"
        try:
            text = await self._heartbeat.instructions() if beats else firing.text
        except ToolError as error:
            await self._firings.settle(firing.id, Status.FAILED)
            return _news(str(error))
        if not text:
            await self._firings.settle(firing.id, Status.SILENT)
            return None
        late = lateness_text(self._now().timestamp() - firing.due)
        errand = Errand(_BEAT, is_silent=_is_silent) if beats else Errand(_FROM, late and f"This is late. {late}")
        await self._firings.settle(firing.id, Status.RUNNING)
        turn = self._seat.submit(text, Origin.SCHEDULER, errand=errand)
        answer = await turn.answer()
        status = self._status(turn, answer, beats=beats)
        waiting = (
            Waiting((held := answer.calls[-1]).call, held.summary, turn.sources)
            if status is Status.WAITING
            else None
        )
        await self._firings.settle(firing.id, status, turn.number, waiting)
        if answer.stopped or (beats and _is_silent(answer)):  # The header already says if the model is missing.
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
            turn = self._seat.submit(firing.text or "Heartbeat", Origin.SCHEDULER, errand=errand)
            answer = await turn.answer()
            if answer.calls and (outcome := answer.calls[0].outcome) is not Outcome.DENIED:
                await self._firings.settle(
                    number, Status.DONE if outcome is Outcome.OK else Status.FAILED, turn.number
                )
        finally:
            self._reviewing.discard(number)

    async def _digest(self, firing: Firing) -> Due | None:
        def is_empty(answer: Answer) -> bool:
            return answer.reply.endswith(NOTHING_NEW)

        late = lateness_text(self._now().timestamp() - firing.due)
        errand = Errand(_FROM, late and f"This is late. {late}", is_empty)
        await self._firings.settle(firing.id, Status.RUNNING)
        meaning = Match("digest", {"action": "get", "span": span_of(firing.text)})
        turn = self._seat.submit(firing.text, Origin.SCHEDULER, meaning, errand=errand)
        answer = await turn.answer()
        await self._firings.settle(
            firing.id, Status.SILENT if is_empty(answer) else self._status(turn, answer, beats=False), turn.number
        )
        if answer.stopped or is_empty(answer):
            return None
        return Due(
            answer.error or answer.reply,
            discreet="Your digest is ready.",
            gentle=True,
            aloud=is_spoken(firing.text),
        )

    def _status(self, turn: Turn, answer: Answer, *, beats: bool) -> Status:
        if answer.stopped:
            return Status.QUEUED if turn.gave_way and not _changed_something(answer) else Status.CUT_OFF
        if answer.calls and answer.calls[-1].outcome is Outcome.DENIED:
            return Status.WAITING
        if answer.error or (answer.calls and answer.calls[-1].outcome is not Outcome.OK):
            return Status.FAILED
        return Status.SILENT if beats and _is_silent(answer) else Status.DONE


def _news(text: str) -> Due:
    return Due(text, discreet=_DISCREET, gentle=True)
