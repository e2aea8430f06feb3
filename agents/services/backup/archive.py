"""A backup is one ZIP file with the database, the settings and the workspace's files."""

import contextlib
import json
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from agents.contracts.errors import StoreError
from agents.platform import origins, soundness
from agents.platform.files import write_atomically
from agents.platform.migrations import MIGRATIONS

FORMAT = 1
_ABOUT = "backup.json"
_DATABASE = "warden.db"
_UNREADABLE = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, TypeError, RuntimeError)


@dataclass(frozen=True)
class Stored:
    """Where Warden keeps things."""

    database: Path
    config: Path
    workspace: Path

    @property
    def folders(self) -> dict[str, Path]:
        return {"config": self.config, "workspace": self.workspace, "undo": self.database.parent / "undo"}

    def all_files(self) -> Iterator[str]:
        for name, folder in self.folders.items():
            yield from _named(name, folder, folder.rglob("*"))

    def own_files(self) -> Iterator[str]:
        """The settings, and the workspace's Markdown files and notes. Its other files may be very large."""
        yield from _named("config", self.config, self.config.rglob("*"))
        yield from _named(
            "workspace", self.workspace, [*self.workspace.glob("*.md"), *self.workspace.glob("Notes/**/*.md")]
        )

    def path_of(self, name: str) -> Path:
        folder, *rest = PurePosixPath(name).parts
        if ".." in rest or not rest:
            raise ValueError(f"it has a file at {name}")
        return self.folders[folder].joinpath(*rest)


def _named(name: str, folder: Path, paths: Iterable[Path]) -> Iterator[str]:
    return (f"{name}/{path.relative_to(folder)}" for path in paths if path.is_file())


def write(target: Path, stored: Stored, names: Iterable[str], now: datetime, *, with_database: bool = True) -> None:
    """Writes a backup that only the user can read. It takes the place of `target` once it is whole."""
    paths = {name: path for name in names if (path := stored.path_of(name)) != target}
    about = {
        "warden_backup": FORMAT,
        "at": now.isoformat(timespec="seconds"),
        "origins": {name: origin for name, path in paths.items() if (origin := origins.of(path))},
    }
    with tempfile.TemporaryDirectory(prefix=".warden-", dir=target.parent) as folder:
        copy = Path(folder, _DATABASE)
        packed = Path(folder, "backup.zip")
        packed.touch(0o600)
        with zipfile.ZipFile(
            packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            archive.writestr(_ABOUT, json.dumps(about))
            if with_database:
                with contextlib.closing(sqlite3.connect(stored.database, timeout=5)) as db:
                    db.execute("VACUUM INTO ?", (str(copy),))
                archive.write(copy, _DATABASE)
            for name, path in paths.items():
                with contextlib.suppress(FileNotFoundError):
                    archive.write(path, name)
        with packed.open("rb") as file:
            os.fsync(file.fileno())
        packed.replace(target)


def is_backup(path: Path) -> bool:
    with contextlib.suppress(OSError, *_UNREADABLE), zipfile.ZipFile(path) as archive:
        return "warden_backup" in json.loads(archive.read(_ABOUT))
    return False


@dataclass(frozen=True)
class Opened:
    """A backup that has been checked, and is open for restoring."""

    at: datetime
    database: Path
    """An unpacked copy."""
    names: list[str]
    _origins: dict[str, str]
    _archive: zipfile.ZipFile

    def put_files_back(self, stored: Stored) -> None:
        for name in self.names:
            path = stored.path_of(name)
            write_atomically(path, self._archive.read(name))
            path.chmod(self._archive.getinfo(name).external_attr >> 16 & 0o777 | 0o400)
            if name in self._origins:
                origins.mark(path, self._origins[name])


@contextlib.contextmanager
def opened(path: Path, stored: Stored) -> Iterator[Opened]:
    """Opens a backup, and unpacks its database. Raises StoreError unless all of it is sound."""
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix=".warden-", dir=stored.database.parent))
        try:
            archive = stack.enter_context(zipfile.ZipFile(path))
            about = json.loads(archive.read(_ABOUT))
            if sum(each.file_size for each in archive.infolist()) > shutil.disk_usage(folder).free:
                raise StoreError(f"{path} unpacks to more than the disk has room for. Free some space.")
            names = [
                name for name in archive.namelist() if name not in (_ABOUT, _DATABASE) and stored.path_of(name)
            ]
            database = Path(archive.extract(_DATABASE, folder))
            if archive.testzip() or not soundness.is_sound(database):
                raise ValueError("its content is damaged")
            if about["warden_backup"] > FORMAT or soundness.version_of(database) > len(MIGRATIONS):
                raise StoreError(f"{path} was made by a newer Warden. Update Warden to restore it.")
            backup = Opened(datetime.fromisoformat(about["at"]), database, names, about["origins"], archive)
        except _UNREADABLE as error:
            raise StoreError(f"{path} isn't a whole backup of Warden ({error}). Choose another.") from None
        yield backup
