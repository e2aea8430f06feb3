"""Joins the notes feature to the rest of Warden."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool
from agents.features.notes.settings import NotesSettings
from agents.features.notes.tool import NoteTool
from agents.features.notes.vault import Vault
from agents.gate.places import Places
from agents.platform.disk.changes import Changes


class NotesFeature(Feature):
    """Keeps Markdown notes in a folder."""

    def __init__(self, *, workspace: Path, places: Places, changes: Changes) -> None:
        self._workspace = workspace
        self._places = places
        self._changes = changes
        self.vault = Vault(workspace)

    def tools(self) -> Sequence[Tool[Any]]:
        return [NoteTool(self.vault, self._places, self._changes)]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("keep your", "notes")]

    async def take_up(self, settings: FeatureSettings) -> None:
        folder = settings.of(NotesSettings).notes.replace("\0", "") or "Notes"
        # Unlike Path's own method, this leaves a "~name" that is nobody's as it is.
        self.vault.folder = self._workspace / os.path.expanduser(folder)  # noqa: PTH111, ASYNC240
