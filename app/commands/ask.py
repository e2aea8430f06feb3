import argparse
import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import Any

from agents.contracts.events import Origin
from app.commands.remote import writing
from app.commands.terminal import approve, complain, input_lines, put, settings_of, tell
from app.errors import UsageError
from app.paths import Home
from app.reflexes import complete
from app.wiring import Core, opened_core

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
    """Asks the running app, or else a seat in this process."""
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
        async with opened_core(home, settings_of(home), approve, lambda _: None) as core:

            async def here(text: str) -> Answer:
                return (await core.seat.submit(text, Origin.COMMAND).answer()).as_json()

            async def waiting() -> int:
                return len(await core.timers.all()) + len(await core.entries.all())

            complete(core.seat.reflexes, home, core.sentence_model, complain)
            complain("memory", core.memory.problem)
            await core.extensions.hub.load()
            await core.extensions.hub.settle(30)
            complain("mcp", core.extensions.hub.problem)
            for name, server in core.extensions.hub.connections.items():
                complain("mcp", server.problem and f"The server {name} isn't running. {server.problem}")
            before = await waiting()
            yield here
            await _see_jobs_through(core)
            await core.memory.search.embed_newest()
            await core.extensions.marm.mirror()
            if await waiting() > before:
                tell("warden: What is scheduled happens only while the app runs. Start it with `warden`.")


async def _see_jobs_through(core: Core) -> None:
    """Without the app, a job lasts only as long as this command. What comes of it is a message, not an answer."""
    if core.crew.runs:
        tell("warden: Waiting for the jobs to end. With the app running, they go on in the background.")
    async for answer in core.inbox.see_through():
        tell(answer.reply or answer.error)
