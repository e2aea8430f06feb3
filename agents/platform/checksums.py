"""Checksums of the rows, which show damage that leaves a valid value, such as a changed letter. SQLite keeps none.

Rows that share a value in their table's first column share a checksum. A trigger clears it whenever any program
changes one of them, and Warden fills it in before its own transaction ends. Damage fires no trigger.
"""

import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

SINCE_VERSION = 10
_COVERED = """
    SELECT name, (SELECT name FROM pragma_table_info(tables.name) WHERE cid = 0) FROM sqlite_master AS tables
    WHERE type = 'table' AND name NOT GLOB '*_words*' AND name NOT GLOB 'sqlite_*'
        AND name NOT IN ('checksums', 'mentions')
"""
"""Each table with its first column. SQLite compares `mentions` with its index, which holds all of it."""


def start_afresh(db: sqlite3.Connection) -> None:
    """Makes the triggers and all the checksums. Each migration ends with this, since it may have added a column."""
    db.execute("DELETE FROM checksums")
    for table, key in db.execute(_COVERED).fetchall():
        for change, versions in (("INSERT", ["new"]), ("DELETE", ["old"]), ("UPDATE", ["old", "new"])):
            clearing = "".join(
                f"INSERT INTO checksums VALUES ('{table}', {version}.{key}, NULL) "
                "ON CONFLICT DO UPDATE SET sum = NULL;"
                for version in versions
            )
            name = f"{table}_checksum_{change.lower()}"
            db.execute(f"CREATE TRIGGER IF NOT EXISTS {name} AFTER {change} ON {table} BEGIN {clearing} END")
        db.execute(f"INSERT INTO checksums SELECT DISTINCT ?, {key}, NULL FROM {table}", (table,))
    fill_in(db)


def fill_in(db: sqlite3.Connection) -> None:
    """Works out the checksums that changes have cleared."""
    cleared = db.execute("SELECT of_table, key FROM checksums WHERE sum IS NULL").fetchall()
    columns = {table: _first_column(db, table) for table in {table for table, _ in cleared}}
    for table, key in cleared:
        if rows := db.execute(f"SELECT * FROM {table} WHERE {columns[table]} = ?", (key,)).fetchall():
            checksum = sum(map(_of_row, rows))
            db.execute("UPDATE checksums SET sum = ? WHERE of_table = ? AND key = ?", (checksum, table, key))
        else:
            db.execute("DELETE FROM checksums WHERE of_table = ? AND key = ?", (table, key))


def all_hold(db: sqlite3.Connection) -> bool:
    return not any(
        altered(db, table, db.execute(f"SELECT * FROM {table}")) for table, _ in db.execute(_COVERED).fetchall()
    )


def altered(db: sqlite3.Connection, table: str, rows: Iterable[Sequence[object]]) -> set[object]:
    """The first-column values of those `rows` that no longer have their checksum."""
    found: dict[object, int] = defaultdict(int)
    for row in rows:
        found[row[0]] += _of_row(row)
    stored = db.execute("SELECT key, sum FROM checksums WHERE of_table = ? AND sum IS NOT NULL", (table,))
    return {key for key, checksum in stored if found.get(key, checksum) != checksum}


def _first_column(db: sqlite3.Connection, table: str) -> str:
    return str(db.execute("SELECT name FROM pragma_table_info(?) WHERE cid = 0", (table,)).fetchone()[0])


def _of_row(row: Sequence[object]) -> int:
    return zlib.crc32(b"\0".join(each if isinstance(each, bytes) else str(each).encode() for each in row))
