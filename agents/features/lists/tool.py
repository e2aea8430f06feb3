"""The `todo` tool, which reads and changes the user's named lists."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agents.contracts.calls import Option, Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import Action, Arguments, Caller, Found, Result, Tool, needed
from agents.features.lists.todo_file import TodoFile
from agents.language.chores import reworded
from agents.language.list_names import SHOPPING, TO_DO, USUAL_LISTS, list_name
from agents.language.naming import called, mentioned
from agents.language.translation import other_language, tr, tr_count
from agents.language.wording import listed
from agents.platform.rows import Rows
from agents.platform.store import Store

MAX_ITEMS = 1000
KEEP_REMOVED_DAYS = 30
_MOST_TOLD = 30
_ONE_THING = re.compile(
    r"(?i)\b(?:\w+ and (?:an? |one |two |three )?(?:half|quarters?|thirds?|\d/\d)|(?:hundred|thousand) and \w+"
    r"|mac(?:aroni)? and cheese|fish and chips|(?:salt|cheese) and (?:vinegar|onion)|sweet and sour"
    r"|pork and beans|black and white|nuts and bolts)\b"
)


class TodoArguments(Arguments):
    """The arguments of the `todo` tool."""

    action: Literal["add", "list", "remove", "replace", "move", "clear", "restore", "lists"]
    list: str = Field(default="", max_length=80, description="the list's name, such as shopping")
    item: str = Field(default="", max_length=1000, description="what to add, remove or look for")
    new: str = Field(default="", max_length=1000, description="replace: what takes the item's place")
    to: str = Field(default="", max_length=80, description="move: the other list")
    as_written: SkipJsonSchema[bool] = False
    """The item is one entry, whatever commas or "and" it has. Only the windows say so."""


class TodoTool(Tool[TodoArguments]):
    """Reads and changes the named lists, and keeps TODO.md in step with them."""

    name = "todo"
    description = "Named lists, such as to-do and shopping."
    cues = r"list|to-? ?do|shopping|grocer|buy"
    arguments = TodoArguments
    translated = True
    keeps = ("item", "new")
    deletes = ("remove", "replace", "clear")
    reads = ("list", "lists")
    overtakes = True

    def __init__(self, store: Store, now: Callable[[], datetime], workspace: Path) -> None:
        self._file = TodoFile(workspace, list_name)
        self._store = store
        self._now = now
        self._rows = Rows(
            store, "todos", option=lambda row: None if row["removed_at"] else _option(row["list"], row["item"])
        )

    async def look_for(self, request: str) -> Sequence[Found]:
        await self.sync_file()
        rows = await self._store.rows("SELECT DISTINCT item FROM todos WHERE removed_at IS NULL")
        entries = [Found("entry", row["item"]) for row in mentioned(request, rows, lambda row: row["item"])]
        words = " ".join(request.casefold().split())
        names = [name for name in await self._names() if re.search(rf"\b{re.escape(name)}\b", words)]
        names += [
            name
            for name, forms in USUAL_LISTS
            if re.search(rf"\b{forms.replace('|)', ')')}\b(?! (?:it|that))", words)
        ]
        return [*entries, *(Found("list", name) for name in dict.fromkeys(names))]

    async def knows(self, args: TodoArguments) -> bool:
        await self.sync_file()
        return bool(await self._having(args.item))

    async def plan(self, args: TodoArguments, caller: Caller) -> Action:
        await self.sync_file()
        name = await self._meant(args.list)
        item = " ".join(args.item.split())
        item = item if args.as_written else item.rstrip(".")
        if item and not args.list.strip() and args.action != "add":
            name = await self._having(item) or name
        match args.action:
            case "lists":
                return Action(Tier.READ, tr("Check the lists"), self._lists)
            case "list":
                return Action(
                    Tier.READ, tr("Read the {list}", list=list_label(name)), partial(self._read, name, item)
                )
            case "clear":
                summary = tr("Clear the {list}", list=list_label(name))
                run = partial(self._clear, name)
            case "restore":
                summary = tr("Put back what was last removed from a list")
                run = partial(self._restore)
            case "replace":
                new = needed(" ".join(args.new.split()) or None, "Give new: what takes its place.")
                item = needed(item or None, "Give item: the entry to replace.")
                summary = tr("Change an entry of the {list}", list=list_label(name))
                run = partial(self._replace, name, item, new)
            case "move":
                item = needed(item or None, "Give item: the entry to move.")
                to = list_name(args.to)
                needed(args.to.strip() or None, "Give to: the other list.")
                summary = tr("Move an entry to the {list}", list=list_label(to))
                run = partial(self._move, name, item, to)
            case _:
                item = needed(item or None, "Give item: the words of the entry.")
                adds = args.action == "add"
                summary = (
                    tr("Add to the {list}", list=list_label(name))
                    if adds
                    else tr("Remove from the {list}", list=list_label(name))
                )
                run = partial(self._add if adds else self._remove, name, item, is_one=args.as_written)
        return Action(Tier.REVERSIBLE, summary, partial(self._change, self._rows.tracked(run)), reaches=True)

    async def undo(self, data: Any) -> None:
        await self.sync_file()
        await self._rows.restore(data)
        await self.sync_file()

    async def _change(self, run: Callable[[], Awaitable[Result]]) -> Result:
        result = await run()
        problem = await self.sync_file()
        return replace(result, text=f"{result.text} {problem}") if problem else result

    async def sync_file(self) -> str:
        """Syncs TODO.md, and returns what is wrong with it, if anything.

        The lists work without their file, which catches up later.
        """
        try:
            await self._store.run(lambda db: self._file.sync(db, self._now().timestamp()))
        except ToolError as error:
            return str(error)
        return ""

    async def _meant(self, words: str) -> str:
        """The name of the list that `words` mean. Without words, it is the list that was last added to."""
        names = await self._names()
        if not words.strip():
            return names[0] if names else TO_DO
        return list_name(words)

    async def _having(self, item: str) -> str:
        """The list with that entry, if only one has it."""
        names = [name for name in await self._names() if called(item, await self._items(name), str, alike=85)]
        return names[0] if len(names) == 1 else ""

    async def _names(self) -> list[str]:
        sql = "SELECT list FROM todos WHERE removed_at IS NULL GROUP BY list ORDER BY max(id) DESC"
        return [row["list"] for row in await self._store.rows(sql)]

    async def _items(self, name: str) -> list[str]:
        sql = "SELECT item FROM todos WHERE list = ? AND removed_at IS NULL ORDER BY id"
        return [row["item"] for row in await self._store.rows(sql, (name,))]

    async def everything(self) -> dict[str, list[str]]:
        await self.sync_file()
        return {name: await self._items(name) for name in await self._names()}

    async def _lists(self) -> str:
        names = await self._names()
        some = tr_count("{count} list", "{count} lists", len(names))
        told = [list_label(name) if other_language() else name for name in names[:_MOST_TOLD]]
        return tr("You have {some}: {lines}.", some=some, lines=listed(told)) if names else tr("You have no lists.")

    async def _read(self, name: str, item: str) -> Result:
        items = await self._items(name)
        if item and (found := called(item, items, str, alike=85)):
            options = tuple(_option(name, each) for each in found[:_MOST_TOLD])
            text = tr("Yes, your {list} has {items}.", list=list_label(name), items=listed(found[:_MOST_TOLD]))
            return Result(text, found=True, options=options)
        if not items:
            return Result(tr("Your {list} is empty.", list=list_label(name)), found=False)
        if item:
            return Result(tr("I don't see {item} on your {list}.", item=item, list=list_label(name)), found=False)
        more = [tr("{count} more", count=len(items) - _MOST_TOLD)] if len(items) > _MOST_TOLD else []
        options = tuple(_option(name, each) for each in items[:_MOST_TOLD])
        text = tr("Your {list} has {items}.", list=list_label(name), items=listed(items[:_MOST_TOLD] + more))
        return Result(text, found=True, options=options)

    async def _add(self, name: str, item: str, *, is_one: bool = False) -> str:
        new = await self._put(name, [item] if is_one else _split_entries(name, item))
        if not new:
            return tr("Your {list} already has {item}.", list=list_label(name), item=item)
        return tr("Added {items} to your {list}.", items=listed(new), list=list_label(name))

    async def _put(self, name: str, items: list[str]) -> list[str]:
        """Adds the items to the list, and returns those that weren't there yet."""
        there = {each.casefold() for each in await self._items(name)}
        new = [each for each in items if each.casefold() not in there]
        if len(there) + len(new) > MAX_ITEMS:
            raise ToolError(f"A list holds {MAX_ITEMS} entries. Remove some first.")
        rows = [(name, each) for each in new]
        await self._store.run(lambda db: db.executemany("INSERT INTO todos (list, item) VALUES (?, ?)", rows))
        return new

    async def _remove(self, name: str, item: str, *, is_one: bool) -> str:
        items = await self._items(name)
        if item in items:
            gone = [item]
        elif is_one:
            raise ToolError(tr("I don't see {item} on your {list}.", item=item, list=list_label(name)))
        else:
            gone = [_one_of(items, wanted, name) for wanted in _split_entries(name, item)]
        await self._mark_removed(name, gone)
        return tr("Removed {items} from your {list}.", items=listed(gone), list=list_label(name))

    async def _replace(self, name: str, item: str, new: str) -> str:
        old = _one_of(await self._items(name), item, name)
        new = new if name == SHOPPING else reworded(old, new)
        await self._mark_removed(name, [old])
        await self._add(name, new)
        return tr("Replaced {old} with {new} on your {list}.", old=old, new=new, list=list_label(name))

    async def _move(self, name: str, item: str, to: str) -> str:
        entry = _one_of(await self._items(name), item, name)
        if name == to:
            return tr("Your {list} already has {item}.", list=list_label(to), item=entry)
        await self._put(to, [entry])
        await self._mark_removed(name, [entry])
        return tr(
            "Moved {item} from your {list} to your {other}.",
            item=entry,
            list=list_label(name),
            other=list_label(to),
        )

    async def _clear(self, name: str) -> str:
        items = await self._items(name)
        await self._mark_removed(name, items)
        if not items:
            return tr("Your {list} is empty.", list=list_label(name))
        return tr("Cleared {some} from your {list}.", some=_counted(len(items)), list=list_label(name))

    async def _restore(self) -> str:
        last = "removed_at = (SELECT max(removed_at) FROM todos)"
        rows = await self._store.rows(f"UPDATE todos SET removed_at = NULL WHERE {last} RETURNING list")
        if not rows:
            raise ToolError(f"Nothing was removed from a list in the last {KEEP_REMOVED_DAYS} days.")
        return tr("Put {some} back on your {list}.", some=_counted(len(rows)), list=list_label(rows[0]["list"]))

    async def _mark_removed(self, name: str, items: list[str]) -> None:
        now = self._now().timestamp()
        sql = "UPDATE todos SET removed_at = ? WHERE list = ? AND item = ? AND removed_at IS NULL"
        await self._store.run(lambda db: db.executemany(sql, [(now, name, item) for item in items]))
        await self._store.write("DELETE FROM todos WHERE removed_at < ?", (now - KEEP_REMOVED_DAYS * 86400,))


