"""Joins the calendar feature to the rest of Warden."""

import asyncio
import contextlib
import os
import re
from collections.abc import Awaitable, Callable, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from agents.contracts.calls import Option
from agents.contracts.errors import ToolError
from agents.contracts.events import ContentChanged, Emit
from agents.contracts.feature import Ability, Feature
from agents.contracts.settings import FeatureSettings
from agents.contracts.tool import Tool
from agents.features.calendar import alerts, transfer
from agents.features.calendar.agenda import Agenda, Occurrence, moment_of
from agents.features.calendar.calendar_files import CalendarFiles
from agents.features.calendar.form import Particulars
from agents.features.calendar.settings import CalendarSettings
from agents.features.calendar.tool import CalendarTool
from agents.gate.places import Places
from agents.language.periods import Period
from agents.language.translation import UserLanguage, speaking
from agents.platform.disk.changes import Changes
from agents.platform.waiting import outlasting_store_errors
from agents.services.accounts.imports import Imported
from agents.services.accounts.mirror import Mirror
from agents.services.people.people import People


class CalendarFeature(Feature):
    """Reads and changes the user's events, and announces their alerts."""

    def __init__(
        self,
        *,
        mirror: Mirror,
        people: People,
        places: Places,
        changes: Changes,
        tasks_imported: Callable[[], Awaitable[None]],
        emit: Emit,
        language: UserLanguage,
    ) -> None:
        self._language = language
        self._mirror = mirror
        self._tasks_imported = tasks_imported
        self._emit = emit
        self._usual_alert = 0
        self.agenda = Agenda(mirror)
        self._tool = CalendarTool(
            mirror=mirror,
            agenda=self.agenda,
            people=people,
            files=CalendarFiles(mirror, places, changes),
            zone=lambda: _zone_name(mirror.now()),
        )

    def tools(self) -> Sequence[Tool[Any]]:
        return [self._tool]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("keep your", "calendar")]

    async def take_up(self, settings: FeatureSettings) -> None:
        own = settings.of(CalendarSettings)
        self._tool.usual = own.calendar
        self._usual_alert = 60 * own.alert_minutes

    async def run(self) -> None:
        since = self._mirror.now()
        while True:
            await asyncio.sleep(60 - since.second)  # Alerts fall on whole minutes.
            now = self._mirror.now()
            async with outlasting_store_errors("calendar", self._emit):
                # A series that can't be worked out has no alerts.
                with contextlib.suppress(ToolError), speaking(self._language()):
                    for due in await alerts.due(self.agenda, since, now, self._usual_alert):
                        self._emit(due)
                since = now

    async def caveat(self) -> str:
        """Says which calendars may be out of date, if any may."""
        return await self._mirror.accounts.caveat("dav", "feed")

    async def calendars(self) -> list[str]:
        """The names of the calendars that take new events, the usual one first."""
        names = [each.name for each in await self.agenda.writable()]
        with contextlib.suppress(ToolError):  # The setting may name one that is gone.
            names.insert(0, (await self._tool.calendar_called("")).name)
        return list(dict.fromkeys(names))

    async def particulars(self, event: Occurrence) -> Particulars:
        reader = "agents.services.accounts.calendars.editing:particulars"
        data = (await self.agenda.item(event)).data
        notes, guests, alert, rule, until = await self._mirror.work(
            reader, data, event.which, event.iso(event.start)
        )
        return Particulars(notes, tuple(guests), alert, rule, date.fromisoformat(until) if until else None)

    async def events_of(self, options: Sequence[Option]) -> list[Occurrence]:
        """Those of the events that an answer named which still take place at that time."""
        found = []
        for option in options:
            start = moment_of(option.args["day"], self._mirror.now().tzinfo)
            during = await self.agenda.during(Period(start, start + timedelta(seconds=1), ""), [option.args["id"]])
            found += [each for each in during if each.start == start]
        return found

    async def import_file(self, path: Path) -> Imported:
        done = await transfer.import_file(self._mirror, path)
        if done.tasks:
            await self._tasks_imported()
        self._emit(ContentChanged())
        return done

    async def take_invitation(self, text: str) -> None:
        """Adds or updates the events of an invitation that came by mail."""
        reader = "agents.services.accounts.calendars.reading:of_text"
        events, _, problems = await self._mirror.work(reader, text, "The invitation")
        if problems:
            raise ToolError(problems[0])
        await transfer.take_in(self._mirror, events, [])


def _zone_name(now: datetime) -> str:
    """The tz database's name for the local zone; empty if it has none."""
    key = getattr(now.tzinfo, "key", "")
    name = key or os.environ.get("TZ", "").lstrip(":") or os.path.realpath("/etc/localtime")
    name = re.sub(r".*/zoneinfo/(?:posix/)?", "", name)
    return name if name in available_timezones() else ""
