"""Starts keepers and reads what they report."""

import asyncio
import contextlib
import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from agents.contracts.errors import ToolError
from agents.platform import flatpak
from agents.platform.sandbox import syscalls
from agents.platform.sandbox.keeper import FOLDER_DESCRIPTOR
from agents.platform.sandbox.output import Output
from agents.platform.secrets import Secrets

_PLAIN = {"TERM": "dumb", "PAGER": "cat", "GIT_PAGER": "cat", "GIT_TERMINAL_PROMPT": "0"}
_NO_TRACES = {"GIT_OPTIONAL_LOCKS": "0", "PYTHONDONTWRITEBYTECODE": "1"}
_PROBE_AGAIN_AFTER = 60
_ENDS_WITHIN = 5
_PROBE = 'read -r _ </proc/version && : >"$TMPDIR/probe" && ! : >>"$PROBE"'


@dataclass(frozen=True)
class Run:
    """How a command went: its exit status, its output, its last folder, and what the sandbox noticed."""

    status: int | None
    """None if it was ended before it finished."""
    output: str
    folder: str = ""
    wanted: tuple[tuple[str, str], ...] = ()
    """What the sandbox stopped it from doing, each as a kind and its object."""
    foreign: str = ""
    """A file that it read and that a stranger may have written."""


class Runner:
    """Runs commands, in the sandbox or outside it, each under a keeper process of its own."""

    def __init__(self, secrets: Callable[[], Secrets], show: Callable[[str], None] = lambda _: None) -> None:
        self._secrets = secrets
        self._show = show
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._forker: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._problem: str | None = None
        self._probed_at = 0.0

    @property
    def scratch(self) -> str:
        if self._scratch is None or not Path(self._scratch.name).is_dir():
            self._scratch = tempfile.TemporaryDirectory(prefix="warden-scratch-", ignore_cleanup_errors=True)
        return os.path.realpath(self._scratch.name)

    async def problem(self) -> str:
        """Why no sandbox works here. Empty if a trial command showed that it works."""
        if self._problem is None or (self._problem and time.monotonic() > self._probed_at + _PROBE_AGAIN_AFTER):
            self._probed_at = time.monotonic()
            try:
                with tempfile.NamedTemporaryFile() as probe:
                    run = await self.confined(f"PROBE={probe.name!r}; {_PROBE}", "/", 20)
                self._problem = "" if run.status == 0 else f"a trial command failed: {run.output[:200]}"
            except (OSError, ToolError) as error:
                self._problem = str(error)
        return self._problem

    async def confined(self, command: str, folder: str, seconds: float) -> Run:
        def box() -> dict[str, Any]:
            secrets = self._secrets()
            return syscalls.compiled() | vars(secrets) | {"scratch": self.scratch}

        made = await asyncio.to_thread(box)
        env = _NO_TRACES | dict.fromkeys(("TMPDIR", "XDG_CACHE_HOME"), made["scratch"])
        return await self._run(command, seconds, {"folder": folder, "env": env, "box": made, "root": False})

    async def free(self, command: str, folder: str, seconds: float, *, root: bool) -> Run:
        """Runs a command outside the sandbox.

        Unless `root` is allowed, nothing in the command can gain rights: sudo and pkexec fail.
        """
        # Only on request, since a program that stays open would lose that folder when Warden quits.
        env = {"TMPDIR": self.scratch} if "TMPDIR" in command else {}
        return await self._run(command, seconds, {"folder": folder, "env": env, "box": None, "root": root})

    def close(self) -> None:
        self._end_forker()
        if self._scratch:
            self._scratch.cleanup()
            self._scratch = None

    async def _run(self, command: str, seconds: float, job: dict[str, Any]) -> Run:
        script = f"trap 'pwd -P >&{FOLDER_DESCRIPTOR}' EXIT; {command}"
        around = None if flatpak.reaches_host() else dict(os.environ)
        job |= {"argv": ["bash", "-c", script], "env": job["env"] | _PLAIN, "around": around}
        job_pipe, printed, reported = self._new_keeper()
        loop = asyncio.get_running_loop()
        report = Output(lambda _: None)
        with job_pipe:
            pipe, output = await loop.connect_read_pipe(lambda: Output(self._show), printed)
            await loop.connect_read_pipe(lambda: report, reported)
            try:
                await asyncio.to_thread(_send, job_pipe, job)
                await _within(seconds, report.ended)
            finally:
                job_pipe.close()
                await _within(_ENDS_WITHIN, report.ended)
                await _within(0.2, output.ended)  # A program left in the background keeps the pipe open.
                pipe.close()
        if not report.text():
            fix = "Host commands need Python 3.10 or later on the host." if around is None else "Try again."
            raise ToolError(f"The process that runs commands ended unexpectedly. {fix}")
        return _run_of(json.loads(report.text()), output.text())

    def _new_keeper(self) -> tuple[IO[bytes], IO[bytes], IO[bytes]]:
        """Starts a keeper, and returns the pipes to its standard input, output and error."""
        if self._forker is None or self._forker[0].poll() is not None:
            self._end_forker()
            ours, theirs = socket.socketpair()
            command = flatpak.on_host(flatpak.python_module("agents.platform.sandbox.keeper"))
            with theirs:
                process = subprocess.Popen(
                    command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL, cwd="/", start_new_session=True
                )
            self._forker = process, ours
        stdin, job_pipe = os.pipe()
        printed, stdout = os.pipe()
        reported, stderr = os.pipe()
        with contextlib.suppress(OSError):  # The missing report says so.
            socket.send_fds(self._forker[1], [b"."], [stdin, stdout, stderr])
        for descriptor in (stdin, stdout, stderr):
            os.close(descriptor)
        return os.fdopen(job_pipe, "wb", 0), os.fdopen(printed, "rb", 0), os.fdopen(reported, "rb", 0)

    def _end_forker(self) -> None:
        if self._forker:
            self._forker[1].close()
            self._forker[0].wait()
            self._forker = None


async def _within(seconds: float, event: asyncio.Event) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


def _send(pipe: IO[bytes], job: dict[str, Any]) -> None:
    with contextlib.suppress(BrokenPipeError):
        pipe.write(json.dumps(job).encode() + b"\n")


def _run_of(facts: dict[str, Any], output: str) -> Run:
    if "problem" in facts:
        raise ToolError(f"The command couldn't start: {facts['problem']}")
    wanted = tuple((kind, thing) for kind, thing in facts.get("wanted", ()))
    return Run(
        facts.get("status"), output, folder=facts.get("folder", ""), wanted=wanted, foreign=facts.get("foreign", "")
    )
