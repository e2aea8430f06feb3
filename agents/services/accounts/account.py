"""The accounts that the user has added."""

import contextlib
import json
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from agents.contracts.errors import ToolError
from agents.language.translation import tr
from agents.platform import keys
from agents.platform.bus import Bus
from agents.platform.child import within
from agents.platform.store import Store
from agents.services.accounts import online

Kind = Literal["mail", "dav", "feed"]
MAX_ACCOUNTS = 50
_CHECKS = {
    "mail": "agents.services.accounts.smtp:check",
    "dav": "agents.services.accounts.dav:collections",
    "feed": "agents.services.accounts.calendars.feed:fetch",
}


@dataclass(frozen=True)
class Account:
    """The settings of one mail account, DAV account or calendar subscription, and how its last sync went."""

    kind: Kind
    name: str
    """For mail, the address."""
    user: str = ""
    server: str = ""
    """IMAP's host and port, or a DAV address. A subscription's address is secret, so it is the password."""
    smtp: str = ""
    sender: str = ""
    certificate: str = ""
    """The file of a private authority to trust."""
    online: str = ""
    """Its path in GNOME Online Accounts, which then gives a token in place of a password."""
    lists: bool = False
    key: str = ""
    """Its name in the keyring."""
    id: int = field(default=0, compare=False)
    problem: str = field(default="", compare=False)
    synced: float | None = field(default=None, compare=False)


Transport = Callable[..., Awaitable[Any]]
"""Reaches a server. It is called as `agents.platform.child.within` is."""


class Accounts:
    """Stores the accounts, keeps their passwords in the keyring, and calls their servers."""

    def __init__(
        self, store: Store, bus: Bus, home: str, now: Callable[[], datetime], transport: Transport | None = None
    ) -> None:
        """`home` names this instance in the keyring."""
        self._transport = transport or within
        self._store = store
        self._bus = bus
        self._home = home
        self._now = now

    async def all(self, *kinds: Kind) -> list[Account]:
        accounts = (
            Account(**json.loads(row["settings"]) | {name: row[name] for name in ("id", "problem", "synced")})
            for row in await self._store.rows("SELECT * FROM accounts ORDER BY id")
        )
        return [each for each in accounts if not kinds or each.kind in kinds]

    async def one(self, number: int) -> Account:
        for account in await self.all():
            if account.id == number:
                return account
        raise ToolError("That account has been removed.")

    async def call(
        self, account: Account, function: str, *arguments: Any, seconds: float = 60, password: str = ""
    ) -> Any:
        """Run "module:name" in a child process, with the account's login as its first argument."""
        token = await online.token(self._bus, account.online) if account.online else ""
        login = asdict(account) | {"home": self._home, "password": password, "token": token}
        late = f"The server of {account.name} took too long. Try again later."
        return await self._transport(seconds, late, function, login, *arguments)

    async def try_out(self, account: Account, password: str = "") -> None:
        """Signs in, with the stored password unless one is given. Raises ToolError with what went wrong."""
        await self.call(account, _CHECKS[account.kind], password=password)

    async def add(self, account: Account, password: str) -> Account:
        """Tests the connection, then stores the account.

        An account of the same kind and name is replaced, and keeps its cache.
        """
        accounts = await self.all()
        old = next((each for each in accounts if (each.kind, each.name) == (account.kind, account.name)), None)
        if not old and len(accounts) >= MAX_ACCOUNTS:
            raise ToolError(f"There are {MAX_ACCOUNTS} accounts already. Remove one first.")
        await self.try_out(account, password)
        account = replace(account, key=old.key if old else secrets.token_hex(8))
        if not account.online:
            await keys.keep(self._home, account.key, account.name, password)
        settings = json.dumps({k: v for k, v in asdict(account).items() if k not in ("id", "problem", "synced")})
        if old:
            await self._store.write(
                "UPDATE accounts SET settings = ?, problem = '' WHERE id = ?", (settings, old.id)
            )
            return replace(account, id=old.id)
        number = await self._store.write("INSERT INTO accounts (settings) VALUES (?)", (settings,))
        return replace(account, id=number)

    async def remove(self, account: Account) -> None:
        """Removes the account, its cache and its password. Nothing changes on its server."""
        await self._store.write("DELETE FROM accounts WHERE id = ?", (account.id,))
        if not account.online:
            try:
                await keys.drop(self._home, account.key)
            except ToolError as error:
                raise ToolError(
                    f"The account is removed, but its password is still in the keyring. {error}"
                ) from None

    @contextlib.asynccontextmanager
    async def syncing(self, account: Account) -> AsyncIterator[None]:
        """Wraps a sync, and stores its time, or else its ToolError, with the account. That error isn't raised."""
        try:
            yield
        except ToolError as error:
            await self._store.write("UPDATE accounts SET problem = ? WHERE id = ?", (str(error), account.id))
        else:
            sql = "UPDATE accounts SET problem = '', synced = ? WHERE id = ?"
            await self._store.write(sql, (self._now().timestamp(), account.id))

    async def caveat(self, *kinds: Kind) -> str:
        """A sentence to add to an answer that comes from a cache which couldn't be brought up to date."""
        return "".join(
            f" {tr('This may be out of date.')} {each.problem}"
            if each.problem
            else " " + tr("{name} is still being fetched.", name=each.name)
            for each in await self.all(*kinds)
            if each.problem or each.synced is None
        )
