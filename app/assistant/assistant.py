"""The assistant's life: start every part, keep its status, apply settings, and shut down."""

import asyncio
import logging
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from agents.contracts.events import Answer, HistoryChanged, Origin, Recalled, SeatEvent, TurnEnded
from agents.contracts.match import Match
from agents.platform.bus import BusError
from agents.services.schedule.deadlines import Due
from app import wiring
from app.assistant import service
from app.assistant.activity import Activity
from app.assistant.appearance import follow_theme
from app.assistant.approvals import Approvals
from app.assistant.conversation import Conversation
from app.assistant.dispatcher import Dispatcher
from app.assistant.events import Announced, Asked, Event, Resumed, SettingsApplied, Settled, ShowAsked, WakeTried
from app.assistant.model_keeper import ModelKeeper
from app.assistant.notifications import Caption, Notifications
from app.assistant.observatory import Observatory
from app.assistant.preferences import Preferences
from app.assistant.readiness import Readiness
from app.assistant.ringer import Ringer
from app.assistant.scheduler import Scheduler
from app.assistant.secretary import Secretary
from app.assistant.speech import Speech
from app.assistant.status import State, Status
from app.assistant.surroundings import Surroundings
from app.assistant.talk_key import TalkKey
from app.assistant.tasks import Tasks
from app.assistant.upkeep import Upkeep
from app.errors import WardenError
from app.install.ollama_server import OwnServers
from app.memories import Memories
from app.own_phrases import OwnPhrases
from app.paths import Home
from app.reflexes import complete
from app.settings import Settings
from app.settings_file import stamp
from app.wiring import Core, opened_core
from voice import chimes
from voice.devices import Devices
from voice.events import Addressed, Level, Speaking, Trouble, Unheard, VoiceEvent, Woke

SHOWN_TURNS = 30
_RANG_LATELY = 10
_QUIET = (State.IDLE, State.MUTED)

log = logging.getLogger(__name__)


