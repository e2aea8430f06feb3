"""Wayland tells no program about another's windows. AT-SPI lists them, and portals give the screen and input."""

import asyncio
import contextlib
import struct
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby, islice, takewhile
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
from agents.services.screen.remote_desktop import Chords, RemoteDesktop
from agents.services.screen.windows import OWN, UNKNOWN, KeysLostError, Window, lost_the_keyboard

_MOST_AT_ONCE = 200
_FOCUS_RETURNS_WITHIN = 1.5
_SHOWS_WITHIN = 2
_MOST_READ_BACK = 40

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
        self._remote = RemoteDesktop(self._portal)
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
        with self._explained("click"):
            async with self._remote.control(pointer=True) as control:
                point = _on_the_monitor(x, y, self._pixels, control.monitor)
                await self.focus(window)
                require_safe()
                await control.click(*point)

    async def press_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        async with self._keyboard() as send:
            await self.focus(window)
            await self._send_while(partial(self._accessibility.is_active, window), send, chords)
        await self._read_back(window, chords)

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
        await self._read_back(window, chords)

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
        with self._explained("type"):
            async with self._remote.control(pointer=False) as control:
                yield control.press

    async def _read_back(self, window: Window, chords: Chords) -> None:
        """The portal reports success even for keys that it drops, as it does those that the layout lacks.

        Only letters and digits are compared, since programs correct quotes and capitals as one types.
        """
        last = "".join(takewhile(bool, map(keys.character_of, reversed(chords))))[:_MOST_READ_BACK][::-1]

        async def shows_it() -> bool:
            shown = await self._accessibility.text_at_the_cursor(window)
            return shown is None or _letters(last) in _letters(shown)

        if _letters(last) and not wlroots.is_in_use() and not await comes_true(shows_it, _SHOWS_WITHIN):
            raise KeysLostError(
                "The window doesn't show the text as I typed it. Check it, and the keyboard layout."
            )

    @contextlib.contextmanager
    def _explained(self, what: str) -> Iterator[None]:
        try:
            yield
        except PermissionError:
            raise ToolError(
                f"The desktop didn't allow Warden to {what}. Ask again, and allow all that its dialog asks for."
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


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
