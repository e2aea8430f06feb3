"""A window, and which one a name means."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from agents.contracts.errors import RefusedError, ToolError
from agents.language.wording import listed
from agents.platform import flatpak

OWN = "Warden doesn't operate its own windows."
_OWN_PROGRAMS = ("warden", "io.github.warden_assistant.warden")
_UNSEEN = "No program shows Warden a window. On Wayland, many do only once the desktop's accessibility is on."


@dataclass(frozen=True)
class Window:
    """A top-level window of some program."""

    title: str
    program: str
    pid: int
    active: bool
    handle: int | tuple[str, str]
    """An X11 or sway id, or a place on the accessibility bus."""

    @property
    def is_own(self) -> bool:
        """Whether the window belongs to Warden, or to another instance of it.

        In a Flatpak the process id is no guide, since other Flatpak apps have the same one.
        """
        return (self.pid == os.getpid() and not flatpak.inside()) or self.program.casefold() in _OWN_PROGRAMS

    def is_of_the_program_of(self, other: "Window") -> bool:
        """Whether both windows belong to one program, as a window and its menu do.

        A process id isn't enough, since all Flatpak apps report the same.
        """
        return self.pid == other.pid != 0 and self.program == other.program

    @property
    def label(self) -> str:
        return f"“{self.title[:80]}” ({self.program[:40]})"


UNKNOWN = Window("", "", 0, active=True, handle=0)
"""The window with the keyboard, on a Wayland desktop that doesn't say which that is."""


class KeysLostError(ToolError):
    """Not all keys could be sent. `done` of them were."""

    def __init__(self, message: str, done: int = 0) -> None:
        super().__init__(message)
        self.done = done


def lost_the_keyboard(done: int, of: int) -> KeysLostError:
    return KeysLostError(f"The window lost the keyboard after {done} of {of} keys.", done)


class Screen(Protocol):
    """X11 or Wayland. Each method refuses rather than let input reach Warden or an unnamed window."""

    async def windows(self) -> list[Window]: ...

    async def focus(self, window: Window) -> None: ...

    async def close(self, window: Window) -> None:
        """Asks the window to close, as its own button would."""

    async def picture(self) -> bytes: ...

    async def click(self, window: Window, x: int, y: int) -> None: ...

    async def press_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        """Brings the window to the front first. Each chord is keysyms that are held together."""

    async def active(self) -> Window | None:
        """The window that has the keyboard."""

    async def send_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        """Raises KeysLostError unless the window has the keyboard, and keeps it."""

    async def may_own_the_selection(self, window: Window) -> bool:
        """False if the selected text is known to be in another program."""


def meant(name: str, windows: Sequence[Window]) -> Window:
    """The window whose title or program `name` means. With no name, the active window."""
    name = name.casefold().strip()
    tests = (
        lambda window: window.title.casefold() == name,
        lambda window: window.program.casefold() == name,
        lambda window: name in f"{window.title}\n{window.program}".casefold(),
    )
    if name:
        matches = ([*filter(test, windows)] for test in tests)
        found = next(filter(None, matches), [])
    else:
        found = [window for window in windows if window.active and not window.is_own]

    if found and all(window.is_own for window in found):
        raise RefusedError(OWN)
    found = [window for window in found if not window.is_own]
    found = [window for window in found if window.active] or found
    if os.environ.get("WAYLAND_DISPLAY") and all(window.is_own for window in windows):
        raise ToolError(_UNSEEN)
    # Titles are strangers' text, so an error doesn't quote them.
    programs = listed(sorted({window.program[:40] for window in found or windows if not window.is_own}) or ["none"])
    if len(found) != 1:
        cause = "Several windows are" if found else "No window is"
        raise ToolError(f'{cause} called that. Programs: {programs}. The action "windows" gives their titles.')
    return found[0]
