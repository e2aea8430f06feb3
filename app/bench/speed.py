"""The latency part of `warden bench voice`: which requests are timed, and their targets."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from statistics import median

import httpx
import numpy as np

from app.bench import latency, stock
from app.bench.latency import Speak, Stages
from app.bench.report import Report
from app.bench.room import Room, RunningApp, wait_for
from app.errors import WardenError
from app.install.speech import SpeechModels
from app.install.wake import phrase_of
from app.models import ollama_url
from app.paths import Home
from app.settings import Settings, VoiceSettings

_FIRST = 5
_READ_WITHIN = 900
_STAGE_NAMES = {
    "turn": "waiting for the turn to end",
    "transcription": "transcription",
    "seat": "seat",
    "speech": "synthesis and output",
}


def as_after_set_up(room: Room, home: Home, settings: Settings | None) -> None:
    """Gives the room the downloaded models, but no answer that is synthesized ahead and no loaded chat model."""
    room.env["XDG_CACHE_HOME"] = str(room.folder / "cache")
    cache = Home.from_environment(room.env).cache
    cache.mkdir(parents=True)
    for each in home.cache.iterdir():
        if each.name != "answers":
            (cache / each.name).symlink_to(each)
    if settings:
        with contextlib.suppress(httpx.HTTPError):
            unload = {"model": settings.models.seat, "keep_alive": 0}
            httpx.post(f"{ollama_url(settings)}/api/generate", json=unload, timeout=60)


def measure(
    report: Report, room: Room, app: RunningApp, models: SpeechModels, speak: Speak, runs: int, *, with_model: bool
) -> None:
    """`app` has only just started."""
    name = phrase_of(VoiceSettings().wake_word)
    asked = latency.reflex_requests(runs)
    questions = [latency.QUESTIONS[run % len(latency.QUESTIONS)] for run in range(runs // 2 if with_model else 0)]

    def ours(text: str) -> Stages | None:
        return latency.time_warden(room, app, speak(f"{name}, {text}"))

    def afresh(text: str) -> Stages | None:
        """A small model would otherwise repeat its earlier answers, and those would already be synthesized."""
        app.ask("New thought")
        return ours(text)

    first = _timed(latency.reflex_requests(_FIRST), ours)
    wait_for(lambda: app.status()["model_reading"] is None, "the model to read its prompt", _READ_WITHIN)
    reflex = _timed(asked, ours)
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
    _stages(report, reflex, usual, 0.22, 0.35)
    report.heading(f"The same after a first start: {len(first)} of {_FIRST} answered")
    _stages(report, first, usual, 0.4, 0.4)
    if model:
        report.heading(f"The same, less the model's time: {len(model)} of {len(questions)} timed")
        _stages(report, [replace(each, seat=0) for each in model], usual, 0.45)
        report.row("left out: the model, to its first clause", median(each.seat for each in model), "s")
    report.heading("Idle in a quiet room")
    _ratio(report, "share of one core", resting.cpu_percent, stock_resting.cpu_percent, "%", 0.25)
    _ratio(report, "resident memory", resting.megabytes, stock_resting.megabytes, "MB", 1)


def _timed(texts: Sequence[str], time: Callable[[str], Stages | None]) -> list[Stages]:
    heard = [stages for text in texts if (stages := time(text))]
    if texts and not heard:
        raise WardenError("No request was heard. Run `warden doctor`.")
    return heard


def _stages(report: Report, ours: list[Stages], usual: list[Stages], target: float, slowest: float = 0) -> None:
    for stage in fields(Stages):
        value, baseline = (median(getattr(each, stage.name) for each in runs) for runs in (ours, usual))
        report.row(_STAGE_NAMES[stage.name], value, "s", stock=baseline)
    for name, percent, most in (("median", 50, target), ("95th percentile", 95, slowest)):
        value, baseline = (float(np.percentile([each.total for each in runs], percent)) for runs in (ours, usual))
        _ratio(report, f"in all, {name}", value, baseline, "s", most)


def _ratio(report: Report, measure: str, value: float, baseline: float, unit: str, most: float) -> None:
    target = f"at most {most:g}" if most else ""
    report.row(measure, value, unit, stock=baseline, target=target, met=value <= most * baseline if most else None)
