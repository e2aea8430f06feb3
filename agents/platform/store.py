"""The one SQLite database, used from a thread of its own so that the seat's loop never waits on a disk."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol, TypeVar

from agents.contracts.errors import StoreError
from agents.platform import checksums
from agents.platform.migrations import MIGRATIONS, migrate
from agents.platform.soundness import is_sound, may_be_damage

log = logging.getLogger(__name__)
T = TypeVar("T")


def state(db: sqlite3.Connection, key: str) -> str:
    row = db.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
    return str(row[0]) if row else ""


def number(db: sqlite3.Connection, key: str) -> int:
    return int(state(db, key) or 0)


def set_state(db: sqlite3.Connection, key: str, value: str | int) -> None:
    db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, str(value)))


def purge(db: sqlite3.Connection) -> None:
    """Wipes the traces of deleted rows, which linger in the word index, in free pages and in the log."""
    db.execute("INSERT INTO memory_words (memory_words) VALUES ('optimize')")
    db.commit()
    db.execute("VACUUM")
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise StoreError("Another program is reading Warden's database, so its log still holds what was erased.")


class Repairer(Protocol):
    """What the store calls before it opens the database, and when the database may be damaged."""

    def before_opening(self) -> None: ...

    def mend(self) -> bool:
        """Repairs the database if it is damaged, and returns whether it was."""


class Store:
    """Runs transactions on the database, one at a time, on a thread of its own."""

    def __init__(self, path: Path, repairer: Repairer | None = None) -> None:
        """Only the process that holds the home's lock has a `repairer`."""
        self._path = path
        self._repairer = repairer
        self._thread = ThreadPoolExecutor(1, "store")
        self._connection: sqlite3.Connection | None = None

    def run(self, work: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """Do `work` in one transaction. It is queued at once, in order, and a cancelled turn can't cut it."""
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[T] = loop.create_future()

        def hand_over(done: asyncio.Future[T]) -> None:
            error = done.exception()
            if error and outcome.cancelled():
                log.warning("%s", error, exc_info=None if isinstance(error, StoreError) else error)
            elif error:
                outcome.set_exception(error)
            elif not outcome.cancelled():
                outcome.set_result(done.result())

        loop.run_in_executor(self._thread, self._transact, work).add_done_callback(hand_over)
        return outcome

    async def run_checked(self, work: Callable[[], T]) -> T:
        """For a backup: `work` is done between transactions, on a database that is known to be sound."""

        def checked(_: sqlite3.Connection) -> T:
            if not is_sound(self._path):
                raise sqlite3.DatabaseError("it is damaged")
            return self._guarded(work)

        return await self.run(checked)

    async def rows(self, sql: str, values: Sequence[object] = ()) -> list[sqlite3.Row]:
        return await self.run(lambda db: db.execute(sql, values).fetchall())

    async def write(self, sql: str, values: Sequence[object] = ()) -> int:
        """Returns the id of the row that was inserted, if one was."""
        return await self.run(lambda db: db.execute(sql, values).lastrowid or 0)

    async def recall(self, key: str) -> str:
        return await self.run(lambda db: state(db, key))

    async def remember(self, key: str, value: str) -> None:
        await self.run(lambda db: set_state(db, key, value))

    def close(self) -> None:
        self._thread.submit(lambda: self._connection.close() if self._connection else None)
        self._thread.shutdown()

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            try:
                return self._attempt(work)
            except sqlite3.DatabaseError as error:
                if not (may_be_damage(error) and self._mended()):
                    raise
            return self._attempt(work)
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")
            fix = "Free some space" if name == "SQLITE_FULL" else "Check the disk and permissions"
            if name in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
                fix = "Restart Warden, which mends it, or run `warden restore`"
            raise StoreError(f"Warden's database {self._path} can't be used: {error}. {fix}.") from error

    def _attempt(self, work: Callable[[sqlite3.Connection], T]) -> T:
        self._connection = self._connection or self._open()
        with self._connection:
            result = work(self._connection)
            if self._connection.in_transaction:
                checksums.fill_in(self._connection)
            return result

    def _mended(self) -> bool:
        if self._connection and self._repairer:
            self._connection.close()
            self._connection = None
        return bool(self._repairer and self._guarded(self._repairer.mend))

    def _guarded(self, step: Callable[[], T]) -> T:
        try:
            return step()
        except OSError as error:
            problem = f"{error.strerror}: {error.filename}"
            raise StoreError(
                f"Warden's database can't be backed up or mended ({problem}). Check the disk."
            ) from error

    def _open(self) -> sqlite3.Connection:
        if self._repairer:
            self._guarded(self._repairer.before_opening)
        elif self._path.exists() and not self._path.stat().st_size and self._path.with_name("backups").exists():
            raise sqlite3.DatabaseError("it is empty")  # Opening it would make it look like a new one.
        db = sqlite3.connect(self._path, timeout=5)
        try:
            db.row_factory = sqlite3.Row
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise StoreError(f"{self._path} was written by a newer Warden. Update Warden to open it.")
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = NORMAL")
            migrate(db)
        except BaseException:
            db.close()
            raise
        return db