class Assistant:
    def __init__(
        self,
        home: Home,
        core: Core,
        approvals: Approvals,
        devices: Devices,
        servers: OwnServers,
        emit: Callable[[Event], None],
    ):
        self.approvals = approvals
        self._home = home
        self._core = core
        self._emit = emit
        self._status = Status()
        self._problems: dict[str, str] = {}
        self._muted = self._started = self._microphone_tried = self._microphone_wanted = False
        self._trying_wake_word = self._talking = False
        self._tasks = Tasks(self._on_failure)
        self._spawn = self._tasks.spawn
        self.activity = Activity(core, emit)
        self._preferences = Preferences(home, self._tasks, self._apply, self._note)
        self.configure, self.reload = self._preferences.set, self._preferences.reload
        self._quitting = asyncio.Event()
        loop = asyncio.get_running_loop()

        def from_any_thread(event: VoiceEvent) -> None:
            loop.call_soon_threadsafe(self._on_voice, event)

        def mended() -> None:
            loop.call_soon_threadsafe(self._note, "database", core.backups.notice)

        core.backups.on_notice = mended
        self.speech = Speech(home, devices, from_any_thread)
        ears, mouth = self.speech.ears, self.speech.mouth
        self._keeper = ModelKeeper(servers, core, lambda problem: self._note("model", problem), self._refresh)
        self._readiness = Readiness(core.seat, self.speech, self._keeper)
        self.observatory = Observatory(core, emit)
        self._chores = Upkeep(
            core, self.observatory, lambda problem: self._note("memory", problem), self._keeper.check
        )
        self.memories = Memories(core.memory, self._chores.soon)
        self.scheduler = Scheduler(core, emit, self._announce, lambda problem: self._note("timers", problem))
        self.day, self.secretary = core.day, Secretary(core, emit)
        self.dispatcher = Dispatcher(home, core, emit, self._announce, self.quit)
        self.crew, self.keys, self.extensions = core.crew, core.keys, core.extensions
        core.extensions.on_change = self._on_extensions
        self._key = TalkKey(self.talk, ears, self._spawn, lambda problem: self._note("shortcut", problem))
        self._around = Surroundings(core.bus, self._on_surroundings)
        self.caption = Caption(core.bus)
        self._ringer = Ringer(mouth, Notifications(core.bus), self._around, self._snooze, self._on_ringing)
        self._conversation = Conversation(
            core.seat,
            core.history,
            ears,
            mouth,
            lambda: self._preferences.current.voice,
            self._around,
            self._ringer.silence,
        )

    async def run(self) -> None:
        try:
            self._muted = await self._core.store.recall("muted") == "yes"
            turns = list(self._core.history.turns().values())[-SHOWN_TURNS:]
            self._emit(Resumed(tuple(message for turn in turns for message in turn)))
            try:
                await service.serve(self._core.bus, self._home.bus_name, self)
            except BusError as error:
                self._note("bus", f"{error} Notifications, media control and commands like `warden talk` are off.")
            self._spawn(follow_theme(self._core.bus, self._emit))
            self._spawn(self._around.run())
            self._spawn(self._around.watch_lockers())
            self._spawn(self.activity.run())
            self._spawn(self.activity.keep_records(lambda problem: self._note("backup", problem)))
            self._note("database", self._core.backups.notice)
            self._spawn(self._preferences.follow(self._begin, self._stamps, self._has_more_models))
            await self._quitting.wait()
        finally:
            self._conversation.stop()
            await self._tasks.close()
            await asyncio.to_thread(self.speech.close)

    def show(self, *, galaxy: bool = False) -> None:
        self._emit(ShowAsked(galaxy))

    def talk(self) -> None:
        if not self._can_hear:
            reason = self._problems.get("hearing") or self._problems.get("microphone") or "It is still starting."
            raise WardenError(
                "Warden is muted. Unmute it first." if self._muted else f"Warden can't listen. {reason}"
            )
        self._trying_wake_word = False
        self._get_ready()
        self._conversation.talk()
        self._refresh()

    def stop(self) -> None:
        self._conversation.stop()
        self._refresh()

    def quit(self) -> None:
        self._quitting.set()

    def warm(self) -> None:
        self._keeper.warm()

    def set_window_shown(self, shown: bool) -> None:
        self.speech.ears.metering = self._core.desktop.window_shown = shown

    def try_wake_word(self, trying: bool) -> None:
        self._trying_wake_word = trying
        self.stop()

    def test_speaker(self) -> None:
        self.speech.mouth.say(chimes.ring())
        self.speech.mouth.say("This is how I sound.")

    def report(self) -> dict[str, Any]:
        return self._status.as_json() | {"timing": self._conversation.timing}

    async def ask(self, text: str, origin: Origin, meaning: Match | None = None) -> Answer:
        return await self._core.seat.submit(text, origin, meaning).answer()

    async def order(self, text: str, tool: str, **args: object) -> None:
        """For a page. It passes the gate and lands in the conversation, as the words would."""
        await self._core.order(text, tool, args)

    async def undo(self, number: int | None, origin: Origin) -> Answer:
        return await self._core.undo(number, origin)

    async def back_up(self, path: Path) -> None:
        await self._core.store.run_checked(lambda: self._core.backups.save_to(path))

    async def set_muted(self, muted: bool) -> None:
        self._muted, self._microphone_tried = muted, False
        self._refresh()
        await self._core.store.remember("muted", "yes" if muted else "no")

    def on_seat(self, event: SeatEvent) -> None:
        self._conversation.on_seat(event)
        self._emit(event)
        if isinstance(event, TurnEnded) and event.answer.calls:
            self.activity.changed()
            self.secretary.turn_ended(event.answer)
            self.dispatcher.changed()
        elif isinstance(event, Recalled):
            self._spawn(self.observatory.light(event.memories))
        elif isinstance(event, HistoryChanged):
            self._spawn(self.observatory.publish())
            self.scheduler.changed()
            self.dispatcher.changed()
        if isinstance(event, TurnEnded):
            self._spawn(self._readiness.after_turn())
        self._refresh()

    def on_approval(self, event: Asked | Settled) -> None:
        self._emit(event)
        if isinstance(event, Asked):
            self._conversation.ask(event.question, self.approvals.answer)
        else:
            self._conversation.settle(event.question)

    @property
    def _speaking(self) -> bool:
        """The mouth's own word of it arrives just after the turn has ended."""
        return self._conversation.speaking or self.speech.mouth.busy

    @property
    def _can_hear(self) -> bool:
        return self.speech.can_hear and not self._muted and "microphone" not in self._problems

    async def _apply(self, before: Settings, settings: Settings) -> None:
        """Load what has changed, or was missing."""
        self._emit(SettingsApplied(settings))
        if settings != before:
            await self._core.apply(settings)
            self.secretary.changed()
        if settings.sentry.watch != before.sentry.watch:
            self.dispatcher.watch_changed()
        if settings != before or "model" in self._problems:
            self._keeper.check()
        self._key.apply(settings.voice)
        self._chores.learns = settings.memory.learn
        problems: dict[str, str] = {}
        reflexes, sentence_model = self._core.seat.reflexes, self._core.sentence_model
        await asyncio.gather(
            asyncio.to_thread(complete, reflexes, self._home, sentence_model, problems.__setitem__),
            self.speech.load(settings.voice, self._core.seat.understand),
        )
        for part, problem in problems.items():
            self._note(part, problem)
        await self.extensions.hub.load()
        self._spawn(self.extensions.warm())
        self._refresh()

    def _begin(self) -> None:
        self._started = True
        self._refresh()
        for part in (self._keeper, self._chores, self.scheduler, self.secretary, self.dispatcher):
            self._spawn(part.run())
        self._spawn(self._readiness.keep_tidy(lambda: self._status.state in _QUIET))

    async def _has_more_models(self) -> bool:
        """`warden setup` may have fetched those that were missing."""
        return await self.speech.can_load_more(self._preferences.current.voice)

    def _stamps(self) -> tuple[object, ...]:
        return (
            stamp(OwnPhrases(self._home).path),
            stamp(self.extensions.hub.file.path),
            self._core.sentence_model.ready(),
        )

    def _on_extensions(self) -> None:
        self._note("mcp", self.extensions.hub.problem)
        self.secretary.changed()
        if not self._quitting.is_set():
            self._spawn(self.extensions.warm())

    def _announce(self, due: Due) -> None:
        if not due.gentle:  # A run's reply is in the chat already.
            self._emit(Announced(due.text, private=self._around.locked))
        self._ringer.ring(due)

    def _snooze(self) -> None:
        self._conversation.stop()
        self._core.seat.submit("snooze", Origin.COMMAND)

    def _get_ready(self) -> None:
        self._readiness.before_request()
        self._spawn(self._around.look())

    def _tend_devices(self) -> None:
        voice, talking = self._preferences.current.voice, self._conversation.listening
        # A microphone that is missing is watched for, so that the message goes when it is back.
        needed = talking or self._trying_wake_word or "microphone" in self._problems
        wanted = self.speech.can_hear and not self._muted and (needed or not voice.push_to_talk_only)
        if self._microphone_wanted and not wanted:
            self._conversation.stop_listening()
            self._problems.pop("microphone", None)
        self._microphone_wanted = wanted
        self.speech.microphone.want(voice.microphone if wanted else None)
        self.speech.ducker.want(voice.ducking and (talking or self._conversation.speaking))

    def _on_surroundings(self) -> None:
        around = self._around
        if around.locked and not self._core.seat.locked:
            self._conversation.fall_silent()
        self._core.seat.set_locked(around.locked)
        (self._core.consent.present.clear if around.locked else self._core.consent.present.set)()
        self.dispatcher.changed()
        if self._keeper.thrifty != around.on_battery:
            self._keeper.thrifty = self._chores.thrifty = around.on_battery
            self._readiness.between_requests(on_battery=self._around.on_battery)
        self._refresh()

    def _on_ringing(self, ringing: bool) -> None:
        # Saying the name silences the bell, so the request after it still counts as meant for that.
        self._core.seat.rings_until = math.inf if ringing else wiring.now().timestamp() + _RANG_LATELY
        self._conversation.set_ringing(ringing)
        self._refresh()

    def _on_voice(self, event: VoiceEvent) -> None:
        if isinstance(event, Level):
            self._emit(event)
        elif isinstance(event, Trouble):
            if event.part == "microphone":
                self._microphone_tried = True
                if event.message:
                    self._conversation.stop_listening()
            self._note(event.part, event.message)
        elif self._trying_wake_word and not isinstance(event, Speaking):
            if isinstance(event, Addressed | Unheard):
                self._emit(WakeTried(isinstance(event, Addressed)))
        else:
            if isinstance(event, Woke):
                self._get_ready()
            self._conversation.on_voice(event)
            self._refresh()

    def _note(self, part: str, problem: str) -> None:
        if problem and problem != self._problems.get(part):
            log.warning("%s", problem)
        if problem:
            self._problems[part] = problem
        else:
            self._problems.pop(part, None)
        self._refresh()

    def _refresh(self) -> None:
        self._tend_devices()
        status = Status(
            self._state(),
            self._muted,
            tuple(self._problems.items()),
            self._keeper.remote,
            self._core.remote_roles,
            self._around.locked,
            self._keeper.reading,
        )
        # A spoken turn has the processor from the wake word until its reply has been heard.
        thinking = self._talking and status.state is State.THINKING
        self._talking = self._conversation.hearing or self._speaking or thinking
        self._core.seat.priority.hold("voice", self._talking)
        for waiting in (self._chores, self.scheduler, self.dispatcher):
            waiting.set_quiet(status.state in _QUIET)
        if status.state is State.IDLE and self._status.state is not State.IDLE:
            self._readiness.between_requests(on_battery=self._around.on_battery)
        if status != self._status:
            self._status = status
            self._emit(status)

    def _state(self) -> State:
        if self._conversation.listening:
            return State.LISTENING
        if self._speaking or self._ringer.ringing:
            return State.SPEAKING
        if self._core.seat.busy:
            return State.THINKING
        if not self._started or (self._can_hear and self._microphone_wanted and not self._microphone_tried):
            return State.STARTING
        return State.IDLE if self._can_hear else State.MUTED

    def _on_failure(self, error: BaseException) -> None:
        self._note("internal", f"A part of Warden stopped ({error}). Restart it; {self._home.log} has more.")


async def live(
    home: Home,
    settings: Settings,
    devices: Devices,
    servers: OwnServers,
    emit: Callable[[Event], None],
    born: Callable[[Assistant], None],
) -> None:
    """Run until someone asks to quit. The caller must hold the home's lock."""
    approvals = Approvals(lambda event: assistant.on_approval(event))
    async with opened_core(
        home, settings, approvals.ask, lambda event: assistant.on_seat(event), resident=True
    ) as core:
        assistant: Assistant = Assistant(home, core, approvals, devices, servers, emit)
        born(assistant)
        await assistant.run()
