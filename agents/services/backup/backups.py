"""The automatic backups: made daily and before a migration, and used to mend or to restore the database.

Only the process that holds the home's lock may mend or restore.
"""

import contextlib
import logging
import re
import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from agents.contracts.errors import StoreError
from agents.language.wording import date_text, listed, time_text
from agents.platform import soundness
from agents.platform.migrations import MIGRATIONS
from agents.services.backup import archive
from agents.services.backup.archive import Stored
from agents.services.backup.salvage import Salvaged, salvage

KEPT = {"daily": 7, "migration": 2, "manual": 7, "before-restore": 2}
"""How many backups of each kind stay."""
_CHECKED_AT_START = 30_000_000
"""Bytes. A larger database is checked once a day, and whenever it gives an error."""
_MENDED = "mended.db"
_NAME = re.compile(r"(\d+)-(\d{4}-\d\d-\d\d)-([a-z-]+)\.zip")
_HOLDS = {
    "the conversation": ("messages",),
    "timers": ("timers",),
    "alarms and reminders": ("entries", "firings"),
    "lists": ("todos",),
    "memories": ("memories", "concepts", "mentions", "relations", "links"),
    "events and contacts": ("items", "occurrences", "collections"),
    "accounts": ("accounts",),
    "the copy of your mail": ("mail", "folders", "outbox", "findings"),
    "projects": ("work",),
    "the record of activity": ("audit", "transcript", "undo", "jobs", "job_log"),
    "saved choices": ("state", "choices", "baseline"),
}

log = logging.getLogger(__name__)


