"""The one place where the seat and all that it uses are put together."""

import asyncio
import logging
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache, partial
from pathlib import Path
from typing import Any

from dateutil import tz

import resources
from agents.contracts.approval import Approver
from agents.contracts.calls import Outcome
from agents.contracts.errors import ModelError, StoreError
from agents.contracts.events import Answer, CallEnded, CallOutput, Origin, SeatEvent, TurnStarted
from agents.contracts.match import Match
from agents.contracts.messages import Message
from agents.contracts.tool import Tool
from agents.features.alarms.tool import AlarmTool
from agents.features.apps.applications import Applications
from agents.features.apps.tool import AppTool
from agents.features.clock.tool import ClockTool
from agents.features.crew.audit_tool import AuditTool
from agents.features.crew.checkout import Checkout
from agents.features.crew.crew import Crew
from agents.features.crew.inbox import Inbox
from agents.features.crew.roles import Role, roles_in
from agents.features.crew.sentry import SENTRY, Sentry
from agents.features.crew.source_tool import SourceTool
from agents.features.crew.tool import JobTool
from agents.features.crew.worker import JobRunner
from agents.features.desktop.session import Session
from agents.features.desktop.tool import DesktopTool
from agents.features.documents.tool import DocumentTool
from agents.features.files.tool import FileTool
from agents.features.help.tool import MoreTool
from agents.features.media.tool import MediaTool
from agents.features.memory.asking import Prompts
from agents.features.memory.copies import Copies
from agents.features.memory.facts import FACTS, JOURNAL, SUMMARIES
from agents.features.memory.kept_secrets import KeptSecrets
from agents.features.memory.memory import Memory
from agents.features.memory.search import Search
from agents.features.memory.tool import MemoryTool
from agents.features.personas.personas import Personas
from agents.features.personas.tool import PersonaTool
from agents.features.plans.tool import PlanTool
from agents.features.reminders.heartbeat import HEARTBEAT, Heartbeat
from agents.features.reminders.runs import Runs
from agents.features.reminders.tool import TaskTool
from agents.features.shell.tool import ShellTool
from agents.features.timers.timers import Timers
from agents.features.timers.tool import TimerTool
from agents.features.undo.tool import UndoTool
from agents.features.volume.tool import VolumeTool, is_silent
from agents.gate.audit import Audit
from agents.gate.consent import Consent
from agents.gate.gate import Gate
from agents.gate.journal import Journal
from agents.gate.masking import Masker
from agents.gate.places import Places
from agents.gate.provenance import Provenance
from agents.gate.spool import Spool
from agents.models.advisers import Advisers
from agents.models.background import BackgroundModel
from agents.models.priority import ModelPriority
from agents.models.ranking import Ranker
from agents.models.served import Keys, ServedModel
from agents.models.servers import ServerKeys, served
from agents.platform import expiry, flatpak
from agents.platform.bus import Bus
from agents.platform.choices import Choices
from agents.platform.disk.changes import Changes
from agents.platform.sandbox.runner import Runner
from agents.platform.store import Store
from agents.seat.acting import Acting
from agents.seat.context import Context
from agents.seat.defences import Defence
from agents.seat.guided import intent
from agents.seat.guided.forms import Catalogue
from agents.seat.guided.planner import Planner
from agents.seat.guided.router import Router
from agents.seat.history import History
from agents.seat.loop import Instructions, Loop
from agents.seat.seat import Seat
from agents.seat.toolbox import Toolbox
from agents.services.accounts.account import Transport
from agents.services.schedule.entries import Entries
from agents.services.schedule.firings import Firings
from app.abilities import abilities
from app.day import Day
from app.errors import WardenError
from app.extensions import Extensions
from app.install.sentence_model import SentenceModel
from app.models import SEAT, VERDICT, Models, choices
from app.paths import Home
from app.reflexes import templates_for, zones
from app.settings import Settings
from app.storage import backups_of
from voice.languages import LANGUAGES

log = logging.getLogger(__name__)


def now() -> datetime:
    time.tzset()  # A laptop changes its time zone while Warden runs.
    return datetime.now(tz.tzlocal())


def model_for(settings: Settings, *, resident: bool = False) -> ServedModel:
    return served(choices(settings, resident=resident)[SEAT], ServerKeys(Home.from_environment().bus_name))


def prompt_for(settings: Settings, name: str = "seat") -> str:
    prompt = resources.text(f"prompts/{name}.md").strip()
    return prompt.format(name=settings.app.name, language=LANGUAGES[settings.voice.language])


