"""`warden bench voice`: the real app and the stock chain, one after the other, in the same room."""

import argparse
import contextlib
import itertools
from functools import partial
from pathlib import Path

from agents.features.web.settings import WebSettings
from app.bench import (
    PARTS,
    dialogues,
    dictation,
    finding,
    hearing,
    interruption,
    languages,
    names,
    requests,
    speed,
    stock,
)
from app.bench.latency import Speak
from app.bench.report import Report
from app.bench.room import Room, RunningApp
from app.commands.setup import progress_bars
from app.commands.terminal import complain, settings_of
from app.errors import NotFoundError, UsageError, WardenError
from app.hearing import hearing_for, transcriber_for
from app.install.library import Library
from app.install.ollama_server import OwnServers
from app.install.speech import VOICES, SpeechModels
from app.install.wake import WakeModel, phrase_of, wake_model
from app.models import ollama_url
from app.paths import Home
from app.reflexes import reflexes_for
from app.settings import Settings, VoiceSettings
from app.settings_file import SettingsFile
from app.terminal import tell
from voice.hearing import Hearing
from voice.samples import RATE, Samples, silence
from voice.synthesizer import Synthesizer

_NEED_DATA = ("requests", "words", "wake")


def run(args: argparse.Namespace, home: Home) -> None:
    """Uses the default English voice settings and the user's chat model, in a home that is thrown away."""
    data = Path(args.data) if args.data else None
    parts = args.only or (PARTS if data else PARTS[:1])
    if data is None and (lacking := sorted(set(parts) & set(_NEED_DATA))):
        raise UsageError(f"Measuring {' and '.join(lacking)} needs --data, the folder of the public sets.")
    if data and not (data / "wake" / "index.tsv").is_file():
        raise NotFoundError(f"{data} doesn't hold the public sets. docs/benchmarks.md lists its folders.")
    voice = VoiceSettings(language="en")
    report = Report(args)
    models = SpeechModels(home.cache, voice)
    name = phrase_of(voice.wake_word)
    speak = speaker_of(models.voice())
    stock_models = SpeechModels(home.cache, VoiceSettings(language="en", whisper_model=stock.WHISPER))
    with progress_bars() as bars:
        stock_whisper = partial(stock.StockWhisper, stock_models.fetch_whisper(bars))
    if "latency" in parts:
        _latency(report, home, stock_models, speak, args.runs)
    if not set(parts) - {"latency"}:
        return
    with progress_bars() as bars:
        other = speaker_of(SpeechModels(home.cache, VoiceSettings(voice=VOICES[1])).fetch_voice(bars))
    if "interruption" in parts:
        with Room() as room:
            app = started_app(room, settings_of(home))
            interruption.measure(report, room, app, name=name, speak=speak, user=other, runs=args.runs)
    if "dictation" in parts:
        with Room() as room:
            dictation.open_editor(room)
            app = started_app(room, settings_of(home))
            dictation.measure(report, room, app, speak, stock_whisper(), args.runs)
    reflexes = reflexes_for("en", home, complain)
    transcriber = transcriber_for(home.cache, voice)
    reflexes.own = {}

    def hearing_of(wake: WakeModel) -> Hearing:
        return hearing_for(wake, voice, transcriber, lambda text: reflexes.match(text, requests.NOW))

    if "pauses" in parts:
        hearing.pauses(report, hearing_of(wake_model(home.cache, name)), [speak, other])
    if "dialogues" in parts:
        dialogues.measure(report, reflexes)
    if "finding" in parts:
        finding.measure(report, speak)
    if data and "requests" in parts:
        requests.measure(report, data, reflexes)
        languages.measure(report, data, reflexes)
    if "names" in parts:
        names.measure(report, transcriber, stock_whisper(), [speak, other])
    if data and "words" in parts:
        names.teach(transcriber)
        hearing.transcription(report, data, transcriber, stock_whisper(), stock.StockWhisper(models.whisper()))
    if data and "wake" in parts:
        voices = itertools.cycle((speak, other))
        hearing.waking(report, data, home.cache, hearing_of, lambda text: next(voices)(text))


def speaker_of(model: Path) -> Speak:
    synthesizer = Synthesizer(model)

    def speak(text: str) -> Samples:
        clip = synthesizer(text)
        return clip.at(RATE) if clip else silence(0)

    return speak


def started_app(room: Room, settings: Settings) -> RunningApp:
    file = SettingsFile(Home.from_environment(room.env))
    for key, value in (
        ("voice.chimes", False),
        ("voice.language", "en"),
        ("web.searxng", settings.of(WebSettings).searxng),
        ("models.seat", settings.models.seat),
        ("models.server", ollama_url(settings)),
    ):
        file.set(key, value)
    app = RunningApp(room)
    app.start()
    return app


def has_chat_model(home: Home, settings: Settings) -> bool:
    try:
        return Library(ollama_url(settings), home.cache).has(settings.models.seat)
    except WardenError:
        return False


def _latency(report: Report, home: Home, models: SpeechModels, speak: Speak, runs: int) -> None:
    """Where no Ollama runs, the app starts its own."""
    settings = settings_of(home)
    with contextlib.closing(OwnServers(home)) as servers:
        with contextlib.suppress(WardenError):
            servers.start(ollama_url(settings))
        with_model = has_chat_model(home, settings)
    if not with_model:
        tell(f"The model path is left out, because Ollama doesn't have {settings.models.seat}.")
    tell(f"Timing {runs} requests through PulseAudio. Leave the computer alone for a few minutes.")
    with Room() as room:
        speed.as_after_set_up(room, home, settings if with_model else None)
        speed.measure(report, room, started_app(room, settings), models, speak, runs, with_model=with_model)
