"""The assistant's life: start every part, join the parts to each other and to the windows, and shut down."""

import asyncio
import contextlib
import gc
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from agents.contracts.approval import Decision, Question
from agents.contracts.calls import Option
from agents.contracts.channel import Unprompted
from agents.contracts.events import (
    Answer,
    CallEnded,
    CallStarted,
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
from agents.platform.portal import Portal
from app import local_time
from app.assistant import events as window_events
from app.assistant.activity import Activity
from app.assistant.appearance import follow_theme
from app.assistant.events import Announced, Resumed, SettingsApplied, ShowAsked, WakeTried
from app.assistant.listening import Listening
from app.assistant.model_keeper import ModelKeeper
from app.assistant.notifications import Notifications
from app.assistant.preferences import Preferences
from app.assistant.problems import Problems
from app.assistant.readiness import Readiness
from app.assistant.ringer import Ringer
from app.assistant.speech import Speech
from app.assistant.status_keeper import StatusKeeper
from app.assistant.surroundings import Surroundings
from app.assistant.talk_key import TalkKey
from app.assistant.tasks import Tasks
from app.channels.chat import ChatChannel
from app.channels.voice.channel import VoiceChannel
from app.channels.voice.dictation import Dictation
from app.errors import WardenError
from app.install.ollama_server import OwnServers
from app.install.wake import phrase_of
from app.languages import translation_for
from app.own_phrases import OwnPhrases
from app.paths import Home
from app.reflexes import complete
from app.settings import Settings
from app.wiring.channels import channels_of
from app.wiring.core import Core
from voice import chimes
from voice.devices import Devices
from voice.events import Addressed, Level, ScribeEvent, Speaking, Trouble, Unheard, VoiceEvent, Woke

SHOWN_TURNS = 30
_RANG_LATELY = 10

F = TypeVar("F", bound=Feature)
ToWindows = Callable[[window_events.Event], None]


class Assistant:
    """The running app without its windows: it runs the features and the channels."""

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
        self._problems = Problems(self._refresh)
        self._tasks = Tasks(self._on_failure)
        self._spawn = self._tasks.spawn
        self._quitting = asyncio.Event()
        loop = asyncio.get_running_loop()

        def from_any_thread(event: VoiceEvent) -> None:
            loop.call_soon_threadsafe(self._on_voice, event)

        bus = core.services.bus
        self.notifications = Notifications(bus)
        self._speech = Speech(home, devices, from_any_thread)
        self._activity = Activity(core.records, core.consent.grants, to_windows)
        self._preferences = Preferences(home, self._tasks, self._apply, self._problems.note)
        self._keeper = ModelKeeper(servers, core, partial(self._problems.note, "model"), self._refresh)
        self._readiness = Readiness(core.seat, self._speech, self._keeper)
        self._dictation = Dictation(
            feature=self.feature(DictationFeature),
            ears=self._speech.ears,
            mouth=self._speech.mouth,
            is_busy=lambda: core.seat.busy or self._standing.is_speaking,
            make_ready=self._prepare_for_dictation,
            wake_phrase=lambda: phrase_of(self._preferences.current.voice.wake_word),
            wants_chimes=lambda: self._preferences.current.voice.chimes,
            changed=self._refresh,
        )
        self._key = TalkKey(
            home.bus_name,
            self.talk,
            self._dictation.on_key,
            partial(self.show, "prompt"),
            self._speech.ears,
            self._spawn,
            partial(self._problems.note, "shortcut"),
        )
        self._around = Surroundings(bus, self._on_surroundings)
        self._ringer = Ringer(
            mouth=self._speech.mouth,
            notifications=self.notifications,
            around=self._around,
            snooze=self._snooze,
            language=lambda: translation_for(core.settings.voice.language),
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
        self._listening = Listening(
            self._speech, self._voice, self._problems, lambda: self._preferences.current.voice
        )
        self._standing = StatusKeeper(
            core=core,
            voice=self._voice,
            mouth=self._speech.mouth,
            listening=self._listening,
            ringer=self._ringer,
            around=self._around,
            keeper=self._keeper,
            readiness=self._readiness,
            problems=self._problems,
            changed=to_windows,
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
            self._listening.set_muted(await records.store.recall("muted") == "yes")
            turns = list(records.history.turns().values())[-SHOWN_TURNS:]
            self._emit(Resumed(tuple(message for turn in turns for message in turn)))
            for channel in self._channels:
                self._spawn(channel.run())
            self._spawn(self._meet_the_portals())
            self._spawn(self._around.run())
            self._spawn(self._around.watch_lockers())
            self._spawn(self._activity.run())
            self._spawn(
                self._activity.keep_records(
                    lambda: self._core.settings.app.keep_days, partial(self._problems.note, "backup")
                )
            )
            self._problems.note("database", records.backups.notice)
            self._spawn(self._preferences.follow(self._begin, self._stamps, self._has_more_models))
            await self._quitting.wait()
        finally:
            self._voice.stop()
            await self._tasks.close()
            await asyncio.to_thread(self._speech.close)

    def feature(self, kind: type[F]) -> F:
        return self._core.features.of(kind)

    def show(self, window: str = "main", token: str = "") -> None:
        self._emit(ShowAsked(window, token))

    def dictate(self) -> None:
        """Begins dictation, or ends it."""
        self._dictation.toggle()

    def talk(self) -> None:
        self._listening.require()
        self._listening.is_trying_wake_word = False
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
        self._listening.is_trying_wake_word = trying
        self.stop()

    def test_speaker(self) -> None:
        self._speech.mouth.say(chimes.ring())
        self._speech.mouth.say("This is how I sound.")

    def report(self) -> dict[str, Any]:
        return self._standing.status.as_json() | {"timing": self._voice.timing}

    async def ask(self, text: str, meaning: Match | None = None) -> Answer:
        """A request from the chat window. `meaning` is for a button, which says exactly what it wants."""
        return await self._core.seat.submit(text, self._chat, meaning).answer()

    async def order(self, text: str, call: Match) -> None:
        await self._core.seat.order(text, call, self._chat)

    async def choose(self, option: Option) -> Answer:
        return await self._core.seat.choose(option, self._chat).answer()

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
        self._listening.set_muted(muted)
        self._refresh()
        await self._core.records.store.remember("muted", "yes" if muted else "no")

    def _follow(self, event: Event) -> None:
        match event:
            case Problem(part, text):
                self._problems.note(part, text)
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
            self._problems.note(part, problem)
        self._readiness.names_changed.set()
        self._refresh()

    async def _meet_the_portals(self) -> None:
        """Names Warden to them first, or its permissions would go to the terminal that started it."""
        await Portal(self._core.services.bus).register(self._home.bus_name)
        await follow_theme(self._core.services.bus, self._emit)

    def _begin(self) -> None:
        gc.freeze()  # Or each full collection would halt every thread, to walk through all the libraries again.
        self._standing.has_started = True
        self._refresh()
        self._spawn(self._keeper.run())
        self._spawn(self._announce_the_notice())
        for feature in self._core.features:
            self._spawn(feature.run())
        self._spawn(self._readiness.keep_tidy(self._standing.is_quiet))
        self._spawn(self._readiness.keep_names(self._core.features.names, self._standing.is_quiet))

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

    def _prepare_for_dictation(self, at_once: bool) -> None:
        self._listening.require()
        if self._around.locked:
            raise WardenError(locked_text())
        self._listening.is_trying_wake_word = False
        if at_once:
            self._voice.make_way()

    def _prepare_for_request(self) -> None:
        self._readiness.before_request()
        self._spawn(self._around.look())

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
            self._listening.on_trouble(event)
        elif self._listening.is_trying_wake_word and not isinstance(event, Speaking | ScribeEvent):
            if isinstance(event, Addressed | Unheard):
                self._emit(WakeTried(isinstance(event, Addressed)))
        else:
            if isinstance(event, Woke):
                self._prepare_for_request()
            self._voice.on_voice(event)
            self._refresh()

    def _refresh(self) -> None:
        self._standing.refresh()

    def _on_failure(self, error: BaseException) -> None:
        self._problems.note(
            "internal", f"A part of Warden stopped ({error}). Restart it; {self._home.log} has more."
        )
