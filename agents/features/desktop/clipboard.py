"""The clipboard's text. A helper program holds it, since Wayland gives it only to a window with the focus."""

import asyncio
import contextlib
import os
from asyncio.subprocess import DEVNULL, PIPE

from agents.contracts.errors import ToolError
from agents.platform import flatpak

MAX_BYTES = 1_000_000


def _command(*, writing: bool) -> list[str]:
    if os.environ.get("WAYLAND_DISPLAY"):
        package = "wl-clipboard"
        command = ["wl-copy"] if writing else ["wl-paste", "--no-newline", "--type", "text"]
    else:
        package = "xclip"
        command = ["xclip", "-selection", "clipboard", "-in" if writing else "-out"]
    flatpak.require_host("The clipboard")
    if not flatpak.which(command[0]):
        raise ToolError(f"The clipboard needs {package}. Install it.")
    return flatpak.on_host(command)


async def read() -> str:
    """The clipboard's text, which is empty if it holds something else."""
    process = await asyncio.create_subprocess_exec(
        *await asyncio.to_thread(_command, writing=False), stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL
    )
    assert process.stdout
    try:
        data = await process.stdout.readexactly(MAX_BYTES)
    except asyncio.IncompleteReadError as ended:
        data = ended.partial
    finally:
        if not process.stdout.at_eof():
            with contextlib.suppress(ProcessLookupError):
                process.kill()
        await process.communicate()
    return "" if b"\0" in data else data.decode(errors="replace")


async def write(text: str) -> None:
    process = await asyncio.create_subprocess_exec(
        *await asyncio.to_thread(_command, writing=True),
        stdin=PIPE,
        stdout=DEVNULL,
        stderr=DEVNULL,
        start_new_session=True,
    )
    await process.communicate(text.encode())
    for _ in range(20):
        if not process.returncode and await read() == text:
            return
        await asyncio.sleep(0.05)
    raise ToolError("The clipboard didn't take the text. Is there a display?")
