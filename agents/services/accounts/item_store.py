"""Calendars, task lists and address books, with their items: this computer's own, and copies of a server's."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["event", "todo", "card"]
Prepared = dict[str, Any]
"""An item's `uid` and `data`, and what a reader made of it: `words` and `facts`; for an event also
`occurrences`, the days that these cover as `expanded`, and `stranger`."""


@dataclass(frozen=True)
class Collection:
    """A calendar, a task list or an address book. This computer's own have no `account`."""

    id: int
    account: int | None
    kind: Kind
    url: str
    name: str
    writable: bool


@dataclass(frozen=True)
class Item:
    """One stored event, task or contact. `data` is its iCalendar or vCard text."""

    collection: Collection
    href: str
    """Its name in the collection."""
    etag: str
    data: str
    facts: dict[str, Any]
    stranger: bool


def collections(db: sqlite3.Connection, kind: Kind | None = None) -> list[Collection]:
    sql = (
        "SELECT id, account, kind, url, name, writable FROM collections WHERE kind = coalesce(?, kind) ORDER BY id"
    )
    return [Collection(*row) for row in db.execute(sql, (kind,))]


def local(db: sqlite3.Connection, kind: Kind) -> Collection:
    return collections(db, kind)[0]


def items(db: sqlite3.Connection, where: str, *values: object) -> list[Item]:
    known = {each.id: each for each in collections(db)}
    return [
        Item(
            collection=known[row["collection"]],
            href=row["href"],
            etag=row["etag"],
            data=row["data"],
            facts=json.loads(row["facts"]),
            stranger=row["stranger"],
        )
        for row in db.execute(f"SELECT * FROM items WHERE {where} ORDER BY id", values)
    ]


def item(db: sqlite3.Connection, collection: int, href: str) -> Item | None:
    return next(iter(items(db, "collection = ? AND href = ?", collection, href)), None)


def remove(db: sqlite3.Connection, collection: int, hrefs: Sequence[str]) -> None:
    db.executemany("DELETE FROM items WHERE collection = ? AND href = ?", [(collection, each) for each in hrefs])


def put(
    db: sqlite3.Connection, collection: int, href: str, etag: str, new: Prepared, *, stranger: bool = False
) -> None:
    """Adds or replaces an item. A replaced one keeps its number, and stays a stranger's if it was."""
    sql = """INSERT INTO items (collection, href, etag, stranger, expanded_from, expanded_to, words, facts, data)
        SELECT id, ?, ?, ?, ?, ?, ?, ?, ? FROM collections WHERE id = ?
        ON CONFLICT DO UPDATE SET (etag, stranger, expanded_from, expanded_to, words, facts, data) = (
            excluded.etag, stranger OR excluded.stranger, excluded.expanded_from, excluded.expanded_to,
            excluded.words, excluded.facts, excluded.data
        ) RETURNING id"""
    expanded = new.get("expanded") or (None, None)
    facts = json.dumps(new["facts"])
    values = (
        href,
        etag,
        stranger or new.get("stranger", False),
        *expanded,
        new["words"],
        facts,
        new["data"],
        collection,
    )
    for (number,) in db.execute(sql, values).fetchall():
        db.execute("DELETE FROM occurrences WHERE item = ?", (number,))
        rows = [(number, *each) for each in new.get("occurrences", ())]
        db.executemany("INSERT INTO occurrences VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
