"""Joins the clock feature to the rest of Warden."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from agents.contracts.feature import Feature
from agents.contracts.tool import Tool
from agents.features.clock.tool import ClockTool
from agents.language.zones import Zones


class ClockFeature(Feature):
    """Tells the time and the date."""

    def __init__(self, *, now: Callable[[], datetime], zones: Zones) -> None:
        self._now = now
        self._zones = zones

    def tools(self) -> Sequence[Tool[Any]]:
        return [ClockTool(self._now, self._zones)]
