"""Warden on the session bus. Each string in a signature below is a D-Bus type."""

# ruff: noqa: F821
# mypy: disable-error-code="name-defined, no-untyped-def, no-untyped-call, misc, untyped-decorator"

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Protocol

from dbus_next.constants import NameFlag, RequestNameReply
from dbus_next.errors import DBusError
from dbus_next.service import ServiceInterface, method

from agents.contracts.errors import AgentError
from agents.contracts.events import Answer, Origin
from agents.platform.bus import Bus, BusError
from app.assistant.activity import Activity
from app.assistant.secretary import Secretary
from app.errors import UsageError, WardenError
from app.memories import Memories
from app.paths import APP_ID, BUS_PATH


class Driven(Protocol):
    activity: Activity
    memories: Memories
    secretary: Secretary

    def show(self, *, galaxy: bool = False) -> None: ...
    def talk(self) -> None: ...
    def stop(self) -> None: ...
    def quit(self) -> None: ...
    def report(self) -> dict[str, Any]: ...
    async def ask(self, text: str, origin: Origin) -> Answer: ...
    async def undo(self, number: int | None, origin: Origin) -> Answer: ...
    @property
    def configure(self) -> Callable[[str, object], Awaitable[None]]: ...


class _Service(ServiceInterface):
    def __init__(self, assistant: Driven) -> None:
        super().__init__(APP_ID)
        self._assistant = assistant

    @method()
    def Show(self):
        self._assistant.show()

    @method()
    def Galaxy(self):
        self._assistant.show(galaxy=True)

    @method()
    async def Talk(self):
        try:
            self._assistant.talk()
        except WardenError as error:
            raise _refusal(error) from None

    @method()
    def Stop(self):
        self._assistant.stop()

    @method()
    def Quit(self):
        self._assistant.quit()

    @method()
    def Status(self) -> "s":
        return json.dumps(self._assistant.report())

    @method()
    async def Ask(self, text: "s") -> "s":
        return json.dumps((await self._assistant.ask(text, Origin.COMMAND)).as_json())

    @method()
    async def Undo(self, number: "s") -> "s":
        return json.dumps((await self._assistant.undo(_number(number), Origin.COMMAND)).as_json())

    @method()
    def Grants(self) -> "s":
        return json.dumps([asdict(grant) for grant in self._assistant.activity.grants()])

    @method()
    async def Revoke(self, number: "s") -> "s":
        try:
            return json.dumps([asdict(grant) for grant in self._assistant.activity.revoke(_number(number))])
        except WardenError as error:
            raise _refusal(error) from None

    @method()
    async def Configure(self, key: "s", value: "s"):
        try:
            await self._assistant.configure(key, value)
        except WardenError as error:
            raise _refusal(error) from None

    @method()
    async def MemoryAdd(self, lines: "s") -> "s":
        return await _as_json(self._assistant.memories.add(lines.split("\n")))

    @method()
    async def MemorySearch(self, text: "s", limit: "s") -> "s":
        return await _as_json(self._assistant.memories.search(text, _number(limit) or 5))

    @method()
    async def MemoryExport(self, path: "s") -> "s":
        return await _as_json(self._assistant.memories.export(Path(path)))

    @method()
    async def MemoryImport(self, path: "s") -> "s":
        return await _as_json(self._assistant.memories.import_from(Path(path)))

    @method()
    async def Import(self, what: "s", path: "s") -> "s":
        return await _as_json(self._assistant.secretary.import_file(what, Path(path)))


async def _as_json(work: Awaitable[object]) -> str:
    try:
        return json.dumps(await work, default=asdict)
    except WardenError as error:
        raise _refusal(error) from None
    except AgentError as error:
        raise _refusal(WardenError(str(error))) from None


def _number(text: str) -> int | None:
    if text and not re.fullmatch("[1-9][0-9]{0,15}", text):
        raise _refusal(UsageError("Give a whole number from 1, or an empty text."))
    return int(text) if text else None


def _refusal(error: WardenError) -> DBusError:
    return DBusError(f"{APP_ID}.{type(error).__name__}", str(error))


def _unless_refusal(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """dbus-next raises a refusal again after it has sent it to the caller."""
    if not isinstance(context.get("exception"), DBusError):
        loop.default_exception_handler(context)


async def serve(bus: Bus, name: str, assistant: Driven) -> None:
    connection = await bus.connection()
    asyncio.get_running_loop().set_exception_handler(_unless_refusal)
    connection.export(BUS_PATH, _Service(assistant))
    if await connection.request_name(name, NameFlag.DO_NOT_QUEUE) is not RequestNameReply.PRIMARY_OWNER:
        raise BusError(f"Another program has the name {name} on the session bus.")
