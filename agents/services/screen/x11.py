"""Windows, pointer and keyboard on X11."""

import asyncio
import contextlib
import io
import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from Xlib import X, Xatom, display, error, xauth
from Xlib.ext import xtest
from Xlib.protocol.event import ClientMessage

from agents.contracts.errors import RefusedError, ToolError
from agents.services.screen.windows import OWN, Window, lost_the_keyboard
from agents.services.screen.x11_keyboard import Keyboard

_FOCUS_WITHIN = 2.0
_FROM_A_PAGER = 2

T = TypeVar("T")

# The library prints its warnings about X authority files, which would spoil a command's JSON.
vars(xauth)["print"] = logging.getLogger(__name__).debug


class _Connection:
    def __init__(self, check: Callable[[], None]) -> None:
        self.server: Any = display.Display()
        self._root = self.server.screen().root
        self._check = check

    def windows(self) -> list[Window]:
        found = []
        for number in self._property(self._root, "_NET_CLIENT_LIST") or ():
            with contextlib.suppress(error.XError):  # It closed meanwhile.
                found.append(self._window(self.server.create_resource_object("window", number)))
        return found

    def focus(self, window: Window) -> None:
        self._check()
        kind = self.server.get_atom("_NET_ACTIVE_WINDOW")
        request = ClientMessage(window=window.handle, client_type=kind, data=(32, [_FROM_A_PAGER, 0, 0, 0, 0]))
        self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        deadline = time.monotonic() + _FOCUS_WITHIN
        while self._active() != window.handle:
            if time.monotonic() > deadline:
                raise ToolError("The desktop didn't bring that window to the front.")
            time.sleep(0.02)

    def close(self, window: Window) -> None:
        self._check()
        kind = self.server.get_atom("_NET_CLOSE_WINDOW")
        request = ClientMessage(window=window.handle, client_type=kind, data=(32, [0, _FROM_A_PAGER, 0, 0, 0]))
        self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self.server.sync()

    def click(self, window: Window, x: int, y: int) -> None:
        self.focus(window)
        with self._server_grabbed():
            under = [self._window(each) for each in self._under(x, y)]
            if any(each.is_own for each in under):
                raise RefusedError(OWN)
            if not any(each.handle == window.handle or each.is_of_the_program_of(window) for each in under):
                raise ToolError(f"The point {x}, {y} isn't in that window, so nothing was clicked.")
            xtest.fake_input(self.server, X.MotionNotify, x=x, y=y)
            for event in (X.ButtonPress, X.ButtonRelease):
                xtest.fake_input(self.server, event, 1)

    def press_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        self.focus(window)
        self.send_keys(window, chords)

    def send_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        keyboard = Keyboard(self.server)
        self._check()
        with keyboard.at_rest():
            done = 0
            while done < len(chords):
                with keyboard.codes_for(chords[done:], window) as batch:
                    for codes in batch:
                        with self._server_grabbed():
                            if self._active() != window.handle or keyboard.is_held():
                                raise lost_the_keyboard(done, len(chords))
                            keyboard.strike(codes)
                        done += 1

    def active(self) -> Window | None:
        return next((each for each in self.windows() if each.active), None)

    def may_own_the_selection(self, window: Window) -> bool:
        """All ids of one program's windows begin with the same bits."""
        owner = self.server.get_selection_owner(Xatom.PRIMARY)
        own_bits = self.server.display.info.resource_id_mask
        return bool(owner) and not (owner.id ^ window.handle) & ~own_bits

    @contextlib.contextmanager
    def _server_grabbed(self) -> Iterator[None]:
        """Holds the X server, so that no window can open between a check and the input that follows it."""
        self._check()
        self.server.grab_server()
        try:
            yield
        finally:
            self.server.ungrab_server()
            self.server.sync()

    def _under(self, x: int, y: int) -> Iterator[Any]:
        window = self._root
        while window := window.translate_coords(self._root, x, y).child:
            yield window

    def _window(self, window: Any) -> Window:
        title = self._property(window, "_NET_WM_NAME") or self._property(window, "WM_NAME") or b""
        program = (window.get_wm_class() or ("", ""))[1]
        pid = (self._property(window, "_NET_WM_PID") or [0])[0]
        return Window(bytes(title).decode(errors="replace"), program, pid, window.id == self._active(), window.id)

    def _active(self) -> int:
        return int((self._property(self._root, "_NET_ACTIVE_WINDOW") or [0])[0])

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_full_property(self.server.get_atom(name), X.AnyPropertyType)
        return found.value if found else None


class X11:
    """The `Screen` for an X11 desktop. Each call runs in a thread, on a connection of its own."""

    def __init__(self, check: Callable[[], None]) -> None:
        """`check` raises when no input may be sent."""
        self._check = check

    async def windows(self) -> list[Window]:
        return await self._do(_Connection.windows)

    async def focus(self, window: Window) -> None:
        await self._do(lambda connection: connection.focus(window))

    async def close(self, window: Window) -> None:
        await self._do(lambda connection: connection.close(window))

    async def click(self, window: Window, x: int, y: int) -> None:
        await self._do(lambda connection: connection.click(window, x, y))

    async def press_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        await self._do(lambda connection: connection.press_keys(window, chords))

    async def send_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        await self._do(lambda connection: connection.send_keys(window, chords))

    async def active(self) -> Window | None:
        return await self._do(_Connection.active)

    async def may_own_the_selection(self, window: Window) -> bool:
        return await self._do(lambda connection: connection.may_own_the_selection(window))

    async def picture(self) -> bytes:
        def grab(connection: _Connection) -> bytes:
            from PIL import ImageGrab

            out = io.BytesIO()
            ImageGrab.grab(xdisplay=connection.server.get_display_name()).save(out, "PNG")
            return out.getvalue()

        return await self._do(grab)

    async def _do(self, work: Callable[[_Connection], T]) -> T:
        stopped = threading.Event()

        def check() -> None:
            if stopped.is_set():
                raise ToolError("It was stopped.")
            self._check()

        def connected() -> T:
            try:
                connection = _Connection(check)
                with contextlib.closing(connection.server):
                    return work(connection)
            except (error.DisplayError, error.ConnectionClosedError, error.XError, OSError) as failure:
                raise ToolError(f"The display or the window can't be reached ({failure}).") from failure

        try:
            return await asyncio.to_thread(connected)
        finally:
            stopped.set()
