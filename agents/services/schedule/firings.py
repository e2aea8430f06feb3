"""What has fallen due, and what came of it. A scheduled prompt's firing is also its place in the queue."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from agents.contracts.calls import Call
from agents.platform.store import Store

KEPT = 200


class Status(StrEnum):
    """What has come of a firing."""

    RANG = "rang"
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    SILENT = "silent"
    FAILED = "failed"
    CUT_OFF = "cut_off"
    WAITING = "waiting"
    """A call waits in the inbox for the user's approval."""
    DISMISSED = "dismissed"


@dataclass(frozen=True)
class Waiting:
    """A call that needs the user's yes."""

    call: Call
    summary: str
    sources: tuple[str, ...]


@dataclass(frozen=True)
class Firing:
    """One time that an entry fell due. `due` is when it should have fired, and `at` is when it did."""

    id: int
    kind: str
    text: str
    due: float
    at: float
    status: Status
    turn: int | None
    waiting: Waiting | None


def record(
    db: sqlite3.Connection, entry: int | None, kind: str, text: str, due: float, at: float, status: Status
) -> None:
    """Records a firing. A prompt that is still in the queue isn't queued again."""
    if not db.execute("SELECT 1 FROM firings WHERE entry = ? AND status = 'queued'", (entry,)).fetchone():
        sql = "INSERT INTO firings (entry, kind, text, due, at, status) VALUES (?, ?, ?, ?, ?, ?)"
        newest = db.execute(sql, (entry, kind, text, due, at, status)).lastrowid or 0
        sql = "DELETE FROM firings WHERE id <= ? AND status NOT IN ('queued', 'running', 'waiting')"
        db.execute(sql, (newest - KEPT,))


def erase(db: sqlite3.Connection, turns: frozenset[int], touches: Callable[[str], bool] | None) -> None:
    """Deletes the firings of `turns`, and those with a text that `touches` accepts, unless queued or running."""
    rows = db.execute("SELECT id, turn, text, waiting FROM firings WHERE status NOT IN ('queued', 'running')")
    gone = [row[:1] for row in rows if row[1] in turns or (touches and any(map(touches, filter(None, row[2:]))))]
    db.executemany("DELETE FROM firings WHERE id = ?", gone)


class Firings:
    """Reads the firings, and records what came of them."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def latest(self, limit: int) -> list[Firing]:
        return await self._select("1 ORDER BY id DESC LIMIT ?", limit)

    async def having(self, status: Status) -> list[Firing]:
        """The firings with this status, oldest first. Queued ones of cancelled or paused entries are dropped."""
        if status is Status.QUEUED:
            live = "SELECT id FROM entries WHERE NOT paused"
            gone = f"entry IS NOT NULL AND entry NOT IN ({live})"
            await self._store.write(f"DELETE FROM firings WHERE status = 'queued' AND {gone}")
        return await self._select("status = ? ORDER BY id", status)

    async def settle(
        self, number: int, status: Status, turn: int | None = None, waiting: Waiting | None = None
    ) -> None:
        held = waiting and json.dumps(
            [waiting.call.tool, dict(waiting.call.args), waiting.summary, waiting.sources], ensure_ascii=False
        )

        def settle(db: sqlite3.Connection) -> None:
            if held:  # A task that asks the same each time takes one place in the inbox.
                db.execute("UPDATE firings SET status = 'dismissed', waiting = NULL WHERE waiting = ?", (held,))
            sql = "UPDATE firings SET status = ?, turn = coalesce(?, turn), waiting = ? WHERE id = ?"
            db.execute(sql, (status, turn, held, number))

        await self._store.run(settle)

    async def _select(self, where: str, value: object) -> list[Firing]:
        sql = f"SELECT id, kind, text, due, at, status, turn, waiting FROM firings WHERE {where}"
        return [
            Firing(
                id=number,
                kind=kind,
                text=text,
                due=due,
                at=at,
                status=Status(status),
                turn=turn,
                waiting=_waiting(held) if held else None,
            )
            for number, kind, text, due, at, status, turn, held in await self._store.rows(sql, (value,))
        ]


def _waiting(held: str) -> Waiting:
    tool, args, summary, sources = json.loads(held)
    return Waiting(Call(tool, args), summary, tuple(sources))
