"""Joins the home feature to the rest of Warden."""

from collections.abc import Sequence
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.home.server import Server
from agents.features.home.tool import HomeTool
from agents.platform.choices import Choices
from agents.platform.store import Store


class HomeFeature(Feature):
    """Works the user's home through their Home Assistant, once they have added one."""

    def __init__(self, *, store: Store, keyring_name: str) -> None:
        self.server = Server(Choices(store, "home assistant"), keyring_name)

    def tools(self) -> Sequence[Tool[Any]]:
        return [HomeTool(self.server)]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("control", "your home")] if await self.server.address() else []
