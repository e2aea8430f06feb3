"""The one conversation, kept in memory and written through to the database."""

import asyncio
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from agents.contracts.messages import Message
from agents.gate.masking import Masker
from agents.platform.store import Store, number, set_state

LOADED_TURNS = 200
CUT = "[interrupted]"
START = "history.start"
"""The key under which the number of the first turn of the current thought is stored."""
_MASKED = "history.masked"
"""Set once the turns that earlier versions stored in clear have been masked."""
_CODEC = TypeAdapter(Message)
_NOT_STORED: Any = {"background": True, "receipt": {"options"}}


def stored_turns(db: sqlite3.Connection, after: int, upto: int) -> dict[int, list[Message]]:
    turns: dict[int, list[Message]] = {}
    sql = "SELECT turn, message FROM messages WHERE turn > ? AND turn <= ? ORDER BY turn, id"
    for turn, message in db.execute(sql, (after, upto)):
        turns.setdefault(turn, []).append(_CODEC.validate_json(message))
    return turns


def store_turn(db: sqlite3.Connection, turn: int, messages: Sequence[Message], *, replacing: bool) -> None:
    if replacing:
        db.execute("DELETE FROM messages WHERE turn = ?", (turn,))
    stored = (_CODEC.dump_json(each, exclude_defaults=True, exclude=_NOT_STORED) for each in messages)
    db.executemany("INSERT INTO messages (turn, message) VALUES (?, ?)", [(turn, each.decode()) for each in stored])


class History:
    """Holds the turns of the current thought, which is the conversation since it was last begun afresh.

    Earlier turns are in the database alone.
    """

    def __init__(self, store: Store, masker: Masker) -> None:
        self._masker = masker
        self.start = 0
        self._store = store
        self._turns: dict[int, list[Message]] = {}
        self._next = 1
        self._writes: list[asyncio.Future[None]] = []

    async def load(self) -> None:
        def read(db: sqlite3.Connection) -> tuple[int, int, dict[int, list[Message]]]:
            last, logged = (
                db.execute(f"SELECT coalesce(max(turn), 0) FROM {table}").fetchone()[0]
                for table in ("messages", "transcript")
            )
            start = number(db, START)
            if not number(db, _MASKED):
                self._mask_stored(db, last)
            return start, max(last, logged, start), stored_turns(db, max(start - 1, last - LOADED_TURNS), last)

        self.start, used, self._turns = await self._store.run(read)
        self._next = max(self._next, used + 1)

    async def begin_at(self, turn: int) -> None:
        await self._store.remember(START, str(turn))
        await self.load()

    @property
    def upcoming(self) -> int:
        return self._next

    def next_number(self) -> int:
        self._next += 1
        return self._next - 1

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
        kept = []
        left = len(heard.split())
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

    def seal(self, turn: int) -> None:
        """Masks the secrets in an ended turn, so the model has one in clear only in the turn that gives it."""
        if turn in self._turns:
            self._turns[turn] = [*map(self._masked, self._turns[turn])]

    def _masked(self, message: Message) -> Message:
        fields = _CODEC.dump_python(message, mode="json", exclude_defaults=True)
        masked = self._masker.without_heard(fields)
        return message if masked == fields else _CODEC.validate_python(masked)

    def _mask_stored(self, db: sqlite3.Connection, last: int) -> None:
        db.execute("PRAGMA secure_delete = ON")
        for turn, messages in stored_turns(db, 0, last).items():
            self._masker.hear(messages[0].text)
            if (masked := [*map(self._masked, messages)]) != messages:
                store_turn(db, turn, masked, replacing=True)
        set_state(db, _MASKED, 1)

    def _write(self, turn: int, messages: Sequence[Message], *, replacing: bool = False) -> None:
        masked = [*map(self._masked, messages)]
        self._writes.append(self._store.run(lambda db: store_turn(db, turn, masked, replacing=replacing)))

    async def saved(self) -> None:
        """Waits for all that was added. Raises StoreError if some of it couldn't be written."""
        writes, self._writes = self._writes, []
        await asyncio.gather(*writes)
