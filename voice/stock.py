"""Keeps fixed phrases on disk, so that each start needn't synthesize them again."""

import contextlib
import hashlib
from collections.abc import Iterable
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from voice.samples import Clip
from voice.scratch import replacing


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Stock:
    """A cache on disk of the clips for fixed phrases.

    Only `phrases` are ever written, so nothing of the user's is. A file that can't be read is made again.
    """

    def __init__(self, folder: Path, voice: str, phrases: Iterable[str]) -> None:
        """`voice` stands for all that shapes the sound. What another one left in `folder` is removed."""
        self._paths = {each: folder / f"{_digest(voice)}-{_digest(each)}.npz" for each in phrases}
        with contextlib.suppress(OSError):
            for other in set(folder.iterdir()) - set(self._paths.values()):
                other.unlink()

    def get(self, words: str) -> tuple[Clip, float] | None:
        """The clip, and its peak before its volume was set."""
        if words not in self._paths:
            return None
        try:
            with self._paths[words].open("rb") as file, np.load(file) as kept:
                return Clip(kept["samples"], int(kept["rate"])), float(kept["peak"])
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            return None

    def keep(self, words: str, clip: Clip, peak: float) -> None:
        if path := self._paths.get(words):
            with contextlib.suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as scratch, scratch.open("wb") as file:
                    np.savez(file, samples=clip.samples, rate=clip.rate, peak=peak)
