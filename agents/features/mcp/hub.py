"""Keeps the running MCP servers the same as the list says, and their tools on offer."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.features.mcp.tool import Pictures, RemoteTool
from agents.platform.choices import Choices
from agents.services.mcp.connection import Connection
from agents.services.mcp.servers import ServerConfig, ServerFile


class Hub:
    """Holds the connections to the MCP servers, and the tools that they offer."""

    def __init__(
        self,
        file: ServerFile,
        home: str,
        logs: Path,
        trust: Choices,
        pictures: Pictures,
        changed: Callable[[], None],
    ) -> None:
        self.file = file
        self.trust = trust
        self.configs: list[ServerConfig] = []
        self.connections: dict[str, Connection] = {}
        self.tools: dict[str, RemoteTool] = {}
        self.problem = ""
        self._home = home
        self._logs = logs
        self._pictures = pictures
        self._changed = changed
        self._loading = asyncio.Lock()

    async def load(self) -> None:
        """Starts and stops servers to match the file. While the file is broken, they stay as they are."""
        async with self._loading:
            before = self.configs, self.problem
            try:
                self.configs, self.problem = await asyncio.to_thread(self.file.read)
            except ToolError as error:
                self.problem = str(error)
            wanted = {each.name: each for each in self.configs if not each.disabled}
            old = [
                self.connections.pop(name)
                for name, each in list(self.connections.items())
                if wanted.get(name) != each.config
            ]
            await asyncio.gather(*(each.stop() for each in old))
            for name in [name for name in wanted if name not in self.connections]:
                self.connections[name] = Connection(wanted[name], self._home, self._logs, self._gather)
                self.connections[name].start()
            if before != (self.configs, self.problem):
                self._gather()

    async def settle(self, seconds: float) -> None:
        await asyncio.gather(*(each.ready(seconds) for each in self.connections.values()))

    async def sign_in(self, name: str) -> None:
        if connection := self.connections.get(name):
            await connection.sign_in()

    async def close(self) -> None:
        old = self.connections
        self.connections = {}
        await asyncio.gather(*(each.stop() for each in old.values()))

    def _gather(self) -> None:
        tools = (
            RemoteTool(each, definition, self.trust, self._pictures)
            for each in self.connections.values()
            for definition in each.tools
        )
        self.tools = {tool.name: tool for tool in tools}
        self._changed()
