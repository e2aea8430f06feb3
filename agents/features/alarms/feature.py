"""Joins the alarms feature to the rest of Warden."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.alarms.tool import AlarmTool
from agents.services.schedule.entries import Entries


class AlarmsFeature(Feature):
    """Sets and changes alarms. The reminders feature rings them, since both are in one schedule."""

    def __init__(self, *, entries: Entries, is_silent: Callable[[], Awaitable[bool]]) -> None:
        self._entries = entries
        self._is_silent = is_silent

    def tools(self) -> Sequence[Tool[Any]]:
        return [AlarmTool(self._entries, self._is_silent)]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("set", "alarms")]
