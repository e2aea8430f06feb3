"""`warden bench crew`: how long a turn waits for its first token while three jobs run, on an Ollama of its own."""

import argparse
import asyncio
import contextlib
import itertools
import os
import random
import socket
import time
from collections.abc import Iterator
from statistics import median

from agents.crew.jobs import Job
from agents.events import CallStarted, Origin, ReplyText, SeatEvent
from agents.gate.approval import Decision, Question
from app.bench.report import Report
from app.bench.scratch import scratch
from app.commands.terminal import settings_of
from app.errors import WardenError
from app.install import ollama_server
from app.paths import Home
from app.settings import Settings
from app.wiring import Core, opened_core

SPEECH = 2.0
"""Seconds from the wake word to the transcript of a short request."""
# These roles can change nothing outside the home that is thrown away.
_ROLES = ("vulkan", "artemis", "council")
_TOPICS = ("grass", "snow", "the moon", "a river", "salt", "wind", "a cloud", "sand", "ice", "a star")


@contextlib.contextmanager
def _server(home: Home, slots: int) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{probe.getsockname()[1]}"
    os.environ["OLLAMA_NUM_PARALLEL"] = str(slots)
    server = ollama_server.start(url, home)
    try:
        yield url
    finally:
        if server:
            ollama_server.end(server)


async def _keep_busy(core: Core) -> None:
    for count in itertools.count():
        for role in _ROLES:
            if not any(run.job.role == role for run in core.crew.runs.values()):
                await core.crew.start(Job(role, f"Give {count + 3} reasons to keep software simple, at length"))
        await asyncio.sleep(0.05)


async def _first_tokens(settings: Settings, runs: int, *, busy: bool) -> tuple[list[float], list[float]]:
    """Of spoken turns, and of typed ones."""
    began, chance = asyncio.Event(), random.Random(1)

    def emit(event: SeatEvent) -> None:
        if isinstance(event, ReplyText | CallStarted):
            began.set()

    async def deny(_: Question) -> Decision:
        return Decision.NO

    async def turn(core: Core, topic: str, spoken: bool) -> float:
        await core.memory.begin_thought(core.history.upcoming)
        await core.seat.loop.warm()
        await asyncio.sleep(chance.uniform(2, 6) if busy else 0.2)
        with core.seat.floor.held_by("voice"):
            warming = asyncio.create_task(core.seat.loop.warm() if spoken else asyncio.sleep(0))
            await asyncio.sleep(SPEECH * spoken)
            began.clear()
            start, asked = time.perf_counter(), core.seat.submit(f"What is {topic}?", Origin.VOICE)
            first = asyncio.create_task(began.wait())
            await asyncio.wait([first, *filter(None, [asked.task])], return_when=asyncio.FIRST_COMPLETED)
            seconds = time.perf_counter() - start
            first.cancel()
            asked.cancel()
            if error := (await asked.answer()).error:
                raise WardenError(error)
            await warming
        return seconds

    with scratch() as place:
        async with opened_core(place.home, settings, deny, emit) as core:
            await turn(core, "a test", spoken=False)
            jobs = asyncio.create_task(_keep_busy(core) if busy else asyncio.sleep(0))
            topics = list(itertools.islice(itertools.cycle(_TOPICS), runs))
            times = (
                [await turn(core, each, spoken=True) for each in topics],
                [await turn(core, each, spoken=False) for each in topics[: runs // 2 + 1]],
            )
            jobs.cancel()
    return times


def run(args: argparse.Namespace, home: Home) -> None:
    report = Report(args, "idle")
    for slots in (2, 1):
        with _server(home, slots) as url:
            settings = (
                Settings().changed("models.seat", settings_of(home).models.seat).changed("models.server", url)
            )
            idle, busy = (asyncio.run(_first_tokens(settings, args.runs, busy=each)) for each in (False, True))
        report.heading(f"First token with three jobs running, {slots} cache slot{'s' * (slots > 1)}")
        judged = slots == 2
        met = median(busy[0]) <= 1.5 * median(idle[0]) if judged else None
        report.row(
            "spoken, median", median(busy[0]), "s", stock=median(idle[0]), target="at most 1.5" * judged, met=met
        )
        report.row("spoken, slowest", max(busy[0]), "s", stock=max(idle[0]))
        report.row("typed, median", median(busy[1]), "s", stock=median(idle[1]))
