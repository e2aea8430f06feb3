"""A MARM server gets a copy of the facts and summaries, and lends its own memories to recall."""

import asyncio
import contextlib
import html
import json
from typing import Any

from agents.contracts.errors import ToolError
from agents.features.mcp.hub import Hub
from agents.features.memory import entries
from agents.language import words
from agents.platform.choices import Choices
from agents.platform.store import Store
from agents.services.mcp.connection import Connection

SOURCE = "MARM"
_SESSION = "warden"
_NEEDED = {"marm_log_entry", "marm_smart_recall", "marm_delete"}
_RECALL_SECONDS = 0.4
_MOST = 2


class Marm:
    """Copies memories to a MARM server and recalls from it, if one of the running MCP servers is MARM."""

    def __init__(self, hub: Hub, store: Store) -> None:
        self._hub = hub
        self._store = store
        self._copies = Choices(store, "marm")
        self._mirroring = asyncio.Lock()

    async def mirror(self) -> None:
        """Copies new facts and summaries to MARM, and deletes there what was forgotten or replaced here.

        After a failure, the next run goes on.
        """
        if not (server := self._server()):
            return
        async with self._mirroring:
            sql = "kind IN ('fact', 'summary') AND standing != 'superseded'"
            ours = {str(each.id): each.text for each in await self._store.run(lambda db: entries.select(db, sql))}
            copies = await self._copies.all()
            with contextlib.suppress(ToolError):
                for number in copies.keys() - ours.keys():
                    await _call(server, "marm_delete", type="log", target=copies[number], session_name=_SESSION)
                    await self._copies.set(number, "")
                for number in ours.keys() - copies.keys():
                    # An entry that began with "Session:" would be a command.
                    made = await _call(
                        server, "marm_log_entry", entry=f"Warden: {ours[number]}", session_name=_SESSION
                    )
                    await self._copies.set(number, str(made.get("entry_id", "unknown")))

    async def recall(self, request: str) -> list[str]:
        """Finds what other programs have stored in MARM.

        MARM scores every keyword hit as 1, so such a hit must also share words with the request.
        """
        if not (server := self._server()):
            return []
        try:
            found = await asyncio.wait_for(
                _call(server, "marm_smart_recall", query=request[:500], search_all=True, limit=15), _RECALL_SECONDS
            )
            asked = words.content(request)
            return [
                words.one_line(html.unescape(each["content"]))[:300]
                for each in found.get("results", ())
                if each.get("session_name") not in (_SESSION, "marm_system")
                and (
                    len(asked & words.content(each["content"])) >= min(2, len(asked) or 1)
                    or 0.75 <= each.get("similarity", 0) < 0.99
                )
            ][:_MOST]
        except (ToolError, TimeoutError, KeyError, TypeError, AttributeError):
            return []

    def _server(self) -> Connection | None:
        running = (each for each in self._hub.connections.values() if each.is_up)
        return next((each for each in running if {tool["name"] for tool in each.tools} >= _NEEDED), None)


async def _call(server: Connection, tool: str, **arguments: object) -> dict[str, Any]:
    answer = await server.call(tool, arguments)
    with contextlib.suppress(ValueError, TypeError):
        if not answer.failed and (found := dict(json.loads(answer.text))).get("status") != "error":
            return found
    raise ToolError("MARM turned that down.")
