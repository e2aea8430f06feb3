"""One MCP server, kept running. One task owns it, since its client must be left in the task that entered it."""

import asyncio
import base64
import contextlib
import importlib
import json
import re
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agents.contracts.errors import ToolError
from agents.platform.waiting import Wakeup
from agents.services.mcp.servers import ServerConfig
from agents.services.mcp.transports import Transports

MAX_TOOLS = 1000
_START_WITHIN = 120
_SIGNED_IN_WITHIN = 15
_LOOK_EVERY = 30
_LONGEST_WAIT = 300


@dataclass(frozen=True)
class Answer:
    """What a server's tool returned."""

    text: str
    failed: bool
    images: list[bytes] = field(default_factory=list)


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, FileNotFoundError):
        return "Its command isn't installed."
    return (
        str(error) if isinstance(error, ToolError) else f"It stopped, or can't be reached ({type(error).__name__})."
    )


class Connection:
    """Starts one MCP server, keeps its list of tools, calls them, and starts it again when it stops."""

    def __init__(
        self, config: ServerConfig, home: str, logs: Path, changed: Callable[[], None] = lambda: None
    ) -> None:
        self.config = config
        self.tools: list[dict[str, Any]] = []
        """The tools as the server last defined them. They outlast a crash, so that the prompt needn't change."""
        self.problem = ""
        self.log = logs / f"mcp-{re.sub(r'[^A-Za-z0-9_-]', '_', config.name)[:60]}.log"
        self._transports = Transports(config, home, self.log)
        self._changed = changed
        self._client: Any = None
        self._owner: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()
        self._wakeup = Wakeup()

    @property
    def is_up(self) -> bool:
        return self._client is not None

    @property
    def wants_sign_in(self) -> bool:
        return not self.is_up and self._transports.wants_sign_in

    async def sign_in(self) -> None:
        """Opens the user's browser, waits until they have signed in there, and connects."""
        if self._transports.sign_in:
            await self._transports.sign_in.ask_the_user()
            await self.ready(_SIGNED_IN_WITHIN)

    def start(self) -> None:
        self._owner = asyncio.create_task(self._keep_running())

    async def stop(self) -> None:
        if self._owner:
            self._owner.cancel()
            await asyncio.wait([self._owner])

    async def ready(self, seconds: float) -> bool:
        """Waits up to `seconds`, and returns whether the server is up. One that is down is retried at once."""
        if not self.is_up and self._settled.is_set():
            self._settled.clear()
            self._wakeup.set()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._settled.wait(), seconds)
        return self.is_up

    async def call(self, tool: str, arguments: Mapping[str, object], seconds: float = 0) -> Answer:
        """Calls a tool. A failed call is never repeated automatically, since it may have had its effect."""
        name = self.config.name
        seconds = seconds or self.config.timeout
        if not await self.ready(min(seconds, 15)):
            raise ToolError(f"The server {name} isn't running. {self.problem}".strip())
        client = self._client
        try:
            result = await asyncio.wait_for(client.call_tool(tool, dict(arguments)), seconds)
        except TimeoutError:
            raise ToolError(f"{name} didn't answer in {seconds:g} seconds, so I can't tell what it did.") from None
        except Exception as error:
            if type(error).__name__ == "MCPError":
                return Answer(str(error)[:2000], failed=True)
            if client is self._client:
                self._client = None
                self._settled.clear()
                self._wakeup.set()
            raise ToolError(
                f"{name} stopped during the call, so I can't tell what it did. It is being started again."
            ) from error
        return _answer(result)

    async def _keep_running(self) -> None:
        await asyncio.to_thread(importlib.import_module, "mcp")
        wait = 1
        while True:
            began = asyncio.get_running_loop().time()
            try:
                await self._serve()
                continue
            except Exception as error:
                if self._transports.has_another():
                    continue
                self.problem = self._transports.refusal() or _cause(error)
            finally:
                self._client = None
                self._changed()
            self._settled.set()
            wait = 1 if asyncio.get_running_loop().time() - began > _START_WITHIN else min(2 * wait, _LONGEST_WAIT)
            await self._wakeup.sleep(wait)

    async def _serve(self) -> None:
        """Connects, and keeps the list of tools fresh. Returns when a call has found the server dead."""
        async with contextlib.AsyncExitStack() as stack:
            limit = await stack.enter_async_context(asyncio.timeout(_START_WITHIN))
            client = await stack.enter_async_context(self._opened())
            await self._list(client)
            limit.reschedule(None)
            self._client = client
            self.problem = ""
            self._settled.set()
            self._changed()
            while True:
                await self._wakeup.sleep(_LOOK_EVERY)
                if self._client is None:
                    return
                await self._list(client)

    @contextlib.asynccontextmanager
    async def _opened(self) -> AsyncIterator[Any]:
        from mcp import Client

        async def on_message(message: object) -> None:
            if "ToolListChanged" in type(getattr(message, "root", message)).__name__:
                self._wakeup.set()

        async with contextlib.AsyncExitStack() as stack:
            transport = await self._transports.open(stack)
            # A result that doesn't fit the tool's own schema is still its result, and the call has had its effect.
            client = Client(transport, message_handler=on_message, cache=None, validate_tool_results=False)
            yield await stack.enter_async_context(client)

    async def _list(self, client: Any) -> None:
        tools: list[dict[str, Any]] = []
        cursor = None
        for _ in range(MAX_TOOLS if client.server_capabilities.tools is not None else 0):
            page = await asyncio.wait_for(client.list_tools(cursor=cursor), max(60, self.config.timeout))
            tools += (each.model_dump(mode="json", by_alias=True, exclude_none=True) for each in page.tools)
            if not (cursor := page.next_cursor) or len(tools) >= MAX_TOOLS:
                break
        if tools[:MAX_TOOLS] != self.tools:
            self.tools = tools[:MAX_TOOLS]
            self._changed()


def _answer(result: Any) -> Answer:
    texts = []
    images = []
    for part in result.content:
        if part.type == "image":
            with contextlib.suppress(ValueError):
                images.append(base64.b64decode(part.data))
        else:
            inner = getattr(part, "resource", part)
            texts.append(
                str(
                    getattr(inner, "text", None)
                    or getattr(inner, "uri", None)
                    or ("" if part.type == "text" else f"[{part.type}, left out]")
                )
            )
    if not texts and result.structured_content is not None:
        texts.append(json.dumps(result.structured_content, ensure_ascii=False))
    return Answer("\n".join(texts)[:1_000_000], bool(result.is_error), images[:10])
