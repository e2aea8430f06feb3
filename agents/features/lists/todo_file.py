"""TODO.md: the named lists as a file that the user may edit. Used on the database's thread alone.

Each side's changes are found by comparing it with what both held last time, so neither overwrites the other.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from agents.platform.shared_file import SharedFile
from agents.platform.store import set_state, state

Item = tuple[str, str]
"""The name of an entry's list, and the entry's text."""
_SHARED = "todo.shared"
_HEADING = re.compile(r"#{2,6} +(\S.*)")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) +(?:\[(?P<mark>[ xX])\] +)?(?!\[[ xX]\]$)(?P<item>\S.*)")


class TodoFile:
    """Keeps TODO.md and the lists in the database in step with each other."""

    def __init__(self, workspace: Path, list_name: Callable[[str], str]) -> None:
        self._file = SharedFile(workspace / "TODO.md")
        self._list_name = list_name

    def sync(self, db: sqlite3.Connection, now: float) -> None:
        lines = self._file.lines()
        before: list[Item] = [
            (name, item) for name, item in json.loads(state(db, _SHARED) or "[]") if lines is not None
        ]
        written = list(dict.fromkeys(item for _, item in self._items(lines or [])))
        known = {*before, *_stored(db)}
        db.executemany("INSERT INTO todos (list, item) VALUES (?, ?)", [e for e in written if e not in known])
        db.executemany(
            "UPDATE todos SET removed_at = ? WHERE list = ? AND item = ? AND removed_at IS NULL",
            [(now, *each) for each in set(before) - set(written)],
        )
        stored = _stored(db)
        if set(stored) != set(written):
            set_state(db, _SHARED, json.dumps(written))
            db.commit()
            new = [each for each in stored if each not in written]
            gone = set(written) - set(stored)
            self._file.edit(lambda lines: self._changed(lines, new, gone))
        if json.dumps(stored) != (state(db, _SHARED) or "[]"):
            set_state(db, _SHARED, json.dumps(stored))

    def _lists(self, lines: list[str]) -> Iterator[str]:
        """The list that each line belongs to."""
        name = self._list_name("")
        for line in lines:
            if heading := _HEADING.fullmatch(line.strip()):
                name = self._list_name(heading[1])
            yield name

    def _items(self, lines: list[str]) -> Iterator[tuple[int, Item]]:
        """The items that aren't ticked, each with the index of its line."""
        for at, (name, line) in enumerate(zip(self._lists(lines), lines, strict=True)):
            if (found := _ITEM.fullmatch(line.rstrip())) and found["mark"] in (None, " "):
                yield at, (name, " ".join(found["item"].split()))

    def _changed(self, lines: list[str], new: list[Item], gone: set[Item]) -> list[str]:
        dropped = {at for at, item in self._items(lines) if item in gone}
        lines = [line for at, line in enumerate(lines) if at not in dropped] or ["# Lists"]
        for name in dict.fromkeys(name for name, _ in new):
            own = [at for at, each in enumerate(self._lists(lines)) if each == name and lines[at].strip()]
            own = [at for at in own if _ITEM.match(lines[at]) or _HEADING.match(lines[at])]
            added = [f"- [ ] {item}" for each, item in new if each == name]
            if own:
                last = own[-1]
                if lines[last].startswith("#"):
                    added.insert(0, "")
                lines[last + 1 : last + 1] = added
            else:
                lines += ["", f"## {name}", "", *added]
        return lines


def _stored(db: sqlite3.Connection) -> list[Item]:
    return [(name, item) for name, item in db.execute("SELECT list, item FROM todos WHERE removed_at IS NULL")]
