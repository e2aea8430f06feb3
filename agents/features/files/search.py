"""Finds files by name or by content. It runs in a child process, since a pattern can take for ever."""

import os
import re
import time
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.platform import origins
from agents.platform.disk.reading import open_text
from agents.platform.secrets import Secrets, within

MAX_FOUND = 500
MAX_SECONDS = 20
SKIPPED = {".git", "node_modules", "__pycache__", ".venv", ".cache"}
_SYSTEM = ("/proc", "/sys", "/dev")
_LINE = 100_000
_AROUND = 100


def _fits(parts: list[str], pattern: list[str]) -> bool:
    if not pattern or not parts:
        return not parts and not pattern
    if pattern[0] == "**":
        return _fits(parts, pattern[1:]) or _fits(parts[1:], pattern) or len(pattern) == 1
    return fnmatchcase(parts[0], pattern[0]) and _fits(parts[1:], pattern[1:])


class _Search:
    def __init__(self, root: str, vaults: list[str], workspace: str) -> None:
        if not os.path.exists(root):
            raise ToolError(f"There is no folder {root}.")
        self._root = root
        self._secrets = Secrets(vaults, workspace)
        self._deadline = time.monotonic() + MAX_SECONDS
        self._hidden = 0
        self._foreign = ""

    def paths(self) -> Iterator[str]:
        if not os.path.isdir(self._root):
            yield self._root
        for folder, folders, files in os.walk(self._root):
            for name in sorted(folders + files):
                yield os.path.join(folder, name)
            inner = (name for name in sorted(folders) if name not in SKIPPED)
            folders[:] = [name for name in inner if self._may_read(os.path.join(folder, name))]

    def named(self, pattern: list[str], path: str) -> Iterator[str]:
        if _fits(os.path.relpath(path, self._root).casefold().split("/"), pattern):
            yield self._shown(path) + ("/" if os.path.isdir(path) else "")

    def lines(self, pattern: re.Pattern[str], path: str) -> Iterator[str]:
        real = os.path.realpath(path)
        if not os.path.isfile(real) or not self._may_read(real):
            return
        try:
            with open_text(Path(real)) as file:
                number = 1
                while (line := file.readline(_LINE)) and time.monotonic() < self._deadline:
                    if found := pattern.search(line):
                        if origins.of(real) or not within(real, self._secrets.workspace):
                            self._foreign = self._foreign or real
                        start = max(0, found.start() - _AROUND)
                        yield f"{self._shown(path)}:{number}: {line[start : start + 3 * _AROUND].strip()}"
                    number += line.endswith("\n")
        except (ToolError, OSError):
            return

    def report(self, look: Callable[[str], Iterator[str]]) -> tuple[str, str]:
        """The findings, and a file outside the workspace that they quote."""
        found: list[str] = []
        notes = []
        for path in self.paths():
            found += (line for _, line in zip(range(MAX_FOUND - len(found)), look(path), strict=False))
            if len(found) >= MAX_FOUND or time.monotonic() > self._deadline:
                notes.append("[The search stopped here. Narrow it to see the rest.]")
                break
        if self._hidden:
            notes.append("[Places that may hold secrets weren't searched.]")
        return "\n".join((found or ["Nothing was found."]) + notes), self._foreign

    def _may_read(self, path: str) -> bool:
        secret = self._secrets.cover(path)
        self._hidden += secret
        return not secret and not any(within(path, folder) for folder in _SYSTEM)

    def _shown(self, path: str) -> str:
        workspace = self._secrets.workspace
        return os.path.relpath(path, workspace) if within(path, workspace) else path


def glob(root: str, pattern: str, vaults: list[str], workspace: str) -> tuple[str, str]:
    """Finds files by name. Case is ignored, and a pattern with no slash is looked for at any depth."""
    pattern = pattern.casefold() if re.search(r"[*?\[/]", pattern) else f"*{pattern.casefold()}*"
    search = _Search(root, vaults, workspace)
    parts = pattern.removeprefix("./").rstrip("/").split("/") if "/" in pattern else ["**", pattern]
    return search.report(partial(search.named, parts))


def grep(root: str, pattern: str, vaults: list[str], workspace: str) -> tuple[str, str]:
    """Finds lines with the pattern, as plain text or as a regular expression. Case counts if it has a capital."""
    flags = re.IGNORECASE if pattern == pattern.lower() else 0
    try:
        compiled = re.compile(f"{pattern}|{re.escape(pattern)}", flags)
    except re.error:
        compiled = re.compile(re.escape(pattern), flags)
    search = _Search(root, vaults, workspace)
    return search.report(partial(search.lines, compiled))
