"""The one place where the seat and all that it uses are put together."""

import os
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from dateutil import tz

import resources
from agents.applications import Applications
from agents.bus import Bus
from agents.events import SeatEvent
from agents.gate.approval import Approver
from agents.gate.audit import Audit
from agents.gate.gate import Gate
from agents.gate.places import Places
from agents.history import History
from agents.loop import Loop
from agents.models.address import server_url
from agents.models.ollama import ModelChoice, OllamaModel
from agents.schedule.entries import Entries
from agents.schedule.timers import Timers
from agents.seat import Seat
from agents.store import Store
from agents.tools.alarm import AlarmTool
from agents.tools.app import AppTool
from agents.tools.clock import ClockTool
from agents.tools.file import FileTool
from agents.tools.media import MediaTool
from agents.tools.shell import ShellTool
from agents.tools.task import TaskTool
from agents.tools.timer import TimerTool
from agents.tools.todo import TodoTool
from agents.tools.volume import VolumeTool, is_silent
from app.errors import UsageError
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


@dataclass
class Core:
    store: Store
    bus: Bus
    timers: Timers
    entries: Entries
    history: History
    seat: Seat
    model: OllamaModel

    async def apply(self, settings: Settings) -> None:
        """Take up changed settings. A turn under way on another model is stopped."""
        self.seat.reflexes.use_language(settings.voice.language)
        self.seat.loop.prompt = prompt_for(settings)
        model = model_for(settings, resident=True)
        if model.choice != self.model.choice:
            old, self.model, self.seat.loop.model = self.model, model, model
            await self.seat.close()
            await old.close()


@asynccontextmanager
async def opened_core(
    home: Home, settings: Settings, approver: Approver, emit: Callable[[SeatEvent], None], *, resident: bool = False
) -> AsyncIterator[Core]:
    """The caller must hold the home's lock."""
    home.create()
    model = model_for(settings, resident=resident)
    store, bus = Store(home.database), Bus()
    timers, entries, history = Timers(store, now), Entries(store, now), History(store)
    packages = (resources.ROOT.parent / name for name in ("app", "voice", "agents", "resources"))
    environment = (Path(sys.prefix),) if sys.prefix != sys.base_prefix else ()
    places = Places(home.workspace, (home.config, home.data), (*packages, *environment, home.cache, home.programs))
    tools = (
        ClockTool(now, zones()),
        TimerTool(timers),
        AlarmTool(entries, is_silent),
        TaskTool(entries),
        TodoTool(store, now),
        AppTool(Applications(), places),
        VolumeTool(),
        MediaTool(bus),
        FileTool(places, home.data / "replaced"),
        ShellTool(places),
    )
    gate = Gate(tools, Audit(store, now), approver)
    loop = Loop(model, gate, history, prompt_for(settings))
    seat = Seat(loop, gate, templates_for(settings.voice.language, home), history, now, emit)
    core = Core(store, bus, timers, entries, history, seat, model)
    try:
        await history.load()
        yield core
    finally:
        await core.seat.close()
        await core.model.close()
        bus.close()
        store.close()
