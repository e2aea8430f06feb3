"""Makes a new database from what a damaged one still has. A backup fills the gaps."""

import contextlib
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from agents.platform import checksums
from agents.platform.migrations import MIGRATIONS, migrate
from agents.platform.soundness import Columns, is_whole_row, tables_at

_MOST_TRIED = 200_000
"""Rows that are asked for one at a time, in a table's damaged part."""
_FAULTS = (sqlite3.DatabaseError, UnicodeDecodeError)

Row = tuple[object, ...]


@dataclass
class Salvaged:
    """What couldn't be read from a damaged database."""

    damaged: list[str] = field(default_factory=list)
    """The tables of which some rows couldn't be read."""
    nothing_readable: bool = False


def salvage(damaged: Path, backup: Path | None, new: Path) -> Salvaged:
    with contextlib.ExitStack() as stack:
        old, fresh, spare = (
            stack.enter_context(contextlib.closing(sqlite3.connect(each)))
            for each in (damaged, new, backup or ":memory:")
        )
        version = _version(old)
        found = Salvaged(nothing_readable=not version)
        version = version or _version(spare) or len(MIGRATIONS)
        migrate(fresh, version)
        migrate(spare, version)
        for table, columns in sorted(tables_at(version).items(), key=lambda each: each[0] == "sqlite_sequence"):
            reader = _Reader(old, table, columns)
            filler = _Reader(spare, table, columns)
            rows = [] if found.nothing_readable else reader.unaltered_rows()
            if table == "sqlite_sequence":  # No number may be given out a second time.
                sql = "UPDATE sqlite_sequence SET seq = max(seq, ?2) WHERE name = ?1"
                fresh.executemany(sql, [*rows, *filler.rows()])
                continue
            if found.nothing_readable or reader.has_gaps:
                found.damaged.append(table)
                rows += (row for row in filler.rows() if found.nothing_readable or reader.may_have_lost(row))
            if rows:
                fresh.execute(f"DELETE FROM {table}")
            sql = f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            fresh.executemany(sql, rows)
        if version >= checksums.SINCE_VERSION:
            checksums.fill_in(fresh)
        fresh.commit()
    return found


def _version(db: sqlite3.Connection) -> int:
    """The database's schema version, or 0 if not even the start of its list of tables can be read."""
    with contextlib.suppress(*_FAULTS):
        db.execute("PRAGMA writable_schema = ON")  # With this, SQLite reads a file that has lost its end.
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if db.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchone() and 0 < version <= len(MIGRATIONS):
            return int(version)
    return 0


class _Reader:
    """Reads as many rows as it can from one table that may be damaged."""

    def __init__(self, db: sqlite3.Connection, table: str, columns: Columns) -> None:
        self.has_gaps = False
        self._db = db
        self._table = table
        self._columns = columns
        self._select = f"SELECT {', '.join(columns)} FROM {table} NOT INDEXED"
        self._is_numbered = next(iter(columns)) == "id"
        self._is_misleading = False

    def unaltered_rows(self) -> list[Row]:
        """The rows that can be read, without those whose checksum shows that they have been altered."""
        rows = list(dict.fromkeys(self.rows()) if self._is_numbered else self.rows())
        altered: set[object] = set()
        with contextlib.suppress(*_FAULTS):  # The checksums may be what is damaged.
            altered = checksums.altered(self._db, self._table, rows)
        self.has_gaps |= bool(altered)
        return [row for row in rows if row[0] not in altered]

    def rows(self) -> Iterator[Row]:
        """Reads from the start up to the damage, then from the end, and then the rows between, one by one."""
        if not self._is_numbered:
            yield from self._until_damage("")
        else:
            first = list(self._until_damage("ORDER BY id"))
            last = list(self._until_damage("ORDER BY id DESC")) if self.has_gaps else []
            yield from (*first, *last)
            low = int(str(first[-1][0])) if first else 0
            high = int(str(last[-1][0])) if last else low + _MOST_TRIED // 10
            for number in range(low + 1, min(high, low + _MOST_TRIED)) if self.has_gaps else ():
                yield from self._until_damage(f"WHERE id = {number}")
        # A page may be garbled in a way that reads without an error, and only lacks its rows.
        self._is_misleading = not self.has_gaps and not self._passes_its_check()
        self.has_gaps |= self._is_misleading

    def may_have_lost(self, row: Row) -> bool:
        """Whether the damage may have taken this row of the backup.

        A row that is plainly not there has been deleted since, and mustn't come back.
        """
        if self._is_misleading or not self._is_numbered:
            return True
        try:
            return self._db.execute(f"{self._select} WHERE id = ?", row[:1]).fetchone() is not None
        except _FAULTS:
            return True

    def _until_damage(self, clause: str) -> Iterator[Row]:
        try:
            for row in self._db.execute(f"{self._select} {clause}"):
                if is_whole_row(self._table, self._columns, row):
                    yield row
                else:
                    self.has_gaps = True
        except _FAULTS:
            self.has_gaps = True

    def _passes_its_check(self) -> bool:
        """Whether SQLite finds the table's own pages sound. What it says of the table's indexes is ignored."""
        root = "SELECT rootpage FROM sqlite_master WHERE name = ? AND type = 'table'"
        try:
            (page,) = self._db.execute(root, (self._table,)).fetchone()
            return not any(
                f"Tree {page} " in each for (each,) in self._db.execute(f"PRAGMA quick_check({self._table})")
            )
        except (*_FAULTS, TypeError):
            return True