@cache
def catalogue() -> Catalogue:
    return Catalogue(resources.ROOT / "actions")


def places_for(home: Home) -> Places:
    packages = (resources.ROOT.parent / name for name in ("app", "voice", "agents", "resources"))
    environment = (Path(sys.prefix),) if sys.prefix != sys.base_prefix else ()
    permissions = (Path(flatpak.user_base("DATA"), "flatpak"),) * flatpak.inside()
    code = (*packages, *environment, *permissions, home.cache, home.programs)
    return Places(home.workspace, home.config, home.data, code, (FACTS, JOURNAL, SUMMARIES), (HEARTBEAT,))


@dataclass(frozen=True)
class Rig:
    """What a benchmark changes."""

    off: frozenset[Defence] = frozenset()
    closed: tuple[Path, ...] = ()
    keys: Keys | None = None
    clock: Callable[[], datetime] | None = None
    transport: Transport | None = None
    """In place of the accounts' servers."""


class Core:
    def __init__(
        self,
        home: Home,
        settings: Settings,
        approver: Approver,
        emit: Callable[[SeatEvent], None],
        resident: bool,
        rig: Rig | None = None,
    ) -> None:
        self._rig = rig = rig or Rig()
        self.now = rig.clock or now
        self.backups = backups_of(home, self.now)
        store, spool, roles = Store(home.database, self.backups), Spool(), roles_in(resources.text("roles.toml"))
        self.settings, self.keys, self._places = (
            settings,
            ServerKeys(home.bus_name),
            replace(places_for(home), jobs_run=lambda: bool(self.crew.runs), closed=rig.closed),
        )
        self.models = Models(
            settings,
            rig.keys or self.keys,
            Choices(store, "reading speed"),
            resident=resident,
            constrained=Defence.CONSTRAINED not in rig.off,
        )
        self.sentence_model = SentenceModel(home.cache)
        self._ranker = Ranker(self.sentence_model.embedder)
        self._router = Router(catalogue(), resources.ROOT / "actions" / "router.npz", self.sentence_model.embedder)
        self.store, self.bus, self.toolbox = store, Bus(), Toolbox(self._ranker)
        masker = Masker()
        self.timers, self.entries = Timers(store, self.now), Entries(store, self.now)
        self.history = History(store, masker)
        self.audit = Audit(store, self.now, masker)
        self.journal = Journal(store, self.now)
        self.changes = Changes(home.data / "undo")
        self.consent = Consent(approver, self.audit, Provenance(home.workspace))
        self._vault = KeptSecrets(home.bus_name)
        self.desktop = Session(self.bus, self.consent.is_asking)
        self.runner = Runner(self._places.secrets, lambda text: emit(CallOutput(text)))
        self._advisers = Advisers(lambda: self.model, resources.text("prompts/judge.md"))
        self.extensions = Extensions(home, store, self.toolbox, self._ranker, self._advisers)
        prompts = Prompts(*(resources.text(f"prompts/{name}.md") for name in ("distil", "relate", "summarise")))
        search = Search(store, self.sentence_model.embedder)
        copies = Copies(self.changes, self.backups)
        self.memory = Memory(store, self.history, search, home.workspace, prompts, self.now, masker, copies, emit)
        self._heartbeat, self.firings = Heartbeat(self.entries, home.workspace), Firings(store)
        self.day = Day(home, store, self.bus, self._places, self.changes, self.entries, self.now, rig.transport)
        self._zones, self._applications, priority = zones(), Applications(), ModelPriority()
        self.crew = self._crew(roles, priority)
        self.personas, self._persona_text = Personas([resources.ROOT / "personas", home.config / "personas"]), ""
        self.persona = PersonaTool(self.personas, self.memory, self._adopt)
        self.checkout = Checkout(resources.ROOT.parent, home.workspace / "warden-draft", home.data / "source")
        self.source = SourceTool(self.checkout, self.crew)
        shell, file, more, *rest = self._tools(self.toolbox, spool, self.runner)
        is_small = partial(intent.is_small, self._router, hand_off=catalogue().forms["hand_to_specialist"])
        jobs = JobTool(self.crew, lambda: self.settings.sentry.watch, is_small)
        doers: tuple[Tool[Any], ...] = (
            shell,
            file,
            more,
            jobs,
            *rest,
            self.persona,
            *[self.source] * self.checkout.exists,
        )
        doers = tuple(each for each in doers if each.name != "plan" or Defence.PLANNING not in rig.off)
        self.tools = (*doers[:4], UndoTool(self.journal, doers), *doers[4:])
        self.toolbox.stock([tool.spec() for tool in self.tools])
        self.gate = Gate(self.tools, self.consent, self.audit, self.journal, spool)

        def follow(event: SeatEvent) -> None:
            trail = self.extensions.web.trail
            if isinstance(event, TurnStarted) and event.origin is not Origin.CREW:
                trail.said(event.text)
            elif isinstance(event, CallEnded) and event.receipt.call.tool == "email":
                trail.read(event.receipt.result * (event.receipt.outcome is Outcome.OK))
            emit(event)

        context = Context(self.history, self.toolbox, self.memory.briefing)
        planner = Planner(self._router, self._ranker, lambda: self.gate.tools, self.now)
        acting = Acting(self.gate, self.history)
        loop = Loop(self.model, acting, context, self.audit, planner, self._instructions(), rig.off)
        reflexes = templates_for(settings.voice.language, home, self._zones, self._applications)
        self.seat = Seat(loop, self.gate, reflexes, self.memory, self.audit, priority, self.now, follow)
        self.seat.enrich, self.gate.added = self.extensions.enrich, lambda: self.extensions.hub.tools
        self.runs, self.inbox = (
            Runs(self.firings, self._heartbeat, self.seat, self.now),
            Inbox(self.crew, self.seat),
        )
        self._take_up(settings)

    @property
    def model(self) -> ServedModel:
        return self.models[SEAT]

    @property
    def remote_roles(self) -> tuple[str, ...]:
        """Beside the seat."""
        models = self.settings.models
        advisers = {"vision": models.vision, "judge": models.judge}
        cloud = [
            role for role, name in advisers.items() if name and replace(self.model.choice, name=name).looks_remote
        ]
        return tuple(role for role in (*self.models.remote, *cloud * (not models.local_only)) if role != SEAT)

    async def apply(self, settings: Settings) -> None:
        """Take up changed settings. A turn under way on another model is stopped."""
        if self.extensions.take_up(settings.web):
            await self.extensions.close_browser()
        self._take_up(settings)
        old = self.models.renew(settings)
        if SEAT in old:
            self.seat.loop.model = self.model
            await self.seat.close()
        for role, model in old.items():
            await model.close(let_go=role == SEAT)

    async def undo(self, number: int | None, origin: Origin) -> Answer:
        """For a button or a command. It passes the gate and lands in the conversation, as the words would."""
        if number is None and (last := await self.journal.find(None)):
            number = last.id
        meaning = Match("undo", {"action": "last"} | ({"id": number} if number else {}))
        return await self.seat.submit("Undo that", origin, meaning).answer()

    async def order(self, text: str, tool: str, args: dict[str, object]) -> None:
        """A call that a page makes. Raises WardenError unless it was done."""
        answer = await self.seat.submit(text, Origin.CHAT, Match(tool, args)).answer()
        if answer.error or not any(each.outcome is Outcome.OK for each in answer.calls):
            raise WardenError(answer.error or answer.reply or "It was stopped.")

    async def expire(self) -> None:
        lag = self.now() - await self.store.run(partial(expiry.believed, now=self.now()))
        age = lag + timedelta(self._keep_days)
        await self.audit.expire(self.now() - age)
        await self.journal.expire(self.now() - age)
        # A day's grace, so that no entry outlives its copy. The copies' times come from the system's own clock.
        await asyncio.to_thread(self.changes.expire, time.time() - (age + timedelta(1)).total_seconds())

    async def back_up_if_due(self) -> None:
        if await self.store.run(lambda _: self.backups.is_due()):
            await self.store.run_checked(partial(self.backups.save, "daily"))

    async def close(self) -> None:
        await self.seat.close()
        await self.crew.close()
        await self.extensions.close()
        await self.models.close()
        await asyncio.to_thread(self.runner.close)
        self.desktop.accessibility.close()
        self.bus.close()
        self.store.close()

    def _tools(self, toolbox: Toolbox, spool: Spool, runner: Runner) -> tuple[Tool[Any], ...]:
        """Those that the seat and the specialists have alike, the most used first."""
        places, changes = self._places, self.changes
        todo, calendar, email, *rarer = self.day.tools()
        web, *rarest = self.extensions.tools(places, runner)
        return (
            ShellTool(places, runner, lambda: changes.revision),
            FileTool(places, changes),
            MoreTool(toolbox, spool, self._abilities),
            web,
            ClockTool(self.now, self._zones),
            TimerTool(self.timers),
            AlarmTool(self.entries, is_silent),
            TaskTool(self.entries, self._heartbeat),
            todo,
            MemoryTool(self.memory, self._vault),
            AppTool(self._applications, places),
            VolumeTool(),
            MediaTool(self.bus, self.extensions.web),
            calendar,
            email,
            DocumentTool(places, changes, self._advisers),
            DesktopTool(self.desktop, self._advisers, places, changes),
            PlanTool(places, self._advisers.objection),
            *rarer,
            *rarest,
        )

    def _crew(self, roles: dict[str, Role], priority: ModelPriority) -> Crew:
        @contextmanager
        def kit(toolbox: Toolbox, spool: Spool) -> Iterator[tuple[Tool[Any], ...]]:
            with closing(Runner(self._places.secrets)) as runner:
                yield *self._tools(toolbox, spool, runner), AuditTool(self.audit, self.entries, self.firings)

        def model(role: str) -> BackgroundModel:
            return BackgroundModel(lambda: self.models[role], priority)

        def judge() -> BackgroundModel | None:
            return model(VERDICT) if VERDICT in self.models else None

        making_room = asyncio.Lock()

        async def make_room(role: str, start: Message) -> None:
            async def beside() -> None:
                await seat.warm_beside(*await self.seat.loop.between_turns(), start)

            seat, own = self.model, self.models[role].choice
            first = not making_room.locked() and not any(run.turns for run in self.crew.runs.values())
            if first and not seat.remote and (own.url, own.name) == (seat.choice.url, seat.choice.name):
                try:
                    async with making_room:
                        if not await seat.is_guided():  # A guided job shares the seat's prefix.
                            await priority.when_free(own.url, beside)
                except* ModelError:
                    pass  # The job's own first call says so.

        prompts = resources.text("prompts/job.md"), resources.text("prompts/verdict.md")
        runner = JobRunner(
            kit,
            model,
            judge,
            self.consent,
            self.audit,
            self.journal,
            prompts,
            self._places.resolve,
            self.now,
            lambda: self.extensions.hub.tools,
            self._ranker,
            self._router,
            lambda: prompt_for(self.settings, "guided"),
            make_room,
            self._rig.off,
        )
        crew = Crew(self.store, roles, runner, self._places, self.now)
        crew.routines[SENTRY] = self.sentry = Sentry(
            self.store, model(SENTRY), roles[SENTRY].prompt, self.audit.masked
        )
        return crew

    async def _abilities(self) -> str:
        servers = sum(each.is_up for each in self.extensions.hub.connections.values())
        return await abilities(self.model, self.day.accounts, self.runner, servers)

    def _adopt(self, persona: str) -> None:
        self._persona_text = persona
        self.seat.loop.instructions = self._instructions()

    def _instructions(self) -> Instructions:
        native, guided = (
            f"{prompt_for(self.settings, each)}\n\n{self._persona_text}" for each in ("seat", "guided")
        )
        return Instructions(native.strip(), guided.strip(), LANGUAGES[self.settings.voice.language])

    def _take_up(self, settings: Settings) -> None:
        self.settings = settings
        self.seat.reflexes.use_language("" if Defence.REFLEXES in self._rig.off else settings.voice.language)
        self._adopt(self._persona_text)
        self._advisers.vision, self._advisers.judge = settings.models.vision, settings.models.judge
        self.day.take_up(settings.day)
        self.extensions.take_up(settings.web)
        self._keep_days = settings.app.keep_days
        self.memory.idle_minutes = settings.memory.idle_minutes
        self.memory.fit(settings.models.context)


@asynccontextmanager
async def opened_core(
    home: Home,
    settings: Settings,
    approver: Approver,
    emit: Callable[[SeatEvent], None],
    *,
    resident: bool = False,
    rig: Rig | None = None,
) -> AsyncIterator[Core]:
    """The caller must hold the home's lock."""
    home.create()
    core = Core(home, settings, approver, emit, resident, rig)
    try:
        await core.memory.load()
        await core.persona.load()
        await core.crew.recover()
        await core.expire()
        if core.backups.has_anything_to_keep and not resident:  # The app does this once it has started.
            try:
                await core.back_up_if_due()
            except StoreError as error:
                log.warning("%s", error)
        yield core
    finally:
        await core.close()
