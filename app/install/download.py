"""Downloads that are checked, resume where they were cut, and appear only when whole.

huggingface-hub would start a cut download again from its first byte, as tests/test_libraries.py shows. Ollama's own
release doesn't come from the hub, either.
"""

import hashlib
import math
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from agents.models.link import wanted_pause
from app.errors import NotFoundError, WardenError
from app.lock import Lock

ATTEMPTS = 3
"""How many tries in a row may fail without the download getting any further."""
_LONGEST_PAUSE = 20
TIMEOUT = httpx.Timeout(60, connect=15)


@dataclass(frozen=True)
class Progress:
    """How far a download or another long piece of work has come."""

    label: str
    done: int = 0
    total: int = 0
    """Zero when the work has no measure."""
    in_bytes: bool = True


Report = Callable[[Progress], None]
"""Is called with each step of progress. It may raise to call the work off; what has arrived is kept."""


@dataclass(frozen=True)
class Remote:
    """A file to download, with the size and checksum that it must have."""

    url: str
    name: str
    size: int
    digest: str
    """SHA-256, or the 40 digits of a git blob id, which is all that the hub states for small files."""
    token: str = field(default="", repr=False)


def get(url: str, method: str = "GET") -> httpx.Response:
    """Fetches a small document in one piece."""
    with _explained(url):
        response = httpx.request(method, url, timeout=TIMEOUT, follow_redirects=True)
        response.raise_for_status()
    return response


def fetch_all(files: list[Remote], folder: Path, label: str, report: Report) -> None:
    total = sum(file.size for file in files)
    before = 0
    folder.mkdir(parents=True, exist_ok=True)
    present = sum(path.stat().st_size for path in folder.iterdir())
    if shutil.disk_usage(folder).free < total - present:
        raise WardenError(f"{label} needs {size_text(total)}, and the disk of {folder} is too full.")
    for file in files:
        for done in _fetch(file, folder / file.name):
            report(Progress(label, before + done, total))
        before += file.size
    report(Progress(label, total, total))


@contextmanager
def exclusively(folder: Path, label: str, report: Report) -> Iterator[None]:
    """Keeps two Wardens, which share one cache, from filling `folder` at once."""
    lock = Lock(folder.with_name(f"{folder.name}.lock"))
    try:
        while not lock.try_acquire():
            report(Progress(f"{label}: waiting for another download of it"))
            time.sleep(0.3)
        yield
    except OSError as error:
        raise WardenError(f"{label} can't be saved in {folder.parent}: {error.strerror or error}.") from error
    finally:
        lock.release()


def size_text(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


def _fetch(file: Remote, target: Path) -> Iterator[int]:
    if target.exists() and _matches(target, file):
        return
    part = target.with_name(f"{target.name}.part")
    part.touch()
    with _explained(file.url):
        furthest = failures = 0
        while True:
            try:
                yield from _append(file, part)
                break
            except (httpx.TransportError, httpx.HTTPStatusError) as error:
                failures = 1 if part.stat().st_size > furthest else failures + 1
                furthest = max(furthest, part.stat().st_size)
                pause = _pause_after(error) or 0.5 * failures
                if failures == ATTEMPTS or pause > _LONGEST_PAUSE:
                    raise
                time.sleep(pause)
    if not _matches(part, file):
        part.unlink()
        raise WardenError(f"{file.name} arrived damaged (wrong checksum) and was discarded. Try again.")
    part.replace(target)


def _pause_after(error: httpx.HTTPError) -> float:
    """The seconds that the server asks for. They are endless if asking again won't help."""
    if not isinstance(error, httpx.HTTPStatusError):
        return 0
    is_passing = error.response.status_code == httpx.codes.TOO_MANY_REQUESTS or error.response.is_server_error
    return wanted_pause(error.response) if is_passing else math.inf


def _append(file: Remote, part: Path) -> Iterator[int]:
    done = part.stat().st_size
    if done >= file.size:
        return
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={done}-"} if done else {})
    if file.token:  # httpx leaves it out after a redirect to another site.
        headers["Authorization"] = f"Bearer {file.token}"
    with httpx.stream("GET", file.url, headers=headers, timeout=TIMEOUT, follow_redirects=True) as response:
        response.raise_for_status()
        if response.status_code != httpx.codes.PARTIAL_CONTENT:
            done = 0
        with part.open("ab" if done else "wb") as out:
            for chunk in response.iter_bytes():
                out.write(chunk)
                done += len(chunk)
                if done > file.size:
                    return
                yield done
    if done < file.size:
        raise httpx.ReadError("the server stopped early")


def _matches(path: Path, file: Remote) -> bool:
    if path.stat().st_size != file.size:
        return False
    start = hashlib.sha1(b"blob %d\0" % file.size) if len(file.digest) == 40 else hashlib.sha256()
    with path.open("rb") as data:
        return hashlib.file_digest(data, lambda: start).hexdigest() == file.digest


@contextmanager
def _explained(url: str) -> Iterator[None]:
    try:
        yield
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        if status in (401, 403, 404):
            raise NotFoundError(f"{url} doesn't exist, or needs a login (HTTP {status}).") from error
        raise WardenError(f"{url} answered with HTTP {status}. Try again later.") from error
    except httpx.HTTPError as error:
        raise WardenError(
            f"The download of {url} was interrupted ({error or type(error).__name__}). "
            "Check the connection and try again: it resumes where it stopped."
        ) from error
