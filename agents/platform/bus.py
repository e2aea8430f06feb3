"""A D-Bus connection that is made when first needed, and made again after it breaks."""

import asyncio
import contextlib
import os
from collections.abc import Callable
from typing import Any

from dbus_next.aio.message_bus import MessageBus
from dbus_next.constants import MessageFlag, MessageType
from dbus_next.errors import AuthError, InvalidAddressError
from dbus_next.message import Message
from dbus_next.signature import Variant

from agents.contracts.errors import ToolError

DBUS = "org.freedesktop.DBus"
PROPERTIES = "org.freedesktop.DBus.Properties"
_DBUS_PATH = "/org/freedesktop/DBus"
_NO_REPLY = MessageFlag.NO_REPLY_EXPECTED


class BusError(ToolError):
    """The bus can't be reached, or a call on it failed. `name` is D-Bus's name for the error, if it gave one."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


def session_address() -> str:
    fallback = f"unix:path={os.environ.get('XDG_RUNTIME_DIR', f'/run/user/{os.getuid()}')}/bus"
    return os.environ.get("DBUS_SESSION_BUS_ADDRESS") or fallback


def system_address() -> str:
    return os.environ.get("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=/run/dbus/system_bus_socket")


class _Connection(MessageBus):
    async def _auth_readline(self) -> str:
        """The library's own would spin for good, and stop the whole loop, if the bus hung up during the sign-in."""
        line = b""
        while not line.endswith(b"\r\n"):
            if not (byte := await self._loop.sock_recv(self._sock, 1)):
                raise EOFError
            line += byte
        return line[:-2].decode()


class Bus:
    """Calls methods and listens for signals on a D-Bus bus, by default the session's."""

    def __init__(self, address: str | None = None) -> None:
        self._address = address or session_address()
        self._connection: MessageBus | None = None
        self._connecting = asyncio.Lock()
        self._subscriptions: list[tuple[str, Callable[[Message], None]]] = []
        """Each is a rule for the bus, and the handler of what the rule lets through."""

    async def connection(self) -> MessageBus:
        async with self._connecting:
            if self._connection is None or not self._connection.connected:
                try:
                    self._connection = await asyncio.wait_for(_Connection(self._address).connect(), 3)
                except (OSError, EOFError, AuthError, InvalidAddressError) as error:
                    raise BusError("The desktop's session bus (D-Bus) can't be reached.") from error
                for rule, handler in self._subscriptions:
                    self._connection.add_message_handler(handler)
                    self._connection.send(
                        Message(DBUS, _DBUS_PATH, DBUS, "AddMatch", flags=_NO_REPLY, signature="s", body=[rule])
                    )
            return self._connection

    async def call(
        self, name: str, path: str, method: str, signature: str = "", *body: object, seconds: float | None = 3
    ) -> list[Any]:
        """Call `method`, which is given with its interface."""
        interface, _, member = method.rpartition(".")
        message = Message(name, path, interface, member, signature=signature, body=list(body))
        try:
            reply = await asyncio.wait_for((await self.connection()).call(message), seconds)
        except (OSError, EOFError) as error:
            raise BusError(f"{name} didn't answer.") from error
        if reply is None or reply.message_type is MessageType.ERROR:
            raise BusError(
                str(reply.body[0]) if reply and reply.body else "No reply.", reply.error_name if reply else ""
            )
        return list(reply.body)

    async def get(self, name: str, path: str, property_: str, *, seconds: float = 3) -> Any:
        """Reads a property, which is given with its interface."""
        interface, _, member = property_.rpartition(".")
        return (await self.call(name, path, f"{PROPERTIES}.Get", "ss", interface, member, seconds=seconds))[0].value

    async def set(self, name: str, path: str, property_: str, value: Variant) -> None:
        interface, _, member = property_.rpartition(".")
        await self.call(name, path, f"{PROPERTIES}.Set", "ssv", interface, member, value)

    async def has(self, name: str) -> bool:
        """Whether a service is running. It isn't started for this."""
        return bool((await self.daemon("NameHasOwner", "s", name))[0])

    async def daemon(self, member: str, signature: str = "", *body: object) -> list[Any]:
        return await self.call(DBUS, _DBUS_PATH, f"{DBUS}.{member}", signature, *body)

    async def subscribe(self, signal: str, hear: Callable[[Message], None], about: str = "") -> None:
        """Have `hear` called with each `signal`, which is given with its interface. `about` is its first value.

        If the bus is away, now or later, the subscription holds from the next connection on.
        """
        interface, _, member = signal.rpartition(".")

        def handler(message: Message) -> None:
            if (message.message_type, message.interface, message.member) == (MessageType.SIGNAL, interface, member):
                hear(message)

        first = f",arg0='{about}'" if about else ""
        rule = f"type='signal',interface='{interface}',member='{member}'{first}"
        with contextlib.suppress(BusError):
            try:
                (await self.connection()).add_message_handler(handler)
            finally:
                self._subscriptions.append((rule, handler))
            await self.daemon("AddMatch", "s", rule)

    def close(self) -> None:
        if self._connection is not None and self._connection.connected:
            self._connection.disconnect()  # type: ignore[no-untyped-call]
