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
        self._is_listening = False
        self._responses: dict[str, asyncio.Future[list[Any]]] = {}

    async def call(self, method: str, signature: str, *body: object) -> list[Any]:
        return await self._bus.call(
            PORTAL, PORTAL_PATH, f"org.freedesktop.portal.{method}", signature, *body, seconds=30
        )

    async def register(self, application: str) -> bool:
        """Says whose connection this is, which must come before any other call to the portals.

        Returns False if the portal knows no desktop entry of that name. Older portals and Flatpak need no name.
        """
        try:
            method = "org.freedesktop.host.portal.Registry.Register"
            await self._bus.call(PORTAL, PORTAL_PATH, method, "sa{sv}", application, {}, seconds=30)
        except BusError as error:
            return "App info not found" not in str(error)
        return True

    async def request(self, method: str, signature: str, *body: object, **options: Variant) -> dict[str, Any]:
        """Raises PermissionError if the user or the desktop says no, and BusError if there is no such portal."""
        if not self._is_listening:
            self._is_listening = True
            await self._bus.subscribe("org.freedesktop.portal.Request.Response", self._responded)
        token = f"warden_{secrets.token_hex(8)}"
        response = self._responses[token] = asyncio.get_running_loop().create_future()
        options = dict.fromkeys(("handle_token", "session_handle_token"), Variant("s", token)) | options
        try:
            (request,) = await self.call(method, f"{signature}a{{sv}}", *body, options)
            try:
                code, results = await response
            except asyncio.CancelledError:  # Its dialog would stay on the screen.
                with contextlib.suppress(BusError):
                    await self._bus.call(PORTAL, request, "org.freedesktop.portal.Request.Close", seconds=1)
                raise
        finally:
            del self._responses[token]
        # GNOME 48.0 gives a random code with the shortcuts that it has bound.
        if code and not ("shortcuts" in results and results["shortcuts"].value):
            raise PermissionError(method)
        return {name: each.value for name, each in results.items()}

    async def close(self, session: str) -> None:
        with contextlib.suppress(BusError):
            await self._bus.call(PORTAL, session, "org.freedesktop.portal.Session.Close")

    def _responded(self, message: Message) -> None:
        if (response := self._responses.get(message.path.rpartition("/")[2])) and not response.done():
            response.set_result(message.body)
