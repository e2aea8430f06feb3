"""`warden bench crew`: how long a turn waits for its first token while three jobs run, on an Ollama of its own."""

import argparse
import asyncio
import contextlib
import itertools
import os
import random
import time
from collections.abc import Iterator
from statistics import median

from agents.contracts.events import CallStarted, Event, ReplyText
from agents.features.crew.feature import CrewFeature
from agents.features.crew.jobs import Job
from agents.features.memory.feature import MemoryFeature
from agents.language.wording import counted
from app.bench.report import Report
from app.bench.room import free_address
from app.bench.scratch import Denying, scratch
from app.commands.terminal import settings_of
from app.errors import WardenError
from app.install import ollama_server
from app.paths import Home
from app.settings import Settings
from app.wiring.core import Core
from app.wiring.opening import opened_core

SPEECH = 2.0
"""Seconds from the wake word to the transcript of a short request."""
# These roles can change nothing outside the home that is thrown away.
_ROLES = ("vulkan", "artemis", "council")
_TOPICS = ("grass", "snow", "the moon", "a river", "salt", "wind", "a cloud", "sand", "ice", "a star")


@contextlib.contextmanager
def _server(home: Home, slots: int) -> Iterator[str]:
    url = free_address()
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
            if not any(run.job.role == role for run in core.features.of(CrewFeature).crew.runs.values()):
                await core.features.of(CrewFeature).crew.start(
                    Job(role, f"Give {count + 3} reasons to keep software simple, at length")
                )
        await asyncio.sleep(0.05)


async def _first_tokens(settings: Settings, runs: int) -> dict[tuple[bool, bool], list[float]]:
    """The seconds until each turn's first token, keyed by whether it was spoken and whether jobs ran.

    The kinds of turn alternate, so that noise affects them alike.
    """
    began = asyncio.Event()
    chance = random.Random(1)

    def emit(event: Event) -> None:
        if isinstance(event, ReplyText | CallStarted):
            began.set()

    channel = Denying(emit)

    async def turn(core: Core, topic: str, *, spoken: bool, busy: bool) -> float:
        # Without this, the second turn of each pair would recall the first, and have a longer prompt to read.
        await core.features.of(MemoryFeature).memory.store.run(
            core.features.of(MemoryFeature).memory.forgetting.erase_everything
        )
        await core.features.of(MemoryFeature).memory.begin_thought(core.records.history.upcoming)
        await core.seat.loop.warm()
        jobs = asyncio.create_task(_keep_busy(core) if busy else asyncio.sleep(0))
        await asyncio.sleep(chance.uniform(2, 6) if busy else 0.2)
        with core.seat.priority.held_by("voice"):
            warming = asyncio.create_task(core.seat.loop.warm() if spoken else asyncio.sleep(0))
            await asyncio.sleep(SPEECH if spoken else 0)
            began.clear()
            start, asked = time.perf_counter(), core.seat.submit(f"What is {topic}?", channel)
            first = asyncio.create_task(began.wait())
            await asyncio.wait([first, *filter(None, [asked.task])], return_when=asyncio.FIRST_COMPLETED)
            seconds = time.perf_counter() - start
            first.cancel()
            asked.cancel()
            if error := (await asked.answer()).error:
                raise WardenError(error)
            await warming
            jobs.cancel()
            while core.features.of(CrewFeature).crew.runs:
                await core.features.of(CrewFeature).crew.stop(next(iter(core.features.of(CrewFeature).crew.runs)))
        return seconds

    with scratch() as place:
        async with opened_core(place.home, settings, channel) as core:
            await turn(core, "a test", spoken=False, busy=False)
            times: dict[tuple[bool, bool], list[float]] = {}
            for count, topic in zip(range(runs), itertools.cycle(_TOPICS)):
                manners = (True, False) if count % 2 else (True,)  # Typed turns are timed in every second round.
                for spoken, busy in itertools.product(manners, (False, True)):
                    times.setdefault((spoken, busy), []).append(await turn(core, topic, spoken=spoken, busy=busy))
    return times


def run(args: argparse.Namespace, home: Home) -> None:
    report = Report(args, "idle")
    for slots in (2, 1):
        with _server(home, slots) as url:
            settings = (
                Settings().changed("models.seat", settings_of(home).models.seat).changed("models.server", url)
            )
            times = asyncio.run(_first_tokens(settings, max(2, args.runs)))
        report.heading(f"First token with three jobs running, {counted(slots, 'cache slot')}")
        idle = median(times[True, False])
        busy = median(times[True, True])
        target = "at most 1.5" if slots == 2 else ""
        met = busy <= 1.5 * idle if slots == 2 else None
        report.row("spoken, median", busy, "s", stock=idle, target=target, met=met)
        report.row("spoken, slowest", max(times[True, True]), "s", stock=max(times[True, False]))
        report.row("typed, median", median(times[False, True]), "s", stock=median(times[False, False]))
