"""Calendar files, in and out of this computer's calendar."""

from functools import partial
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.language.list_names import TO_DO
from agents.platform.content_lines import unfolded
from agents.services.accounts import item_store
from agents.services.accounts.imports import Imported, sort_out
from agents.services.accounts.item_store import Prepared
from agents.services.accounts.mirror import Mirror


async def import_file(mirror: Mirror, path: Path) -> Imported:
    events, tasks, problems = await mirror.work("agents.services.accounts.calendars.reading:of_file", str(path))
    sql = (
        "INSERT INTO todos (list, item) SELECT ?1, "
        "?2 WHERE NOT EXISTS (SELECT 1 FROM todos WHERE list = ?1 AND item = ?2)"
    )
    added = await mirror.store.run(lambda db: db.executemany(sql, [(TO_DO, each) for each in tasks]).rowcount)
    return await take_in(mirror, events, problems, max(0, added))


async def take_in(mirror: Mirror, events: list[Prepared], problems: list[str], tasks: int = 0) -> Imported:
    local = await mirror.store.run(partial(item_store.local, kind="event"))
    _, differing = await mirror.store.run(partial(sort_out, local.id, events))
    if pairs := [(old.data, each["data"]) for old, each in differing]:
        apart = await mirror.work("agents.services.accounts.calendars.reading:kept_apart", pairs)
        instead = {old.href: each for (old, _), each in zip(differing, apart, strict=True)}
        events = [instead.get(each["uid"], each) for each in events]
    new, differing = await mirror.store.run(partial(sort_out, local.id, events))
    pairs = [(old.data, each["data"]) for old, each in differing]
    merged = await mirror.work("agents.services.accounts.calendars.reading:merge", pairs) if pairs else []
    changed = [
        each
        for (old, _), each in zip(differing, merged, strict=True)
        if _comparable_lines(each["data"]) != _comparable_lines(old.data) and "problem" not in each["facts"]
    ]
    await mirror.store_items(local.id, [(each["uid"], "", each) for each in (*new, *changed)], stranger=True)
    unchanged = len(events) - len(new) - len(changed)
    return Imported(
        "event", added=len(new), updated=len(changed), unchanged=unchanged, problems=tuple(problems), tasks=tasks
    )


def _comparable_lines(data: str) -> list[str]:
    """An event's own lines, without the stamp that every export renews."""
    return [
        line
        for line in unfolded(data[data.find("BEGIN:VEVENT") : data.rfind("END:VEVENT")])
        if not line.startswith("DTSTAMP")
    ]


def require_replaceable(path: Path) -> None:
    """Raises ToolError unless `path` is free, an empty file, or an earlier export."""
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if b"PRODID:-//Warden//" in file.read(1000):
                return
    elif not path.exists() or path.is_file():
        return
    raise ToolError(f"{path} is there already, and isn't an export of the calendar. Choose another name.")


async def exported(mirror: Mirror) -> tuple[bytes, int]:
    """An .ics file of every calendar but the read-only ones, and the number of its events."""
    own = (
        "collection IN (SELECT id FROM collections WHERE kind = 'event' AND writable) AND json_extract(facts, "
        "'$.problem') ISNULL"
    )
    if not (items := await mirror.store.run(lambda db: item_store.items(db, own))):
        raise ToolError("The calendar is empty, so there is nothing to export.")
    data = await mirror.work("agents.services.accounts.calendars.editing:export", [each.data for each in items])
    return data, len(items)
