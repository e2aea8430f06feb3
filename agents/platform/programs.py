"""Starts one of the user's programs, which then runs on by itself."""

import asyncio
import contextlib
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.contracts.tool import FOR_GOOD, Result

_FAILS_WITHIN = 0.25


async def start_program(command: Sequence[str], name: str, folder: str = "") -> Result:
    def start() -> int | None:
        process = subprocess.Popen(
            command,
            cwd=folder or Path.home(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.wait(_FAILS_WITHIN)
        threading.Thread(target=process.wait, daemon=True).start()
        return None

    try:
        status = await asyncio.to_thread(start)
    except OSError as error:
        raise ToolError(f"{name} can't be started: {error.strerror}.") from error
    if status:
        raise ToolError(f"{name} didn't open: {Path(command[0]).name} ended with status {status}.")
    return Result(f"Opening {name}.", undo=FOR_GOOD)
