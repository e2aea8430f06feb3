"""Joins the weather feature to the rest of Warden."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool
from agents.features.weather.open_meteo import OpenMeteo
from agents.features.weather.outlook import Outlook
from agents.features.weather.settings import WeatherServices, WeatherSettings
from agents.features.weather.tool import WeatherTool
from agents.platform.choices import Choices
from agents.platform.store import Store
from agents.services.web.outside import Outside


class WeatherFeature(Feature):
    """Tells the weather, and gives the briefing its line about it."""

    def __init__(self, *, outside: Outside, store: Store, now: Callable[[], datetime]) -> None:
        self._service = OpenMeteo(outside)
        self._tool = WeatherTool(self._service, Choices(store, "weather"), now)

    def tools(self) -> Sequence[Tool[Any]]:
        return [self._tool]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("tell", "the weather")]

    async def take_up(self, settings: FeatureSettings) -> None:
        self._service.addresses = settings.of(WeatherServices)
        self._tool.units = settings.of(WeatherSettings).units

    async def of_the_day(self) -> str:
        return await self._tool.of_the_day()

    async def outlook(self, place: str = "", day: str = "") -> Outlook | None:
        return await self._tool.outlook(place, day)
