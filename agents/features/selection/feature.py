"""Joins the selected text to the rest of Warden."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from agents.contracts.events import Emit
from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.selection.tool import SelectionTool
from agents.models.served import ServedModel
from agents.services.screen.cursor import Cursor


class SelectionFeature(Feature):
    """Works on the text that the user has selected."""

    def __init__(
        self,
        *,
        cursor: Cursor,
        model: Callable[[], ServedModel],
        write: Callable[[str], Awaitable[str]],
        language: Callable[[], str],
        prompt: str,
        emit: Emit,
    ) -> None:
        self.tool = SelectionTool(cursor, model, write, language, prompt, emit)

    def tools(self) -> Sequence[Tool[Any]]:
        return [self.tool]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("read out", "selected text")] if self.tool.narrator else []
