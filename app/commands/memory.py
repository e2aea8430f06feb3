"""`warden memory`: adds to, searches, exports and imports memory."""

import argparse
import asyncio
import contextlib
import json
import threading
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any

from agents.features.memory.archive import MOST_LENGTH
from agents.features.memory.commands import MemoryCommands
from agents.features.memory.feature import MemoryFeature
from agents.features.memory.voicing import counted_memories
from app.channels.terminal import TerminalChannel
from app.commands.remote import App, writing
from app.commands.terminal import complain, input_lines, put, settings_of
from app.errors import NotFoundError
from app.paths import Home
from app.terminal import tell
from app.wiring.opening import opened_core

_AT_ONCE = 200


class _ThroughApp:
    """Offers the methods of `MemoryCommands`, and has the running app carry them out."""

    def __init__(self, app: App) -> None:
        self._app = app

    async def add(self, texts: Sequence[str]) -> list[int]:
        return list(await self._call("MemoryAdd", "\n".join(texts)))

    async def search(self, text: str, limit: int) -> list[dict[str, Any]]:
        return list(await self._call("MemorySearch", text, str(limit)))

    async def export(self, path: Path) -> int:
        return int(await self._call("MemoryExport", str(path)))

    async def import_from(self, path: Path) -> int:
        return int(await self._call("MemoryImport", str(path)))

    async def _call(self, method: str, *texts: str) -> Any:
        return json.loads((await self._app.call(method, *texts, seconds=None))[0])


@contextlib.asynccontextmanager
async def _memories(home: Home, *, indexing: bool = False) -> AsyncIterator[MemoryCommands | _ThroughApp]:
    async with writing(home) as app:
        if app:
            yield _ThroughApp(app)
            return
        async with opened_core(home, settings_of(home), TerminalChannel()) as core:
            feature = core.features.of(MemoryFeature)
            complain("memory", feature.memory.problem)
            if indexing and await asyncio.to_thread(core.sentence_model.embedder) is None:
                tell("warden: Without the sentence model, only keywords are searched. Run `warden setup`.")
            yield feature.commands
            if indexing:
                await feature.memory.search.embed_all(hurry=True)


async def _batches() -> AsyncIterator[list[tuple[int, str]]]:
    """The numbered lines that have come so far, without waiting for more."""
    loop = asyncio.get_running_loop()
    lines = asyncio.Queue[tuple[int, str] | None](_AT_ONCE)

    def read() -> None:
        try:
            for line in enumerate(input_lines(verbatim=True), 1):
                asyncio.run_coroutine_threadsafe(lines.put(line), loop).result()
        finally:
            asyncio.run_coroutine_threadsafe(lines.put(None), loop)

    threading.Thread(target=read, daemon=True).start()
    while True:
        batch = [await lines.get(), *(lines.get_nowait() for _ in range(lines.qsize()))]
        yield [line for line in batch if line]
        if batch[-1] is None:
            return


def add(args: argparse.Namespace, home: Home) -> int:
    async def store() -> int:
        stored = 0
        refused = False
        async with _memories(home, indexing=True) as memories:
            async for batch in _batches():
                for number in (number for number, text in batch if len(text) > MOST_LENGTH):
                    tell(f"warden: Line {number} wasn't stored: it is over {MOST_LENGTH:,} characters. Split it.")
                    refused = True
                texts = [text for _, text in batch if text.strip() and len(text) <= MOST_LENGTH]
                ids = await memories.add(texts) if texts else []
                for number, text in zip(ids, texts, strict=True):
                    stored += 1
                    if args.json:
                        put(args, {"id": number, "text": text}, "")
            tell(f"Stored {counted_memories(stored)}.")
        return int(refused)

    return asyncio.run(store())


def search(args: argparse.Namespace, home: Home) -> None:
    async def answer(memories: MemoryCommands | _ThroughApp, query: str) -> None:
        hits = await memories.search(query, args.limit)
        lines = (f"  {hit['score']:7.2f}  {hit['at'][:10]}  {' '.join(hit['text'].split())}" for hit in hits)
        put(args, {"query": query, "hits": hits}, "\n".join([query, *lines]))

    async def find() -> None:
        async with _memories(home, indexing=True) as memories:
            if args.text:
                await answer(memories, " ".join(args.text).encode(errors="replace").decode())
                return
            async for batch in _batches():
                for _, query in batch:
                    await answer(memories, query)

    asyncio.run(find())


def export(args: argparse.Namespace, home: Home) -> None:
    async def write() -> int:
        async with _memories(home) as memories:
            return await memories.export(path)

    path = Path(args.file).absolute()
    count = asyncio.run(write())
    put(args, {"file": str(path), "memories": count}, f"Exported {counted_memories(count)} to {path}.")


def import_(args: argparse.Namespace, home: Home) -> None:
    async def read() -> int:
        async with _memories(home) as memories:
            return await memories.import_from(path)

    path = Path(args.file).absolute()
    if not path.exists():
        raise NotFoundError(f"There is no file {path}.")
    count = asyncio.run(read())
    put(args, {"file": str(path), "memories": count}, f"Imported {counted_memories(count)}.")
