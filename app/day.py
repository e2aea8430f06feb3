"""The parts of the user's day, put together: accounts, calendar, contacts, mail, projects, notes and digests."""

import os
import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from agents.accounts.account import Account, Accounts, Transport
from agents.accounts.imports import Imported
from agents.accounts.lists import sync_lists
from agents.accounts.mirror import Mirror
from agents.bus import Bus
from agents.calendar import transfer
from agents.calendar.agenda import Agenda
from agents.contacts.book import Book
from agents.contacts.people import People
from agents.digest import Digests
from agents.disk.changes import Changes
from agents.gate.places import Places
from agents.mail.mailbox import Mailbox
from agents.notes.vault import Vault
from agents.schedule.entries import Entries
from agents.schedule.firings import Firings
from agents.store import Store
from agents.tools.calendar import CalendarTool
from agents.tools.calendar_files import CalendarFiles
from agents.tools.contact import ContactTool
from agents.tools.digest import DigestTool
from agents.tools.email import EmailTool
from agents.tools.note import NoteTool
from agents.tools.project import ProjectTool
from agents.tools.todo import TodoTool
from agents.tools.tool import Tool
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
