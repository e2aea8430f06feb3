"""The assistant's life: start every part, keep its status, apply settings, and shut down."""

import asyncio
import contextlib
import logging
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from agents.contracts.approval import Decision, Question
from agents.contracts.channel import Unprompted
from agents.contracts.events import (
    Answer,
    CallEnded,
    CallStarted,
    Circumstances,
    ContentChanged,
    Due,
    Event,
    EventHub,
    Origin,
    Problem,
    PromptDisplaced,
    QuitAsked,
    ReplyText,
    StopAsked,
    TurnEnded,
    TurnQueued,
    TurnStarted,
    WindowShown,
)
from agents.contracts.feature import Feature
from agents.contracts.match import Match
from agents.features.dictation.feature import DictationFeature
from agents.features.selection.feature import SelectionFeature
from agents.features.undo.feature import UndoFeature
from agents.gate.gate import locked_text
from agents.gate.grants import Grant
from agents.models.servers import ServerKeys
from agents.platform.files import stamp
from app import local_time
from app.assistant import events as window_events
from app.assistant.activity import Activity
from app.assistant.appearance import follow_theme
from app.assistant.events import Announced, Resumed, SettingsApplied, ShowAsked, WakeTried
from app.assistant.model_keeper import ModelKeeper
from app.assistant.notifications import Caption, Notifications
from app.assistant.preferences import Preferences
from app.assistant.readiness import Readiness
from app.assistant.ringer import Ringer
from app.assistant.speech import Speech
from app.assistant.status import State, Status
from app.assistant.surroundings import Surroundings
from app.assistant.talk_key import TalkKey
from app.assistant.tasks import Tasks
from app.channels.chat import ChatChannel
from app.channels.voice.channel import VoiceChannel
from app.channels.voice.dictation import Dictation
from app.errors import WardenError
from app.install.ollama_server import OwnServers
from app.install.wake import phrase_of
from app.own_phrases import OwnPhrases
from app.paths import Home
from app.reflexes import complete
from app.settings import Settings
from app.wiring.channels import channels_of
from app.wiring.core import Core
from app.wiring.opening import opened_core
from voice import chimes
from voice.devices import Devices
from voice.events import Addressed, Level, ScribeEvent, Speaking, Trouble, Unheard, VoiceEvent, Woke

SHOWN_TURNS = 30
_RANG_LATELY = 10
_QUIET = (State.IDLE, State.MUTED)

log = logging.getLogger(__name__)


F = TypeVar("F", bound=Feature)
ToWindows = Callable[[window_events.Event], None]


