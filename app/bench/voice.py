"""`warden bench voice`: the real app and the stock chain, one after the other, in the same room."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from statistics import median

import numpy as np

from app import wiring
from app.bench import latency, stock
from app.bench.latency import Speak, Stages
from app.bench.report import Report
from app.bench.room import Room, RunningApp
from app.commands.terminal import settings_of, tell
from app.errors import WardenError
from app.install.chat_model import Library
from app.install.speech import SpeechModels
from app.install.wake import phrase_of
from app.paths import Home
from app.settings import Settings, VoiceSettings
from app.settings_file import SettingsFile
from voice.samples import RATE, Samples, silence
from voice.synthesizer import Synthesizer

_STAGE_NAMES = {
    "turn": "waiting for the turn to end",
    "transcription": "transcription",
    "seat": "seat",
    "speech": "synthesis and output",
}


def run(args: argparse.Namespace, home: Home) -> None:
    """Uses the default voice settings and the user's chat model, in a home that is thrown away."""
    report, models = Report(args), SpeechModels(home.cache, VoiceSettings())
    synthesizer = Synthesizer(models.voice())

    def speak(text: str) -> Samples:
        clip = synthesizer(text)
        return clip.at(RATE) if clip else silence(0)

    _latency(report, home, models, speak, args.runs)


def started_app(room: Room, settings: Settings) -> RunningApp:
    file = SettingsFile(Home.from_environment(room.env))
    for key, value in (
        ("voice.chimes", False),
        ("models.seat", settings.models.seat),
        ("models.server", wiring.ollama_url(settings)),
    ):
        file.set(key, value)
    app = RunningApp(room)
    app.start()
    return app


def has_chat_model(home: Home, settings: Settings) -> bool:
    try:
        return Library(wiring.ollama_url(settings), home.cache).has(settings.models.seat)
    except WardenError:
        return False


def _latency(report: Report, home: Home, models: SpeechModels, speak: Speak, runs: int) -> None:
    settings, name = settings_of(home), phrase_of(VoiceSettings().wake_word)
    requests = latency.reflex_requests(runs)
    questions = [latency.QUESTIONS[run % len(latency.QUESTIONS)] for run in range(max(1, runs // 2))]
    if not has_chat_model(home, settings):
        tell(f"The model path is left out, because Ollama doesn't have {settings.models.seat}.")
        questions = []
    tell(f"Timing {runs} requests through PulseAudio. Leave the computer alone for a few minutes.")
    with Room() as room:
        app = started_app(room, settings)
        reflex = _timed(requests, lambda text: latency.time_warden(room, app, speak(f"{name}, {text}")))
        model = _timed(questions, lambda text: latency.time_warden(room, app, speak(f"{name}, {text}")))
        replies = {text: app.command("ask", text).stdout.strip() for text in requests}
        resting = latency.idle(room, app.process.pid)
        app.quit()
        chain = latency.Stock(room, models)
        usual = _timed(requests, lambda text: chain.time(speak(f"{stock.PHRASE}, {text}"), replies[text]))
        chain.listen("")
        stock_resting = latency.idle(room, chain.process.pid)
        chain.close()

    report.heading(f"End of speech to first sound: reflex, {len(reflex)} of {runs} heard")
    _stages(report, reflex, usual, 0.35)
    if model:
        report.heading(f"The same, less the model's time: {len(model)} of {len(questions)} heard")
        _stages(report, [replace(each, seat=0) for each in model], usual, 0.45)
        report.row(
            f"left out: {settings.models.seat} to its first clause", median(each.seat for each in model), "s"
        )
    report.heading("Idle in a quiet room")
    cpu, limit = resting.cpu_percent, stock_resting.cpu_percent
    report.row("share of one core", cpu, "%", stock=limit, target="at most 0.5", met=cpu <= limit / 2)
    size = resting.megabytes
    report.row("resident memory", size, "MB", stock=stock_resting.megabytes, target="900 MB", met=size <= 900)


def _timed(requests: Sequence[str], time: Callable[[str], Stages | None]) -> list[Stages]:
    heard = [stages for text in requests if (stages := time(text))]
    if requests and not heard:
        raise WardenError("No request was heard. Run `warden doctor`.")
    return heard


def _stages(report: Report, ours: list[Stages], usual: list[Stages], target: float) -> None:
    for stage in fields(Stages):
        value, baseline = (median(getattr(each, stage.name) for each in runs) for runs in (ours, usual))
        report.row(_STAGE_NAMES[stage.name], value, "s", stock=baseline)
    totals, baselines = [each.total for each in ours], [each.total for each in usual]
    met = median(totals) <= target * median(baselines)
    report.row("in all, median", median(totals), "s", stock=median(baselines), target=f"at most {target}", met=met)
    report.row(
        "in all, 95th percentile", float(np.percentile(totals, 95)), "s", stock=float(np.percentile(baselines, 95))
    )
