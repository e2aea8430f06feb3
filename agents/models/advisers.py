"""Models that are asked one question outside the conversation: one that sees, and one that judges plans."""

import contextlib
from collections.abc import AsyncIterator, Callable

from agents.contracts.errors import ModelError, ToolError
from agents.models.answers import json_in
from agents.models.served import ServedModel

NO_VISION = "No model that can see is set. Choose one as the vision model in Settings (models.vision)."
_KEEP_MINUTES = 5
VERDICT = {
    "type": "object",
    "properties": {"fits": {"type": "boolean"}, "reason": {"type": "string"}},
    "required": ["fits", "reason"],
}


class Advisers:
    """Asks the vision model about pictures and the judge about plans. Both are on the seat's server."""

    def __init__(self, seat: Callable[[], ServedModel], judging: str) -> None:
        self.vision = self.judge = ""
        """The models' names."""
        self._seat = seat
        self._judging = judging

    async def sees_remotely(self) -> bool:
        """Raises ToolError if no model can see."""
        async with self._model(self.vision) as model:
            profile = await model.profile()
        if not profile.vision:
            raise ToolError(
                f"{self.vision} can't see pictures. Change models.vision." if self.vision else NO_VISION
            )
        return profile.remote

    async def describe(self, image: bytes, question: str) -> str:
        await self.sees_remotely()
        async with self._model(self.vision) as model:
            if not (answer := await model.answer(question, image=image)):
                raise ModelError("The vision model gave an empty answer. Ask again, or choose another.")
        return answer

    async def objection(self, plan: str) -> str:
        """Returns the judge's objection to a plan. It is empty if the judge has none, or if there is no judge."""
        if not self.judge:
            return ""
        async with self._model(self.judge) as model:
            answer = await model.answer(f"{self._judging}\n{plan}", schema=VERDICT)
        try:
            verdict = json_in(answer)
            if verdict["fits"] is True:
                return ""
            return str(verdict["reason"])[:500] or "It gave no reason."
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError("The judge model's verdict was garbled. Change or clear models.judge.") from error

    @contextlib.asynccontextmanager
    async def _model(self, name: str) -> AsyncIterator[ServedModel]:
        seat = self._seat()
        if name in ("", seat.choice.name):
            yield seat
            return
        other = seat.sibling(name, _KEEP_MINUTES)
        try:
            yield other
        finally:
            await other.close()
