"""Writes at the cursor of the window that has the keyboard, and reads what is selected there."""

import asyncio
import contextlib
import os
import re
import unicodedata

from agents.contracts.errors import ToolError
from agents.platform import flatpak
from agents.platform.waiting import comes_true
from agents.services.screen import clipboard, keys
from agents.services.screen.session import Session
from agents.services.screen.windows import UNKNOWN, Window

_HAS_A_TERMINAL = re.compile(
    r"(?i)term|konsole|console|kitty|alacritty|ghostty|ptyxis|tilix|guake|yakuake|tilda|rxvt|blackbox|putty|warp"
    r"|^(?:foot(?:client)?|st(?:-256color)?|kgx|rio|code|code-oss|codium|cursor)$"
)
_SELECTS_WITHIN = 1.0
_PASTES_WITHIN = 0.6


class Cursor:
    """Sends no key to Warden's own windows, and no line break to one that may be a terminal."""

    def __init__(self, session: Session) -> None:
        self._session = session

    async def window(self) -> Window | None:
        """The other program's window that has the keyboard, if one has."""
        window = await self._session.screen.active()
        return None if window is None or window.is_own else window

    async def may_be_a_terminal(self, window: Window) -> bool:
        """An editor with a terminal open in it counts too, and so does a window that the desktop doesn't name."""
        if window == UNKNOWN or _HAS_A_TERMINAL.search(window.program):
            return True
        return not flatpak.inside() and await asyncio.to_thread(_runs_a_terminal, window.pid)

    async def type(self, window: Window, text: str) -> None:
        """Types one key for each character. A line break is Shift+Enter, which sends no chat message."""
        if "\n" in text and await self.may_be_a_terminal(window):
            text = text.replace("\n", " ")
        chords = (keys.of_shortcut("shift+enter") if each == "\n" else keys.of_text(each) for each in text)
        await self._session.screen.send_keys(window, [chord for (chord,) in chords])

    async def erase(self, window: Window, text: str) -> bool:
        """Erases `text` if it stands right before the cursor. To make sure, it is selected and read first."""
        screen = self._session.screen

        async def is_selected() -> bool:
            return typeable(await clipboard.selected()) == text

        if await self.may_be_a_terminal(window):  # There, keys can't select, and a click can't move the cursor.
            await screen.send_keys(window, keys.of_shortcut("backspace") * len(text))
            return True
        await screen.send_keys(window, keys.of_shortcut("shift+left") * len(text))
        is_there = False
        try:
            is_there = await comes_true(is_selected, _SELECTS_WITHIN)
        finally:
            await screen.send_keys(window, keys.of_shortcut("backspace" if is_there else "right"))
        return is_there

    async def selection(self) -> str:
        """What is selected in the window that has the keyboard; or, if that is Warden's, in the last one."""
        window = await self.window()
        if window and not await self._session.screen.may_own_the_selection(window):
            return ""
        return await clipboard.selected()

    async def replace(self, window: Window, old: str, new: str) -> None:
        """Pastes over the selection. Typed keys would be shortcuts wherever the text can't be edited."""

        async def has_the_keyboard() -> bool:
            return (now := await self.window()) is not None and now.handle == window.handle

        if not await comes_true(has_the_keyboard, _SELECTS_WITHIN):
            await self._session.screen.focus(window)
        if await self.selection() != old:
            raise ToolError("The selection has changed, so I left it as it is.")
        async with clipboard.holding(new):
            await self._session.screen.send_keys(window, keys.of_shortcut("ctrl+v"))
            await asyncio.sleep(_PASTES_WITHIN)


def typeable(text: str) -> str:
    """The text with nothing in it but line breaks and the characters that can be seen."""
    lines = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\u2028", "\n").replace("\u2029", "\n")
    return "".join(each if each.isprintable() or each == "\n" else " " for each in lines)


def _runs_a_terminal(pid: int) -> bool:
    """Whether the program, or one that it has started, holds the outer end of a terminal."""
    import psutil

    with contextlib.suppress(psutil.Error, ValueError):
        for process in (program := psutil.Process(pid), *program.children(recursive=True)) if pid else ():
            with contextlib.suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as descriptors:
                if any(os.path.realpath(each).endswith("/ptmx") for each in descriptors):
                    return True
    return False
