"""Joins dictation to the rest of Warden."""

import tomllib
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from agents.contracts.events import Emit, PromptDisplaced
from agents.contracts.feature import Ability, Feature
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool
from agents.features.dictation.composing import SpokenSigns
from agents.features.dictation.settings import DictationSettings
from agents.features.dictation.tidying import tidied
from agents.features.dictation.tool import DictationTool
from agents.features.dictation.writer import Writer
from agents.gate.places import Places
from agents.services.screen.cursor import Cursor


class DictationFeature(Feature):
    """Has the writer and the tool. The app's voice channel gives them what it hears."""

    def __init__(
        self,
        *,
        cursor: Cursor,
        places: Places,
        write: Callable[[str], Awaitable[str]],
        language: Callable[[], str],
        spoken_signs: str,
        tidy_prompt: str,
        emit: Emit,
    ) -> None:
        """`write` has the model write a text. `spoken_signs` is the text of resources/dictation.toml."""
        self.writer = Writer(cursor, emit, self._tidied)
        self.tool = DictationTool(self.writer, places, emit)
        self._write = write
        self._language = language
        self._spoken_signs = spoken_signs
        self._tidy_prompt = tidy_prompt
        self._emit = emit
        self._tidies = False

    def tools(self) -> Sequence[Tool[Any]]:
        return [self.tool]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("take", "dictation")] if self.tool.ears else []

    async def take_up(self, settings: FeatureSettings) -> None:
        self._tidies = settings.of(DictationSettings).tidy
        self.writer.language = SpokenSigns(**tomllib.loads(self._spoken_signs).get(self._language(), {}))

    def after_dictation(self) -> None:
        if self._tidies:
            self._emit(PromptDisplaced())

    async def _tidied(self, heard: str) -> str:
        return await tidied(heard, self._write, self._tidy_prompt) if self._tidies else heard
