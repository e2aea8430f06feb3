"""Warden on the session bus. Each string in a signature below is a D-Bus type."""

# ruff: noqa: F821
# mypy: disable-error-code="name-defined, no-untyped-def, no-untyped-call, misc, untyped-decorator"

import asyncio
import contextlib
import json
import re
from collections.abc import Awaitable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Protocol

from dbus_next.constants import NameFlag, RequestNameReply
from dbus_next.errors import DBusError
from dbus_next.service import ServiceInterface, method

from agents.contracts.approval import Decision, Question
from agents.contracts.channel import Channel
from agents.contracts.errors import AgentError
from agents.contracts.events import Emit, Origin, Problem
from agents.features.calendar.feature import CalendarFeature
from agents.features.contacts.feature import ContactsFeature
from agents.features.memory.archive import MOST_LENGTH
from agents.features.memory.feature import MemoryFeature
from agents.features.undo.feature import UndoFeature
from agents.gate.grants import Grant
from agents.platform.bus import Bus, BusError
from agents.seat.features import Features
from agents.seat.seat import Seat
from app.errors import UsageError, WardenError
from app.paths import APP_ID, BUS_PATH

_AGAIN_AFTER = 3


class Controls(Protocol):
    """What D-Bus can ask of the app itself, beside its requests to the seat."""

    def show(self, window: str = "main", token: str = "") -> None: ...

    def talk(self) -> None: ...

    def dictate(self) -> None: ...

    def stop(self) -> None: ...

    def quit(self) -> None: ...

    def report(self) -> dict[str, Any]: ...

    def grants(self) -> tuple[Grant, ...]: ...

    def revoke(self, number: int | None) -> tuple[Grant, ...]: ...

    async def configure(self, key: str, value: object) -> None: ...


class BusChannel(Channel):
    """Takes requests from commands and other programs. Its questions go to the dialog, never back over the bus."""

    origin = Origin.COMMAND
    is_at_screen = True

    def __init__(
        self,
        *,
        bus: Bus,
        name: str,
        seat: Seat,
        features: Features,
        controls: Controls,
        screen: Channel,
        emit: Emit,
    ) -> None:
        self._bus = bus
        self._name = name
        self._screen = screen
        self._emit = emit
        self._service = _Service(self, seat, features, controls)

    async def ask(self, question: Question) -> Decision:
        return await self._screen.ask(question)

    async def run(self) -> None:
        """Takes Warden's name on the bus, and takes it again whenever the bus comes back."""
        asyncio.get_running_loop().set_exception_handler(_unless_refusal)
        while True:
            try:
                await self._serve_until_cut_off()
            except BusError as error:
                self._emit(
                    Problem("bus", f"{error} Notifications, media control and commands like `warden talk` are off.")
                )
            await asyncio.sleep(_AGAIN_AFTER)

    async def _serve_until_cut_off(self) -> None:
        connection = await self._bus.connection()
        connection.unexport(BUS_PATH)
        connection.export(BUS_PATH, self._service)
        with contextlib.suppress(EOFError, OSError):
            if await connection.request_name(self._name, NameFlag.DO_NOT_QUEUE) is RequestNameReply.EXISTS:
                raise BusError(f"Another program has the name {self._name} on the session bus.")
            self._emit(Problem("bus", ""))
            await asyncio.shield(connection.wait_for_disconnect())


class _Service(ServiceInterface):
    def __init__(self, channel: Channel, seat: Seat, features: Features, controls: Controls) -> None:
        super().__init__(APP_ID)
        self._channel = channel
        self._seat = seat
        self._features = features
        self._controls = controls
        self._memories = features.of(MemoryFeature).commands

    @method()
    def Show(self):
        self._controls.show()

    @method()
    def Galaxy(self):
        self._controls.show("galaxy")

    @method()
    def Prompt(self):
        self._controls.show("prompt")

    @method()
    def Activate(self, window: "s", token: "s"):
        self._controls.show(window, token)

    @method()
    async def Talk(self):
        try:
            self._controls.talk()
        except WardenError as error:
            raise _refusal(error) from None

    @method()
    async def Dictate(self):
        try:
            self._controls.dictate()
        except WardenError as error:
            raise _refusal(error) from None

    @method()
    def Stop(self):
        self._controls.stop()

    @method()
    def Quit(self):
        self._controls.quit()

    @method()
    def Status(self) -> "s":
        return json.dumps(self._controls.report())

    @method()
    async def Ask(self, text: "s") -> "s":
        return json.dumps((await self._seat.submit(text, self._channel).answer()).as_json())

    @method()
    async def Undo(self, number: "s") -> "s":
        return json.dumps((await self._features.of(UndoFeature).undo(_number(number), self._channel)).as_json())

    @method()
    def Grants(self) -> "s":
        return json.dumps([asdict(grant) for grant in self._controls.grants()])

    @method()
    async def Revoke(self, number: "s") -> "s":
        try:
            return json.dumps([asdict(grant) for grant in self._controls.revoke(_number(number))])
        except WardenError as error:
            raise _refusal(error) from None

    @method()
    async def Configure(self, key: "s", value: "s"):
        try:
            await self._controls.configure(key, value)
        except WardenError as error:
            raise _refusal(error) from None

    @method()
    async def MemoryAdd(self, lines: "s") -> "s":
        texts = lines.split("\n")
        if not all(text.strip() and len(text) <= MOST_LENGTH for text in texts):
            raise _refusal(UsageError(f"A memory needs between 1 and {MOST_LENGTH:,} characters."))
        return await _as_json(self._memories.add(texts))

    @method()
    async def MemorySearch(self, text: "s", limit: "s") -> "s":
        return await _as_json(self._memories.search(text, _number(limit) or 5))

    @method()
    async def MemoryExport(self, path: "s") -> "s":
        return await _as_json(self._memories.export(Path(path)))

    @method()
    async def MemoryImport(self, path: "s") -> "s":
        return await _as_json(self._memories.import_from(Path(path)))

    @method()
    async def Import(self, what: "s", path: "s") -> "s":
        if what == "calendar":
            return await _as_json(self._features.of(CalendarFeature).import_file(Path(path)))
        if what == "contact":
            return await _as_json(self._features.of(ContactsFeature).import_file(Path(path)))
        raise _refusal(UsageError("Import either calendar or contact."))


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
    """Logs the loop's errors except refusals, which dbus-next raises again after it has sent them to the caller."""
    if not isinstance(context.get("exception"), DBusError):
        loop.default_exception_handler(context)
