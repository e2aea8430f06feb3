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
from agents.features.memory.index import DIMENSIONS, packed
from app.errors import WardenError
from app.paths import Home
from app.settings import Settings
from app.wiring import Core, opened_core

WARDEN = (sys.executable, "-P", "-m", "app")
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aiou"]


class Scratch:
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
        async def deny(_: Question) -> Decision:
            return Decision.NO

        return opened_core(self.home, Settings(), deny, lambda _: None)


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="warden-") as folder:
        yield Scratch({**os.environ, "WARDEN_HOME": folder})


def word(number: int) -> str:
    """A different one for each number below nine million."""
    count = len(_SYLLABLES)
    return "".join(_SYLLABLES[number // count**place % count] for place in range(3 + (number >= count**3))) + "k"


async def fill(core: Core, texts: Sequence[str]) -> None:
    """With random vectors, which take as long to search as real ones, and far less time to make."""
    ids, random = await core.memory.add_notes(texts), np.random.default_rng(len(texts))
    vectors = ((packed(random.normal(0, DIMENSIONS**-0.5, DIMENSIONS).astype(np.float32)), each) for each in ids)
    await core.store.run(lambda db: db.executemany("UPDATE memories SET vector = ? WHERE id = ?", vectors))
