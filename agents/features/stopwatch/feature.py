"""Joins the stopwatch feature to the rest of Warden."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from agents.contracts.feature import Feature
from agents.contracts.tool import Tool
from agents.features.stopwatch.tool import StopwatchTool
from agents.platform.choices import Choices
from agents.platform.store import Store


class StopwatchFeature(Feature):
    """Keeps the stopwatch."""

    def __init__(self, *, store: Store, now: Callable[[], datetime]) -> None:
        self._tool = StopwatchTool(Choices(store, "stopwatch"), now)

    def tools(self) -> Sequence[Tool[Any]]:
        return [self._tool]
