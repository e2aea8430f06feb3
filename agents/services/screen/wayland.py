"""Wayland tells no program about another's windows. AT-SPI lists them, and portals give the screen and input."""

import asyncio
import contextlib
import os
import struct
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from dbus_next.signature import Variant

from agents.contracts.errors import RefusedError, ToolError
from agents.platform.bus import Bus, BusError
from agents.platform.disk.reading import off_loop
from agents.platform.portal import Portal
from agents.platform.waiting import comes_true
from agents.services.screen import keys, wlroots
from agents.services.screen.accessibility import Accessibility
from agents.services.screen.windows import OWN, UNKNOWN, Window, lost_the_keyboard

_KEYBOARD_AND_POINTER = 3
_MONITOR = 1
_WHILE_IT_RUNS = 1
_LEFT_BUTTON = 0x110
_MOST_AT_ONCE = 200
_FOCUS_RETURNS_WITHIN = 0.5

Chords = Sequence[Sequence[int]]
Send = Callable[[Chords], Awaitable[None]]


class Wayland:
    """The `Screen` for a Wayland desktop."""

    def __init__(
        self, bus: Bus, accessibility: Accessibility, check: Callable[[], None], shown: Callable[[], bool]
    ) -> None:
        """`check` raises when no input may be sent. `shown` is whether Warden has a window on the screen."""
        self._portal = Portal(bus)
        self._accessibility = accessibility
        self._check = check
        self._shown = shown
        self._token = ""
        self._pixels: tuple[int, int] | None = None
        """The size of the last picture, if that was of the whole desktop."""

    async def windows(self) -> list[Window]:
        return await self._accessibility.windows()

    async def focus(self, window: Window) -> None:
        self._check()
        for _ in range(10):
            if await self._accessibility.is_active(window):
                return
            await self._accessibility.grab_focus(window)
            await asyncio.sleep(0.1)
        raise ToolError("This desktop doesn't let Warden bring a window to the front. Click on it, then ask again.")

    async def close(self, window: Window) -> None:
        await self.press_keys(window, keys.of_shortcut("alt+f4"))

    async def picture(self) -> bytes:
        is_whole = True
        with self._explained("take screenshots"):
            try:
                taken = await self._screenshot(interactive=False)
            except PermissionError:
                # GNOME asks for the lasting permission only on behalf of the window that is in front.
                is_whole = False
                taken = await self._screenshot(interactive=True)
        path = Path(unquote(urlsplit(taken["uri"]).path))

        def take() -> bytes:
            data = path.read_bytes()
            with contextlib.suppress(OSError):
                path.unlink()
            return data

        image = await off_loop(take)()
        self._pixels = struct.unpack(">II", image[16:24]) if is_whole else None
        return image

    async def _screenshot(self, *, interactive: bool) -> dict[str, Any]:
        return await self._portal.request("Screenshot.Screenshot", "s", "", interactive=Variant("b", interactive))

    async def click(self, window: Window, x: int, y: int) -> None:
        def require_safe() -> None:
            self._check()
            if self._shown():
                raise RefusedError(f"{OWN} On Wayland it can't tell where its window is, so close that first.")

        require_safe()
        async with self._session(pointer=True) as (session, (stream, monitor)):
            point = _on_the_monitor(x, y, self._pixels, monitor)
            await self.focus(window)
            require_safe()
            await self._notify("PointerMotionAbsolute", session, "udd", stream, *point)
            for state in (1, 0):
                await self._notify("PointerButton", session, "iu", _LEFT_BUTTON, state)

    async def press_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        async with self._keyboard() as send:
            await self.focus(window)
            await self._send_while(partial(self._accessibility.is_active, window), send, chords)

    async def active(self) -> Window | None:
        return await wlroots.active() or next((each for each in await self.windows() if each.active), UNKNOWN)

    async def send_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        async def has_the_keyboard() -> bool:
            if isinstance(window.handle, tuple):
                return await self._accessibility.is_active(window)
            return (now := await self.active()) is not None and now.handle == window.handle

        async with self._keyboard() as send:
            # The portal's own dialog may have had the keyboard just now.
            await comes_true(has_the_keyboard, _FOCUS_RETURNS_WITHIN)
            await self._send_while(has_the_keyboard, send, chords)

    async def may_own_the_selection(self, window: Window) -> bool:
        return True

    async def _send_while(
        self, has_the_keyboard: Callable[[], Awaitable[bool]], send: Send, chords: Chords
    ) -> None:
        done = 0
        most = _MOST_AT_ONCE if wlroots.is_in_use() else 1
        for _, alike in groupby(chords, key=lambda chord: bool(keys.character_of(chord))):
            while run := list(islice(alike, most)):
                self._check()
                if not await has_the_keyboard():
                    raise lost_the_keyboard(done, len(chords))
                await send(run)
                done += len(run)

    @contextlib.asynccontextmanager
    async def _keyboard(self) -> AsyncIterator[Send]:
        if wlroots.is_in_use():
            yield wlroots.send
            return
        async with self._session(pointer=False) as (session, _):
            yield partial(self._through_the_portal, session)

    async def _through_the_portal(self, session: str, chords: Chords) -> None:
        for chord in (each for whole in chords for each in _as_the_portal_takes_it(whole)):
            for state, order in ((1, chord), (0, chord[::-1])):
                for keysym in order:
                    await self._notify("KeyboardKeysym", session, "iu", keysym, state)

    async def _notify(self, what: str, session: str, signature: str, *body: object) -> None:
        await self._portal.call(f"RemoteDesktop.Notify{what}", f"oa{{sv}}{signature}", session, {}, *body)

    @contextlib.asynccontextmanager
    async def _session(self, *, pointer: bool) -> AsyncIterator[tuple[str, Any]]:
        """Opens a remote desktop session for one call, so that Warden has no control between calls."""
        portal = self._portal
        with self._explained("click and type"):
            session = (await portal.request("RemoteDesktop.CreateSession", ""))["session_handle"]
            try:
                options = {
                    "types": Variant("u", _KEYBOARD_AND_POINTER),
                    "persist_mode": Variant("u", _WHILE_IT_RUNS),
                }
                options |= {"restore_token": Variant("s", self._token)} if self._token else {}
                await portal.request("RemoteDesktop.SelectDevices", "o", session, **options)
                await portal.request("ScreenCast.SelectSources", "o", session, types=Variant("u", _MONITOR))
                started = await portal.request("RemoteDesktop.Start", "os", session, "")
                self._token = started.get("restore_token", "")
                if pointer and not started.get("streams"):
                    raise PermissionError
                yield session, started["streams"][0] if pointer else None
            finally:
                await portal.close(session)

    @contextlib.contextmanager
    def _explained(self, what: str) -> Iterator[None]:
        try:
            yield
        except PermissionError:
            raise ToolError(
                f"The desktop didn't allow Warden to {what}. Ask again, and accept its dialog."
            ) from None
        except BusError as error:
            raise ToolError(f"This desktop has no working portal that lets Warden {what} ({error}).") from error


