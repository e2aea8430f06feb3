"""The three ways to reach an MCP server: a command's own input and output, streamable HTTP, and the older SSE."""

import asyncio
import contextlib
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.platform import flatpak
from agents.platform.bus import session_address
from agents.services.mcp.servers import ServerConfig, filled

if TYPE_CHECKING:
    from agents.services.mcp.sign_in import SignIn

_PASSED_ON = re.compile(
    r"DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK|LANG|LANGUAGE|LC_\w+"
    r"|(?i:(?:https?|all|no)_proxy)"
)
"""The desktop's variables. The library adds only a few, such as PATH, and others may hold keys."""
_NOT_STREAMABLE = (400, 404, 405)
_NOT_ALLOWED = (401, 403)


class Transports:
    """Opens the way to one server, and remembers how it answered over HTTP."""

    def __init__(self, config: ServerConfig, home: str, log: Path) -> None:
        self._config = config
        self._home = home
        self._log = log
        self._uses_sse = config.is_sse
        self._status = 0
        self.sign_in: SignIn | None = None
        """There is one once the server has asked for a token that the headers don't give."""

    @property
    def wants_sign_in(self) -> bool:
        return self.sign_in is not None and self._status in _NOT_ALLOWED

    async def open(self, stack: contextlib.AsyncExitStack) -> Any:
        """A transport for the library's client. `stack` closes what it needs."""
        self._status = 0
        config = self._config
        given = config.headers if config.url else config.env
        values = {name: await filled(value, self._home) for name, value in given.items()}
        return await (self._over_http if config.url else self._by_command)(stack, values)

    def has_another(self) -> bool:
        """After a failure to connect, whether OAuth or SSE is worth a try. It is then the next to be opened."""
        has_a_token = any(name.lower() == "authorization" for name in self._config.headers)
        if self._status == 401 and not (self.sign_in or has_a_token):
            from agents.services.mcp.sign_in import SignIn

            self.sign_in = SignIn(self._config, self._home)
            return True
        self._uses_sse = self._config.is_sse or (not self._uses_sse and self._status in _NOT_STREAMABLE)
        return self._uses_sse and not self._config.is_sse

    def refusal(self) -> str:
        """Why the server turned the last request down. It is empty if it didn't."""
        if self.wants_sign_in:
            return "It wants you to sign in, under Extensions in Settings."
        if self._status in _NOT_ALLOWED:
            return f"It turns down the token in its headers (HTTP {self._status}). Add it again with a valid one."
        return f"It answers with HTTP {self._status}. Check its address." if self._status >= 400 else ""

    async def _over_http(self, stack: contextlib.AsyncExitStack, headers: dict[str, str]) -> Any:
        import httpx2
        from mcp.client.sse import sse_client
        from mcp.client.streamable_http import streamable_http_client

        async def note(response: httpx2.Response) -> None:
            # A working streamable server may refuse the GET for its notifications.
            if self._uses_sse or response.request.method == "POST":
                self._status = response.status_code

        def client(*_: object, **__: object) -> httpx2.AsyncClient:
            timeout = httpx2.Timeout(None, connect=10)
            return httpx2.AsyncClient(
                headers=headers,
                auth=self.sign_in.auth if self.sign_in else None,
                timeout=timeout,
                event_hooks={"response": [note]},
            )

        if self._uses_sse:
            return sse_client(self._config.url, httpx_client_factory=client)
        return streamable_http_client(self._config.url, http_client=await stack.enter_async_context(client()))

    async def _by_command(self, stack: contextlib.AsyncExitStack, variables: dict[str, str]) -> Any:
        from mcp import StdioServerParameters
        from mcp.client.stdio import stdio_client

        config = self._config
        words = [await filled(each, self._home) for each in (config.command, *config.args)]
        words = [re.sub(r"^~(?=/|$)", lambda _: str(Path.home()), each) for each in words]
        (program, *args), env = await asyncio.to_thread(_command_and_variables, words, variables)
        parameters = StdioServerParameters(command=program, args=args, env=env, cwd=config.cwd or Path.home())
        return stdio_client(parameters, stack.enter_context(self._log.open("w")))


def _command_and_variables(command: list[str], variables: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    """From a Flatpak the server runs on the host, which has the desktop's variables already."""
    if not flatpak.inside():
        return command, {
            name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)
        } | variables
    flatpak.require_host("A server with a command")
    if not command[0].startswith(".") and not flatpak.which(command[0]):
        raise FileNotFoundError
    on_host = flatpak.on_host(command, variables, options=["--watch-bus"])
    return on_host, variables | {"DBUS_SESSION_BUS_ADDRESS": session_address()}
