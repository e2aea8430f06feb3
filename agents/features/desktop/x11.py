"""Windows, pointer and keyboard on X11."""

import asyncio
import contextlib
import io
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from Xlib import X, display, error
from Xlib.ext import xtest
from Xlib.protocol.event import ClientMessage

from agents.contracts.errors import RefusedError, ToolError
from agents.features.desktop.keys import SHIFT
from agents.features.desktop.windows import OWN, Window

_FOCUS_WITHIN = 2.0
_FROM_A_PAGER = 2

T = TypeVar("T")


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
        for done, chord in enumerate(chords):
            with self._keycodes(chord) as codes, self._server_grabbed():
                if self._active() != window.handle:
                    raise ToolError(f"The window lost the keyboard after {done} of {len(chords)} keys.")
                for event, order in ((X.KeyPress, codes), (X.KeyRelease, codes[::-1])):
                    for code in order:
                        xtest.fake_input(self.server, event, code)
            time.sleep(0.008)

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

    @contextlib.contextmanager
    def _keycodes(self, chord: Sequence[int]) -> Iterator[list[int]]:
        """Yields the chord's key codes. A character that the layout lacks is put on a spare key for a moment."""
        places = [next((p for p in self.server.keysym_to_keycodes(key) if p[1] < 2), None) for key in chord]
        if places[-1]:
            shift = [self.server.keysym_to_keycode(SHIFT)] if places[-1][1] else []
            yield shift + [place[0] for place in places if place]
            return
        first, last = self.server.display.info.min_keycode, self.server.display.info.max_keycode
        rows = self.server.get_keyboard_mapping(first, last - first + 1)
        spare = next((first + index for index, row in enumerate(rows) if index and not any(row)), None)
        if spare is None:
            raise ToolError('The keyboard layout has no room for that character. Use "fill".')
        self.server.change_keyboard_mapping(spare, [[chord[-1]] * len(rows[0])])
        self.server.sync()
        time.sleep(0.05)
        try:
            yield [place[0] for place in places if place] + [spare]
            time.sleep(0.15)  # The program reads the layout when it gets round to the key.
        finally:
            self.server.change_keyboard_mapping(spare, [[0] * len(rows[0])])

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

    async def click(self, window: Window, x: int, y: int) -> None:
        await self._do(lambda connection: connection.click(window, x, y))

    async def press_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        await self._do(lambda connection: connection.press_keys(window, chords))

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
