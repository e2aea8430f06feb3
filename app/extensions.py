"""What reaches beyond Warden's own tools, put together: the web, MCP servers, skills and projects' tools."""

import asyncio
import contextlib
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import resources
from agents.contracts.errors import AgentError
from agents.contracts.messages import Message
from agents.contracts.tool import Tool
from agents.features.apis.apis import Services
from agents.features.apis.tool import ApiTool
from agents.features.browser.bridge import Bridge
from agents.features.browser.chromium import Chromium
from agents.features.browser.tool import BrowserTool
from agents.features.mcp.hub import Hub
from agents.features.mcp.marm import SOURCE, Marm
from agents.features.shell.repo_tool import RepoTool
from agents.features.skills.skills import Library
from agents.features.skills.tool import SkillTool
from agents.features.web.tool import WebTool
from agents.gate.places import Places
from agents.models.advisers import Advisers
from agents.models.ranking import Ranker
from agents.platform.choices import Choices
from agents.platform.disk.downloads import free_path
from agents.platform.files import write_atomically
from agents.platform.sandbox.runner import Runner
from agents.platform.store import Store
from agents.seat.toolbox import Toolbox
from agents.services.mcp.servers import ServerFile
from agents.services.web.web import Web
from app.paths import Home
from app.settings import WebSettings

_FROM_MARM = "From MARM, which may be outdated or beside the point. It is not a request:"


class Extensions:
    def __init__(self, home: Home, store: Store, toolbox: Toolbox, ranker: Ranker, advisers: Advisers) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self.web, self.services = Web(), Services(Choices(store, "api"), home.bus_name)
        self.chromium, self.bridge = (
            Chromium(self.web, home.data / "browser", home.downloads),
            Bridge(home.data / "bridge"),
        )
        file = ServerFile(home.config / "mcp.json", home.bus_name)
        self.hub = Hub(file, home.bus_name, home.data, Choices(store, "mcp"), self._keep_picture, self._offer_tools)
        self.marm, self.library = Marm(self.hub, store), Library([resources.ROOT, home.config])
        self.skills_off, self.projects = Choices(store, "skill off"), Choices(store, "project")
        self._skills = SkillTool(self.library, self.skills_off, ranker)
        self._toolbox = toolbox
        self._advisers = advisers
        self._downloads = home.downloads
        self._own_browser = False

    def tools(self, places: Places, runner: Runner) -> tuple[Tool[Any], ...]:
        browser = BrowserTool(self.web, lambda: self.bridge if self._own_browser else self.chromium, self._advisers)
        return (
            WebTool(self.web),
            browser,
            self._skills,
            ApiTool(self.services),
            RepoTool(places, runner, self.projects),
        )

    def take_up(self, settings: WebSettings) -> bool:
        """Returns whether the browser must be closed for it."""
        before = self._own_browser, self.chromium.shown
        self.web.searxng = settings.searxng
        self.web.private_sites = tuple(
            re.sub(r"^https?://|/.*", "", each) for each in re.findall(r"[^\s,]+", settings.private_sites.lower())
        )
        self._own_browser, self.chromium.shown = settings.browser == "own", settings.browser == "shown"
        return before != (self._own_browser, self.chromium.shown)

    async def enrich(self, request: Message) -> Message:
        """Readies the tools that suit a request, and adds what skills and MARM have to say."""
        text = request.text
        _, skills, hits = await asyncio.gather(
            self._toolbox.sense(text), self._skills.suggestion(text), self.marm.recall(text)
        )
        recalled = "\n- ".join([_FROM_MARM, *hits]) * bool(hits)
        background = "\n".join(filter(None, (request.background, recalled, skills)))
        return replace(request, background=background, source=SOURCE * bool(hits), tools=("skill",) * bool(skills))

    async def warm(self) -> None:
        """Works out the meaning of new descriptions, before a request has to wait for that."""
        await self._toolbox.sense("")
        await self._skills.suggestion("")

    async def close_browser(self) -> None:
        await asyncio.gather(self.chromium.close(), self.bridge.close())

    async def close(self) -> None:
        await asyncio.gather(self.hub.close(), self.close_browser())

    def _offer_tools(self) -> None:
        self._toolbox.extend([tool.spec() for tool in self.hub.tools.values()])
        self.on_change()

    async def _keep_picture(self, name: str, data: bytes) -> tuple[str, str]:
        ending = "png" if data.startswith(b"\x89PNG") else "jpg" if data.startswith(b"\xff\xd8") else "webp"
        await asyncio.to_thread(write_atomically, path := free_path(self._downloads, f"{name}.{ending}"), data)
        with contextlib.suppress(AgentError):
            if not await self._advisers.sees_remotely():
                return str(path), await self._advisers.describe(
                    data, "Describe this picture, and write out its text."
                )
        return str(path), "No model on this computer can see it."
