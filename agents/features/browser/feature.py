"""Joins the browser feature to the rest of Warden."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool
from agents.features.browser.bridge import Bridge
from agents.features.browser.chromium import Chromium
from agents.features.browser.driver import Driver
from agents.features.browser.installed import installed
from agents.features.browser.settings import BrowserSettings
from agents.features.browser.tool import BrowserTool
from agents.models.advisers import Advisers
from agents.platform import flatpak
from agents.services.web.web import Web


class BrowserFeature(Feature):
    """Drives Warden's own Chromium, or the user's browser through a bridge."""

    def __init__(self, *, web: Web, advisers: Advisers, data: Path, downloads: Path) -> None:
        self._web = web
        self._advisers = advisers
        self._choice = BrowserSettings().browser
        self.chromium = Chromium(web, data / "browser", downloads)
        self.bridge = Bridge(data / "bridge")

    def tools(self) -> Sequence[Tool[Any]]:
        return [BrowserTool(self._web, self._driver, self._advisers)]

    async def abilities(self) -> Sequence[Ability]:
        lacks = ""
        if not await asyncio.to_thread(installed):
            lacks = "host commands" if flatpak.shut_in() else "Chromium"
        return [Ability("use", "a browser", lacks, needs_model=True)]

    async def take_up(self, settings: FeatureSettings) -> None:
        choice = settings.of(BrowserSettings).browser
        if choice != self._choice:
            self._choice = choice
            self.chromium.shown = choice == "shown"
            await self.close()

    async def close(self) -> None:
        await asyncio.gather(self.chromium.close(), self.bridge.close())

    def _driver(self) -> Driver:
        return self.bridge if self._choice == "own" else self.chromium
