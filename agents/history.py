"""The one conversation, kept in memory and written through to the database."""

import asyncio
import itertools
from collections.abc import Sequence

from pydantic import TypeAdapter

from agents.models.messages import Message
from agents.store import Store

LOADED_TURNS = 200
_CODEC = TypeAdapter(Message)


class History:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._turns: dict[int, list[Message]] = {}
        self._numbers = itertools.count(1)
        self._writes: list[asyncio.Future[object]] = []

    async def load(self) -> None:
        rows = await self._store.rows(
            "SELECT turn, message FROM messages WHERE turn > (SELECT max(turn) FROM messages) - ? ORDER BY id",
            (LOADED_TURNS,),
        )
        for row in rows:
            self._turns.setdefault(row["turn"], []).append(_CODEC.validate_json(row["message"]))
        self._numbers = itertools.count(max(self._turns, default=0) + 1)

    def next_number(self) -> int:
        return next(self._numbers)

    def turns(self) -> dict[int, tuple[Message, ...]]:
        return {number: tuple(messages) for number, messages in self._turns.items()}

    def add(self, turn: int, messages: Sequence[Message]) -> None:
        """Messages that are added together are stored together, so a call never lacks its result."""
        self._turns.setdefault(turn, []).extend(messages)
        if len(self._turns) > LOADED_TURNS * 2:
            self._turns = dict(list(self._turns.items())[-LOADED_TURNS:])
        rows = [(turn, _CODEC.dump_json(message, exclude_defaults=True).decode()) for message in messages]
        sql = "INSERT INTO messages (turn, message) VALUES (?, ?)"
        self._writes.append(self._store.run(lambda db: db.executemany(sql, rows).close()))

    async def saved(self) -> None:
        """Waits for all that was added. Raises StoreError if some of it couldn't be written."""
        writes, self._writes = self._writes, []
        await asyncio.gather(*writes)
