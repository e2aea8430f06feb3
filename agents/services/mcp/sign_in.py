"""OAuth for an MCP server. The user signs in in their browser, and the tokens go to the keyring."""

import asyncio
import contextlib

from mcp.client.oauth import (
    InMemoryOAuthStore,
    OAuthApp,
    OAuthError,
    PreRegistrationRequiredError,
    StoreKey,
    authorize_in_browser,
)

from agents.contracts.errors import ToolError
from agents.platform import keys
from agents.platform.programs import start_program
from agents.services.mcp.servers import ServerConfig


class _Store:
    """The library's store for one server. Only its tokens outlast the process."""

    def __init__(self, config: ServerConfig, home: str) -> None:
        self._config = config
        self._home = home
        self._passing = InMemoryOAuthStore()
        self._tokens: str | None = None
        self._writing = asyncio.Lock()

    async def get(self, key: StoreKey, /) -> str | None:
        if key.kind != "tokens":
            return await self._passing.get(key)
        if self._tokens is None:
            with contextlib.suppress(ToolError):  # There are none, or the keyring is locked for now.
                self._tokens = await keys.fetch(self._home, self._config.sign_in_key)
        return self._tokens

    async def compare_and_set(
        self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        if key.kind != "tokens":
            return await self._passing.compare_and_set(key, expected, value, ttl)
        async with self._writing:
            if self._tokens != expected:
                return False
            if value is None:
                await keys.drop(self._home, self._config.sign_in_key)
            else:
                await keys.keep(self._home, self._config.sign_in_key, f"{self._config.name} sign-in", value)
            self._tokens = value
        return True


class SignIn:
    """`auth` sends and renews the tokens. The browser opens only for `ask_the_user`."""

    def __init__(self, config: ServerConfig, home: str) -> None:
        self._name = config.name
        self.auth = OAuthApp("Warden", store=_Store(config, home)).auth(config.url, user_id="local")

    async def ask_the_user(self) -> None:
        try:
            await authorize_in_browser(
                self.auth, open_url=lambda url: start_program(("xdg-open", url), "Your browser")
            )
        except PreRegistrationRequiredError:
            raise ToolError(
                f"{self._name} lets only programs that it knows sign in. Give it a token in its headers instead."
            ) from None
        except OAuthError as error:
            cause = error.__cause__ if isinstance(error.__cause__, ToolError) else f"{str(error)[:200]}."
            raise ToolError(f"Signing in to {self._name} failed. {cause}") from None
