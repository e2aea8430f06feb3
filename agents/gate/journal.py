"""What can be undone, kept across restarts."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from agents.contracts.calls import Tier
from agents.platform.store import Store


@dataclass(frozen=True)
class Done:
    """An entry of the undo journal: a call that was made, and the data from which its tool can reverse it."""

    id: int
    tool: str
    tier: Tier
    summary: str
    data: Any
    age: float
    """In seconds."""


def blank(db: sqlite3.Connection, numbers: Sequence[int]) -> None:
    """Blanks the summaries of calls that were erased from the audit trail. They can still be undone."""
    db.executemany("UPDATE undo SET summary = 'An erased action' WHERE id = ?", [(each,) for each in numbers])


class Journal:
    """The undo journal in the database. An entry is spent once it has been undone."""

    def __init__(self, store: Store, now: Callable[[], datetime]) -> None:
        self._store = store
        self._now = now

    async def record(self, tool: str, tier: Tier, summary: str, data: Any, turn: int = 0) -> int:
        return await self._store.write(
            "INSERT INTO undo (at, tool, tier, summary, data, turn) VALUES (?, ?, ?, ?, ?, ?)",
            (self._now().timestamp(), tool, tier, summary, json.dumps(data), turn),
        )

    async def find(self, number: int | None) -> Done | None:
        """Returns the entry with this number, or else the last one, leaving out those that have been undone.

        The last one is never from a job that the user hasn't been told of, since "undo that" can't mean it.
        """
        unseen = "SELECT -id FROM jobs WHERE NOT told"
        sql = (
            "SELECT * FROM undo WHERE NOT spent AND coalesce(id = ?, "
            f"turn NOT IN ({unseen})) ORDER BY id DESC LIMIT 1"
        )
        for row in await self._store.rows(sql, (number,)):
            age = self._now().timestamp() - row["at"]
            return Done(
                id=row["id"],
                tool=row["tool"],
                tier=Tier(row["tier"]),
                summary=row["summary"],
                data=json.loads(row["data"]),
                age=age,
            )
        return None

    async def open(self) -> frozenset[int]:
        return frozenset(row["id"] for row in await self._store.rows("SELECT id FROM undo WHERE NOT spent"))

    async def spend(self, number: int) -> None:
        await self._store.write("UPDATE undo SET spent = 1, data = 'null' WHERE id = ?", (number,))

    async def expire(self, before: datetime) -> None:
        await self._store.write("DELETE FROM undo WHERE at < ?", (before.timestamp(),))
