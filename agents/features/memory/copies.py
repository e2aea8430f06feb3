"""The copies that a forgotten thing may have left: removed list entries, what undo keeps, and the backups."""

import json
from collections.abc import Callable
from typing import Any

from agents.contracts.errors import StoreError
from agents.features.memory.entries import Database
from agents.platform.disk.changes import Changes
from agents.services.backup.backups import Backups


class Copies:
    """Erases a forgotten thing from the places outside memory that may hold a copy of it."""

    def __init__(self, changes: Changes, backups: Backups) -> None:
        self._changes = changes
        self._backups = backups

    def erase(self, db: Database, has_it: Callable[[str], bool]) -> None:
        """Erases the copies whose text `has_it`. What they could have brought back can no longer be undone."""
        removed = db.execute("SELECT id, item FROM todos WHERE removed_at IS NOT NULL").fetchall()
        db.executemany("DELETE FROM todos WHERE id = ?", [(number,) for number, item in removed if has_it(item)])
        files = self._changes.discard(has_it)
        for number, summary, data in db.execute("SELECT id, summary, data FROM undo").fetchall():
            texts = [summary, *_texts(json.loads(data))]
            if any(has_it(text) or text in files for text in texts):
                db.execute(
                    "UPDATE undo SET summary = 'An erased action', data = 'null', spent = 1 WHERE id = ?", (number,)
                )

    def renew_backups(self, between: Callable[[], None]) -> None:
        """Replaces the backups. `between` is called once the old ones are gone, before the new one is made."""
        try:
            had_some = self._backups.discard_all()
            between()
            if had_some:
                self._backups.save("daily")
        except OSError as error:
            raise StoreError(f"The backups couldn't be renewed: {error.strerror}. Check the disk.") from error


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [text for each in (value.values() if isinstance(value, dict) else value) for text in _texts(each)]
    return [value] if isinstance(value, str) else []
