"""The one conversation, kept in memory and written through to the database."""

import asyncio
import itertools
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import replace

from pydantic import TypeAdapter

from agents.models.messages import Message
from agents.store import Store

LOADED_TURNS = 200
CUT = "[interrupted]"
_CODEC = TypeAdapter(Message)


class History:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._turns: dict[int, list[Message]] = {}
        self._numbers = itertools.count(1)
        self._writes: list[asyncio.Future[None]] = []

    async def load(self) -> None:
        rows = await self._store.rows(
            "SELECT turn, message FROM messages WHERE turn > (SELECT max(turn) FROM messages) - ?"
            " ORDER BY turn, id",
            (LOADED_TURNS,),
        )
        for row in rows:
            self._turns.setdefault(row["turn"], []).append(_CODEC.validate_json(row["message"]))
        ((logged,),) = await self._store.rows("SELECT coalesce(max(turn), 0) FROM transcript")
        self._numbers = itertools.count(max([logged, *self._turns]) + 1)

    def next_number(self) -> int:
        return next(self._numbers)

    def turns(self) -> dict[int, tuple[Message, ...]]:
        return {number: tuple(messages) for number, messages in self._turns.items()}

    def add(self, turn: int, messages: Sequence[Message]) -> None:
        """Messages that are added together are stored together, so a call never lacks its result."""
        self._turns.setdefault(turn, []).extend(messages)
        if len(self._turns) > LOADED_TURNS * 2:
            self._turns = dict(list(self._turns.items())[-LOADED_TURNS:])
        self._write(turn, messages)

    def cut_reply(self, turn: int, heard: str) -> None:
        """The user interrupted: of what the seat said in `turn`, keep only the start that they heard."""
        kept, left = [], len(heard.split())
        for message in self._turns.get(turn, []):
            if message.role == "assistant":
                words = list(re.finditer(r"\S+", message.text))
                if len(words) > left:
                    message = replace(message, text=f"{message.text[: words[left].start()]}{CUT}")
                left = max(0, left - len(words))
            kept.append(message)
        if kept:
            self._turns[turn] = kept
            self._write(turn, kept, replacing=True)

    def forget(self, turn: int) -> None:
        self._turns.pop(turn, None)
        self._write(turn, [], replacing=True)

    def _write(self, turn: int, messages: Sequence[Message], *, replacing: bool = False) -> None:
        rows = [(turn, _CODEC.dump_json(message, exclude_defaults=True).decode()) for message in messages]

        def write(db: sqlite3.Connection) -> None:
            if replacing:
                db.execute("DELETE FROM messages WHERE turn = ?", (turn,))
            db.executemany("INSERT INTO messages (turn, message) VALUES (?, ?)", rows)

        self._writes.append(self._store.run(write))

    async def saved(self) -> None:
        """Waits for all that was added. Raises StoreError if some of it couldn't be written."""
        writes, self._writes = self._writes, []
        await asyncio.gather(*writes)
