"""Joins the calculate feature to the rest of Warden."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool
from agents.features.calculate.settings import RateServices
from agents.features.calculate.tool import CalculateTool
from agents.language.zones import Zones
from agents.services.web.outside import Outside


class CalculateFeature(Feature):
    """Works out sums, and converts units, money and times."""

    def __init__(self, *, outside: Outside, zones: Zones, now: Callable[[], datetime]) -> None:
        self._tool = CalculateTool(outside, zones, now)

    def tools(self) -> Sequence[Tool[Any]]:
        return [self._tool]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("work out", "sums and conversions")]

    async def take_up(self, settings: FeatureSettings) -> None:
        self._tool.addresses = settings.of(RateServices)
