"""The one place where the seat and all that it uses are put together."""

import os
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import yaml
from dateutil import tz

import resources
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
from agents.reflex.reflexes import Reflexes
from agents.schedule.timers import Timers
from agents.seat import Seat
from agents.store import Store
from agents.tools.clock import ClockTool
from agents.tools.file import FileTool
from agents.tools.media import MediaTool
from agents.tools.shell import ShellTool
from agents.tools.timer import TimerTool
from agents.tools.volume import VolumeTool
from app.errors import UsageError
from app.paths import Home
from app.settings import Settings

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


def reflexes_for(settings: Settings) -> Reflexes:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return Reflexes(yaml.load(resources.text("phrases/en.yaml"), loader), settings.voice.language)


def prompt_for(settings: Settings) -> str:
    return resources.text("prompts/seat.md").strip()


@dataclass
class Core:
    store: Store
    bus: Bus
    timers: Timers
    history: History
    seat: Seat
    model: OllamaModel

    async def apply(self, settings: Settings) -> None:
        """Take up changed settings. A turn under way on another model is stopped."""
        self.seat.reflexes = reflexes_for(settings)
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
    timers, history = Timers(store, now), History(store)
    packages = (resources.ROOT.parent / name for name in ("app", "voice", "agents", "resources"))
    environment = (Path(sys.prefix),) if sys.prefix != sys.base_prefix else ()
    places = Places(home.workspace, (home.config, home.data), (*packages, *environment, home.cache, home.programs))
    tools = (
        ClockTool(now),
        TimerTool(timers),
        VolumeTool(),
        MediaTool(bus),
        FileTool(places, home.data / "replaced"),
        ShellTool(places),
    )
    loop = Loop(model, Gate(tools, Audit(store, now), approver), history, prompt_for(settings))
    core = Core(store, bus, timers, history, Seat(loop, reflexes_for(settings), history, now, emit), model)
    try:
        await history.load()
        yield core
    finally:
        await core.seat.close()
        await core.model.close()
        bus.close()
        store.close()
