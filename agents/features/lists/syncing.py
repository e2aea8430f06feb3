"""Keeps each named list in step with the task list of the same name on a CalDAV server.

Each side's changes are found by comparing it with what both held last time.
"""

import json
import sqlite3
from functools import partial

from agents.features.lists.tool import MAX_ITEMS
from agents.language.list_names import list_name
from agents.services.accounts import item_store
from agents.services.accounts.account import Account
from agents.services.accounts.item_store import Collection
from agents.services.accounts.mirror import Mirror

_MAKE_LIST = "agents.services.accounts.dav:make_list"


def _entries(db: sqlite3.Connection) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for name, item in db.execute("SELECT list, item FROM todos WHERE removed_at IS NULL ORDER BY id"):
        lists.setdefault(name, []).append(item)
    return lists


async def sync_lists(mirror: Mirror, account: Account) -> None:
    """Syncs each list with the account, and creates those that it lacks. Call it after the account's own sync.

    A list that the server won't create stays on this computer.
    """

    async def paired() -> dict[str, Collection]:
        every = await mirror.store.run(partial(item_store.collections, kind="todo"))
        return {
            list_name(each.name): each for each in reversed(every) if each.account == account.id and each.writable
        }

    pairs = await paired()
    for name, collection in pairs.items():
        await _reconcile(mirror, name, collection)
    if missing := [name for name in await mirror.store.run(_entries) if name not in pairs]:
        for name in missing:
            if not await mirror.accounts.call(account, _MAKE_LIST, name[0].upper() + name[1:]):
                break
        await mirror.sync(account)
        for name, collection in (await paired()).items():
            if name in missing:
                await _reconcile(mirror, name, collection)


async def _reconcile(mirror: Mirror, name: str, collection: Collection) -> None:
    def share(db: sqlite3.Connection, entries: set[str]) -> None:
        db.execute("UPDATE collections SET shared = ? WHERE id = ?", (json.dumps(sorted(entries)), collection.id))

    def take(db: sqlite3.Connection) -> tuple[list[str], list[item_store.Item], set[str]]:
        row = db.execute("SELECT shared FROM collections WHERE id = ?", (collection.id,)).fetchone()
        shared = set(json.loads(row[0] if row else "[]"))
        ours = _entries(db).get(name, [])
        tasks = [each for each in item_store.items(db, "collection = ?", collection.id) if each.facts["open"]]
        theirs = dict.fromkeys(each.facts["open"] for each in tasks)
        room = max(0, MAX_ITEMS - len(ours))
        added = [each for each in theirs if each not in shared and each not in ours][:room]
        db.executemany("INSERT INTO todos (list, item) VALUES (?, ?)", [(name, each) for each in added])
        sql = "UPDATE todos SET removed_at = ? WHERE list = ? AND item = ? AND removed_at IS NULL"
        db.executemany(sql, [(mirror.now().timestamp(), name, each) for each in shared - theirs.keys()])
        both = {*shared, *ours, *added} & theirs.keys()
        share(db, both)
        new = [each for each in dict.fromkeys(ours) if each not in shared and each not in theirs]
        return new, [each for each in tasks if each.facts["open"] in shared - set(ours)], both

    new, done, both = await mirror.store.run(take)
    if new or done:
        made, ticked = await mirror.work(
            "agents.services.accounts.calendars.todos:written", new, [each.data for each in done]
        )
        for entry, task in zip(new, made, strict=True):
            await mirror.create(collection, task)
            both = both | {entry}
            await mirror.store.run(partial(share, entries=both))
        for old, task in zip(done, ticked, strict=True):
            await mirror.replace(old, task)
            both = both - {old.facts["open"]}
            await mirror.store.run(partial(share, entries=both))
