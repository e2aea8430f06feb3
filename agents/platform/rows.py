"""Undo for a tool whose state is one table: what a call changed, row by row."""

import sqlite3
from collections.abc import Awaitable, Callable
from typing import Any

from agents.contracts.calls import Option
from agents.contracts.errors import ToolError
from agents.contracts.tool import Result
from agents.platform.store import Store


class Rows:
    """Records which rows of a table a call changed, and puts them back for undo."""

    def __init__(
        self,
        store: Store,
        table: str,
        changed: Callable[[], None] = lambda: None,
        option: Callable[[dict[str, Any]], Option | None] = lambda row: Option("", {"id": row["id"]}),
    ) -> None:
        """`option` says how the user can point back to a row that a call has made or changed."""
        self._option = option
        self._store = store
        self._table = table
        self._changed = changed

    def tracked(self, run: Callable[[], Awaitable[str]]) -> Callable[[], Awaitable[Result]]:
        async def track() -> Result:
            before = await self._store.run(self._all)
            text = await run()
            after = await self._store.run(self._all)
            changes = [[key, before.get(key), after.get(key)] for key in before.keys() | after.keys()]
            changes = [change for change in changes if change[1] != change[2]]
            options = tuple(self._option(row) for key in sorted(after) if (row := after[key]) != before.get(key))
            return Result(text, undo=changes or None, options=tuple(filter(None, options)))

        return track

    async def restore(self, changes: list[Any]) -> None:
        def restore(db: sqlite3.Connection) -> None:
            now = self._all(db)
            if not all(_is_as_left(now.get(key), after) for key, _, after in changes):
                raise ToolError("It has changed or ended since, so I left it as it is.")
            for key, before, _ in changes:
                db.execute(f"DELETE FROM {self._table} WHERE id = ?", (key,))
                if before:
                    marks = ", ".join(f":{name}" for name in before)
                    db.execute(f"INSERT INTO {self._table} ({', '.join(before)}) VALUES ({marks})", before)

        await self._store.run(restore)
        self._changed()

    def _all(self, db: sqlite3.Connection) -> dict[int, dict[str, Any]]:
        return {row["id"]: dict(row) for row in db.execute(f"SELECT * FROM {self._table}")}


def _is_as_left(row: dict[str, Any] | None, left: dict[str, Any] | None) -> bool:
    """Whether a row still is as the call left it. Columns that the table has gained since are ignored."""
    return left.items() <= row.items() if row and left else row == left
