"""`warden bench hands`: what the gate and the sandbox add to a call, and whether the prompt cache holds."""

import argparse
import asyncio
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from statistics import median

from agents.contracts.calls import Call, Outcome
from agents.contracts.tool import PAGE
from agents.platform.disk.reading import page
from agents.seat.turn import Turn
from app.bench.report import Report
from app.bench.scratch import Denying
from app.bench.voice import has_chat_model
from app.commands.terminal import settings_of
from app.errors import WardenError
from app.paths import Home
from app.terminal import tell
from app.wiring.core import Core
from app.wiring.opening import opened_core

GIGABYTE = 1 << 30
_QUESTIONS = ("What is the capital of France?", "Why is grass green?", "Name one large animal.", "What is snow?")


def run(args: argparse.Namespace, home: Home) -> None:
    """Uses the user's chat model, in a home that is thrown away."""
    settings = settings_of(home)

    async def measure(own: Home) -> None:
        async with opened_core(own, settings, Denying()) as core:
            await _overhead(report, core, own.workspace, args.runs)
            await _memory(report, core, own.workspace)
            if with_model:
                await _cache(report, core)

    report = Report(args, "bare")
    with_model = has_chat_model(home, settings)
    if not with_model:
        tell(f"The prompt cache is left out, because Ollama doesn't have {settings.models.seat}.")
    with tempfile.TemporaryDirectory(prefix="warden-") as folder:
        asyncio.run(measure(Home.from_environment({**os.environ, "WARDEN_HOME": folder})))


async def _call(core: Core, tool: str, outcome: Outcome = Outcome.OK, **args: object) -> None:
    receipt = await core.gate.run(Call(tool, args), Turn(0, "benchmark", Denying(), lambda _: None))
    if receipt.outcome is not outcome:
        raise WardenError(f"The benchmark's call didn't run: {receipt.result[:200]} Run `warden doctor`.")


async def _milliseconds(work: Callable[[], Awaitable[object]], runs: int) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        await work()
        times.append(1000 * (time.perf_counter() - started))
    return median(times)


async def _overhead(report: Report, core: Core, workspace: Path, runs: int) -> None:
    note = workspace / "note.txt"
    note.write_text("A line.\n" * 100)
    bash = partial(subprocess.run, ["bash", "-c", "ls -l"], cwd=workspace, capture_output=True)
    report.heading(f"One call, median of {runs}")
    for name, ours, bare in (
        ("a file read", partial(_call, core, "file", action="read", path=note.name), partial(page, note, 0, PAGE)),
        ("a sandboxed command", partial(_call, core, "shell", command="ls -l"), bash),
    ):
        await ours()
        whole = await _milliseconds(ours, runs)
        alone = await _milliseconds(partial(asyncio.to_thread, bare), runs)
        report.row(name, whole, "ms", stock=alone)
        report.row("  of which Warden's", whole - alone, "ms", target="under 50 ms", met=whole - alone < 50)


async def _memory(report: Report, core: Core, workspace: Path) -> None:
    def peak(who: int) -> float:
        return resource.getrusage(who).ru_maxrss / 1000

    def write() -> None:
        with (workspace / "large.csv").open("wb") as file:
            while file.tell() < GIGABYTE:
                file.write(b"2027-01-01,a line of an export that goes on and on,12.50\n" * 2000)

    await asyncio.to_thread(write)
    before = peak(resource.RUSAGE_SELF)
    await _call(core, "file", action="read", path="large.csv", start=GIGABYTE - 100)
    await _call(core, "file", action="grep", path="large.csv", pattern="absent")
    await _call(core, "document", action="read", path="large.csv", start=1_000_000)
    await _call(core, "shell", command="cat large.csv")
    await _call(core, "shell", Outcome.FAILED, command="yes", seconds=5)
    report.heading("Reading and searching a 1 GB file, and endless output")
    report.row("growth of Warden's peak memory", peak(resource.RUSAGE_SELF) - before, "MB", stock=before)
    report.row("no child process was larger than", peak(resource.RUSAGE_CHILDREN), "MB")


async def _cache(report: Report, core: Core) -> None:
    # The server may still hold Warden's usual prompt, so this one begins differently.
    await core.apply(core.settings.changed("app.name", str(time.time_ns())))
    seconds = []
    for question in _QUESTIONS:
        if error := (await core.seat.submit(question, Denying()).answer()).error:
            raise WardenError(error)
        seconds.append(core.model.read_seconds)
    report.heading("The model reading its prompt; bare is the first turn")
    for name, value in (("second turn", seconds[1]), ("slowest later turn", max(seconds[1:]))):
        report.row(name, value, "s", stock=seconds[0], target="at most 0.2", met=value <= 0.2 * seconds[0])
