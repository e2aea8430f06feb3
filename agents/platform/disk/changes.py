"""Every change to a file is made here, checked, and described so that it can be reversed."""

import contextlib
import hashlib
import itertools
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from agents.contracts.errors import RefusedError, ToolError
from agents.platform.disk.trash import throw_away
from agents.platform.files import decode, write_atomically

MAX_REPLACED = 100_000_000

Change = dict[str, Any]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def replaceable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise RefusedError(f"{path} is a folder or a device. Give the path of a file.")
    if path.exists() and path.stat().st_size > MAX_REPLACED:
        raise RefusedError(f"{path} is over 100 MB, too large to replace safely. Write to another name.")


class Changes:
    """Writes, moves, copies and trashes files. Each change returns a record from which it can be reversed."""

    def __init__(self, kept: Path) -> None:
        """What a write replaces is copied into the folder `kept`."""
        self.revision = 0
        self._kept = kept

    def write(self, path: Path, data: bytes) -> Change:
        replaceable(path)
        change: Change = {"path": str(path), "digest": hashlib.sha256(data).hexdigest()}
        if path.exists():
            if not os.access(path, os.W_OK):
                raise ToolError(f"{path} is read-only.")
            self._kept.mkdir(mode=0o700, parents=True, exist_ok=True)
            change |= {"kept": secrets.token_hex(12), "modified": path.stat().st_mtime_ns}
            write_atomically(self._kept / change["kept"], path.read_bytes())
        with self._with_folders(path) as change["folders"]:
            write_atomically(path, data)
        if _digest(path) != change["digest"]:
            raise ToolError(f"{path} doesn't hold what was written. Another program may be using it.")
        return change

    def move(self, source: Path, target: Path) -> Change:
        _require(source)
        if os.path.lexists(target):
            raise ToolError(f"{target} exists already. Choose another name, or delete it first.")
        if target.is_relative_to(source):
            raise ToolError(f"{source} can't be moved into itself.")
        with self._with_folders(target) as folders:
            shutil.move(source, target)
        return {"path": str(target), "from": str(source), "folders": folders}

    def copy(self, source: Path, target: Path) -> Change:
        _require(source)
        replaceable(source)
        if os.path.lexists(target):
            raise ToolError(f"{target} exists already. Choose another name, or delete it first.")
        change = self.write(target, source.read_bytes())
        shutil.copymode(source, target)
        return change

    def make_folder(self, path: Path) -> Change:
        if os.path.lexists(path):
            raise ToolError(f"{path} exists already.")
        with self._with_folders(path) as folders:
            path.mkdir()
        return {"path": str(path), "made": True, "folders": [str(path), *folders]}

    def trash(self, path: Path) -> Change:
        _require(path)
        self.revision += 1
        place, note = throw_away(path)
        return {"path": str(place), "from": str(path), "note": str(note), "folders": []}

    def reverse(self, change: Change) -> None:
        path = Path(change["path"])
        self.revision += 1
        if "from" in change:
            self._move_back(path, Path(change["from"]))
            if "note" in change:
                Path(change["note"]).unlink(missing_ok=True)
        elif "made" in change:
            if path.is_dir() and any(path.iterdir()):
                raise ToolError(f"{path} isn't empty any more, so I left it.")
        elif path.resolve() != path or not path.is_file() or _digest(path) != change["digest"]:
            raise ToolError(f"{path} has changed since, so I left it as it is.")
        elif "kept" in change:
            write_atomically(path, (self._kept / change["kept"]).read_bytes())
            os.utime(path, ns=(time.time_ns(), change["modified"]))
            (self._kept / change["kept"]).unlink()
        else:
            path.unlink()
        _remove_empty(change["folders"])

    def reverse_all(self, moves: list[Change]) -> None:
        """Puts back every file that it can. One that is back already is passed over, so a second try goes on."""
        problems = []
        for move in reversed(moves):
            try:
                if os.path.lexists(move["path"]) or not os.path.lexists(move["from"]):
                    self.reverse(move)
            except ToolError as error:
                problems.append(str(error))
        if problems:
            raise ToolError(f"I put back {len(moves) - len(problems)} of {len(moves)}. {problems[0]}")

    def expire(self, before: float) -> None:
        for copy in self._kept.glob("*"):
            if copy.stat().st_mtime < before:
                copy.unlink()

    def discard(self, has_it: Callable[[str], bool]) -> set[str]:
        """Deletes the kept copies whose text `has_it`, and returns their names."""
        gone = {copy.name for copy in self._kept.glob("*") if has_it(decode(copy.read_bytes()) or "")}
        for name in gone:
            (self._kept / name).unlink()
        return gone

    def _move_back(self, path: Path, origin: Path) -> None:
        if not os.path.lexists(path) or path.parent.resolve() != path.parent:
            raise ToolError(f"It is no longer at {path}, so I can't put it back.")
        if os.path.lexists(origin) or origin.parent.resolve() != origin.parent:
            raise ToolError(f"Something else is at {origin} now, so I left both as they are.")
        with self._with_folders(origin):
            shutil.move(path, origin)

    @contextlib.contextmanager
    def _with_folders(self, path: Path) -> Iterator[list[str]]:
        """Makes the folders that `path` needs, innermost named first, and takes them away if the change fails."""
        folders = [str(folder) for folder in itertools.takewhile(lambda each: not each.exists(), path.parents)]
        self.revision += 1
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            yield folders
        except OSError:
            _remove_empty(folders)
            raise


def _require(path: Path) -> None:
    if not os.path.lexists(path):
        raise ToolError(f"There is no file or folder {path}.")


def _remove_empty(folders: list[str]) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):
            Path(folder).rmdir()
