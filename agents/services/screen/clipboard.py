"""The clipboard and the selected text. A helper program gets them, since Wayland gives them only to a window."""

import asyncio
import contextlib
import os
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import AsyncIterator

from agents.contracts.errors import ToolError
from agents.platform import flatpak
from agents.platform.waiting import comes_true

MAX_BYTES = 1_000_000
_MOST_BORROWED = 100_000_000
_ANSWERS_WITHIN = 5
_LISTS_WITHIN = 2
_NOT_TEXT = ("x-special/gnome-copied-files", "text/uri-list", "image/png")
"""What the clipboard may hold besides text. Only one form of it can be put back, and the first is preferred."""


async def read() -> str:
    """The clipboard's text, which is empty if it holds something else."""
    return _as_text(await _output(["wl-paste", "--no-newline", "--type", "text"], ["-out"]))


async def selected() -> str:
    """The text that was last selected."""
    wayland = ["wl-paste", "--primary", "--no-newline", "--type", "text"]
    return _as_text(await _output(wayland, ["-selection", "primary", "-out"]))


async def write(text: str) -> None:
    async def has_it() -> bool:
        return await read() == text

    await _put(text.encode())
    if not await comes_true(has_it, 1):
        raise ToolError("The clipboard didn't take the text. Is there a display?")


@contextlib.asynccontextmanager
async def holding(text: str) -> AsyncIterator[None]:
    """Puts `text` on the clipboard for a moment, and then what was there before."""
    kinds = (await _output(["wl-paste", "--list-types"], ["-out", "-target", "TARGETS"])).decode().split()
    if kind := next((each for each in _NOT_TEXT if each in kinds), ""):
        before = await _output(["wl-paste", "-n", "--type", kind], ["-out", "-target", kind], _MOST_BORROWED)
    else:
        before = (await read()).encode()
    await write(text)
    try:
        yield
    finally:
        await _put(before, kind)


@contextlib.asynccontextmanager
async def holding_everywhere(text: str) -> AsyncIterator[None]:
    """As `holding`, and it is the selection too, since that is what some programs paste at Shift+Insert."""
    async with holding(text):
        await _put(text.encode(), as_selection=True)
        try:
            yield
        finally:
            await _put(b"", as_selection=True)


def is_usable() -> bool:
    """This blocks."""
    with contextlib.suppress(ToolError):
        return bool(_command(["wl-copy"], []))
    return False


def _as_text(data: bytes) -> str:
    return "" if b"\0" in data else data.decode(errors="replace")


def _command(on_wayland: list[str], for_xclip: list[str]) -> list[str]:
    if os.environ.get("WAYLAND_DISPLAY"):
        package, command = "wl-clipboard", on_wayland
    else:
        package, command = "xclip", ["xclip", "-selection", "clipboard", *for_xclip]
    flatpak.require_host("The clipboard")
    if not flatpak.which(command[0]):
        raise ToolError(f"The clipboard and the selected text need {package}. Install it.")
    return flatpak.on_host(command)


async def _output(on_wayland: list[str], for_xclip: list[str], most: int = MAX_BYTES) -> bytes:
    command = await asyncio.to_thread(_command, on_wayland, for_xclip)
    if "wl-paste" in command and os.environ.get("KDE_SESSION_VERSION") == "5":
        # Until something has been copied, KWin 5 says nothing at all, and wl-paste waits for good.
        listing = ["wl-paste", "--list-types", *{"--primary"}.intersection(on_wayland)]
        try:
            await _printed_by(flatpak.on_host(listing), most, _LISTS_WITHIN)
        except TimeoutError:
            return b""
    try:
        return await _printed_by(command, most, _ANSWERS_WITHIN)
    except TimeoutError:
        raise ToolError("The program that has that text doesn't answer. Try again when it does.") from None


async def _printed_by(command: list[str], most: int, seconds: float) -> bytes:
    process = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL)
    assert process.stdout
    try:
        return await asyncio.wait_for(process.stdout.readexactly(most), seconds)
    except asyncio.IncompleteReadError as ended:
        return ended.partial
    finally:
        if not process.stdout.at_eof():
            with contextlib.suppress(ProcessLookupError):
                process.kill()
        await process.communicate()


async def _put(data: bytes, kind: str = "", *, as_selection: bool = False) -> None:
    on_wayland, for_xclip = (["--type", kind], ["-target", kind]) if kind else ([], [])
    if as_selection:
        on_wayland, for_xclip = ["--primary"], ["-selection", "primary"]
    command = await asyncio.to_thread(_command, ["wl-copy", *on_wayland], ["-in", *for_xclip])
    process = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
    )
    await process.communicate(data)
