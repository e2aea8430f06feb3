"""Every account's mail: kept in step with the server, and changed there first."""

import asyncio
import contextlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from typing import Any

from agents.contracts.errors import ToolError
from agents.features.mail import cache, findings
from agents.features.mail.cache import Letter, Query
from agents.platform.store import Store
from agents.services.accounts.account import Account, Accounts

NO_ACCOUNT = "You have no mail account in Warden. Add one in Settings."
_IMAP = "agents.services.accounts.imap"
_WAIT = 4
HURRIES_FOR = 50_000
"""Messages a day. The rest of a first sync trickles in, since Gmail blocks an account after 2.5 GB in one day."""


class Mailbox:
    """Syncs the mail cache, searches it, and makes changes on the mail servers."""

    def __init__(self, store: Store, accounts: Accounts, now: Callable[[], datetime]) -> None:
        self.store = store
        self.accounts = accounts
        self.now = now
        self.fresh_for = 20.0
        """Seconds after a sync in which a question doesn't cause another."""
        self._busy: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._fetched_on: Counter[tuple[int, date]] = Counter()

    async def sync(self, account: Account, roles: Sequence[str] = ()) -> bool:
        """Fetches the newest few hundred messages that the cache lacks. Returns whether to go on at once."""
        now = self.now()
        async with self._busy[account.id]:
            known = await self.store.run(partial(cache.known, account.id))
            recent = now.timestamp() - findings.RECENT
            folders = await self.accounts.call(account, f"{_IMAP}:changes", known, recent, list(roles), seconds=300)
            for role, state in folders.items():
                await self.store.run(partial(cache.take, account.id, role, state))
                if role == "inbox":
                    await self.store.run(partial(findings.record, account, state["new"], now))
                self._fetched_on[account.id, now.date()] += len(state["new"])
        may_hurry = self._fetched_on[account.id, now.date()] < HURRIES_FOR
        return may_hurry and any(state["more"] for state in folders.values())

    async def freshen(self) -> str:
        """Syncs the inboxes quickly. Returns a caveat to add to the answer if the cache may be behind."""
        if not (accounts := await self.accounts.all("mail")):
            raise ToolError(NO_ACCOUNT)

        async def look(account: Account) -> None:
            if account.problem or not 0 <= self.now().timestamp() - (account.synced or 0) < self.fresh_for:
                async with self.accounts.syncing(account):
                    await self.sync(account, ["inbox"] if account.synced else [])

        try:
            await asyncio.wait_for(asyncio.gather(*map(look, accounts)), _WAIT)
        except TimeoutError:
            return " This may be out of date, since the mail server is slow to answer."
        return await self.accounts.caveat("mail")

    async def search(self, query: Query, most: int) -> tuple[list[Letter], int]:
        return await self.store.run(lambda db: cache.search(db, query, most))

    async def letter(self, number: int) -> Letter:
        if found := await self.store.run(lambda db: cache.letter(db, number)):
            return found
        raise ToolError(f"There is no message {number} any more. Search again.")

    async def whole(self, letter: Letter) -> Letter:
        if letter.whole:
            return letter
        message = await self._fetched(letter)
        return replace(await self.letter(letter.id), text=message["text"])

    async def files(self, letter: Letter) -> list[tuple[str, str, bytes]]:
        return list((await self._fetched(letter))["files"])

    async def _fetched(self, letter: Letter) -> dict[str, Any]:
        message: dict[str, Any] = await self._call(letter.account, "read", letter.place)
        await self.store.run(partial(cache.complete, letter, message))
        return message

    async def mark(self, account: int, place: Sequence[Any], flag: str, on: bool) -> None:
        await self._change(account, "mark", place, flag, on)

    async def move(self, account: int, place: Sequence[Any], role: str, message_id: str) -> Sequence[Any] | None:
        return await self._change(account, "move", place, role, message_id)

    async def file(self, account: int, role: str, data: bytes, message_id: str) -> Sequence[Any] | None:
        return await self._change(account, "file", role, data, message_id)

    async def discard(self, account: int, place: Sequence[Any]) -> None:
        await self._change(account, "discard", place)

    async def _change(self, account: int, function: str, *arguments: Any) -> Sequence[Any] | None:
        """Returns the message's new place, if it has one."""
        place: Sequence[Any] | None = await self._call(account, function, *arguments)
        with contextlib.suppress(ToolError, TimeoutError):  # The change is made, even if the cache lags.
            await asyncio.wait_for(self.sync(await self.accounts.one(account)), _WAIT)
        return place

    async def _call(self, account: int, function: str, *arguments: Any) -> Any:
        return await self.accounts.call(await self.accounts.one(account), f"{_IMAP}:{function}", *arguments)
