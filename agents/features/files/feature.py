"""Joins the files feature to the rest of Warden."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agents.contracts.events import Circumstances, Event
from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.files.overview import roots_of
from agents.features.files.tool import FileTool
from agents.gate.places import Places
from agents.platform.disk.changes import Changes
from agents.platform.index_file import IndexFile


class FilesFeature(Feature):
    """Works with the user's files."""

    def __init__(self, *, places: Places, changes: Changes, data: Path) -> None:
        self._places = places
        self._changes = changes
        self.index = IndexFile(
            data / "file-names.db", "agents.features.files.name_index:build", self._what_to_index
        )

    def tools(self) -> Sequence[Tool[Any]]:
        return [FileTool(self._places, self._changes, self.index)]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("work with", "files", needs_model=True)]

    async def run(self) -> None:
        await self.index.keep_fresh()

    def follow(self, event: Event) -> None:
        if isinstance(event, Circumstances):
            self.index.waits = event.on_battery

    async def close(self) -> None:
        await self.index.close()

    def _what_to_index(self) -> tuple[list[str], list[str], str]:
        secrets = self._places.secrets()
        return roots_of(self._places), secrets.vaults, secrets.workspace
