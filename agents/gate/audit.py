"""The record of every request, model message and call. A call is written before it runs, and completed after."""

import json
import sqlite3
from collections.abc import Callable
from datetime import datetime
from typing import Any

from agents.contracts.calls import Call, Receipt, Tier
from agents.gate.masking import MASK, Masker
from agents.platform.store import Store

ERASED = "[erased]"
_MOST_KEPT = 20_000
_CALLS = """
    SELECT audit.id, audit.turn, audit.at, intent, audit.tool, args, audit.summary, audit.tier, decision, outcome,
        result, source, undo.id AS undo
    FROM audit LEFT JOIN undo ON undo.id = audit.undo AND NOT undo.spent ORDER BY audit.id DESC LIMIT ?
"""


class Audit:
    """Writes and reads the audit trail and the transcript, with secrets masked."""

    def __init__(self, store: Store, now: Callable[[], datetime], masker: Masker | None = None) -> None:
        self._store = store
        self._now = now
        self.masker = masker or Masker()

    async def said(self, turn: int, speaker: str, text: str) -> None:
        """Adds a line to the transcript. `speaker` is the user, the model as it wrote, or Warden as it answered."""
        if speaker == "user":
            self.masker.hear(text)
        values = (turn, self._moment(), speaker, self.masked(text))
        await self._store.write("INSERT INTO transcript (turn, at, speaker, text) VALUES (?, ?, ?, ?)", values)

    async def begin(self, call: Call, tier: Tier | None, turn: int, intent: str, *, secret: bool = False) -> int:
        args = {key: _shortened(value) for key, value in call.args.items()}
        if secret:
            args |= dict.fromkeys(args.keys() & {"content", "old", "new"}, MASK)
        return await self._store.write(
            "INSERT INTO audit (at, turn, intent, tool, args, tier) VALUES (?, ?, ?, ?, ?, ?)",
            (self._moment(), turn, self.masked(intent), call.tool, json.dumps(self.masker.value(args)), tier),
        )

    async def decided(self, entry: int, decision: str, tier: Tier) -> None:
        await self._store.write("UPDATE audit SET decision = ?, tier = ? WHERE id = ?", (decision, tier, entry))

    async def end(self, entry: int, receipt: Receipt, *, secret: bool = False) -> None:
        if secret:
            self.masker.learn(receipt.result)
        result = MASK if secret else self.masked(receipt.result)
        await self._store.write(
            "UPDATE audit SET summary = ?, outcome = ?, result = ?, source = ?, undo = ? WHERE id = ?",
            (self.masked(receipt.summary), receipt.outcome, result, receipt.source, receipt.undo, entry),
        )

    async def latest(self, limit: int) -> list[dict[str, Any]]:
        """Calls, oldest first, each with what the model wrote in its turn."""

        def read(db: sqlite3.Connection) -> list[dict[str, Any]]:
            said = "SELECT text FROM transcript WHERE turn = ? AND speaker = 'model' ORDER BY id"
            return [
                dict(row)
                | {
                    "args": json.loads(row["args"]),
                    "messages": [text for (text,) in db.execute(said, (row["turn"],))],
                }
                for row in reversed(db.execute(_CALLS, (limit,)).fetchall())
            ]

        return await self._store.run(read)

    async def transcript(self, limit: int) -> list[dict[str, Any]]:
        sql = "SELECT turn, at, speaker, text FROM transcript ORDER BY id DESC LIMIT ?"
        return [dict(row) for row in reversed(await self._store.rows(sql, (limit,)))]

    async def expire(self, before: datetime) -> None:
        for table in ("audit", "transcript"):
            sql = f"DELETE FROM {table} WHERE julianday(at) < julianday(?)"
            await self._store.write(sql, (before.isoformat(timespec="seconds"),))

    def masked(self, text: str) -> str:
        return self.masker.text(_shortened(text).encode(errors="replace").decode())

    def _moment(self) -> str:
        return self._now().isoformat(timespec="seconds")


def erase(db: sqlite3.Connection, turns: frozenset[int], touches: Callable[[str], bool] | None) -> list[int]:
    """Takes the text out of `turns`, and of all that it `touches`. When a tool ran and how that ended stays.

    Returns the erased calls' numbers in the undo journal.
    """
    calls = set()
    said = set()
    for entry, turn, args, *texts in db.execute(
        "SELECT id, turn, args, intent, summary, result, source FROM audit"
    ):
        if turn in turns:
            calls.add((entry,))
        elif touches:
            all_texts = [_as_plain_text(json.loads(args)), *texts]
            if any(touches(text) for text in all_texts if text):
                calls.add((entry,))
    for entry, turn, text in db.execute("SELECT id, turn, text FROM transcript"):
        if turn in turns or (touches and touches(text)):
            said.add((entry,))
    db.executemany(f"UPDATE transcript SET text = '{ERASED}' WHERE id = ?", said)
    blanks = ", ".join(f"{column} = '{ERASED}'" for column in ("intent", "summary", "result"))
    db.executemany(f"UPDATE audit SET args = '{{}}', source = '', {blanks} WHERE id = ?", calls)
    return [undo for (undo,) in db.execute(f"SELECT undo FROM audit WHERE summary = '{ERASED}' AND undo")]


def _as_plain_text(value: Any) -> str:
    parts = value.values() if isinstance(value, dict) else value
    return "\n".join(map(_as_plain_text, parts)) if isinstance(value, dict | list) else str(value)


def _shortened(value: Any) -> Any:
    if isinstance(value, str) and len(value) > _MOST_KEPT:
        return f"{value[:_MOST_KEPT]}[and {len(value) - _MOST_KEPT:,} more characters]"
    return value
