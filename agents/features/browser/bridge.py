"""The user's own browser, through Playwright's extension and its MCP server. Few of its tools are used."""

import json
import os
import re
from pathlib import Path
from typing import Any

from agents.contracts.errors import ToolError
from agents.services.mcp.connection import Connection
from agents.services.mcp.servers import ServerConfig

_OWN_VARIABLES = ("PLAYWRIGHT_MCP_EXECUTABLE_PATH", "PLAYWRIGHT_MCP_EXTENSION_TOKEN")
_START_WITHIN = 5


class Bridge:
    """The `Driver` for the user's own browser. It starts Playwright's MCP server on first use."""

    logged_in = True

    def __init__(self, scratch: Path) -> None:
        self.command: tuple[str, ...] = ("npx", "--yes", "@playwright/mcp@0.0.86", "--extension")
        self._scratch = scratch
        self._connection: Connection | None = None

    @property
    def is_open(self) -> bool:
        return self._connection is not None

    def allow(self, site: str) -> None:
        """Does nothing. No site is blocked in this browser, because the user approves each step instead."""

    async def go(self, url: str) -> None:
        await self._call("navigate", url=url)

    async def back(self) -> None:
        await self._call("navigate_back")

    async def snapshot(self) -> tuple[str, str, str]:
        head, _, tree = (await self._call("snapshot"))[0].partition("```yaml\n")
        url, title = ("".join(re.findall(rf"(?m)^- Page {name}: (.*)", head)[:1]) for name in ("URL", "Title"))
        return url, title, tree

    async def click(self, ref: str) -> None:
        await self._call("click", target=ref)

    async def fill(self, ref: str, text: str, *, choice: bool, enter: bool) -> None:
        if choice:
            await self._call("select_option", target=ref, values=[text])
        else:
            await self._call("type", target=ref, text=text, submit=enter)

    async def evaluate(self, function: str, ref: str = "", argument: object = None) -> Any:
        wrapped = f"async (element) => JSON.stringify(await ({function})(element, {json.dumps(argument)}) ?? null)"
        text = (await self._call("evaluate", function=wrapped, **({"target": ref} if ref else {})))[0]
        try:
            return json.loads(json.loads(text.partition("### Result\n")[2].partition("\n")[0]))
        except (ValueError, TypeError):
            raise ToolError("The page gave no usable answer.") from None

    async def screenshot(self) -> bytes:
        _, images = await self._call("take_screenshot", scale="css")
        return images[0] if images else b""

    async def aftermath(self) -> tuple[list[str], list[str]]:
        return [], []

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.stop()

    async def _call(self, tool: str, **arguments: object) -> tuple[str, list[bytes]]:
        if self._connection is None:
            program, *rest = self.command
            env = {name: f"${{{name}}}" for name in _OWN_VARIABLES if name in os.environ}
            self._connection = Connection(
                ServerConfig("browser bridge", program, (*rest, "--output-dir", str(self._scratch)), env),
                home="",
                logs=self._scratch.parent,
            )
            self._connection.start()
        if not await self._connection.ready(_START_WITHIN):
            raise ToolError(
                f"{self._connection.problem or 'The bridge to your browser is still starting.'} It needs "
                "Node.js, and the Playwright Extension in Chrome."
            )
        answer = await self._connection.call(f"browser_{tool}", arguments)
        if answer.failed:
            raise ToolError(f"Your browser couldn't do that: {' '.join(answer.text.split())[:250]}", "your browser")
        return answer.text, answer.images
