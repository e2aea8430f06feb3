"""The one SQLite database, used from a thread of its own so that the seat's loop never waits on a disk."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from agents.errors import StoreError

T = TypeVar("T")

# Append only: a database at version N gets every script after the Nth.
MIGRATIONS = (
    """
    CREATE TABLE messages (id INTEGER PRIMARY KEY, turn INTEGER NOT NULL, message TEXT NOT NULL);
    CREATE INDEX messages_by_turn ON messages (turn);
    CREATE TABLE timers (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, seconds INTEGER NOT NULL,
        deadline REAL NOT NULL, paused_at REAL
    );
    CREATE TABLE audit (
        id INTEGER PRIMARY KEY, at TEXT NOT NULL, tool TEXT NOT NULL, args TEXT NOT NULL,
        tier TEXT, decision TEXT, outcome TEXT, result TEXT
    );
    CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    """,
    """
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, text TEXT NOT NULL,
        at TEXT NOT NULL, start TEXT NOT NULL, repeat TEXT NOT NULL
    );
    CREATE TABLE todos (
        id INTEGER PRIMARY KEY AUTOINCREMENT, list TEXT NOT NULL, item TEXT NOT NULL, removed_at REAL
    );
    """,
    """
    ALTER TABLE audit ADD COLUMN turn INTEGER;
    ALTER TABLE audit ADD COLUMN intent TEXT;
    ALTER TABLE audit ADD COLUMN summary TEXT;
    ALTER TABLE audit ADD COLUMN source TEXT;
    ALTER TABLE audit ADD COLUMN undo INTEGER;
    CREATE TRIGGER audit_is_final BEFORE UPDATE ON audit WHEN old.outcome IS NOT NULL
        BEGIN SELECT raise(ABORT, 'a finished audit entry cannot change'); END;
    CREATE TABLE transcript (
        id INTEGER PRIMARY KEY, turn INTEGER NOT NULL, at TEXT NOT NULL, speaker TEXT NOT NULL, text TEXT NOT NULL
    );
    CREATE INDEX transcript_by_turn ON transcript (turn);
    CREATE TABLE undo (
        id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, tool TEXT NOT NULL, tier TEXT NOT NULL,
        summary TEXT NOT NULL, data TEXT NOT NULL, spent INTEGER NOT NULL DEFAULT 0
    );
    """,
)


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = ThreadPoolExecutor(1, "store")
        self._connection: sqlite3.Connection | None = None

    def run(self, work: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """Do `work` in one transaction. It is queued at once, in order, and a cancelled turn can't cut it."""
        return asyncio.shield(asyncio.get_running_loop().run_in_executor(self._thread, self._transact, work))

    async def rows(self, sql: str, values: Sequence[object] = ()) -> list[sqlite3.Row]:
        return await self.run(lambda db: db.execute(sql, values).fetchall())

    async def write(self, sql: str, values: Sequence[object] = ()) -> int:
        """Returns the id of the row that was inserted, if one was."""
        return await self.run(lambda db: db.execute(sql, values).lastrowid or 0)

    async def recall(self, key: str) -> str:
        rows = await self.rows("SELECT value FROM state WHERE key = ?", (key,))
        return str(rows[0]["value"]) if rows else ""

    async def remember(self, key: str, value: str) -> None:
        await self.write("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, value))

    def close(self) -> None:
        self._thread.submit(lambda: self._connection.close() if self._connection else None)
        self._thread.shutdown()

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            self._connection = self._connection or self._open()
            with self._connection:
                return work(self._connection)
        except sqlite3.Error as error:
            damaged = getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT")
            fix = "Restore it, or move it away to start afresh" if damaged else "Check the disk and permissions"
            raise StoreError(f"Warden's database {self._path} can't be used: {error}. {fix}.") from error

    def _open(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=5)
        try:
            db.row_factory = sqlite3.Row
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise StoreError(f"{self._path} was written by a newer Warden. Update Warden to open it.")
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = NORMAL")
            for number, script in enumerate(MIGRATIONS[version:], version + 1):
                db.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {number}; COMMIT;")
        except BaseException:
            db.close()
            raise
        return db
