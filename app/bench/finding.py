"""How quickly a song and a file are found in a large home, and whether indexing holds up speech."""

import asyncio
import os
import struct
import tempfile
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from time import perf_counter
from unittest import mock

from agents.contracts.calls import Call
from agents.features.files.feature import FilesFeature
from agents.features.media import library
from agents.features.media.feature import MediaFeature
from agents.seat.turn import Turn
from app.bench.latency import Speak
from app.bench.report import Report
from app.bench.scratch import Denying, Scratch, scratch, word
from app.errors import WardenError

TRACKS = 50_000
FILES = 200_000
_TRIES = 20


def measure(report: Report, speak: Speak) -> None:
    report.heading("Finding music and files")
    with scratch() as own, tempfile.TemporaryDirectory(prefix="warden-") as home:
        _fill(Path(home))
        folders = {"HOME": home, "XDG_CONFIG_HOME": f"{home}/.config", "XDG_CACHE_HOME": str(own.home.cache.parent)}
        with mock.patch.dict(os.environ, folders):
            asyncio.run(_measure(report, own, speak))


async def _measure(report: Report, own: Scratch, speak: Speak) -> None:
    async with own.opened() as core:
        music = core.features.of(MediaFeature).index
        # Each sentence is new, since the voice keeps those that it has said.
        sentences = (f"The timer is set for {minutes} minutes." for minutes in count(21))

        def say() -> Awaitable[object]:
            return asyncio.to_thread(speak, next(sentences))

        alone = median([await _milliseconds(say) for _ in range(_TRIES)])
        began = perf_counter()
        indexing = asyncio.gather(music.renew(), core.features.of(FilesFeature).index.renew())
        beside: list[float] = []
        while not indexing.done() and len(beside) < _TRIES:
            await asyncio.sleep(0.2)
            beside.append(await _milliseconds(say))
        await indexing
        report.row("Indexing both, with speech in between", perf_counter() - began, "s")
        met = median(beside) < 1.1 * alone
        report.row(
            "A sentence's synthesis while indexing, against none",
            median(beside),
            "ms",
            stock=alone,
            target="under 1.1",
            met=met,
        )

        async def find_song(number: int) -> bool:
            misspelled = _title(number).replace("k", "c")
            found = await music.read(partial(library.find, f"{misspelled} by {_artist(number)}", ""))
            return bool(found and found.name.startswith(_title(number)))

        async def find_file(number: int) -> bool:
            call = Call("file", {"action": "find", "pattern": word(number)})
            return bool((await core.gate.run(call, Turn(0, "find", Denying(), lambda _: None))).found)

        for what, find, total in (("A song", find_song, TRACKS), ("A file", find_file, FILES)):
            times = [await _milliseconds(partial(find, number)) for number in range(7, total, total // _TRIES)]
            for name, value in (("median", median(times)), ("slowest", max(times))):
                report.row(f"{what} among {total:,}, {name}", value, "ms", target="under 300 ms", met=value < 300)


async def _milliseconds(work: Callable[[], Awaitable[object]]) -> float:
    began = perf_counter()
    if await work() is False:
        raise WardenError("The benchmark didn't find what it had put there.")
    return 1000 * (perf_counter() - began)


def _title(number: int) -> str:
    return f"{word(number).title()} {word(number * 7 + 1)}"


def _artist(number: int) -> str:
    return word(number // 50).title()


def _fill(home: Path) -> None:
    """Makes the files. A track has real tags and no sound."""
    for number in range(TRACKS):
        frames = {"TIT2": _title(number), "TPE1": _artist(number), "TALB": word(90_000 + number // 10)}
        tags = b"".join(
            name.encode() + struct.pack(">IH", len(text) + 1, 0) + b"\0" + text.encode()
            for name, text in frames.items()
        )
        _put(home / "Music" / str(number // 100) / f"{number}.mp3", b"ID3\3\0\0\0\0\0" + bytes([len(tags)]) + tags)
    for number in range(FILES):
        _put(home / "Documents" / str(number // 5000) / str(number // 100) / f"{word(number)} letter.txt", b"")


def _put(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
