"""Strikes keys on X11, whatever the layout, and whichever keys are locked."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import Any

from Xlib import XK, X, error
from Xlib.ext import xtest
from Xlib.protocol.event import ClientMessage

from agents.services.screen.keys import SHIFT
from agents.services.screen.windows import KeysLostError, Window

_HELD = X.ShiftMask | X.ControlMask | X.Mod1Mask | X.Mod4Mask | X.Mod5Mask
_ANOTHER_LAYOUT = 0x6000
_FIRST_FUNCTION_KEY = 0xFF00
_LET_GO_WITHIN = 2.0
_CATCHES_UP_WITHIN = 2.0
_USUALLY_CATCHES_UP = 0.2


class Keyboard:
    """A character that the layout lacks is put on a spare key, until the program has read it."""

    def __init__(self, server: Any) -> None:
        self._server = server
        self._root = server.screen().root

    def is_held(self) -> bool:
        """With Ctrl or Alt down, each letter would be a shortcut."""
        return bool(self._state() & _HELD)

    @contextlib.contextmanager
    def at_rest(self) -> Iterator[None]:
        """Waits until the user has let go of the keys, and turns Caps Lock off meanwhile."""
        deadline = time.monotonic() + _LET_GO_WITHIN
        while self.is_held():
            if time.monotonic() > deadline:
                raise KeysLostError("A key such as Ctrl is held down.")
            time.sleep(0.02)
        caps_lock = [self._server.keysym_to_keycode(XK.XK_Caps_Lock)] if self._state() & X.LockMask else []
        self.strike(caps_lock)
        try:
            yield
        finally:
            self.strike(caps_lock)
            self._server.sync()

    def strike(self, codes: Sequence[int]) -> None:
        for event, order in ((X.KeyPress, codes), (X.KeyRelease, codes[::-1])):
            for code in order:
                xtest.fake_input(self._server, event, code)

    @contextlib.contextmanager
    def codes_for(self, chords: Sequence[Sequence[int]], window: Window) -> Iterator[list[list[int]]]:
        """Yields the key codes of as many of the first chords as there are spare keys for."""
        first, last = self._server.display.info.min_keycode, self._server.display.info.max_keycode
        rows = self._server.get_keyboard_mapping(first, last - first + 1)
        spare = [first + index for index, row in enumerate(rows) if index and not any(row)]
        has_another_layout = bool(self._state() & _ANOTHER_LAYOUT)
        borrowed: dict[int, int] = {}
        batch = []
        for *held, key in chords:
            is_a_character = not _FIRST_FUNCTION_KEY <= key <= 0xFFFF
            codes = [] if has_another_layout and is_a_character else self._in_the_layout(key)
            if not codes and key not in borrowed:
                if not spare:
                    break
                borrowed[key] = spare.pop()
            batch.append([*map(self._server.keysym_to_keycode, held), *(codes or [borrowed[key]])])
        if not batch:
            raise KeysLostError("The keyboard layout has no room for one of the characters.")
        try:
            for key, code in borrowed.items():
                self._server.change_keyboard_mapping(code, [[key] * len(rows[0])])
            if borrowed:
                self._until_read_by(window)
            yield batch
        finally:
            if borrowed:
                self._until_read_by(window)
            for code in borrowed.values():
                self._server.change_keyboard_mapping(code, [[0] * len(rows[0])])

    def _in_the_layout(self, key: int) -> list[int]:
        for code, level in self._server.keysym_to_keycodes(key):
            if level < 2:
                return [self._server.keysym_to_keycode(SHIFT), code] if level else [code]
        return []

    def _state(self) -> int:
        return int(self._root.query_pointer().mask)

    def _until_read_by(self, window: Window) -> None:
        """A program answers a ping only after the events before it. One that takes no pings gets a moment."""
        ping, protocols = map(self._server.get_atom, ("_NET_WM_PING", "WM_PROTOCOLS"))
        target = self._server.create_resource_object("window", window.handle)
        with contextlib.suppress(error.XError):  # It has closed.
            if ping not in (target.get_wm_protocols() or ()):
                time.sleep(_USUALLY_CATCHES_UP)
                return
            self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
            target.send_event(
                ClientMessage(window=target, client_type=protocols, data=(32, [ping, 0, target.id, 0, 0]))
            )
            self._server.flush()
            deadline = time.monotonic() + _CATCHES_UP_WITHIN
            while time.monotonic() < deadline:
                if not self._server.pending_events():
                    time.sleep(0.003)
                elif (event := self._server.next_event()).type == X.ClientMessage and event.data[1][0] == ping:
                    return
