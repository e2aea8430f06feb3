"""Joins the lists feature to the rest of Warden."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.lists.syncing import sync_lists
from agents.features.lists.tool import TodoTool
from agents.platform.store import Store
from agents.services.accounts.account import Account
from agents.services.accounts.mirror import Mirror


class ListsFeature(Feature):
    """Keeps named lists, in step with TODO.md and with task lists on a server."""

    def __init__(self, *, store: Store, mirror: Mirror, workspace: Path, now: Callable[[], datetime]) -> None:
        self._mirror = mirror
        self._tool = TodoTool(store, now, workspace)

    def tools(self) -> Sequence[Tool[Any]]:
        return [self._tool]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("keep your", "lists")]

    async def names(self) -> Sequence[str]:
        rows = await self._mirror.store.rows("SELECT DISTINCT item FROM todos WHERE removed_at IS NULL")
        return [word for row in rows for word in row["item"].split()]

    async def lists(self) -> dict[str, list[str]]:
        """The entries of each list that has any, by the list's name."""
        return await self._tool.everything()

    async def sync_file(self) -> None:
        await self._tool.sync_file()

    async def sync_with(self, account: Account) -> None:
        """Syncs the lists with an account's task lists. Call it after that account's own sync."""
        await self.sync_file()
        await sync_lists(self._mirror, account)
        await self.sync_file()
