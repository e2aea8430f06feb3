import asyncio

import pytest

from agents.calls import Outcome


class Boss:
    def __init__(self, user):
        self._user = user

    async def starts(self, role, brief, **more):
        receipt = await self._user.directly("job", action="start", role=role, brief=brief, **more)
        assert receipt.outcome is Outcome.OK, receipt.result
        return receipt.result

    async def until(self, check):
        async with asyncio.timeout(120):
            while not check():  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    async def hears(self):
        """All that the user is told until no job is left."""
        core, heard = self._user.core, []
        while True:
            await self.until(lambda: not core.crew.runs)
            if not (waiting := await core.inbox.waiting()):
                return heard
            if answer := await core.inbox.drain(waiting[0]):
                heard.append(answer.reply)


@pytest.fixture
def boss(user):
    return Boss(user)
