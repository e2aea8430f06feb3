"""Tells whether a database is whole."""

import contextlib
import json
import sqlite3
from functools import cache
from pathlib import Path

from agents.platform import checksums
from agents.platform.migrations import MIGRATIONS, migrate

_JSON = {
    "messages": "message", "audit": "args", "undo": "data", "accounts": "settings", "items": "facts",
    "mail": "facts", "jobs": "job",
}  # fmt: skip
"""The column of each table that must hold JSON."""
_TYPES = {"INTEGER": (int,), "REAL": (int, float), "TEXT": (str,), "BLOB": (bytes,)}
_NO_DAMAGE = ("BUSY", "LOCKED", "FULL", "READONLY", "CANTOPEN", "PERM", "NOMEM", "IOERR", "CONSTRAINT", "INTERRUPT")

Columns = dict[str, str]
"""The type of each column of a table, by the column's name."""


def may_be_damage(error: sqlite3.Error) -> bool:
    """Whether the error may mean damage. A full disk, a lock or a missing permission stops a sound database too."""
    name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    return not name.startswith(_NO_DAMAGE) or name == "IOERR_SHORT_READ"


def tables_of(db: sqlite3.Connection) -> dict[str, Columns]:
    """The columns of each table, without the word indexes and the checksums, which can be made again."""
    names = db.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '*_words*' AND name != 'checksums'"
    ).fetchall()
    described = "SELECT name, type FROM pragma_table_info(?)"
    return {name: dict(db.execute(described, (name,)).fetchall()) for (name,) in names}


@cache
def tables_at(version: int) -> dict[str, Columns]:
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        migrate(db, version)
        return tables_of(db)


def is_whole_row(table: str, columns: Columns, row: tuple[object, ...]) -> bool:
    for (name, kind), value in zip(columns.items(), row, strict=True):
        if value is not None and not isinstance(value, _TYPES.get(kind, object)):
            return False
        if _JSON.get(table) == name:
            try:
                json.loads(str(value))
            except ValueError:
                return False
    return True


def version_of(path: Path) -> int:
    with contextlib.closing(sqlite3.connect(path)) as db:
        return int(db.execute("PRAGMA user_version").fetchone()[0])


def is_sound(path: Path) -> bool:
    """Whether the database is undamaged, which takes reading the whole file.

    Raises sqlite3.Error where something other than damage keeps it from telling.
    """
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=5)) as db:
            db.execute("BEGIN")  # All is read as of one moment, though a running Warden may be writing.
            if [each for (each,) in db.execute("PRAGMA integrity_check(1)")] != ["ok"]:
                return False
            version = db.execute("PRAGMA user_version").fetchone()[0]
            tables = tables_of(db)
            if version > len(MIGRATIONS):  # A newer Warden's, which only that can judge.
                return bool(tables)
            if not version:  # Its first start was cut short.
                return bool(path.stat().st_size) and not tables
            if not tables_at(version).items() <= tables.items() or _has_broken_json(db, tables):
                return False
            return version < checksums.SINCE_VERSION or checksums.all_hold(db)
    except UnicodeDecodeError:
        return False
    except sqlite3.Error as error:
        if may_be_damage(error):
            return False
        raise


def _has_broken_json(db: sqlite3.Connection, tables: dict[str, Columns]) -> bool:
    return any(
        db.execute(f"SELECT 1 FROM {table} WHERE NOT json_valid({column})").fetchone()
        for table, column in _JSON.items()
        if table in tables
    )
