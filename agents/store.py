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
    """
    CREATE TABLE memories (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, at TEXT NOT NULL, source TEXT NOT NULL,
        standing TEXT NOT NULL, turn INTEGER, stranger TEXT NOT NULL, used TEXT,
        charted INTEGER NOT NULL DEFAULT 0, text TEXT NOT NULL, relations TEXT, vector BLOB
    );
    CREATE INDEX memories_by_kind ON memories (kind, standing, turn);
    CREATE INDEX memories_to_embed ON memories (id) WHERE vector IS NULL;
    CREATE INDEX memories_to_chart ON memories (id) WHERE NOT charted;
    CREATE VIRTUAL TABLE memory_words USING fts5 (
        text, content = memories, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
    );
    CREATE TABLE concepts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, name TEXT NOT NULL,
        x REAL, y REAL, z REAL, cluster INTEGER, weight REAL
    );
    CREATE TABLE mentions (concept INTEGER, memory INTEGER, PRIMARY KEY (concept, memory)) WITHOUT ROWID;
    CREATE INDEX mentions_by_memory ON mentions (memory);
    CREATE TABLE relations (
        memory INTEGER, subject INTEGER, predicate TEXT, object INTEGER,
        PRIMARY KEY (memory, subject, predicate, object)
    ) WITHOUT ROWID;
    CREATE TABLE links (a INTEGER, b INTEGER, PRIMARY KEY (a, b)) WITHOUT ROWID;
    CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN
        INSERT INTO memory_words (rowid, text) VALUES (new.id, new.text);
    END;
    CREATE TRIGGER memory_deleted AFTER DELETE ON memories BEGIN
        INSERT INTO memory_words (memory_words, rowid, text) VALUES ('delete', old.id, old.text);
        DELETE FROM mentions WHERE memory = old.id;
        DELETE FROM relations WHERE memory = old.id;
    END;
    DROP TRIGGER audit_is_final;
    CREATE TRIGGER audit_is_final BEFORE UPDATE ON audit WHEN old.outcome IS NOT NULL AND (
        (new.id, new.at, new.turn, new.tool, new.tier, new.decision, new.outcome)
            IS NOT (old.id, old.at, old.turn, old.tool, old.tier, old.decision, old.outcome)
        OR (new.args, new.intent, new.summary, new.result) IS NOT ('{}', '[erased]', '[erased]', '[erased]')
    ) BEGIN SELECT raise(ABORT, 'a finished audit entry cannot change'); END;
    """,
    """
    ALTER TABLE entries ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE entries ADD COLUMN fired_at REAL;
    CREATE TABLE firings (
        id INTEGER PRIMARY KEY AUTOINCREMENT, entry INTEGER, kind TEXT NOT NULL, text TEXT NOT NULL,
        due REAL NOT NULL, at REAL NOT NULL, status TEXT NOT NULL, turn INTEGER, waiting TEXT
    );
    """,
)


def state(db: sqlite3.Connection, key: str) -> str:
    row = db.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
    return str(row[0]) if row else ""


def number(db: sqlite3.Connection, key: str) -> int:
    return int(state(db, key) or 0)


def set_state(db: sqlite3.Connection, key: str, value: str | int) -> None:
    db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, str(value)))


def purge(db: sqlite3.Connection) -> None:
    """Deleted rows linger in the word index, in free pages and in the log until these are rewritten."""
    db.execute("INSERT INTO memory_words (memory_words) VALUES ('optimize')")
    db.commit()
    db.execute("VACUUM")
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise StoreError("Another program is reading Warden's database, so its log still holds what was erased.")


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
        return await self.run(lambda db: state(db, key))

    async def remember(self, key: str, value: str) -> None:
        await self.run(lambda db: set_state(db, key, value))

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
            for reached, script in enumerate(MIGRATIONS[version:], version + 1):
                db.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {reached}; COMMIT;")
        except BaseException:
            db.close()
            raise
        return db
