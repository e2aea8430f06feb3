"""Types dictated sentences where the cursor is. What can't be typed waits, in memory alone."""

import contextlib
import re
import time
from collections.abc import Awaitable, Callable

from agents.contracts.errors import AgentError, ToolError
from agents.contracts.events import Emit
from agents.features.dictation.composing import SpokenSigns, before_the_order, composed
from agents.features.dictation.events import DictationChanged
from agents.services.screen import clipboard
from agents.services.screen.cursor import Cursor
from agents.services.screen.windows import KeysLostError, Window

_GOES_ON_WITHIN = 120
"""Seconds within which a new dictation in the same window is taken to follow the last one's text."""
_NO_WINDOW = "Click where the text should go."
_MOVED = "Another window has the keyboard."
_EARLIER = "Some of this is from an earlier dictation."
_NO_LINE_BREAK = "This may be a terminal, so press Enter yourself."
_NOT_THERE = "That text is no longer just before the cursor, so nothing was erased."


class Writer:
    """Keeps to the window in which the first sentence was typed, until the user names another with "here"."""

    def __init__(self, cursor: Cursor, emit: Emit, tidied: Callable[[str], Awaitable[str]]) -> None:
        self.language = SpokenSigns()
        self._cursor = cursor
        self._emit = emit
        self._tidied = tidied
        self._is_on = False
        self._window: Window | None = None
        self._typed: list[str] = []
        self._waiting: list[str] = []
        self._is_left_over = False
        """Whether the waiting text is from an earlier dictation. That goes nowhere until the user says "here"."""
        self._note = ""
        self._last: tuple[object, str, float] = (None, "", 0.0)
        """The window, the last character and the time of what was typed last."""

    @property
    def waiting(self) -> str:
        return "".join(self._waiting).strip(" ")

    def begin(self) -> None:
        self._is_on = True
        self._is_left_over = bool(self._waiting)
        self._window = None
        self.show()

    def end(self) -> None:
        """Forgets all that has been typed."""
        self._is_on = False
        self._typed = []
        self._note = self._note if self._waiting else ""
        self.show()

    def show(self, live: str = "") -> None:
        self._emit(DictationChanged(self._is_on, live, self.waiting, self._note))

    async def take(self, heard: str, *, may_type: bool = True) -> bool:
        """Types a sentence, or does what it asks. Returns whether dictation goes on."""
        before_stop = before_the_order(self.language.stop, heard)
        heard = heard if before_stop is None else before_stop
        self._note = ""
        try:
            if self._waiting and before_the_order(self.language.here, heard) == "":
                if may_type:
                    await self.type_here()
            elif self._waiting and before_the_order(self.language.copy, heard) == "":
                await self.copy()
            elif (kept := before_the_order(self.language.scratch, heard)) == "":
                await self._scratch(may_type=may_type)
            elif heard := heard if kept is None else _without_its_last_sentence(kept):
                await self._add(heard, may_type=may_type)
                if may_type:
                    await self._type_what_waits()
        except AgentError as error:
            self._note = str(error)
        self.show()
        return before_stop is None

    async def catch_up(self) -> None:
        """Types what has waited for the dictation key to be let go."""
        try:
            await self._type_what_waits()
        except AgentError as error:
            self._note = str(error)

    async def type_one(self, heard: str) -> None:
        """Types a single sentence, outside dictation."""
        is_left_over = bool(self._waiting)
        await self._add(heard, may_type=False)
        if is_left_over:
            self._note = _EARLIER
            self.show()
            raise ToolError(f"{_EARLIER} Check it in the overlay.")
        await self.type_here()

    async def type_here(self) -> None:
        """Types what waits into the window that now has the keyboard."""
        if not self._waiting:
            raise ToolError("There is nothing to type.")
        self._is_left_over = False
        self._window = None
        self._typed = []
        try:
            await self._type_what_waits()
        except AgentError as error:
            self._note = str(error)
            raise
        finally:
            self._typed = self._typed if self._is_on else []
            self.show()

    async def copy(self) -> None:
        await clipboard.write(self.waiting)
        self.discard()

    def discard(self) -> None:
        self._waiting = []
        self._is_left_over = False
        self._note = ""
        self.show()

    async def _add(self, heard: str, *, may_type: bool) -> None:
        edit = composed(await self._tidied(heard), "".join([*self._typed[-2:], *self._waiting]), self.language)
        if edit.erases and self._waiting:
            self._waiting[-1] = self._waiting[-1].removesuffix(edit.erases)
        elif edit.erases and self._window and may_type:
            with contextlib.suppress(AgentError):  # A full stop too many is better than a sentence lost.
                if await self._cursor.erase(self._window, edit.erases):
                    self._typed[-1] = self._typed[-1].removesuffix(edit.erases)
        self._waiting += [edit.adds] if edit.adds else []

    async def _scratch(self, *, may_type: bool) -> None:
        if self._waiting:
            self._waiting.pop()
            self._is_left_over &= bool(self._waiting)
        elif self._window and self._typed and may_type:
            if not await self._cursor.erase(self._window, self._typed[-1]):
                raise ToolError(_NOT_THERE)
            self._typed.pop()
            self._last = self._window.handle, "".join(self._typed)[-1:], time.monotonic()

    async def _type_what_waits(self) -> None:
        if not self._waiting:
            return
        if self._is_left_over:
            raise ToolError(_EARLIER)
        if (window := await self._cursor.window()) is None:
            raise ToolError(_NO_WINDOW)
        if self._window and window.handle != self._window.handle:
            raise ToolError(_MOVED)
        if self._window is None:
            self._waiting[0] = self._joint_in(window, self._waiting[0]) + self._waiting[0].lstrip(" ")
        self._window = window
        if "\n" in self.waiting and await self._cursor.may_be_a_terminal(window):
            self._note = _NO_LINE_BREAK
        while self._waiting:
            text = self._waiting[0]
            try:
                await self._cursor.type(window, text)
            except KeysLostError as error:
                self._typed += [text[: error.done]] if error.done else []
                self._waiting[0] = text[error.done :]
                raise
            self._typed.append(self._waiting.pop(0))
            self._last = window.handle, text[-1:], time.monotonic()

    def _joint_in(self, window: Window, text: str) -> str:
        handle, character, at = self._last
        goes_on = handle == window.handle and time.monotonic() - at < _GOES_ON_WITHIN
        return " " if goes_on and character.strip() and text.lstrip(" ")[:1].isalnum() else ""


def _without_its_last_sentence(text: str) -> str:
    return "".join(re.split(r"(?<=[.!?])(?= )", text)[:-1])
