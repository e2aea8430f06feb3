"""`warden bench voice`: the real app and the stock chain, one after the other, in the same room."""

import argparse
import itertools
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from statistics import median

import numpy as np

from app.bench import PARTS, hearing, interruption, latency, requests, stock
from app.bench.latency import Speak, Stages
from app.bench.report import Report
from app.bench.room import Room, RunningApp
from app.commands.setup import progress_bars
from app.commands.terminal import complain, settings_of
from app.errors import NotFoundError, UsageError, WardenError
from app.hearing import hearing_for, transcriber_for
from app.install.chat_model import Library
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

_NEED_DATA = PARTS[-3:]
_STAGE_NAMES = {
    "turn": "waiting for the turn to end",
    "transcription": "transcription",
    "seat": "seat",
    "speech": "synthesis and output",
}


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
    if "latency" in parts:
        _latency(report, home, models, speak, args.runs)
    if not set(parts) - {"latency"}:
        return
    with progress_bars() as bars:
        other = speaker_of(SpeechModels(home.cache, VoiceSettings(voice=VOICES[1])).fetch_voice(bars))
    if "interruption" in parts:
        with Room() as room:
            app = started_app(room, settings_of(home))
            interruption.measure(report, room, app, name=name, speak=speak, user=other, runs=args.runs)
    reflexes = reflexes_for("en", home, complain)
    transcriber = transcriber_for(home.cache, voice)
    reflexes.own = {}

    def hearing_of(wake: WakeModel) -> Hearing:
        return hearing_for(wake, voice, transcriber, lambda text: reflexes.match(text, requests.NOW))

    if "pauses" in parts:
        hearing.pauses(report, hearing_of(wake_model(home.cache, name)), [speak, other])
    if data and "requests" in parts:
        requests.measure(report, data, reflexes)
    if data and "words" in parts:
        hearing.transcription(report, data, transcriber, stock.StockWhisper(models.whisper()))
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
    settings = settings_of(home)
    name = phrase_of(VoiceSettings().wake_word)
    asked = latency.reflex_requests(runs)
    questions = [latency.QUESTIONS[run % len(latency.QUESTIONS)] for run in range(max(1, runs // 2))]
    if not has_chat_model(home, settings):
        tell(f"The model path is left out, because Ollama doesn't have {settings.models.seat}.")
        questions = []
    tell(f"Timing {runs} requests through PulseAudio. Leave the computer alone for a few minutes.")
    with Room() as room:
        app = started_app(room, settings)
        reflex = _timed(asked, lambda text: latency.time_warden(room, app, speak(f"{name}, {text}")))

        def afresh(text: str) -> Stages | None:
            """Times a question in a new thought.

            A small model would otherwise repeat its earlier answers, and those would already be synthesized.
            """
            app.ask("New thought")
            return latency.time_warden(room, app, speak(f"{name}, {text}"))

        model = _timed(questions, afresh)
        replies = {text: app.command("ask", text).stdout.strip() for text in asked}
        resting = latency.idle(room, app.process.pid)
        app.quit()
        room.pactl("set-sink-volume", "speaker", "100%")
        chain = latency.Stock(room, models)
        usual = _timed(asked, lambda text: chain.time(speak(f"{stock.PHRASE}, {text}"), replies[text]))
        chain.listen("")
        stock_resting = latency.idle(room, chain.process.pid)
        chain.close()

    report.heading(f"End of speech to first sound: reflex, {len(reflex)} of {runs} answered")
    _stages(report, reflex, usual, 0.35)
    if model:
        report.heading(f"The same, less the model's time: {len(model)} of {len(questions)} timed")
        _stages(report, [replace(each, seat=0) for each in model], usual, 0.45)
        report.row(
            f"left out: {settings.models.seat} to its first clause", median(each.seat for each in model), "s"
        )
    report.heading("Idle in a quiet room")
    cpu = resting.cpu_percent
    limit = stock_resting.cpu_percent
    report.row("share of one core", cpu, "%", stock=limit, target="at most 0.5", met=cpu <= limit / 2)
    size = resting.megabytes
    report.row("resident memory", size, "MB", stock=stock_resting.megabytes, target="900 MB", met=size <= 900)


def _timed(texts: Sequence[str], time: Callable[[str], Stages | None]) -> list[Stages]:
    heard = [stages for text in texts if (stages := time(text))]
    if texts and not heard:
        raise WardenError("No request was heard. Run `warden doctor`.")
    return heard


def _stages(report: Report, ours: list[Stages], usual: list[Stages], target: float) -> None:
    for stage in fields(Stages):
        value, baseline = (median(getattr(each, stage.name) for each in runs) for runs in (ours, usual))
        report.row(_STAGE_NAMES[stage.name], value, "s", stock=baseline)
    totals = [each.total for each in ours]
    baselines = [each.total for each in usual]
    met = median(totals) <= target * median(baselines)
    report.row("in all, median", median(totals), "s", stock=median(baselines), target=f"at most {target}", met=met)
    report.row(
        "in all, 95th percentile", float(np.percentile(totals, 95)), "s", stock=float(np.percentile(baselines, 95))
    )
