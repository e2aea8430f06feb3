import asyncio
import contextlib
import os
import re
import shutil
import signal
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import Field

from agents.calls import Tier
from agents.errors import RefusedError, ToolError
from agents.gate.places import Places
from agents.tools.tool import MAX_RESULT, Action, Arguments, Tool

_ROOT = re.compile(r"(?<![\w.-])(sudo|su|doas|pkexec|run0)(?![\w.-])")
_WARDEN = re.compile(r"\bwarden\s+(config|setup)\b|WARDEN_HOME")


class ShellArguments(Arguments):
    action: Literal["run"] = "run"
    command: str = Field(min_length=1, max_length=20_000, description="a bash command")


class ShellTool(Tool[ShellArguments]):
    name = "shell"
    description = "Run a command on this computer. The user is asked first."
    cues = (
        r"run\b|command|shell|terminal|execut|install|script|process|disk|memory|cpu|battery|network|git\b"
        r"|computer|system|delete|remove|rename|copy|move\b|open\b|launch|kill"
    )
    time_limit = 120
    arguments = ShellArguments

    def __init__(self, places: Places) -> None:
        self._places = places

    async def plan(self, args: ShellArguments) -> Action:
        command = args.command
        if "\0" in command or not command.strip():
            raise RefusedError("Give a command, without NUL characters.")
        tier, reason = Tier.SENSITIVE, "A command can do anything that you can. It starts in Warden's workspace."
        if _ROOT.search(command):
            tier, reason = Tier.NEVER_GRANTABLE, "This command asks for administrator rights."
        elif await asyncio.to_thread(self._touches_warden, command):
            tier, reason = Tier.NEVER_GRANTABLE, "This command touches Warden's own code, settings or records."
        return Action(tier, "Run a command", partial(_run, command, self._places.workspace), reason, command)

    def _touches_warden(self, command: str) -> bool:
        if _WARDEN.search(command):
            return True
        words = re.split(r"""[\s;|&<>()='"]+""", re.sub(r"\$\{?HOME\}?", "~", command))
        paths = {word for word in words if "/" in word and len(word) < 4096 and not re.match(r"~\w", word)}
        return any(self._places.is_own(self._places.resolve(path)) for path in paths)


class _Output(asyncio.Protocol):
    """Keeps the start and the end of what a command prints, however much that is."""

    def __init__(self) -> None:
        self.ended = asyncio.Event()
        self._head = self._tail = b""
        self._size = 0

    def data_received(self, data: bytes) -> None:
        half = MAX_RESULT // 2
        room = half - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-half:]
        self._size += len(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self.ended.set()

    def text(self) -> str:
        missing = self._size - len(self._head) - len(self._tail)
        gap = f"\n[{missing:,} bytes left out]\n".encode() if missing else b""
        return (self._head + gap + self._tail).decode(errors="replace").strip()


async def _run(command: str, folder: Path) -> str:
    # A pipe of our own lets the command end while a program that it started in the background lives on.
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as sink:
        pipe, output = await asyncio.get_running_loop().connect_read_pipe(_Output, os.fdopen(reading, "rb"))
        try:
            process = await asyncio.create_subprocess_exec(
                shutil.which("bash") or "/bin/sh",
                "-c",
                command,
                cwd=folder,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=sink,
                stderr=sink,
                start_new_session=True,
            )
        except OSError as error:
            pipe.close()
            raise ToolError(f"The command couldn't start: {error.strerror}: {error.filename}") from error
    try:
        status = await process.wait()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(output.ended.wait(), 0.2)
    except asyncio.CancelledError:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
            await process.wait()
        raise
    finally:
        pipe.close()
    if status:
        raise ToolError(f"The command ended with status {status}.\n{output.text()}".strip())
    return output.text() or "The command finished and printed nothing."
