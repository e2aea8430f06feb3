"""Reads a page of a file or a folder, however large it is."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from itertools import islice
from pathlib import Path
from typing import TextIO, TypeVar

from agents.contracts.errors import RefusedError, ToolError
from agents.platform.files import encoding_of

MAX_LISTED = 100_000
_SAMPLE = 1_000_000

T = TypeVar("T")


def off_loop(work: Callable[[], T]) -> Callable[[], Awaitable[T]]:
    async def run() -> T:
        try:
            return await asyncio.to_thread(work)
        except OSError as error:
            raise ToolError(f"{error.strerror or error}: {str(error.filename or 'the file')[:300]}") from error

    return run


def require_file(path: Path) -> None:
    if path.is_dir():
        raise ToolError(f"{path} is a folder, not a file.")
    if not path.exists():
        raise ToolError(f"There is no file {path}.")
    if not path.is_file():
        raise RefusedError(f"{path} is a device or a pipe, not a file.")


def open_text(path: Path) -> TextIO:
    require_file(path)
    with path.open("rb") as raw:
        encoding = encoding_of(raw.read(_SAMPLE))
    if encoding is None:
        raise ToolError(f"{path} isn't a text file. The document tool reads PDF, DOCX, XLSX and pictures.")
    return path.open(encoding=encoding, errors="replace")


def page(path: Path, start: int, size: int) -> str:
    with open_text(path) as file:
        skip = start
        while skip and (passed := file.read(min(skip, _SAMPLE))):
            skip -= len(passed)
        return paged(file.read(size + 1), start, size)


def paged(text: str, start: int, size: int) -> str:
    """Cuts `text` to one page of `size`, and says how to read on if it is longer. `text` begins at `start`."""
    if len(text) > size:
        return f"{text[:size]}\n[There is more. Read on with start={start + size}.]"
    return text or ("There is nothing past that point." if start else "The file is empty.")


def listing(path: Path) -> str:
    with os.scandir(path) as entries:
        names = sorted(entry.name + ("/" if entry.is_dir() else "") for entry in islice(entries, MAX_LISTED + 1))
    more = [f"[There are more than these {MAX_LISTED:,}.]"] if len(names) > MAX_LISTED else []
    return "\n".join(names[:MAX_LISTED] + more) or "The folder is empty."
