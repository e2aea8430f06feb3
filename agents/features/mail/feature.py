"""Joins the mail feature to the rest of Warden."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from agents.contracts.events import ContentChanged, Emit
from agents.contracts.feature import Ability, Feature
from agents.contracts.match import Match, Order
from agents.contracts.tool import Tool
from agents.features.mail import findings
from agents.features.mail.cache import Letter, Query
from agents.features.mail.findings import Finding
from agents.features.mail.mailbox import Mailbox
from agents.features.mail.tool import EmailTool
from agents.gate.places import Places
from agents.language.list_names import TO_DO
from agents.platform.disk.changes import Changes
from agents.platform.store import Store
from agents.services.accounts.account import Accounts
from agents.services.people.book import Book
from agents.services.people.people import People


class MailFeature(Feature):
    """Reads and sends the user's mail, and offers the tasks and events that it finds in it."""

    def __init__(
        self,
        *,
        store: Store,
        accounts: Accounts,
        book: Book,
        people: People,
        places: Places,
        changes: Changes,
        downloads: Path,
        take_invitation: Callable[[str], Awaitable[None]],
        order: Order,
        now: Callable[[], datetime],
        emit: Emit,
    ) -> None:
        self._store = store
        self._book = book
        self._people = people
        self._places = places
        self._changes = changes
        self._downloads = downloads
        self._take_invitation = take_invitation
        self._order = order
        self._emit = emit
        self.mailbox = Mailbox(store, accounts, now)

    def tools(self) -> Sequence[Tool[Any]]:
        return [
            EmailTool(
                mailbox=self.mailbox,
                book=self._book,
                people=self._people,
                places=self._places,
                changes=self._changes,
                downloads=self._downloads,
            )
        ]

    async def abilities(self) -> Sequence[Ability]:
        has_account = bool(await self.mailbox.accounts.all("mail"))
        return [Ability("read", "your mail", "" if has_account else "an account in Settings")]

    async def findings(self) -> list[Finding]:
        """The tasks, events and invitations from mail that wait for the user's answer."""
        return await self._store.run(findings.waiting)

    async def unread(self, most: int) -> tuple[list[Letter], int]:
        """The newest unread messages of the inboxes, and how many there are."""
        return await self.mailbox.search(Query(roles=("inbox",), unread=True), most)

    async def confirm(self, finding: Finding) -> None:
        if finding.kind == "task":
            call = Match("todo", {"action": "add", "list": TO_DO, "item": finding.title})
            await self._order("Add the task from my mail", call)
        elif finding.kind == "event":
            call = Match("calendar", {"action": "create", "title": finding.title, "at": finding.at})
            await self._order("Add the event from my mail", call)
        else:
            await self._take_invitation(finding.data)
        await self.dismiss(finding)

    async def dismiss(self, finding: Finding) -> None:
        await self._store.run(partial(findings.settle, finding.id))
        self._emit(ContentChanged())
