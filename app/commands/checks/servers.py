"""Checks of the servers that the user has added. No other server is contacted."""

import asyncio
import contextlib
from collections.abc import Awaitable, Mapping

from agents.contracts.errors import AgentError, ToolError
from agents.features.home.feature import HomeFeature
from agents.features.web.settings import WebSettings
from agents.language.wording import counted, listed
from agents.platform.bus import Bus
from agents.services.accounts.account import Accounts
from agents.services.mcp.connection import Connection
from agents.services.mcp.servers import ServerConfig, ServerFile
from agents.services.web.web import Web
from app import local_time
from app.errors import WardenError
from app.paths import Home
from app.settings_file import SettingsFile
from app.storage import opened_store

_NONE = "None has been added."
_STARTS_WITHIN = 30


class Servers:
    """Each method checks one kind of server."""

    def __init__(self, home: Home) -> None:
        self._home = home

    async def accounts(self) -> str:
        with opened_store(self._home) as store, contextlib.closing(Bus()) as bus:
            accounts = Accounts(store, bus, self._home.bus_name, local_time.now)
            return await _each_of(
                {f"{each.name} ({each.kind})": accounts.try_out(each) for each in await accounts.all()}
            )

    async def mcp_servers(self) -> str:
        configs, problem = ServerFile(self._home.config / "mcp.json", self._home.bus_name).read()
        if problem:
            raise WardenError(problem)
        return await _each_of({each.name: self._start(each) for each in configs if not each.disabled})

    async def home_assistant(self) -> str:
        with opened_store(self._home) as store:
            server = HomeFeature(store=store, keyring_name=self._home.bus_name).server
            if not await server.address():
                return _NONE
            return f"It has {counted(len(await server.things()), 'thing')} that Warden can work."

    async def searxng(self) -> str:
        if not (address := SettingsFile(self._home).load().settings.of(WebSettings).searxng):
            return "None has been added, so searches go to DuckDuckGo, or else to Wikipedia."
        return f"{address} gives {counted(len(await Web(searxng=address).search('Linux')), 'result')}."

    async def _start(self, config: ServerConfig) -> None:
        connection = Connection(config, self._home.bus_name, self._home.data)
        connection.start()
        try:
            if not await connection.ready(_STARTS_WITHIN):
                raise ToolError(connection.problem or f"It didn't start within {_STARTS_WITHIN} seconds.")
        finally:
            await connection.stop()


async def _each_of(trials: Mapping[str, Awaitable[object]]) -> str:
    """Runs the trials side by side. The error names each one that failed."""

    async def problem_of(name: str) -> str:
        try:
            await trials[name]
        except AgentError as error:
            return f"{name}: {error}"
        return ""

    if problems := " ".join(filter(None, await asyncio.gather(*map(problem_of, trials)))):
        raise WardenError(problems)
    return f"Reached {listed(list(trials))}." if trials else _NONE
