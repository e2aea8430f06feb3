"""The parts of the user's day, put together: accounts, calendar, contacts, mail, projects, notes and digests."""

import os
import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from agents.contracts.tool import Tool
from agents.features.calendar import transfer
from agents.features.calendar.agenda import Agenda
from agents.features.calendar.calendar_files import CalendarFiles
from agents.features.calendar.tool import CalendarTool
from agents.features.contacts.tool import ContactTool
from agents.features.digests.digests import Digests
from agents.features.digests.tool import DigestTool
from agents.features.lists.syncing import sync_lists
from agents.features.lists.tool import TodoTool
from agents.features.mail.mailbox import Mailbox
from agents.features.mail.tool import EmailTool
from agents.features.notes.tool import NoteTool
from agents.features.notes.vault import Vault
from agents.features.projects.tool import ProjectTool
from agents.gate.places import Places
from agents.platform.bus import Bus
from agents.platform.disk.changes import Changes
from agents.platform.store import Store
from agents.services.accounts.account import Account, Accounts, Transport
from agents.services.accounts.imports import Imported
from agents.services.accounts.mirror import Mirror
from agents.services.people.book import Book
from agents.services.people.people import People
from agents.services.schedule.entries import Entries
from agents.services.schedule.firings import Firings
from app.paths import Home
from app.settings import DaySettings


def zone_name(now: datetime) -> str:
    """The tz database's name for the local zone; empty if it has none."""
    name = (
        getattr(now.tzinfo, "key", "") or os.environ.get("TZ", "").lstrip(":") or os.path.realpath("/etc/localtime")
    )
    return name if (name := re.sub(r".*/zoneinfo/(?:posix/)?", "", name)) in available_timezones() else ""


class Day:
    def __init__(
        self,
        home: Home,
        store: Store,
        bus: Bus,
        places: Places,
        changes: Changes,
        entries: Entries,
        now: Callable[[], datetime],
        transport: Transport | None = None,
    ) -> None:
        self._workspace = home.workspace
        self.store, self.bus, self.accounts = store, bus, Accounts(store, bus, home.bus_name, now, transport)
        self.mirror, self.mailbox = Mirror(store, self.accounts, now), Mailbox(store, self.accounts, now)
        self.agenda, self.book, self.vault = Agenda(self.mirror), Book(self.mirror), Vault(home.workspace)
        self.digests = Digests(self.agenda, self.mailbox, entries, Firings(store))
        self._todo = TodoTool(store, now, home.workspace)
        people = People(store)
        files = CalendarFiles(self.mirror, places, changes)
        self._calendar = CalendarTool(self.mirror, self.agenda, people, files, lambda: zone_name(now()))
        self.tools: Callable[[], tuple[Tool[Any], ...]] = lambda: (
            self._todo,
            self._calendar,
            EmailTool(self.mailbox, self.book, people, places, changes, home.downloads),
            ContactTool(self.mirror, self.book, places),
            NoteTool(self.vault, places, changes),
            ProjectTool(store, now),
            DigestTool(self.digests, self.mailbox, entries),
        )

    def take_up(self, settings: DaySettings) -> None:
        self.vault.folder = self._workspace / os.path.expanduser(settings.notes.replace("\0", "") or "Notes")  # noqa: PTH111
        self._calendar.usual = settings.calendar

    async def sync(self, account: Account, progressed: Callable[[], None] = lambda: None) -> None:
        """How it went is noted with the account."""
        async with self.accounts.syncing(account):
            if account.kind == "mail":
                while await self.mailbox.sync(account):
                    progressed()
                return
            await self.mirror.sync(account)
            if account.lists:
                await self._todo.sync_file()
                await sync_lists(self.mirror, account)
                await self._todo.sync_file()

    async def import_file(self, what: str, path: Path) -> Imported:
        """`what` is calendar or contact."""
        done = await (self.book.import_file if what == "contact" else partial(transfer.import_file, self.mirror))(
            path
        )
        if done.tasks:
            await self._todo.sync_file()
        return done
