"""The calendar tool's import and export."""

import asyncio
from typing import Any

from agents.contracts.tool import Action, Result
from agents.features.calendar import transfer
from agents.gate.places import Places
from agents.language.wording import counted
from agents.platform.disk.changes import Changes
from agents.services.accounts.imports import importing
from agents.services.accounts.mirror import Mirror


class CalendarFiles:
    """Plans the import and export of .ics files, and undoes an export."""

    def __init__(self, mirror: Mirror, places: Places, changes: Changes) -> None:
        self._mirror = mirror
        self._places = places
        self._changes = changes

    def importing(self, name: str) -> Action:
        return importing(self._places, name, "events", lambda path: transfer.import_file(self._mirror, path))

    def exporting(self, name: str) -> Action:
        path = self._places.resolve(name)
        tier, reason = self._places.to_change(path)
        transfer.require_replaceable(path)

        async def export() -> Result:
            data, count = await transfer.exported(self._mirror)
            change = await asyncio.to_thread(self._changes.write, path, data)
            return Result(f"Exported {counted(count, 'event')} to {path}.", undo=change, file=str(path))

        summary = f"Export the calendar {'over' if path.exists() else 'to'} {self._places.shown(path)}"
        return Action(tier, summary, export, reason=reason, detail=str(path), target=str(path), writes=(path,))

    async def undo(self, change: Any) -> None:
        await asyncio.to_thread(self._changes.reverse, change)
