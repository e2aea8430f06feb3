"""The record of every call: written before it runs, completed after."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

from agents.calls import Call, Receipt, Tier
from agents.store import Store


class Audit:
    def __init__(self, store: Store, now: Callable[[], datetime]) -> None:
        self._store = store
        self._now = now

    async def begin(self, call: Call, tier: Tier | None) -> int:
        at = self._now().isoformat(timespec="seconds")
        return await self._store.write(
            "INSERT INTO audit (at, tool, args, tier) VALUES (?, ?, ?, ?)",
            (at, call.tool, json.dumps(dict(call.args)), tier),
        )

    async def decided(self, entry: int, decision: str) -> None:
        await self._store.write("UPDATE audit SET decision = ? WHERE id = ?", (decision, entry))

    async def end(self, entry: int, receipt: Receipt) -> None:
        await self._store.write(
            "UPDATE audit SET outcome = ?, result = ? WHERE id = ?", (receipt.outcome, receipt.result, entry)
        )

    async def latest(self, limit: int) -> list[dict[str, Any]]:
        rows = await self._store.rows(
            "SELECT at, tool, args, tier, decision, outcome, result FROM audit ORDER BY id DESC LIMIT ?", (limit,)
        )
        return [dict(row) | {"args": json.loads(row["args"])} for row in reversed(rows)]
