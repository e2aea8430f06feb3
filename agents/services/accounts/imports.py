"""What importing events and importing contacts share."""

import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from agents.contracts.calls import Tier
from agents.contracts.tool import FOR_GOOD, Action, Result
from agents.gate.places import Places
from agents.language.wording import counted, listed
from agents.services.accounts import item_store
from agents.services.accounts.item_store import Item, Prepared

_MOST_PROBLEMS = 10
_MOST_COLUMNS = 40


@dataclass(frozen=True)
class Imported:
    """What came of an import, with the sentences that tell the user."""

    noun: str
    added: int
    updated: int
    unchanged: int
    problems: tuple[str, ...] = ()
    tasks: int = 0
    noted_columns: Sequence[str] = ()
    """The columns of a table that have no field of their own, and went into the notes."""

    @property
    def summary(self) -> str:
        more = [
            f"{count} {state}"
            for count, state in ((self.updated, "updated"), (self.unchanged, "already there"))
            if count
        ]
        tasks = f" Added {counted(self.tasks, 'task')} to your to-do list." if self.tasks else ""
        columns = listed([f"“{each[:60]}”" for each in self.noted_columns[:_MOST_COLUMNS]])
        noted = f" These columns have no field of their own, so I kept them as notes: {columns}." if columns else ""
        return f"{', '.join([f'Imported {counted(self.added, self.noun)}', *more])}.{tasks}{noted}"

    @property
    def complaint(self) -> str:
        more = len(self.problems[_MOST_PROBLEMS:])
        rest = f" So were {more} more." if more else ""
        return " ".join(self.problems[:_MOST_PROBLEMS]) + rest


def sort_out(
    collection: int, found: list[Prepared], db: sqlite3.Connection
) -> tuple[list[Prepared], list[tuple[Item, Prepared]]]:
    """The found items that are new, and those that differ from the stored item with their UID."""
    stored = {each.href: each for each in item_store.items(db, "collection = ?", collection)}
    differing = [(old, each) for each in found if (old := stored.get(each["uid"])) and old.data != each["data"]]
    return [each for each in found if each["uid"] not in stored], differing


def importing(places: Places, name: str, what: str, take: Callable[[Path], Awaitable[Imported]]) -> Action:
    path = places.resolve(name)

    async def run() -> Result:
        done = await take(path)
        text = f"{done.summary} {done.complaint}".strip()
        source = places.source(path) if done.problems or done.noted_columns else ""
        return Result(
            text,
            failed=bool(done.problems) and not done.added,
            undo=FOR_GOOD if done.added or done.updated else None,
            source=source,
        )

    reason = f"An import can't be undone. {places.to_read(path)[1]}".strip()
    return Action(
        Tier.SENSITIVE,
        f"Import the {what} in {places.shown(path)}",
        run,
        reason=reason,
        detail=str(path),
        target=str(path),
    )