def _on_the_monitor(
    x: int, y: int, pixels: tuple[int, int] | None, monitor: Mapping[str, Variant]
) -> tuple[float, float]:
    """Turns a screenshot's pixels into the portal's units, which are larger on a scaled screen."""
    if not (pixels and "size" in monitor):
        raise ToolError("Warden can't tell where that point is. It needs a screenshot of the whole screen first.")
    width, height = monitor["size"].value
    scale = width / pixels[0]
    is_first = "position" not in monitor or list(monitor["position"].value) == [0, 0]
    if not is_first or abs(pixels[1] * scale - height) > 2:
        raise ToolError(
            "On Wayland, Warden can't click by position across several monitors. Press by name instead."
        )
    if not (0 <= x < pixels[0] and 0 <= y < pixels[1]):
        raise ToolError("That point isn't on the screen.")
    return x * scale, y * scale


def _as_the_portal_takes_it(chord: Sequence[int]) -> Chords:
    """GNOME drops a character that the layout lacks. Its input method takes any by number, after Ctrl+Shift+U."""
    character = keys.character_of(chord)
    if character.isascii() or "GNOME" not in os.environ.get("XDG_CURRENT_DESKTOP", ""):
        return [chord]
    return [*keys.of_shortcut("ctrl+shift+u"), *keys.of_text(f"{ord(character):x} ")]
