"""Joins the selected text to the rest of Warden."""

from collections.abc import Sequence
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.selection.tool import SelectionTool


class SelectionFeature(Feature):
    """Works on the text that the user has selected."""

    def __init__(self, tool: SelectionTool) -> None:
        self.tool = tool

    def tools(self) -> Sequence[Tool[Any]]:
        return [self.tool]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("read out", "selected text")] if self.tool.narrator else []