class Backups:
    """Saves, lists and restores the backups in the data folder, and mends a damaged database from them."""

    def __init__(self, stored: Stored, now: Callable[[], datetime], on_notice: Callable[[str], None]) -> None:
        """`on_notice` is called on the database's thread, when the database has been mended."""
        self.folder = stored.database.parent / "backups"
        self.damaged = stored.database.parent / "damaged"
        """Where a damaged database is kept."""
        self.notice = ""
        """What the last mending found, for the user."""
        self._on_notice = on_notice
        self._stored = stored
        self._now = now
        self._is_new = False

    def listed(self) -> list[Path]:
        """The backups, newest first. The order goes by their numbers, since the clock may have been wrong."""
        found = [(int(name[1]), path) for path in self.folder.glob("*.zip") if (name := _NAME.fullmatch(path.name))]
        return [path for _, path in sorted(found, reverse=True)]

    def save(self, kind: str, names: list[str] | None = None, *, with_database: bool = True) -> Path:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        number = max((int(path.name.partition("-")[0]) for path in self.listed()), default=0) + 1
        path = self.folder / f"{number:05}-{self._now():%Y-%m-%d}-{kind}.zip"
        names = list(self._stored.own_files()) if names is None else names
        archive.write(path, self._stored, names, self._now(), with_database=with_database)
        for old in [each for each in self.listed() if each.name.endswith(f"-{kind}.zip")][KEPT[kind] :]:
            old.unlink()
        return path

    def save_to(self, path: Path) -> None:
        """Backs up all that is stored, with every file of the workspace. It replaces only another backup."""
        if path.exists() and not (path.is_file() and (archive.is_backup(path) or not path.stat().st_size)):
            raise StoreError(f"{path} is there already, and isn't a backup of Warden. Choose another name.")
        archive.write(path, self._stored, self._stored.all_files(), self._now())

    def is_due(self) -> bool:
        today = f"-{self._now():%Y-%m-%d}-"
        return not any(today in path.name for path in self.listed())

    @property
    def has_anything_to_keep(self) -> bool:
        """Whether the database existed before this run of Warden."""
        return not self._is_new

    def discard_all(self) -> bool:
        """Deletes every backup, and any copy that a crash has left. Returns whether there was a backup.

        This is for when the user has Warden forget something.
        """
        old = self.listed()
        data = self.folder.parent
        for folder in (self.damaged, *data.glob(".warden-*/"), *self.folder.glob(".warden-*/")):
            shutil.rmtree(folder, ignore_errors=True)
        for path in (*old, data / _MENDED):
            path.unlink(missing_ok=True)
        return bool(old)

    def before_opening(self) -> None:
        database = self._stored.database
        self._is_new = not database.exists()
        if not self._is_new:
            if database.stat().st_size <= _CHECKED_AT_START:
                self.mend()
            if 0 < soundness.version_of(database) < len(MIGRATIONS):
                self.save("migration")

    def mend(self) -> bool:
        """Mends the database if it is damaged, and returns whether it was. No connection to it may be open."""
        database = self._stored.database
        if soundness.is_sound(database):
            return False
        kept = self._set_aside()
        with contextlib.ExitStack() as stack:
            backup = next(filter(None, (self._tried(path, stack) for path in self._usable())), None)
            new = database.with_name(_MENDED)
            new.unlink(missing_ok=True)
            found = salvage(database, backup.database if backup else None, new)
            self._put_in_place(new)
        loss = _loss(found, backup.at if backup else None)
        self.notice = f"Warden's database was damaged. {loss} The damaged file is {kept}."
        log.warning("%s", self.notice)
        self._on_notice(self.notice)
        return True

    def check(self, path: Path | None) -> tuple[Path, datetime]:
        """Checks the backup at `path`, or finds the newest sound one. Returns its path and when it was made."""
        if path:
            with archive.opened(path, self._stored) as given:
                return path, given.at
        for each in self._usable():
            with contextlib.ExitStack() as stack:
                if backup := self._tried(each, stack):
                    return each, backup.at
        raise StoreError(f"There is no sound backup in {self.folder}. Give the file of one.")

    def restore(self, path: Path) -> Path:
        """Restores a backup, and returns a new one of all that this replaces. Files that it lacks stay."""
        stored = self._stored
        with archive.opened(path, stored) as backup:
            sound = stored.database.exists() and soundness.is_sound(stored.database)
            if stored.database.exists() and not sound:
                self._set_aside()
            replaced = [name for name in backup.names if stored.path_of(name).is_file()]
            before = self.save("before-restore", sorted({*replaced, *stored.own_files()}), with_database=sound)
            backup.put_files_back(stored)
            self._put_in_place(backup.database)
        return before

    def _usable(self) -> list[Path]:
        return [path for path in self.listed() if not path.name.endswith("before-restore.zip")]

    def _tried(self, path: Path, stack: contextlib.ExitStack) -> archive.Opened | None:
        try:
            return stack.enter_context(archive.opened(path, self._stored))
        except StoreError as error:
            log.warning("%s", error)
            return None

    def _with_logs(self) -> list[Path]:
        database = self._stored.database
        return [database.with_name(database.name + ending) for ending in ("", "-wal", "-shm")]

    def _set_aside(self) -> Path:
        self.damaged.mkdir(mode=0o700, exist_ok=True)
        folder = self.damaged / f"{len(list(self.damaged.iterdir())) + 1}-{self._now():%Y-%m-%d-%H%M%S}"
        folder.mkdir(exist_ok=True)
        for path in filter(Path.exists, self._with_logs()):
            shutil.copy(path, folder)
        return folder / self._stored.database.name

    def _put_in_place(self, new: Path) -> None:
        """Replaces the database with `new`. The old file's log is deleted first, or it would garble the new one."""
        database, *logs = self._with_logs()
        for path in logs:
            path.unlink(missing_ok=True)
        new.replace(database)


def moment_text(at: datetime) -> str:
    return f"{date_text(at.date())} at {time_text(at)}"


def _loss(found: Salvaged, backed_up: datetime | None) -> str:
    parts = listed([name for name, tables in _HOLDS.items() if set(tables) & set(found.damaged)])
    if not parts:
        return "It is mended, and nothing was lost."
    what = "None of it could be read" if found.nothing_readable else f"Part of it couldn't be read ({parts})"
    if backed_up:
        return f"{what}, so it came from the backup of {moment_text(backed_up)}. Later changes to it are lost."
    return f"{what}, and there is no backup, so that is lost."
