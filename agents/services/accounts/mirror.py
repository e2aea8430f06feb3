"""Keeps the stored items in step with the servers. A change goes to the server first, so the two always agree."""

import asyncio
import re
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import quote

from agents.contracts.errors import ToolError
from agents.platform.child import within
from agents.platform.store import Store
from agents.services.accounts import item_store
from agents.services.accounts.account import Account, Accounts
from agents.services.accounts.item_store import Collection, Item, Kind, Prepared

Change = dict[str, Any]
"""What `undo` needs."""
Written = tuple[str, str, str | None]
"""An item's name on its server, its version, and its text if the server has altered that."""
_READERS = {
    "event": "agents.services.accounts.calendars.reading:prepare",
    "todo": "agents.services.accounts.calendars.todos:prepare",
    "card": "agents.services.accounts.address_books.cards:prepare",
}
_CONFLICT = "It has been changed elsewhere, so I left it as it is there. Look at it again first."
_AT_ONCE = 200


class Mirror:
    """Creates, changes and syncs events, tasks and contacts, both on their server and in the database."""

    def __init__(self, store: Store, accounts: Accounts, now: Callable[[], datetime]) -> None:
        self.store = store
        self.accounts = accounts
        self.now = now
        self._syncing: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def work(self, function: str, *arguments: Any) -> Any:
        """Runs a reader or an editor, named as "module:name", in a child process. Today's date is passed last."""
        late = "That took over two minutes to read. Split the file, or remove events with unusual repetitions."
        return await within(120, late, function, *arguments, self.now().date().isoformat())

    async def prepare(self, kind: Kind, texts: Sequence[str]) -> list[Prepared]:
        return list(await self.work(_READERS[kind], list(texts))) if texts else []

    async def create(self, collection: Collection, new: Prepared) -> Change:
        stem = new["uid"] if re.fullmatch(r"[\w.@-]{1,200}", new["uid"], re.ASCII) else secrets.token_hex(16)
        href = f"{stem}.{'vcf' if collection.kind == 'card' else 'ics'}" if collection.url else new["uid"]
        return await self._save(collection, href, None, new)

    async def replace(self, old: Item, new: Prepared | None) -> Change:
        """Replaces an item, or deletes it if `new` is None."""
        return await self._save(old.collection, old.href, old, new)

    async def undo(self, change: Change) -> None:
        number = change["collection"]
        href = change["href"]
        collection = next(
            (each for each in await self.store.run(item_store.collections) if each.id == number), None
        )
        current = await self.store.run(lambda db: item_store.item(db, number, href))
        if collection is None or (current and current.data) != change["after"]:
            raise ToolError("It has changed since, so I left it as it is.")
        before = await self.prepare(collection.kind, [change["before"]] if change["before"] else [])
        old = before[0] | {"stranger": change["stranger"]} if before else None
        await self._save(collection, href, current, old)

    async def store_items(
        self, collection: int, entries: Sequence[tuple[str, str, Prepared]], *, stranger: bool = False
    ) -> None:
        """Stores items, each given as name, version and content, in batches so that requests needn't wait."""

        def put(start: int, db: sqlite3.Connection) -> None:
            for href, etag, new in entries[start : start + _AT_ONCE]:
                item_store.put(db, collection, href, etag, new, stranger=stranger)

        for start in range(0, len(entries), _AT_ONCE):
            await self.store.run(partial(put, start))

    async def sync(self, account: Account) -> None:
        async with self._syncing[account.id]:
            known = await self.store.run(partial(_versions, account.id))
            if account.kind == "feed":
                await self._sync_feed(account, known.get("", {}))
                return
            offered, contents = await self.accounts.call(
                account, "agents.services.accounts.dav:changes", known, seconds=600
            )
            for collection in await self.store.run(partial(_adopt, account.id, offered)):
                held = contents[collection.url]
                mark = f"BEGIN:V{collection.kind.upper()}"
                fresh = {href: (etag, text) for href, (etag, text) in held.items() if text and mark in text.upper()}
                prepared = await self.prepare(collection.kind, [text for _, text in fresh.values()])
                await self.store_items(
                    collection.id, [(href, fresh[href][0], new) for href, new in zip(fresh, prepared, strict=True)]
                )
                gone = [href for href in known.get(collection.url, {}) if href not in held]
                await self.store.run(partial(item_store.remove, collection=collection.id, hrefs=gone))

    async def _sync_feed(self, account: Account, known: dict[str, str]) -> None:
        today = self.now().date().isoformat()
        uids, fresh = await self.accounts.call(
            account, "agents.services.accounts.calendars.feed:changes", known, today, seconds=180
        )
        offered = [{"kind": "event", "url": "", "name": account.name, "writable": False}]
        for collection in await self.store.run(partial(_adopt, account.id, offered)):
            await self.store_items(collection.id, [(new["uid"], etag, new) for etag, new in fresh], stranger=True)
            await self.store.run(
                partial(item_store.remove, collection=collection.id, hrefs=list(known.keys() - set(uids)))
            )

    async def _save(self, collection: Collection, href: str, old: Item | None, new: Prepared | None) -> Change:
        if not collection.writable:
            raise ToolError(f"“{collection.name}” is read-only.")
        async with self._syncing[collection.account or 0]:
            current = await self.store.run(lambda db: item_store.item(db, collection.id, href))
            if (current and current.data) != (old and old.data):
                raise ToolError(_CONFLICT)
            written = await self._send(collection, href, current, new) if collection.account else (href, "", None)
            if written and new:
                href, etag, altered = written
                if altered:
                    new = new | (await self.prepare(collection.kind, [altered]))[0]
                await self.store_items(collection.id, [(href, etag, new)])
            elif written:
                await self.store.run(lambda db: item_store.remove(db, collection.id, [href]))
        if not written:
            account = await self.accounts.one(collection.account or 0)
            async with self.accounts.syncing(account):
                await self.sync(account)
            raise ToolError(_CONFLICT)
        versions = {
            "before": old and old.data,
            "after": new and new["data"],
            "stranger": bool(old and old.stranger),
        }
        return {"collection": collection.id, "href": href} | versions

    async def _send(
        self, collection: Collection, href: str, old: Item | None, new: Prepared | None
    ) -> Written | None:
        account = await self.accounts.one(collection.account or 0)
        url = f"{collection.url.rstrip('/')}/{quote(href, '@')}"
        written: Written | None = await self.accounts.call(
            account, "agents.services.accounts.dav:write", url, old and old.etag, new and new["data"]
        )
        return written


def _versions(account: int, db: sqlite3.Connection) -> dict[str, dict[str, str]]:
    known: dict[str, dict[str, str]] = {}
    sql = "SELECT url, href, etag FROM items JOIN collections ON collections.id = collection WHERE account = ?"
    for url, href, etag in db.execute(sql, (account,)):
        known.setdefault(url, {})[href] = etag
    return known


def _adopt(account: int, offered: list[dict[str, Any]], db: sqlite3.Connection) -> list[Collection]:
    """Makes the account's collections match those `offered`, and returns them. A removed account has none."""
    sql = """INSERT INTO collections (account, kind, url, name, writable)
        SELECT id, :kind, :url, :name, :writable FROM accounts WHERE id = :account
        ON CONFLICT DO UPDATE SET name = excluded.name, writable = excluded.writable"""
    db.executemany(sql, [each | {"account": account} for each in offered])
    wanted = {(each["kind"], each["url"]) for each in offered}
    own = [each for each in item_store.collections(db) if each.account == account]
    db.executemany(
        "DELETE FROM collections WHERE id = ?", [(each.id,) for each in own if (each.kind, each.url) not in wanted]
    )
    return [each for each in own if (each.kind, each.url) in wanted]
