import asyncio
import difflib
import os
import shutil
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import Field

from agents.calls import Tier
from agents.errors import RefusedError, ToolError
from agents.files import decode, encoding_of, write_atomically
from agents.gate.places import Places
from agents.schedule.wording import counted
from agents.tools.tool import MAX_RESULT, Action, Arguments, Tool, needed

MAX_WRITE = 1_000_000
MAX_REPLACED = 100_000_000
MAX_LISTED = 200
KEEP_REPLACED_DAYS = 30

T = TypeVar("T")


class FileArguments(Arguments):
    action: Literal["read", "list", "write"]
    path: str = Field(default=".", max_length=4096, description="relative to the workspace, or absolute")
    content: str | None = Field(default=None, max_length=MAX_WRITE, description="the whole text to write")
    start: int = Field(default=0, ge=0, description="the character to read from")


class FileTool(Tool[FileArguments]):
    name = "file"
    description = "Read a text file, list a folder, or write a text file."
    cues = r"file|folder|director|workspace|document|download|save|note|read\b|\w+\.[a-z]{1,4}\b|\w*/\w"
    arguments = FileArguments

    def __init__(self, places: Places, replaced: Path) -> None:
        """What a write replaces is kept in the folder `replaced`."""
        self._places = places
        self._replaced = replaced

    async def plan(self, args: FileArguments) -> Action:
        return await _off_loop(partial(self._plan, args))()

    def _plan(self, args: FileArguments) -> Action:
        path = self._places.resolve(args.path)
        if args.action == "write":
            return self._plan_write(path, needed(args.content, "Give content: the whole text of the file."))
        run = _off_loop(partial(_list, path) if args.action == "list" else partial(_read, path, args.start))
        summary = f"{args.action.title()} {self._shown(path)}"
        if not self._places.is_secret(path):
            return Action(Tier.READ, summary, run)
        reason = "It may hold passwords, keys or private data, and the model would see them."
        return Action(Tier.SENSITIVE, summary, run, reason, detail=str(path), scope=f"reading {path}")

    def _plan_write(self, path: Path, content: str) -> Action:
        exists = path.exists()
        if exists and not path.is_file():
            raise RefusedError(f"{path} is a folder or a device. Give the path of a file.")
        if exists and path.stat().st_size > MAX_REPLACED:
            raise RefusedError(f"{path} is over 100 MB, too large to replace safely. Write to another name.")
        summary = f"{'Replace' if exists else 'Create'} {self._shown(path)}"
        run = _off_loop(partial(self._write, path, content))
        if self._places.is_own(path):
            tier, reason = Tier.NEVER_GRANTABLE, "This changes Warden's own code, settings or records."
        elif not self._places.in_workspace(path):
            tier, reason = Tier.SENSITIVE, "This file is outside Warden's workspace."
        else:
            return Action(Tier.REVERSIBLE, summary, run)
        return Action(tier, summary, run, reason, _diff(path, content), is_diff=True, scope=f"writing {path}")

    def _write(self, path: Path, content: str) -> str:
        kept = ""
        if path.exists():
            if not os.access(path, os.W_OK):
                raise ToolError(f"{path} is read-only.")
            kept = f" What it held before is kept in {self._keep(path)}."
        write_atomically(path, content.encode())
        return f"Wrote {counted(len(content), 'character')} to {path}.{kept}"

    def _keep(self, path: Path) -> Path:
        self._replaced.mkdir(mode=0o700, parents=True, exist_ok=True)
        for old in self._replaced.iterdir():
            if old.stat().st_mtime < time.time() - KEEP_REPLACED_DAYS * 86400:
                old.unlink()
        return shutil.copyfile(path, self._replaced / f"{time.time_ns()}-{path.name[-60:]}")

    def _shown(self, path: Path) -> str:
        workspace = self._places.workspace.resolve()
        if path == workspace:
            return "the workspace"
        return str(path.relative_to(workspace) if path.is_relative_to(workspace) else path)


def _off_loop(work: Callable[[], T]) -> Callable[[], Awaitable[T]]:
    async def run() -> T:
        try:
            return await asyncio.to_thread(work)
        except OSError as error:
            raise ToolError(f"{error.strerror}: {str(error.filename)[:300]}") from error

    return run


def _read(path: Path, start: int) -> str:
    if path.is_dir():
        raise ToolError(f'{path} is a folder. Use the action "list".')
    if not path.exists():
        raise ToolError(f'There is no file {path}. The action "list" shows what a folder holds.')
    if not path.is_file():
        raise RefusedError(f"{path} is a device or a pipe, not a file.")
    with path.open("rb") as raw:
        encoding = encoding_of(raw.read(MAX_WRITE))
    if encoding is None:
        raise ToolError(f"{path} isn't a text file.")
    with path.open(encoding=encoding, errors="replace") as file:
        skip = start
        while skip and (passed := file.read(min(skip, MAX_WRITE))):
            skip -= len(passed)
        text = file.read(MAX_RESULT)
        if file.read(1):
            return f"{text}\n[There is more. Read on with start={start + len(text)}.]"
    return text or ("There is nothing past that point." if start else "The file is empty.")


def _list(path: Path) -> str:
    with os.scandir(path) as entries:
        names = sorted(entry.name + ("/" if entry.is_dir() else "") for entry in islice(entries, 100_000))
    shown = "\n".join(names[:MAX_LISTED])
    more = f"\n[And {len(names) - MAX_LISTED} more.]" if len(names) > MAX_LISTED else ""
    return shown + more if names else "The folder is empty."


def _diff(path: Path, content: str) -> str:
    before, heading = "", "(a new file)"
    if path.exists():
        size = path.stat().st_size
        text = decode(path.read_bytes()) if size <= MAX_WRITE else None
        before, heading = text or "", str(path) if text is not None else f"{path} (all of its {size:,} bytes)"
    lines = difflib.unified_diff(_lines(before), _lines(content), heading, str(path), lineterm="")
    return "\n".join(lines) or f"{path}\n(no line changes)"


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
