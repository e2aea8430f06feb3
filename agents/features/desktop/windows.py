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


@dataclass(frozen=True)
class Window:
    title: str
    program: str
    pid: int
    active: bool
    handle: int | tuple[str, str]
    """An X11 id, or a place on the accessibility bus."""

    @property
    def is_own(self) -> bool:
        """Another instance of Warden counts too. In a Flatpak, other Flatpak apps have Warden's process id."""
        return (self.pid == os.getpid() and not flatpak.inside()) or self.program.casefold() in _OWN_PROGRAMS

    def is_of_the_program_of(self, other: "Window") -> bool:
        """Such as its menu. A process id isn't enough, since all Flatpak apps report the same."""
        return self.pid == other.pid != 0 and self.program == other.program

    @property
    def label(self) -> str:
        return f"“{self.title[:80]}” ({self.program[:40]})"


class Screen(Protocol):
    """X11 or Wayland. Each method refuses rather than let input reach Warden or an unnamed window."""

    async def windows(self) -> list[Window]: ...

    async def focus(self, window: Window) -> None: ...

    async def picture(self) -> bytes: ...

    async def click(self, window: Window, x: int, y: int) -> None: ...

    async def press_keys(self, window: Window, chords: Sequence[Sequence[int]]) -> None:
        """Each chord is keysyms that are held together."""


def meant(name: str, windows: Sequence[Window]) -> Window:
    """By its title or its program. With no name, the active one."""
    name = name.casefold().strip()
    tests = (
        lambda window: window.title.casefold() == name,
        lambda window: window.program.casefold() == name,
        lambda window: name in f"{window.title}\n{window.program}".casefold(),
    )
    found = next(filter(None, ([*filter(test, windows)] for test in tests)), []) if name else []
    found = found if name else [window for window in windows if window.active and not window.is_own]
    if found and all(window.is_own for window in found):
        raise RefusedError(OWN)
    found = [window for window in found if not window.is_own]
    found = [window for window in found if window.active] or found
    # Titles are strangers' text, so an error doesn't quote them.
    programs = listed(sorted({window.program[:40] for window in found or windows if not window.is_own}) or ["none"])
    if len(found) != 1:
        cause = "Several windows are" if found else "No window is"
        raise ToolError(f'{cause} called that. Programs: {programs}. The action "windows" gives their titles.')
    return found[0]
