"""Calls to the desktop's portals, which answer later, by a signal."""

import asyncio
import contextlib
import secrets
from typing import Any

from dbus_next.message import Message
from dbus_next.signature import Variant

from agents.platform.bus import Bus, BusError

PORTAL, PORTAL_PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"


class Portal:
    """Calls the desktop's portals, and waits for the signal that answers each request."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._listening: object = None
        self._responses: dict[str, asyncio.Future[list[Any]]] = {}

    async def call(self, method: str, signature: str, *body: object) -> list[Any]:
        return await self._bus.call(
            PORTAL, PORTAL_PATH, f"org.freedesktop.portal.{method}", signature, *body, seconds=30
        )

    async def request(self, method: str, signature: str, *body: object, **options: Variant) -> dict[str, Any]:
        """Raises PermissionError if the user or the desktop says no, and BusError if there is no such portal."""
        if self._listening is not (connection := await self._bus.connection()):
            self._listening = connection
            await self._bus.subscribe("org.freedesktop.portal.Request.Response", self._responded)
        token = f"warden_{secrets.token_hex(8)}"
        response = self._responses[token] = asyncio.get_running_loop().create_future()
        options |= dict.fromkeys(("handle_token", "session_handle_token"), Variant("s", token))
        try:
            await self.call(method, f"{signature}a{{sv}}", *body, options)
            code, results = await response
        finally:
            del self._responses[token]
        if code:
            raise PermissionError(method)
        return {name: each.value for name, each in results.items()}

    async def close(self, session: str) -> None:
        with contextlib.suppress(BusError):
            await self._bus.call(PORTAL, session, "org.freedesktop.portal.Session.Close")

    def _responded(self, message: Message) -> None:
        if (response := self._responses.get(message.path.rpartition("/")[2])) and not response.done():
            response.set_result(message.body)
