"""`warden ask`: makes requests from the terminal, through the running app or without it."""

import argparse
import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import Any

from agents.features.crew.feature import CrewFeature
from agents.features.mcp.feature import McpFeature
from agents.features.memory.feature import MemoryFeature
from agents.features.timers.feature import TimersFeature
from app.channels.terminal import TerminalChannel
from app.commands.remote import writing
from app.commands.terminal import complain, input_lines, put, settings_of
from app.errors import UsageError
from app.paths import Home
from app.reflexes import complete
from app.terminal import tell
from app.wiring.core import Core
from app.wiring.opening import opened_core

Answer = dict[str, Any]


def run(args: argparse.Namespace, home: Home) -> int:
    text = " ".join(args.text)
    if args.text and not text.strip():
        raise UsageError("The request is empty. Give some words, or none to read standard input.")
    failed = False
    with conversation(home) as ask:
        for request in [text] if args.text else filter(None, input_lines()):
            answer = ask(request)
            if args.json or answer["reply"]:
                put(args, answer, answer["reply"])
            if "error" in answer:
                failed = True
                tell(f"warden: {answer['error']}")
    return int(failed)


@contextmanager
def conversation(home: Home) -> Iterator[Callable[[str], Answer]]:
    """Yields a function that makes one request, of the running app or else of a seat in this process."""
    stack = AsyncExitStack()
    with asyncio.Runner() as runner:
        ask = runner.run(stack.enter_async_context(_asker(home)))

        async def one(text: str) -> Answer:
            return await ask(text)

        try:
            yield lambda text: runner.run(one(text))
        finally:
            runner.run(stack.aclose())


@asynccontextmanager
async def _asker(home: Home) -> AsyncIterator[Callable[[str], Awaitable[Answer]]]:
    async with writing(home) as app:
        if app:

            async def through_app(text: str) -> Answer:
                try:
                    return dict(json.loads((await app.call("Ask", text, seconds=None))[0]))
                except asyncio.CancelledError:
                    await app.call("Stop")
                    raise

            yield through_app
            return
        channel = TerminalChannel()
        async with opened_core(home, settings_of(home), channel) as core:

            async def here(text: str) -> Answer:
                return (await core.seat.submit(text, channel).answer()).as_json()

            await _get_ready(core, home)
            scheduled_before = await _count_scheduled(core)
            yield here
            await _wait_for_jobs(core.features.of(CrewFeature))
            await core.features.of(MemoryFeature).memory.search.embed_newest()
            await core.features.of(McpFeature).marm.mirror()
            if await _count_scheduled(core) > scheduled_before:
                tell("warden: What is scheduled happens only while the app runs. Start it with `warden`.")


async def _get_ready(core: Core, home: Home) -> None:
    """Loads what the app would load in the background, and says what doesn't work."""
    complete(core.seat.reflexes, home, core.sentence_model, complain)
    complain("memory", core.features.of(MemoryFeature).memory.problem)
    hub = core.features.of(McpFeature).hub
    await hub.load()
    await hub.settle(30)
    complain("mcp", hub.problem)
    for name, server in hub.connections.items():
        complain("mcp", server.problem and f"The server {name} isn't running. {server.problem}")


async def _count_scheduled(core: Core) -> int:
    return len(await core.features.of(TimersFeature).timers.all()) + len(await core.services.entries.all())


async def _wait_for_jobs(feature: CrewFeature) -> None:
    """Waits for the jobs, since without the app a job lasts only as long as this command.

    Their results go to stderr as messages, and don't count as answers.
    """
    if feature.crew.runs:
        tell("warden: Waiting for the jobs to end. With the app running, they go on in the background.")
    async for answer in feature.inbox.see_through():
        tell(answer.reply or answer.error)
