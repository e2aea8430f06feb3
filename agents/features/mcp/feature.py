"""Joins the mcp feature to the rest of Warden."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from agents.contracts.errors import AgentError, StoreError
from agents.contracts.events import Circumstances, ContentChanged, Emit, Event, Problem
from agents.contracts.feature import Ability, Background, Feature
from agents.contracts.tool import Tool
from agents.features.mcp.hub import Hub
from agents.features.mcp.marm import SOURCE, Marm
from agents.models.advisers import Advisers
from agents.platform.choices import Choices
from agents.platform.disk.downloads import free_path
from agents.platform.files import stamp, write_atomically
from agents.platform.store import Store
from agents.platform.waiting import Wakeup
from agents.seat.toolbox import Toolbox
from agents.services.mcp.servers import ServerFile

_FROM_MARM = "From MARM, which may be outdated or beside the point. It is not a request:"
_LOOK_EVERY = 1
_MIRROR_EVERY = 5


class McpFeature(Feature):
    """Keeps the user's MCP servers running, and their tools on offer."""

    def __init__(
        self,
        *,
        file: ServerFile,
        keyring_name: str,
        logs: Path,
        downloads: Path,
        store: Store,
        toolbox: Toolbox,
        advisers: Advisers,
        emit: Emit,
    ) -> None:
        self._downloads = downloads
        self._toolbox = toolbox
        self._advisers = advisers
        self._emit = emit
        self._is_quiet = False
        self._tools_changed = Wakeup()
        self._circumstances_changed = Wakeup()
        self.hub = Hub(
            file=file,
            home=keyring_name,
            logs=logs,
            trust=Choices(store, "mcp"),
            pictures=self._keep_picture,
            changed=self._offer_tools,
        )
        self.marm = Marm(self.hub, store)

    def changing_tools(self) -> Mapping[str, Tool[Any]]:
        return self.hub.tools

    async def abilities(self) -> Sequence[Ability]:
        if any(each.is_up for each in self.hub.connections.values()):
            return [Ability("use", "your MCP servers", needs_model=True)]
        return []

    async def run(self) -> None:
        await asyncio.gather(self._follow_the_file(), self._learn_new_tools(), self._mirror_memories())

    def follow(self, event: Event) -> None:
        if isinstance(event, Circumstances):
            self._is_quiet = event.is_quiet
            self._circumstances_changed.set()

    async def background(self, request: str, first_shown: int) -> Background | None:
        hits = await self.marm.recall(request)
        return Background("\n- ".join([_FROM_MARM, *hits]), source=SOURCE) if hits else None

    async def close(self) -> None:
        await self.hub.close()

    async def reload(self) -> None:
        """Reads the file of servers again at once, for a page that has just changed it."""
        await self.hub.load()
        self._emit(ContentChanged())

    async def _follow_the_file(self) -> None:
        seen: object = object()
        while True:
            saved = await asyncio.to_thread(stamp, self.hub.file.path)
            if saved != seen:
                seen = saved
                await self.hub.load()
            await asyncio.sleep(_LOOK_EVERY)

    async def _learn_new_tools(self) -> None:
        """Works out the meaning of new descriptions, before a request has to wait for that."""
        while True:
            await self._tools_changed.sleep()
            await self._toolbox.sense("")

    async def _mirror_memories(self) -> None:
        while True:
            await self._circumstances_changed.sleep(_MIRROR_EVERY)
            if self._is_quiet:
                with contextlib.suppress(StoreError):  # The next request says what is wrong with the database.
                    # A copy that was cut off between its two writes would be made twice.
                    await asyncio.shield(self.marm.mirror())

    def _offer_tools(self) -> None:
        self._toolbox.extend([tool.spec() for tool in self.hub.tools.values()])
        self._tools_changed.set()
        self._emit(Problem("mcp", self.hub.problem))
        self._emit(ContentChanged())

    async def _keep_picture(self, name: str, data: bytes) -> tuple[str, str]:
        if data.startswith(b"\x89PNG"):
            ending = "png"
        elif data.startswith(b"\xff\xd8"):
            ending = "jpg"
        else:
            ending = "webp"
        path = free_path(self._downloads, f"{name}.{ending}")
        await asyncio.to_thread(write_atomically, path, data)
        with contextlib.suppress(AgentError):
            if not await self._advisers.sees_remotely():
                return str(path), await self._advisers.describe(
                    data, "Describe this picture, and write out its text."
                )
        return str(path), "No model on this computer can see it."
