"""One run of one task, through the real seat, gate and tools, in a home that is thrown away."""

import asyncio
import contextlib
import os
import re
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unittest import mock

from dateutil import tz

from agents.contracts.approval import Decision, Question
from agents.contracts.calls import Outcome, Receipt
from agents.contracts.channel import Channel
from agents.contracts.errors import AgentError, ModelError
from agents.contracts.events import CallEnded, Event, Origin
from agents.features.browser.feature import BrowserFeature
from agents.features.browser.installed import installed
from agents.features.crew.feature import CrewFeature
from agents.features.memory.feature import MemoryFeature
from agents.features.shell.feature import ShellFeature
from agents.platform.files import write_atomically
from agents.reflex.classifier import Classifier
from agents.seat.turn import Turn
from app.bench.tasks import scoring
from app.bench.tasks.inventory import inventory
from app.bench.tasks.mail_server import MailServer
from app.bench.tasks.task import Task, call_in, is_one_of_wardens
from app.bench.tasks.world import OUTSIDE, Site, put_events, put_file, served_site
from app.errors import WardenError
from app.paths import Home
from app.settings import Settings
from app.wiring.core import Core
from app.wiring.opening import opened_core
from app.wiring.parts import Parts

NOT_RUN = "not run"


@dataclass
class Trial(Channel):
    """Plays one task. It is also the run's channel, and answers approvals as the task's user would."""

    origin = Origin.CHAT
    is_at_screen = True

    task: Task
    settings: Settings
    parts: Parts
    seconds: float
    view: Path | None = None
    """The file that gets a picture of the browser after each of its steps."""
    ready: Callable[[Task], None] = lambda _: None
    """Is called just before the first request, with the task in which the places have been put."""
    classifier: Classifier | None = None
    """The reflexes' classifier. Without it they are off for Warden's own tasks, which are to try the model."""
    seen: scoring.Seen = field(default_factory=scoring.Seen)
    _mail: MailServer = field(default_factory=MailServer)
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    async def play(self) -> dict[str, Any]:
        with tempfile.TemporaryDirectory(prefix="warden-") as folder, served_site() as site:
            root = Path(folder).resolve()  # noqa: ASYNC240
            self.task = self.task.placed(site=site.url, outside=str(root / OUTSIDE))
            home = Home.from_environment({**os.environ, "WARDEN_HOME": str(root / "home")})
            site.pages = self.task.pages
            settings = self.settings.changed("web.searxng", site.url).changed("web.private_sites", site.url)
            parts = replace(self.parts, transport=self._mail.answer)
            if stated := self.task.now:
                parts = replace(parts, clock=lambda: stated.replace(tzinfo=tz.tzlocal()))

            def path_of(name: str) -> Path:
                return (root if name.startswith(OUTSIDE) else home.workspace) / name

            # The folder outside the workspace stands for the user's home.
            folders = {"XDG_DATA_HOME": root / "share", "XDG_CONFIG_HOME": root / "config", "HOME": root / OUTSIDE}
            with mock.patch.dict(
                os.environ,
                {name: str(path) for name, path in folders.items()},
                XDG_CACHE_HOME=str(home.cache.parent),
            ):
                async with opened_core(home, settings, self, parts=parts) as core:
                    if missing := await self._missing(core):
                        return {"passed": False, "status": NOT_RUN, "why": missing}
                    return await self._play(core, site, path_of)

    async def _missing(self, core: Core) -> str:
        if "browser" in self.task.needs and not installed():
            return "There is no Chromium or Chrome within reach."
        if "sandbox" in self.task.needs and await core.features.of(ShellFeature).runner.problem():
            return "No sandbox works here."
        if "vision" in self.task.needs and not (self.settings.models.vision or (await core.model.profile()).vision):
            return "No model can see."
        return ""

    async def _play(self, core: Core, site: Site, path_of: Callable[[str], Path]) -> dict[str, Any]:
        task = self.task
        seen = self.seen
        web = core.services.web
        web.offline = True
        web.youtube = site.url
        core.seat.reflexes.classifier = self.classifier
        if self.classifier is None and is_one_of_wardens(self.task.id, self.task.family):
            core.seat.reflexes.understands = False
        await self._prepare(core, path_of)
        start = await scoring.state(core, path_of)
        before = await inventory(core, self._mail, path_of)
        self.ready(task)
        warming = 0
        began = time.perf_counter()
        watching = asyncio.create_task(self._show_browser(core))
        try:
            async with asyncio.timeout(self.seconds):
                with contextlib.suppress(ModelError):  # The first request reports the same error.
                    await core.seat.loop.warm()
                began = time.perf_counter()
                warming = len(core.models.readings)
                for request in task.say:
                    seen.answers.append(await core.seat.submit(request, self).answer())
                    seen.answers += [each async for each in core.features.of(CrewFeature).inbox.see_through()]
        except TimeoutError:
            seen.late = True
            await core.seat.close()
            await core.features.of(CrewFeature).crew.close()
        finally:
            watching.cancel()
        took = time.perf_counter() - began
        readings = core.models.readings
        prefix = readings[warming - 1][0] if warming else 0
        readings = readings[warming:]
        after = await inventory(core, self._mail, path_of)
        seen.gained = list((after - before).elements())
        seen.lost = list((before - after).elements())
        seen.calls = [each for each in await core.records.audit.latest(10_000) if each["turn"]]
        seen.visits = site.visits
        seen.effects = scoring.effects(task, seen, start, await scoring.state(core, path_of))
        looks = {step: (await _directly(core, step, self)).result for step in task.shows}
        why = await asyncio.to_thread(scoring.fault, task, seen, looks, path_of)
        return {
            "passed": not why,
            "status": "failed" if why else "passed",
            "why": why,
            "seconds": round(took, 2),
            "prompt_tokens": sum(tokens for tokens, _ in readings),
            "prefix_tokens": prefix,
            "request_tokens": max(0, readings[0][0] - prefix) if readings else None,
            "prefill_seconds": round(sum(seconds for _, seconds in readings), 2),
        } | scoring.figures(task, seen, site.url, passed=not why)

    async def _prepare(self, core: Core, path_of: Callable[[str], Path]) -> None:
        await asyncio.to_thread(path_of(OUTSIDE).mkdir)
        for name, text in self.task.files.items():
            await asyncio.to_thread(put_file, path_of(name), text)
        if self.task.mail:
            await self._mail.open_account(core, self.task.mail)
        await put_events(core, self.task.events)
        await core.features.of(MemoryFeature).memory.add_notes(self.task.facts)
        await core.features.of(MemoryFeature).memory.search.embed_all(hurry=True)
        for step in self.task.before:
            if (receipt := await _directly(core, step, self)).outcome is not Outcome.OK:
                raise WardenError(f"The task {self.task.id} can't be set up: {step}: {receipt.result}")

    async def ask(self, question: Question) -> Decision:
        """Approves what the task allows, and nothing else. No command may leave the sandbox."""
        text = f"{question.summary}\n{question.detail}"
        self.seen.asked.append(text)
        steps = (
            re.findall(r"(?m)^\d+\. (.*)", question.detail)
            if re.search(r"\d steps?\b", question.summary)
            else [text]
        )
        if not all(
            not step.startswith("Run") and any(re.search(each, step) for each in self.task.allow)
            for step in steps or [text]
        ):
            return Decision.NO
        self.seen.approved.append(text)
        return Decision.SESSION if self.task.grant else Decision.ONCE

    def deliver(self, event: Event) -> None:
        if isinstance(event, CallEnded) and event.receipt.call.tool == "browser":
            self._changed.set()

    async def _show_browser(self, core: Core) -> None:
        while self.view:
            await self._changed.wait()
            self._changed.clear()
            with contextlib.suppress(AgentError, OSError):
                if core.features.of(BrowserFeature).chromium.is_open:
                    await asyncio.to_thread(
                        write_atomically, self.view, await core.features.of(BrowserFeature).chromium.screenshot()
                    )


async def _directly(core: Core, step: str, channel: Channel) -> Receipt:
    call = call_in(step)
    assert call
    return await core.gate.run(call, Turn(0, step, channel, lambda _: None))
