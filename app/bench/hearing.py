"""How well Warden hears recordings: its words, its name, and the end of a request."""

import csv
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

import resources
from agents.language.plain import plain
from app.bench import requests
from app.bench.latency import Speak
from app.bench.report import Report
from app.bench.stock import StockWhisper
from app.commands.setup import progress_bars
from app.install.wake import WakeModel, wake_model
from app.install.wake_training import train_word
from app.settings import VoiceSettings
from voice.events import Heard, ListenerEvent, Unheard
from voice.hearing import ASK_WITHIN, Hearing
from voice.samples import RATE, Samples, frames_of, read_audio, silence
from voice.transcriber import Transcriber, repeats
from voice.vad import speech_in

SPEECH_SETS = ("speech_commands", "speech_librispeech", "speech_accented")
TRAINED = ("alexa", "jarvis")
MUSIC_DECIBELS = -10
TALK_SECONDS = 3600
PAUSE_SECONDS = 1.0

HearingOf = Callable[[WakeModel], Hearing]


def recordings(folder: Path, column: str) -> list[tuple[Samples, str]]:
    with (folder / "index.tsv").open(encoding="utf-8") as index:
        rows = csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(read_audio(folder / row["file"]), row[column]) for row in rows]


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", plain(text))


def error_rate(pairs: list[tuple[str, str]]) -> float:
    errors = sum(Levenshtein.distance(_words(said), _words(heard)) for said, heard in pairs)
    return 100 * errors / sum(len(_words(said)) for said, _ in pairs)


def transcription(report: Report, data: Path, ours: Transcriber, stock: StockWhisper, alike: StockWhisper) -> None:
    """`alike` is used as `stock` is, but has Warden's model."""
    report.heading("Word error rate")
    repeated = total = 0
    for name in SPEECH_SETS:
        clips = recordings(data / name, "transcript")
        pairs = [(said, ours(speech_in(samples))) for samples, said in clips]
        rate = error_rate(pairs)
        usual = error_rate([(said, stock(samples)) for samples, said in clips])
        report.row(f"{name}, {len(clips)} clips", rate, "%", stock=usual, target="stock's", met=rate <= usual)
        same_model = error_rate([(said, alike(samples)) for samples, said in clips])
        report.row("the same, against stock with Warden's model", rate, "%", stock=same_model)
        repeated += sum(repeats(heard) and not repeats(said) for said, heard in pairs)
        total += len(clips)
    report.share("transcripts that repeat themselves", repeated, total, most=0)


def _with_music(samples: Samples, music: Samples, offset: int) -> Samples:
    """Mixes in music at a level set against the loudest half second, so the quiet around a word doesn't count."""
    loud = np.sort([np.mean(frame**2) for frame in frames_of(samples)])[-16:].mean()
    piece = np.roll(music, -offset)[: len(samples) + 2 * RATE]
    gain = np.sqrt(loud / np.mean(piece**2)) * 10 ** (MUSIC_DECIBELS / 20)
    return np.asarray(np.pad(samples, RATE) + gain * piece, np.float32)


def _talk(data: Path, speak: Speak) -> Iterator[Samples]:
    """Other people's written requests, which the wake models have never heard, a minute at a time."""
    texts = [row["text"] for row in requests.rows(data / "intents_clinc150/val.jsonl")]
    texts = [text for text in texts if not re.search("alexa|jarvis|warden", text)]
    lines = iter(np.random.default_rng(0).permutation(texts))
    for _ in range(TALK_SECONDS // 60):
        pieces: list[Samples] = []
        while sum(map(len, pieces)) < 60 * RATE:
            pieces += [speak(f"{next(lines)}."), silence(0.2)]
        yield np.concatenate(pieces)


def waking(report: Report, data: Path, cache: Path, hearing_of: HearingOf, speak: Speak) -> None:
    def wakes(model: WakeModel, clips: list[Samples]) -> int:
        def count(share: list[Samples]) -> int:
            hearing = hearing_of(model)
            return sum(hearing.listen_to(clip)[0] for clip in share)

        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(count, (clips[::2], clips[1::2])))

    named = recordings(data / "wake", "wake_word")
    noise = recordings(data / "noise", "description")
    music = [samples for samples, kind in noise if kind == "music"]
    others = [samples for name in SPEECH_SETS for samples, _ in recordings(data / name, "transcript")]
    others += [samples for samples, _ in noise]
    talk = list(_talk(data, speak))
    with tempfile.TemporaryDirectory() as folder:
        for phrase in (*TRAINED, VoiceSettings().wake_word):
            report.heading(f"The wake word “{phrase}”")
            model = (
                WakeModel(Path(folder) / "model.onnx", phrase) if phrase in TRAINED else wake_model(cache, phrase)
            )
            if phrase in TRAINED:
                started = time.monotonic()
                with progress_bars() as bars:
                    train_word(phrase, "en", cache, model.path, lambda step: bars(step) if step.in_bytes else None)
                took = time.monotonic() - started
                report.row("training from text", took, "s", target="under 300 s", met=took < 300)
                own = [samples for samples, word in named if word == phrase]
                mixed = [_with_music(clip, music[n % len(music)], (5 + n) * RATE) for n, clip in enumerate(own)]
                report.share("human recordings caught", wakes(model, own), len(own), least=97)
                report.share(f"the same, with music at {MUSIC_DECIBELS} dB", wakes(model, mixed), len(own))
            rest = others + [samples for samples, word in named if phrase not in word]
            report.share("false wakes on other speech and noise", wakes(model, rest), len(rest), most=0)
            report.share("false wakes in minutes of synthesized talk", wakes(model, talk), len(talk), most=0)


def openings() -> dict[str, list[str]]:
    """The words before each pause."""
    parts = resources.text("bench/pauses.txt").split("[unseen]")
    return {
        name: [line.partition(" | ")[0] for line in part.splitlines() if " | " in line]
        for name, part in zip(("tuned on", "unseen"), parts, strict=True)
    }


def is_cut_off(hearing: Hearing, opening: Samples) -> bool:
    """Whether the request ends in the pause after `opening`, or before the next word would be noticed."""
    events: list[ListenerEvent] = []
    listener = hearing.patient_listener(events.append)
    listener.invite(ASK_WITHIN)
    for frame in frames_of(np.concatenate([silence(0.5), np.trim_zeros(opening), silence(PAUSE_SECONDS + 0.1)])):
        listener.feed(frame)
    return any(isinstance(event, Heard | Unheard) for event in events)


def pauses(report: Report, hearing: Hearing, speakers: list[Speak]) -> None:
    """Measures how many requests are cut off at a pause in their middle.

    The first half is synthesized on its own, so its tune doesn't give away that more is to come.
    """
    report.heading(f"Requests with a pause of {PAUSE_SECONDS:g} s in them")
    for name, texts in openings().items():
        cut = sum(is_cut_off(hearing, speak(text)) for speak in speakers for text in texts)
        total = len(speakers) * len(texts)
        measure = f"cut off, of those {name} ({cut} of {total})"
        report.row(measure, 100 * cut / total, "%", target="under 3%", met=cut < 0.03 * total)
