import asyncio

import pytest

from agents.contracts.calls import Outcome
from agents.features.crew.feature import CrewFeature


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
        return [answer.reply async for answer in self._user.core.features.of(CrewFeature).inbox.see_through()]


@pytest.fixture
def boss(user):
    return Boss(user)
