"""Joins the skills feature to the rest of Warden."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agents.contracts.feature import Background, Feature
from agents.contracts.tool import Tool
from agents.features.skills.skills import Library
from agents.features.skills.tool import SkillTool
from agents.models.ranking import Ranker
from agents.platform.choices import Choices
from agents.platform.store import Store


class SkillsFeature(Feature):
    """Suggests a skill that clearly fits a request, and loads it when the model asks."""

    def __init__(self, *, folders: Sequence[Path], copies: Path, store: Store, ranker: Ranker) -> None:
        self.library = Library(folders)
        self.switched_off = Choices(store, "skill off")
        self._tool = SkillTool(self.library, self.switched_off, ranker, copies)

    def tools(self) -> Sequence[Tool[Any]]:
        return [self._tool]

    async def run(self) -> None:
        """Works out the meaning of the skills' descriptions, before a request has to wait for that."""
        await self._tool.suggestion("")

    async def background(self, request: str, first_shown: int) -> Background:
        return Background(await self._tool.suggestion(request), tools=(self._tool.name,))
