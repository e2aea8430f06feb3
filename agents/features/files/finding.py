"""Finds the user's files by a rough name or by what they say, and ranks them by size or age."""

import contextlib
import os
import time
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.features.files.search import SKIPPED
from agents.language import words
from agents.language.naming import mentioned
from agents.platform.secrets import Secrets

MAX_SECONDS = 20
MOST_TOLD = 5
_LONGEST_QUOTED = 200
_MOST_READ = 200_000
_LARGEST_OPENED = 20_000_000
_READABLE = ("", ".txt", ".md", ".csv", ".html", ".ini", ".json", ".toml", ".org", ".pdf", ".docx", ".xlsx")
_GENERAL = ("file", "files", "folder", "document", "new", "copy")


class Walk:
    """The files and folders under some roots, the shallow ones first. Hidden and secret ones are passed over."""

    def __init__(self, roots: Sequence[str], secrets: Secrets, seconds: float) -> None:
        self.finished = False
        self._roots = roots
        self._secrets = secrets
        self._deadline = time.monotonic() + seconds

    def __iter__(self) -> Iterator[Path]:
        waiting = deque(self._roots)
        seen = set(self._roots)
        while waiting:
            with contextlib.suppress(OSError), os.scandir(waiting.popleft()) as entries:
                for entry in entries:
                    if time.monotonic() > self._deadline:
                        return
                    hidden = entry.name.startswith(".") or entry.name in SKIPPED or entry.is_symlink()
                    if hidden or self._secrets.cover(entry.path):
                        continue
                    yield Path(entry.path)
                    if entry.is_dir() and entry.path not in seen:
                        waiting.append(entry.path)
        self.finished = True


def named_in(text: str, paths: Sequence[Path]) -> list[Path]:
    """The paths whose names `text` mentions best.

    Those with and without an ending are matched apart, so that a file's name doesn't outdo a folder's.
    """
    kinds = ([path for path in paths if bool(path.suffix) == ending] for ending in (True, False))
    return [path for kind in kinds for path in mentioned(text, kind, lambda path: path.stem, ignoring=_GENERAL)]


def find(
    roots: list[str], wanted: str, vaults: list[str], workspace: str
) -> tuple[list[str], dict[str, str], bool]:
    """In a child process: the files with the words in their name, or else in their text, and whether that is all.

    Those found by their text have the most of the words, and at least half. Each comes with a sentence of its text.
    """
    from agents.services.documents import formats

    walk = Walk(roots, Secrets(vaults, workspace), MAX_SECONDS)
    needed = words.content(wanted)
    paths = list(walk)
    deadline = time.monotonic() + MAX_SECONDS
    by_name = [path for path in paths if needed and needed <= words.content(path.name)]
    by_text: dict[str, str] = {}
    most = (len(needed) + 1) // 2
    for path in [] if by_name or not needed else paths:
        if time.monotonic() > deadline:
            walk.finished = False
            break
        with contextlib.suppress(ToolError, OSError):
            text = formats.read(str(path), start=0, size=_MOST_READ, only=0)[0] if _is_readable(path) else ""
            if (shared := len(needed & words.content(text))) > most:
                by_text = {}
                most = shared
            if shared == most:
                sentence = max(words.sentences(text), key=lambda each: len(needed & words.content(each)))
                by_text[str(path)] = words.excerpt(sentence, wanted, _LONGEST_QUOTED)
    if not by_name and (not by_text or most < len(needed)):
        by_name = named_in(wanted, paths)
    return [*map(str, by_name)], {} if by_name else by_text, walk.finished


def _is_readable(path: Path) -> bool:
    return path.suffix.lower() in _READABLE and path.is_file() and path.stat().st_size < _LARGEST_OPENED


def measured(walk: Walk) -> list[tuple[Path, os.stat_result]]:
    found = []
    for path in walk:
        with contextlib.suppress(OSError):
            if path.is_file():
                found.append((path, path.stat()))
    return found
