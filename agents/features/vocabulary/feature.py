"""Joins the user's own words to the rest of Warden."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from agents.contracts.feature import Feature
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool
from agents.features.vocabulary.settings import VocabularySettings
from agents.features.vocabulary.tool import VocabularyTool


class VocabularyFeature(Feature):
    """Keeps the taught words in a setting."""

    def __init__(self, *, configure: Callable[[str, str], Awaitable[None]]) -> None:
        """`configure` writes a setting to the settings file."""
        self._tool = VocabularyTool(lambda text: configure(f"{VocabularySettings.table}.vocabulary", text))

    def tools(self) -> Sequence[Tool[Any]]:
        return [self._tool]

    async def take_up(self, settings: FeatureSettings) -> None:
        self._tool.entries = [*filter(None, map(str.strip, settings.of(VocabularySettings).vocabulary.split(",")))]

    async def names(self) -> Sequence[str]:
        return self._tool.entries
