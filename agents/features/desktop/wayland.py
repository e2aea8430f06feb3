"""Wayland tells no program about another's windows. AT-SPI lists them, and portals give the screen and input."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from dbus_next.signature import Variant

from agents.contracts.errors import RefusedError, ToolError
from agents.features.desktop.accessibility import Accessibility
from agents.features.desktop.windows import OWN, Window
from agents.platform.bus import Bus, BusError
from agents.platform.disk.reading import off_loop
from agents.platform.portal import Portal

_KEYBOARD_AND_POINTER = 3
_MONITOR = 1
_WHILE_IT_RUNS = 1
_LEFT_BUTTON = 0x110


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

    async def picture(self) -> bytes:
        with self._explained("take screenshots"):
            taken = await self._portal.request("Screenshot.Screenshot", "s", "", interactive=Variant("b", False))
        path = Path(unquote(urlsplit(taken["uri"]).path))

        def take() -> bytes:
            data = path.read_bytes()
            with contextlib.suppress(OSError):
                path.unlink()
            return data

        return await off_loop(take)()

    async def click(self, window: Window, x: int, y: int) -> None:
        def require_safe() -> None:
            self._check()
            if self._shown():
                raise RefusedError(f"{OWN} On Wayland it can't tell where its window is, so close that first.")

        require_safe()
        async with self._session(pointer=True) as (session, stream):
            await self.focus(window)
            require_safe()
            await self._notify("PointerMotionAbsolute", session, "udd", stream, float(x), float(y))
            for state in (1, 0):
                await self._notify("PointerButton", session, "iu", _LEFT_BUTTON, state)

    async def press_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        async with self._session(pointer=False) as (session, _):
            await self.focus(window)
            for done, chord in enumerate(chords):
                self._check()
                if not await self._accessibility.is_active(window):
                    raise ToolError(f"The window lost the keyboard after {done} of {len(chords)} keys.")
                for state, order in ((1, chord), (0, chord[::-1])):
                    for keysym in order:
                        await self._notify("KeyboardKeysym", session, "iu", keysym, state)

    async def _notify(self, what: str, session: str, signature: str, *body: object) -> None:
        await self._portal.call(f"RemoteDesktop.Notify{what}", f"oa{{sv}}{signature}", session, {}, *body)

    @contextlib.asynccontextmanager
    async def _session(self, *, pointer: bool) -> AsyncIterator[tuple[str, int]]:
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
                yield session, started["streams"][0][0] if pointer else 0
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
