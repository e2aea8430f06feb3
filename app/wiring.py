"""The one place where the seat and all that it uses are put together."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from dateutil import tz

import resources
from agents.applications import Applications
from agents.bus import Bus
from agents.calls import Outcome
from agents.context import Context
from agents.desktop.session import Session
from agents.disk.changes import Changes
from agents.events import Answer, CallOutput, Origin, SeatEvent
from agents.gate.approval import Approver
from agents.gate.audit import Audit
from agents.gate.consent import Consent
from agents.gate.gate import Gate
from agents.gate.journal import Journal
from agents.gate.places import Places
from agents.gate.spool import Spool
from agents.history import History
from agents.loop import Loop
from agents.memory.asking import Prompts
from agents.memory.facts import FACTS, JOURNAL, SUMMARIES
from agents.memory.memory import Memory
from agents.memory.search import Search
from agents.models.address import server_url
from agents.models.advisers import Advisers
from agents.models.ollama import ModelChoice, OllamaModel
from agents.reflex.match import Match
from agents.sandbox.runner import Runner
from agents.schedule.entries import Entries
from agents.schedule.firings import Firings
from agents.schedule.heartbeat import HEARTBEAT, Heartbeat
from agents.schedule.runs import Runs
from agents.schedule.timers import Timers
from agents.seat import Seat
from agents.store import Store
from agents.toolbox import Toolbox
from agents.tools.alarm import AlarmTool
from agents.tools.app import AppTool
from agents.tools.clock import ClockTool
from agents.tools.desktop import DesktopTool
from agents.tools.document import DocumentTool
from agents.tools.file import FileTool
from agents.tools.media import MediaTool
from agents.tools.memory import MemoryTool
from agents.tools.more import MoreTool
from agents.tools.plan import PlanTool
from agents.tools.shell import ShellTool
from agents.tools.task import TaskTool
from agents.tools.timer import TimerTool
from agents.tools.tool import Tool
from agents.tools.undo import UndoTool
from agents.tools.volume import VolumeTool, is_silent
from app.day import Day
from app.errors import UsageError, WardenError
from app.install.understanding import Understanding
from app.paths import Home
from app.reflexes import templates_for, zones
from app.settings import Settings
from voice.languages import LANGUAGES

_COMMAND_KEEP_ALIVE = 5


def now() -> datetime:
    time.tzset()  # A laptop changes its time zone while Warden runs.
    return datetime.now(tz.tzlocal())


def ollama_url(settings: Settings) -> str:
    try:
        return server_url(settings.models.server or os.environ.get("OLLAMA_HOST", ""))
    except ValueError as error:
        raise UsageError(f"OLLAMA_HOST isn't valid: {error}.") from None


def model_for(settings: Settings, *, resident: bool = False) -> OllamaModel:
    """Only the resident app may keep a model loaded for good, since only it is there to let go."""
    models = settings.models
    minutes = models.keep_alive if resident or models.keep_alive >= 0 else _COMMAND_KEEP_ALIVE
    return OllamaModel(ModelChoice(ollama_url(settings), models.seat, models.context, models.thinking, minutes))


def prompt_for(settings: Settings) -> str:
    prompt = resources.text("prompts/seat.md").strip()
    return prompt.format(name=settings.app.name, language=LANGUAGES[settings.voice.language])


def places_for(home: Home) -> Places:
    packages = (resources.ROOT.parent / name for name in ("app", "voice", "agents", "resources"))
    environment = (Path(sys.prefix),) if sys.prefix != sys.base_prefix else ()
    code = (*packages, *environment, home.cache, home.programs)
    return Places(home.workspace, home.config, home.data, code, (FACTS, JOURNAL, SUMMARIES), (HEARTBEAT,))


class Core:
    def __init__(
        self, home: Home, settings: Settings, approver: Approver, emit: Callable[[SeatEvent], None], resident: bool
    ) -> None:
        store, places, spool = Store(home.database), places_for(home), Spool()
        self.model = model_for(settings, resident=resident)
        self.store, self.bus, self.toolbox = store, Bus(), Toolbox()
        self.timers, self.entries, self.history = Timers(store, now), Entries(store, now), History(store)
        self.audit, self.journal, self.changes = Audit(store, now), Journal(store, now), Changes(home.data / "undo")
        self.consent = Consent(approver, self.audit)
        self.desktop = Session(self.bus, self.consent.is_asking)
        self.runner = Runner(places.secrets, lambda text: emit(CallOutput(text)))
        self._advisers = Advisers(lambda: self.model, resources.text("prompts/judge.md"))
        self.understanding = Understanding(home.cache)
        prompts = Prompts(*(resources.text(f"prompts/{name}.md") for name in ("distil", "relate", "summarise")))
        search = Search(store, self.understanding.embedder)
        self.memory = Memory(store, self.history, search, home.workspace, prompts, now, self.audit.masked, emit)
        heartbeat, self.firings = Heartbeat(self.entries, home.workspace), Firings(store)
        self.day = Day(home, store, self.bus, places, self.changes, self.entries, now)
        known_zones, applications = zones(), Applications()
        doers: tuple[Tool[Any], ...] = (
            ShellTool(places, self.runner, lambda: self.changes.revision),
            FileTool(places, self.changes),
            MoreTool(self.toolbox, spool),
            ClockTool(now, known_zones),
            TimerTool(self.timers),
            AlarmTool(self.entries, is_silent),
            TaskTool(self.entries, heartbeat),
            MemoryTool(self.memory),
            AppTool(applications, places),
            VolumeTool(),
            MediaTool(self.bus),
            DocumentTool(places, self.changes, self._advisers),
            DesktopTool(self.desktop, self._advisers, places, self.changes),
            PlanTool(places, self._advisers.objection),
            *self.day.tools,
        )
        self.tools = (*doers, UndoTool(self.journal, doers))
        self.toolbox.stock([tool.spec() for tool in self.tools])
        self.gate = Gate(self.tools, self.consent, self.audit, self.journal, spool)
        context = Context(self.history, self.toolbox, self.memory.briefing)
        loop = Loop(self.model, self.gate, self.history, context, self.audit, "")
        reflexes = templates_for(settings.voice.language, home, known_zones, applications)
        self.seat = Seat(loop, self.gate, reflexes, self.memory, self.audit, now, emit)
        self.runs = Runs(self.firings, heartbeat, self.seat, now)
        self._take_up(settings)

    async def apply(self, settings: Settings) -> None:
        """Take up changed settings. A turn under way on another model is stopped."""
        self._take_up(settings)
        model = model_for(settings, resident=True)
        if model.choice != self.model.choice:
            old, self.model, self.seat.loop.model = self.model, model, model
            await self.seat.close()
            await old.close()

    async def undo(self, number: int | None, origin: Origin) -> Answer:
        """For a button or a command. It passes the gate and lands in the conversation, as the words would."""
        meaning = Match("undo", {"action": "last"} | ({"id": number} if number else {}))
        return await self.seat.submit("Undo that", origin, meaning).answer()

    async def order(self, text: str, tool: str, args: dict[str, object]) -> None:
        """A call that a page makes. Raises WardenError unless it was done."""
        answer = await self.seat.submit(text, Origin.CHAT, Match(tool, args)).answer()
        if answer.error or not any(each.outcome is Outcome.OK for each in answer.calls):
            raise WardenError(answer.error or answer.reply or "It was stopped.")

    async def expire(self) -> None:
        await self.audit.expire(self._keep_days)
        await self.journal.expire(self._keep_days)
        # A day's grace, so that no entry outlives its copy. The copies' times come from the system's own clock.
        await asyncio.to_thread(self.changes.expire, time.time() - (self._keep_days + 1) * 86400)

    async def close(self) -> None:
        await self.seat.close()
        await self.model.close()
        await asyncio.to_thread(self.runner.close)
        self.desktop.accessibility.close()
        self.bus.close()
        self.store.close()

    def _take_up(self, settings: Settings) -> None:
        self.seat.reflexes.use_language(settings.voice.language)
        self.seat.loop.prompt = prompt_for(settings)
        self._advisers.vision, self._advisers.judge = settings.models.vision, settings.models.judge
        self.day.take_up(settings.day)
        self._keep_days = settings.app.keep_days
        self.memory.idle_minutes = settings.memory.idle_minutes
        self.memory.fit(settings.models.context)


@asynccontextmanager
async def opened_core(
    home: Home, settings: Settings, approver: Approver, emit: Callable[[SeatEvent], None], *, resident: bool = False
) -> AsyncIterator[Core]:
    """The caller must hold the home's lock."""
    home.create()
    core = Core(home, settings, approver, emit, resident)
    try:
        await core.memory.load()
        await core.expire()
        yield core
    finally:
        await core.close()