def list_label(name: str) -> str:
    return {SHOPPING: tr("shopping list"), TO_DO: tr("to-do list")}.get(name) or tr("{name} list", name=name)


def _counted(items: int) -> str:
    return tr_count("{count} item", "{count} items", items)


def _option(name: str, item: str) -> Option:
    return Option(item, {"list": name, "item": item})


def _one_of(items: list[str], wanted: str, name: str) -> str:
    found = called(wanted, items, str, alike=85)
    if not found:
        raise ToolError(
            tr("I don't see {item} on your {list}, so I removed nothing.", item=wanted, list=list_label(name))
        )
    if len(found) > 1:
        options = (Option(each, instead_of=wanted) for each in found[:_MOST_TOLD])
        raise ToolError(tr("Which one: {choices}?", choices=listed(found[:_MOST_TOLD], "or")), options=options)
    return found[0]


def _split_entries(name: str, item: str) -> list[str]:
    """Splits "eggs and milk" into entries. A to-do or a title stays whole, since it may have its own "and"."""
    if name == TO_DO or (name != SHOPPING and re.search(r"\b[A-Z]\w+ and (?:the )?[A-Z]", item)):
        return [item]
    joined = _ONE_THING.sub(lambda found: found[0].replace(" ", "\0"), item)
    parts = [each.replace("\0", " ") for each in re.split(r"\s*,\s+(?:and )?|\s+and\s+", joined)]
    return list(dict.fromkeys(filter(None, parts)))