class Assistant:
    """The running app without its windows: it runs the features and the channels, and keeps the status."""

    def __init__(
        self,
        *,
        home: Home,
        core: Core,
        chat: ChatChannel,
        events: EventHub,
        devices: Devices,
        servers: OwnServers,
        to_windows: ToWindows,
    ) -> None:
        self._home = home
        self._core = core
        self._chat = chat
        self._emit = to_windows
        self._status = Status()
        self._circumstances = Circumstances()
        self._problems: dict[str, str] = {}
        self._muted = False
        self._started = False
        self._microphone_tried = False
        self._microphone_wanted = False
        self._trying_wake_word = False
        self._talking = False
        self._tasks = Tasks(self._on_failure)
        self._spawn = self._tasks.spawn
        self._quitting = asyncio.Event()
        loop = asyncio.get_running_loop()

        def from_any_thread(event: VoiceEvent) -> None:
            loop.call_soon_threadsafe(self._on_voice, event)

        bus = core.services.bus
        self.caption = Caption(bus)
        self._speech = Speech(home, devices, from_any_thread)
        self._activity = Activity(core.records, core.consent.grants, to_windows)
        self._preferences = Preferences(home, self._tasks, self._apply, self._set_problem)
        self._keeper = ModelKeeper(servers, core, partial(self._set_problem, "model"), self._refresh)
        self._readiness = Readiness(core.seat, self._speech, self._keeper)
        self._dictation = Dictation(
            feature=self.feature(DictationFeature),
            ears=self._speech.ears,
            mouth=self._speech.mouth,
            is_busy=lambda: core.seat.busy or self._speaking,
            make_ready=self._prepare_for_dictation,
            wake_phrase=lambda: phrase_of(self._preferences.current.voice.wake_word),
            wants_chimes=lambda: self._preferences.current.voice.chimes,
            changed=self._refresh,
        )
        self._key = TalkKey(
            self.talk,
            self._dictation.on_key,
            self._speech.ears,
            self._spawn,
            partial(self._set_problem, "shortcut"),
        )
        self._around = Surroundings(bus, self._on_surroundings)
        self._ringer = Ringer(
            mouth=self._speech.mouth,
            notifications=Notifications(bus),
            around=self._around,
            snooze=self._snooze,
            changed=self._on_ringing,
        )
        self._voice = VoiceChannel(
            seat=core.seat,
            history=core.records.history,
            ears=self._speech.ears,
            mouth=self._speech.mouth,
            screen=chat,
            dictation=self._dictation,
            settings=lambda: self._preferences.current.voice,
            wants_quiet=lambda: self._around.wants_quiet,
            silence_ringing=self._ringer.silence,
        )
        self.feature(SelectionFeature).tool.narrator = self._voice.narrator
        self._channels = channels_of(core=core, home=home, chat=chat, voice=self._voice, controls=self)
        for channel in self._channels:
            if channel is not chat:  # The core has given it the events from the start.
                events.add_listener(channel.deliver)
        events.add_listener(self._follow)

    async def run(self) -> None:
        records = self._core.records
        try:
            self._muted = await records.store.recall("muted") == "yes"
            turns = list(records.history.turns().values())[-SHOWN_TURNS:]
            self._emit(Resumed(tuple(message for turn in turns for message in turn)))
            for channel in self._channels:
                self._spawn(channel.run())
            self._spawn(follow_theme(self._core.services.bus, self._emit))
            self._spawn(self._around.run())
            self._spawn(self._around.watch_lockers())
            self._spawn(self._activity.run())
            self._spawn(
                self._activity.keep_records(
                    lambda: self._core.settings.app.keep_days, partial(self._set_problem, "backup")
                )
            )
            self._set_problem("database", records.backups.notice)
            self._spawn(self._preferences.follow(self._begin, self._stamps, self._has_more_models))
            await self._quitting.wait()
        finally:
            self._voice.stop()
            await self._tasks.close()
            await asyncio.to_thread(self._speech.close)

    def feature(self, kind: type[F]) -> F:
        return self._core.features.of(kind)

    def show(self, *, galaxy: bool = False) -> None:
        self._emit(ShowAsked(galaxy))

    def dictate(self) -> None:
        """Begins dictation, or ends it."""
        self._dictation.toggle()

    def talk(self) -> None:
        self._require_hearing()
        self._trying_wake_word = False
        self._prepare_for_request()
        self._voice.talk()
        self._refresh()

    def stop(self) -> None:
        self._voice.stop()
        self._refresh()

    def quit(self) -> None:
        self._quitting.set()

    def warm(self) -> None:
        self._keeper.warm()

    def set_window_shown(self, shown: bool) -> None:
        self._speech.ears.metering = shown
        self._core.emit(WindowShown(shown))

    def try_wake_word(self, trying: bool) -> None:
        self._trying_wake_word = trying
        self.stop()

    def test_speaker(self) -> None:
        self._speech.mouth.say(chimes.ring())
        self._speech.mouth.say("This is how I sound.")

    def report(self) -> dict[str, Any]:
        return self._status.as_json() | {"timing": self._voice.timing}

    async def ask(self, text: str, meaning: Match | None = None) -> Answer:
        """A request from the chat window. `meaning` is for a button, which says exactly what it wants."""
        return await self._core.seat.submit(text, self._chat, meaning).answer()

    async def order(self, text: str, call: Match) -> None:
        await self._core.seat.order(text, call, self._chat)

    async def undo(self, number: int) -> Answer:
        return await self.feature(UndoFeature).undo(number, self._chat)

    def answer(self, question: Question, decision: Decision) -> None:
        self._chat.answer(question, decision)

    def grants(self) -> tuple[Grant, ...]:
        return self._activity.grants()

    def revoke(self, number: int | None) -> tuple[Grant, ...]:
        return self._activity.revoke(number)

    async def configure(self, key: str, value: object) -> None:
        await self._preferences.set(key, value)

    async def reload(self) -> None:
        await self._preferences.reload()

    async def keep_model_key(self, server: str, key: str) -> None:
        await ServerKeys(self._home.bus_name).keep(server, key)

    async def back_up(self, path: Path) -> None:
        await self._core.records.back_up_to(path)

    async def set_muted(self, muted: bool) -> None:
        self._muted = muted
        self._microphone_tried = False
        self._refresh()
        await self._core.records.store.remember("muted", "yes" if muted else "no")

    def _follow(self, event: Event) -> None:
        match event:
            case Problem(part, text):
                self._set_problem(part, text)
            case Due():
                self._announce(event)
            case ContentChanged():
                self._readiness.names_changed.set()
            case PromptDisplaced():
                self._keeper.check()
            case QuitAsked():
                self.quit()
            case TurnEnded(answer=answer):
                if answer.calls:
                    self._activity.changed()
                    self._core.emit(ContentChanged())
                self._spawn(self._readiness.after_turn())
                self._refresh()
            case TurnQueued() | TurnStarted() | ReplyText() | CallStarted() | CallEnded() | StopAsked():
                self._refresh()

    @property
    def _speaking(self) -> bool:
        """Whether Warden is speaking.

        The mouth is asked directly too, since its event comes just after the turn ends.
        """
        return self._voice.speaking or self._speech.mouth.busy

    @property
    def _can_hear(self) -> bool:
        return self._speech.can_hear and not self._muted and "microphone" not in self._problems

    async def _apply(self, before: Settings, settings: Settings) -> None:
        """Load what has changed, or was missing."""
        self._emit(SettingsApplied(settings))
        if settings != before:
            await self._core.apply(settings)
            self._core.emit(ContentChanged())
        if settings != before or "model" in self._problems:
            self._keeper.check()
        self._key.apply(settings.voice)
        problems: dict[str, str] = {}
        reflexes = self._core.seat.reflexes
        sentence_model = self._core.sentence_model
        await asyncio.gather(
            asyncio.to_thread(complete, reflexes, self._home, sentence_model, problems.__setitem__),
            self._speech.load(settings.voice, self._core.seat.understand),
        )
        for part, problem in problems.items():
            self._set_problem(part, problem)
        self._readiness.names_changed.set()
        self._refresh()

    def _begin(self) -> None:
        self._started = True
        self._refresh()
        self._spawn(self._keeper.run())
        self._spawn(self._announce_the_notice())
        for feature in self._core.features:
            self._spawn(feature.run())
        self._spawn(self._readiness.keep_tidy(lambda: self._status.state in _QUIET))
        self._spawn(self._readiness.keep_names(self._core.features.names, lambda: self._status.state in _QUIET))

    async def _has_more_models(self) -> bool:
        """Whether a missing speech model has arrived, as it may have through `warden setup`."""
        return await self._speech.can_load_more(self._preferences.current.voice)

    def _stamps(self) -> tuple[object, ...]:
        return stamp(OwnPhrases(self._home).path), self._core.sentence_model.ready()

    async def _announce_the_notice(self) -> None:
        """Announces how an update or a restore went, if one has left a notice for this start."""
        with contextlib.suppress(OSError):
            self._announce(Due(await asyncio.to_thread(self._home.notice.read_text)))
            await asyncio.to_thread(self._home.notice.unlink)

    def _announce(self, due: Due) -> None:
        if not due.gentle:  # A run's reply is in the chat already.
            self._emit(Announced(due.text, private=self._around.locked))
        self._ringer.ring(due)

    def _snooze(self) -> None:
        self._voice.stop()
        self._core.seat.submit("snooze", Unprompted(Origin.COMMAND, self._chat))

    def _require_hearing(self) -> None:
        if not self._can_hear:
            reason = self._problems.get("hearing") or self._problems.get("microphone") or "It is still starting."
            raise WardenError(
                "Warden is muted. Unmute it first." if self._muted else f"Warden can't listen. {reason}"
            )

    def _prepare_for_dictation(self, at_once: bool) -> None:
        self._require_hearing()
        if self._around.locked:
            raise WardenError(locked_text())
        self._trying_wake_word = False
        if at_once:
            self._voice.make_way()

    def _prepare_for_request(self) -> None:
        self._readiness.before_request()
        self._spawn(self._around.look())

    def _update_devices(self) -> None:
        voice = self._preferences.current.voice
        talking = self._voice.listening
        # A microphone that is missing is watched for, so that the message goes when it is back.
        needed = talking or self._trying_wake_word or "microphone" in self._problems
        wanted = self._speech.can_hear and not self._muted and (needed or not voice.push_to_talk_only)
        if self._microphone_wanted and not wanted:
            self._voice.stop_listening()
            self._problems.pop("microphone", None)
        self._microphone_wanted = wanted
        self._speech.microphone.want(voice.microphone if wanted else None)
        self._speech.ducker.want(voice.ducking and (talking or self._voice.speaking))

    def _on_surroundings(self) -> None:
        around = self._around
        if around.locked and not self._core.seat.locked:
            self._voice.fall_silent()
        self._core.seat.set_locked(around.locked)
        if around.locked:
            self._core.consent.present.clear()
        else:
            self._core.consent.present.set()
        if self._keeper.thrifty != around.on_battery:
            self._keeper.thrifty = around.on_battery
            self._readiness.between_requests(on_battery=self._around.on_battery)
        self._refresh()

    def _on_ringing(self, ringing: bool) -> None:
        # Saying the name silences the bell, so the request after it still counts as meant for that.
        self._core.seat.conversation.rings_until = (
            math.inf if ringing else local_time.now().timestamp() + _RANG_LATELY
        )
        self._voice.set_ringing(ringing)
        self._refresh()

    def _on_voice(self, event: VoiceEvent) -> None:
        if isinstance(event, Level):
            self._emit(event)
        elif isinstance(event, Trouble):
            if event.part == "microphone":
                self._microphone_tried = True
                if event.message:
                    self._voice.stop_listening()
            self._set_problem(event.part, event.message)
        elif self._trying_wake_word and not isinstance(event, Speaking | ScribeEvent):
            if isinstance(event, Addressed | Unheard):
                self._emit(WakeTried(isinstance(event, Addressed)))
        else:
            if isinstance(event, Woke):
                self._prepare_for_request()
            self._voice.on_voice(event)
            self._refresh()

    def _set_problem(self, part: str, problem: str) -> None:
        if problem and problem != self._problems.get(part):
            log.warning("%s", problem)
        if problem:
            self._problems[part] = problem
        else:
            self._problems.pop(part, None)
        self._refresh()

    def _refresh(self) -> None:
        self._update_devices()
        status = Status(
            state=self._state(),
            muted=self._muted,
            problems=tuple(self._problems.items()),
            remote=self._keeper.remote,
            remote_roles=self._core.models.remote_roles,
            locked=self._around.locked,
            model_reading=self._keeper.reading,
        )
        # A spoken turn has the processor from the wake word until its reply has been heard.
        thinking = self._talking and status.state is State.THINKING
        self._talking = self._voice.hearing or self._speaking or thinking
        self._core.seat.priority.hold("voice", self._talking)
        self._keeper.make_way(self._talking)
        circumstances = Circumstances(
            is_quiet=status.state in _QUIET, on_battery=self._around.on_battery, is_locked=self._around.locked
        )
        if circumstances != self._circumstances:
            self._circumstances = circumstances
            self._core.emit(circumstances)
        if status.state is State.IDLE and self._status.state is not State.IDLE:
            self._readiness.between_requests(on_battery=self._around.on_battery)
        if status != self._status:
            self._status = status
            self._emit(status)

    def _state(self) -> State:
        if self._voice.listening:
            return State.LISTENING
        if self._speaking or self._ringer.ringing:
            return State.SPEAKING
        if self._core.seat.busy:
            return State.THINKING
        if not self._started or (self._can_hear and self._microphone_wanted and not self._microphone_tried):
            return State.STARTING
        return State.IDLE if self._can_hear else State.MUTED

    def _on_failure(self, error: BaseException) -> None:
        self._set_problem("internal", f"A part of Warden stopped ({error}). Restart it; {self._home.log} has more.")


async def live(
    *,
    home: Home,
    settings: Settings,
    devices: Devices,
    servers: OwnServers,
    to_windows: ToWindows,
    on_start: Callable[[Assistant], None],
) -> None:
    """Runs until someone asks to quit. The caller must hold the home's lock."""
    events = EventHub()
    chat = ChatChannel(to_windows, events.emit)
    async with opened_core(home, settings, chat, events=events, resident=True) as core:
        assistant = Assistant(
            home=home, core=core, chat=chat, events=events, devices=devices, servers=servers, to_windows=to_windows
        )
        on_start(assistant)
        await assistant.run()
