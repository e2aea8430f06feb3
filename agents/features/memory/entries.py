"""One thing that is remembered, as a row of the database."""

import json
import secrets
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from agents.language import words

Database = sqlite3.Connection
_GIVEN = "(SELECT value FROM json_each(?))"
_EARLIER = (
    "kind IN ('fact', 'note') AND standing = 'superseded' "
    f"AND lineage IN (SELECT lineage FROM memories WHERE id IN {_GIVEN})"
)


class Kind(StrEnum):
    """What sort of thing a memory is."""

    FACT = "fact"
    NOTE = "note"
    """A line from `warden memory add`."""
    TURN = "turn"
    SUMMARY = "summary"


class Standing(StrEnum):
    """Whether a memory is listed in MEMORY.md, kept only in the database, or replaced by a newer one."""

    LISTED = "listed"
    """In MEMORY.md."""
    FILED = "filed"
    SUPERSEDED = "superseded"


class Source(StrEnum):
    """Where a memory came from, in the words that the user is shown."""

    TOLD = "you told me"
    DISTILLED = "from our conversation"
    WRITTEN = "you wrote it in MEMORY.md"
    READ = "from something that Warden read"
    ADDED = "added from the command line"


@dataclass(frozen=True)
class Entry:
    """One memory: a fact, a note, a turn of conversation or a summary."""

    kind: Kind
    text: str
    at: str
    """ISO 8601: a moment, or a day."""
    source: str
    standing: Standing = Standing.FILED
    turn: int | None = None
    """The turn that it came from; for a summary, the last one."""
    stranger: str = ""
    """Where text came from that the model had read, and may have repeated in this turn's reply."""
    id: int = 0
    topic: str = field(default="", compare=False)
    """The heading that the user put it under in MEMORY.md. It isn't stored."""

    @property
    def day(self) -> str:
        return self.at[:10]

    @property
    def sides(self) -> tuple[str, str]:
        """The request and the reply of a turn, which is stored as those two lines."""
        request, _, reply = self.text.partition("\n")
        return request.removeprefix("User: "), reply.removeprefix("Warden: ")

    @property
    def trusted_text(self) -> str:
        """The part that no stranger can have written: of a turn, the request."""
        if not self.stranger:
            return self.text
        return self.text.partition("\n")[0] if self.kind is Kind.TURN else ""


def insert(db: Database, entry: Entry) -> int:
    values = (entry.kind, entry.text, entry.at, entry.source, entry.standing, entry.turn, entry.stranger)
    sql = "INSERT INTO memories (kind, text, at, source, standing, turn, stranger) VALUES (?, ?, ?, ?, ?, ?, ?)"
    return db.execute(sql, values).lastrowid or 0


def select(db: Database, where: str, values: Sequence[object] = ()) -> list[Entry]:
    sql = f"SELECT kind, text, at, source, standing, turn, stranger, id FROM memories WHERE {where}"
    return [
        Entry(
            kind=Kind(kind),
            text=text,
            at=at,
            source=source,
            standing=Standing(standing),
            turn=turn,
            stranger=stranger,
            id=number,
        )
        for kind, text, at, source, standing, turn, stranger, number in db.execute(sql, values)
    ]


def facts_with(db: Database, search: str, most: int) -> tuple[list[Entry], int]:
    """The newest facts and notes in which each word of `search` begins a word, and their number."""
    where = "kind IN ('fact', 'note') AND standing != 'superseded'"
    values = []
    if wanted := words.words(search)[:20]:
        where += " AND id IN (SELECT rowid FROM memory_words WHERE memory_words MATCH ?)"
        values.append(" ".join(f"{quoted(word)}*" for word in wanted))
    (count,) = db.execute(f"SELECT count(*) FROM memories WHERE {where}", values).fetchone()
    return select(db, f"{where} ORDER BY id DESC LIMIT ?", (*values, most)), count


def numbered(db: Database, ids: Iterable[int]) -> list[Entry]:
    """The entries with these ids that are still there, in the order given."""
    return [entry for each in ids for entry in select(db, "id = ?", (each,))]


def delete(db: Database, gone: Iterable[Entry]) -> None:
    db.executemany("DELETE FROM memories WHERE id = ?", [(entry.id,) for entry in gone])


def set_standing(db: Database, ids: Iterable[int], standing: Standing) -> None:
    sql = "UPDATE memories SET standing = ?, charted = 0 WHERE id = ?"
    db.executemany(sql, [(standing, each) for each in ids])


def link_versions(db: Database, ids: Sequence[int]) -> None:
    """Marks these, and what they had replaced, as versions of one thing."""
    every = [*ids, *(each.id for each in replaced_by(db, ids))]
    db.execute(f"UPDATE memories SET lineage = ? WHERE id IN {_GIVEN}", (secrets.token_hex(8), json.dumps(every)))


def replaced_by(db: Database, ids: Sequence[int]) -> list[Entry]:
    return select(db, _EARLIER, (json.dumps(ids),))


def quoted(word: str) -> str:
    """`word` as text in a full-text query, whatever it holds."""
    return '"' + word.replace('"', '""') + '"'
