"""A home that is thrown away, and made-up memories to fill it with."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager
from typing import Any

import numpy as np

from agents.contracts.approval import Decision, Question
from agents.contracts.channel import Channel
from agents.contracts.events import Emit, Event, Origin
from agents.features.memory.feature import MemoryFeature
from agents.features.memory.index import DIMENSIONS, packed
from app.errors import WardenError
from app.paths import Home
from app.settings import Settings
from app.wiring.core import Core
from app.wiring.opening import opened_core

WARDEN = (sys.executable, "-P", "-m", "app")
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aiou"]


class Denying(Channel):
    """The channel of a benchmark that approves nothing."""

    origin = Origin.COMMAND

    def __init__(self, deliver: Emit = lambda _: None) -> None:
        self._deliver = deliver

    def deliver(self, event: Event) -> None:
        self._deliver(event)

    async def ask(self, question: Question) -> Decision:
        return Decision.NO


class Scratch:
    """A temporary home, in which a benchmark can run Warden's commands or open its core."""

    def __init__(self, env: dict[str, str]) -> None:
        self.env = env
        self.home = Home.from_environment(env)

    def command(self, *arguments: str, lines: Sequence[str] = ()) -> list[dict[str, Any]]:
        text = "".join(f"{line}\n" for line in lines)
        done = subprocess.run(
            [*WARDEN, *arguments, "--json"], input=text, env=self.env, capture_output=True, text=True
        )
        if done.returncode:
            raise WardenError(f"`warden {' '.join(arguments)}` failed: {done.stderr.strip()[-300:]}")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def opened(self) -> AbstractAsyncContextManager[Core]:
        return opened_core(self.home, Settings(), Denying())


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="warden-") as folder:
        yield Scratch({**os.environ, "WARDEN_HOME": folder})


def word(number: int) -> str:
    """A made-up word, which is different for each number below nine million."""
    count = len(_SYLLABLES)
    length = 4 if number >= count**3 else 3
    return "".join(_SYLLABLES[number // count**place % count] for place in range(length)) + "k"


async def fill(core: Core, texts: Sequence[str]) -> None:
    """Stores memories with random vectors, which take as long to search as real ones, and far less time to make."""
    ids = await core.features.of(MemoryFeature).memory.add_notes(texts)
    random = np.random.default_rng(len(texts))
    vectors = ((packed(random.normal(0, DIMENSIONS**-0.5, DIMENSIONS).astype(np.float32)), each) for each in ids)
    await core.records.store.run(lambda db: db.executemany("UPDATE memories SET vector = ? WHERE id = ?", vectors))
