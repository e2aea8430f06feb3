"""Joins the files feature to the rest of Warden."""

from collections.abc import Sequence
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.files.tool import FileTool
from agents.gate.places import Places
from agents.platform.disk.changes import Changes


class FilesFeature(Feature):
    """Works with the user's files."""

    def __init__(self, *, places: Places, changes: Changes) -> None:
        self._places = places
        self._changes = changes

    def tools(self) -> Sequence[Tool[Any]]:
        return [FileTool(self._places, self._changes)]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("work with", "files", needs_model=True)]
