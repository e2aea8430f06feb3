"""Joins the apps feature to the rest of Warden."""

import asyncio
import os
from collections.abc import Sequence
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.apps.applications import Applications
from agents.features.apps.tool import AppTool
from agents.gate.places import Places
from agents.platform import flatpak


class AppsFeature(Feature):
    """Opens applications, files and folders."""

    def __init__(self, *, applications: Applications, places: Places) -> None:
        self._applications = applications
        self._places = places

    def tools(self) -> Sequence[Tool[Any]]:
        return [AppTool(self._applications, self._places)]

    async def abilities(self) -> Sequence[Ability]:
        lacks = ""
        if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            lacks = "a desktop"
        elif flatpak.shut_in():
            lacks = "host commands"
        return [Ability("open", "applications", lacks)]

    async def names(self) -> Sequence[str]:
        return await asyncio.to_thread(self._applications.names)
