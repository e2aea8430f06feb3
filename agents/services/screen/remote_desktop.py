"""Keys and clicks through the RemoteDesktop portal, as on GNOME and KDE."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass

from dbus_next.signature import Variant

from agents.platform import desktop
from agents.platform.portal import Portal
from agents.services.screen import clipboard, keys

_KEYBOARD, _POINTER = 1, 2
_MONITOR = 1
_WHILE_IT_RUNS = 1
_LEFT_BUTTON = 0x110
_KEPT_FOR = 60
_PLAIN_PAUSE = 0.004
_MODIFIER_PAUSE = 0.025
_PASTES_WITHIN = 0.3

Chords = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Control:
    """One session of the portal. Only one with the pointer has a monitor, whose stream clicks are aimed at."""

    portal: Portal
    handle: str
    stream: int
    monitor: Mapping[str, Variant]

    async def press(self, chords: Chords) -> None:
        """The portals drop a character that the keyboard's layout lacks, so those beyond ASCII go another way."""
        for chord in chords:
            character = keys.character_of(chord)
            if character.isascii():
                await self._press(chord)
            elif desktop.is_one_of("GNOME"):  # Its input method takes any by number.
                for each in (*keys.of_shortcut("ctrl+shift+u"), *keys.of_text(f"{ord(character):x} ")):
                    await self._press(each, _MODIFIER_PAUSE)
            elif await asyncio.to_thread(clipboard.is_usable):
                async with clipboard.holding_everywhere(character):
                    await self._press(keys.of_shortcut("shift+insert")[0])
                    await asyncio.sleep(_PASTES_WITHIN)
            else:
                await self._press(chord)

    async def click(self, x: float, y: float) -> None:
        await self._notify("PointerMotionAbsolute", "udd", self.stream, x, y)
        for state in (1, 0):
            await self._notify("PointerButton", "iu", _LEFT_BUTTON, state)

    async def _press(self, chord: Sequence[int], pause: float = _PLAIN_PAUSE) -> None:
        """Keys are paced. GNOME passes each through its input method, and Shift or Ctrl would overtake it."""
        if not re.fullmatch("[a-z ]", keys.character_of(chord)):
            pause = _MODIFIER_PAUSE
        await asyncio.sleep(pause)
        for state, order in ((1, chord), (0, chord[::-1])):
            for keysym in order:
                await self._notify("KeyboardKeysym", "iu", keysym, state)
                await asyncio.sleep(pause)

    async def _notify(self, what: str, signature: str, *body: object) -> None:
        await self.portal.call(f"RemoteDesktop.Notify{what}", f"oa{{sv}}{signature}", self.handle, {}, *body)


class RemoteDesktop:
    """Opens a session for each call, so that Warden has no control between calls.

    An older portal can't remember the user's yes, and would ask at every dictated sentence. There the keyboard's
    session is kept for a minute.
    """

    def __init__(self, portal: Portal) -> None:
        self._portal = portal
        self._tokens: dict[int, str] = {}
        self._kept: Control | None = None
        self._closing: asyncio.Task[None] | None = None

    @contextlib.asynccontextmanager
    async def control(self, *, pointer: bool) -> AsyncIterator[Control]:
        """Raises PermissionError if the user says no, and BusError if there is no such portal."""
        devices = _POINTER if pointer else _KEYBOARD
        control = (None if pointer else self._take_the_kept()) or await self._open(devices)
        try:
            yield control
            if not (pointer or self._tokens[devices] or self._kept):
                self._kept = control
                self._closing = asyncio.create_task(self._close_later(control))
        finally:
            if control is not self._kept:
                await self._portal.close(control.handle)

    def _take_the_kept(self) -> Control | None:
        kept, self._kept = self._kept, None
        if kept and self._closing:
            self._closing.cancel()
        return kept

    async def _close_later(self, control: Control) -> None:
        await asyncio.sleep(_KEPT_FOR)
        self._kept = None
        await self._portal.close(control.handle)

    async def _open(self, devices: int) -> Control:
        portal = self._portal
        handle = (await portal.request("RemoteDesktop.CreateSession", ""))["session_handle"]
        try:
            options = {"types": Variant("u", devices), "persist_mode": Variant("u", _WHILE_IT_RUNS)}
            if token := self._tokens.get(devices):
                options["restore_token"] = Variant("s", token)
            await portal.request("RemoteDesktop.SelectDevices", "o", handle, **options)
            if devices == _POINTER:
                await portal.request("ScreenCast.SelectSources", "o", handle, types=Variant("u", _MONITOR))
            started = await portal.request("RemoteDesktop.Start", "os", handle, "")
            # GNOME's dialog can be accepted with its switch for remote interaction left off.
            if not started.get("devices", 0) & devices or (devices == _POINTER and not started.get("streams")):
                raise PermissionError
        except BaseException:
            await portal.close(handle)
            raise
        self._tokens[devices] = started.get("restore_token", "")
        stream, monitor = started["streams"][0] if devices == _POINTER else (0, {})
        return Control(portal, handle, stream, monitor)
